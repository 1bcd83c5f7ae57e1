/* A solver made from an operator. */
#ifndef DGM_OPERATOR_SOLVER_H
#define DGM_OPERATOR_SOLVER_H

#include "core/operator/engine.h"
#include "core/stepping/solver.h"

static inline const dgm_operator_ops *dgm_operator_ops_of(const dgm_solver *solver) {
  return solver->plan.backend == DGM_BACKEND_GPU ? dgm_gpu_operator_ops() : dgm_cpu_operator_ops();
}

/* DGM_ERR_STATE, naming `call`, unless the solver exists, is of this kind and is allocated. */
dgm_status dgm_solver_check_operator(const dgm_solver *solver, const char *call);

#endif
