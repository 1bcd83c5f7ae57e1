/* Which slot each cell gets. */
#ifndef DGM_SCHEME_ORDERING_H
#define DGM_SCHEME_ORDERING_H

#include "core/scheme/discretisation.h"

/* Sorts the cells of the listed elements, or of all, into parts and groups, and along a Hilbert
 * curve within each, so that most neighbours are close in memory. Allocates the parts. */
dgm_status dgm_order_cells(dgm_assembly *assembly, int32_t count, const int32_t *elements);

#endif
