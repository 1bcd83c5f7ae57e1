/* The choices that any solver makes before it allocates. */
#ifndef DGM_STEPPING_PLAN_H
#define DGM_STEPPING_PLAN_H

#include "core/stepping/solver.h"

dgm_status dgm_check_options(dgm_context *context, const dgm_options *options);

/* The device on which to plan, for DGM_USE_DEVICE. */
static inline int dgm_chosen_device(const dgm_context *context, const dgm_options *options) {
  return options->backend == DGM_BACKEND_CPU ? DGM_CURRENT_DEVICE : context->device;
}

/* Starts the plan with the options and their defaults: back end, threads and buffered steps. */
dgm_status dgm_begin_plan(dgm_solver *solver, const dgm_options *options);

/* Sets the step from L's spectral radius. A refusal names the plan's first limiting element. */
dgm_status dgm_choose_time_step(dgm_solver *solver, double radius, double wanted);

/* Multiplies an engine's state, which starts as noise, by L again and again. `radius` starts as a
 * guess that keeps the state in range, and ends as the spectral radius. */
dgm_status dgm_iterate_radius(dgm_engine *engine, double *radius, double *seconds_per_stage);

#endif
