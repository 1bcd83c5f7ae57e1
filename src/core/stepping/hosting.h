/* Checks of what a host hands in, for solvers of either kind. */
#ifndef DGM_STEPPING_HOSTING_H
#define DGM_STEPPING_HOSTING_H

#include "core/stepping/solver.h"

/* DGM_ERR_STATE, naming `call`, unless the solver exists and is planned for a GPU. */
dgm_status dgm_solver_check_gpu(const dgm_solver *solver, const char *call);

/* Refuses the argument `name` unless it is `count` aligned items that the solver's GPU holds. */
dgm_status dgm_check_device_array(const dgm_solver *solver, const char *name, const void *d_array,
                                  int64_t count, size_t size);

/* The name of the argument that holds a term's values[k]. */
const char *dgm_term_name(const dgm_host_term *term, int k);

/* Checks that a term's three arrays of `count` values are where it says, but not the values. */
dgm_status dgm_check_term(const dgm_solver *solver, const dgm_host_term *term, int64_t count);

#endif
