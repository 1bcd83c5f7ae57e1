/* Cartesian fields at the nodes, in the host's memory, to and from the engine's coefficients. */
#ifndef DGM_STEPPING_FIELDS_H
#define DGM_STEPPING_FIELDS_H

#include "core/stepping/solver.h"

/* Its arguments have been checked. */
dgm_status dgm_exchange_on_host(dgm_solver *solver, const dgm_nodal_exchange *exchange);

void dgm_place_nodes(const dgm_solver *solver, dgm_selection elements, double *xyz);

#endif
