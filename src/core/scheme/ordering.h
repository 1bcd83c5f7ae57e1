/* Which slot each element gets. */
#ifndef DGM_SCHEME_ORDERING_H
#define DGM_SCHEME_ORDERING_H

#include "core/scheme/discretisation.h"

/* Sorts the elements into groups, and along a Hilbert curve within each, so that most neighbours
 * are close in memory. Fills slot_of, element_of and the system's groups and slot_count. */
dgm_status dgm_order_elements(dgm_discretisation *discretisation, const dgm_mesh_info *info);

#endif
