/* The choices that a solver makes before it allocates. */
#ifndef DGM_STEPPING_PLAN_H
#define DGM_STEPPING_PLAN_H

#include "core/stepping/solver.h"

dgm_status dgm_check_options(dgm_context *context, const dgm_options *options);

/* Fills the plan and picks the engine of a solver that has its discretisation. */
dgm_status dgm_make_plan(dgm_solver *solver, const dgm_options *options);

#endif
