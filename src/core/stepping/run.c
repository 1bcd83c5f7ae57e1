#include "dgmaxwell/run.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"

struct dgm_run {
  dgm_solver *solver;
  dgm_progress progress;
};

dgm_status dgm_run_create(dgm_solver *solver, dgm_run **run) {
  if (run) *run = NULL;
  if (!solver) return DGM_ERR_STATE;
  if (!run) return dgm_fail(solver->context, DGM_ERR_INPUT, "`run` is null");
  const dgm_problem *problem = solver->discretisation.problem;
  if (problem->end_time == 0 || problem->wants_resonances)
    return dgm_fail(solver->context, DGM_ERR_INPUT, "a run needs an end time and no resonances");
  DGM_TRY(DGM_NEW(solver->context, *run, 1));
  (*run)->solver = solver;
  (*run)->progress.expected_steps = (int64_t)ceil(problem->end_time / solver->plan.time_step);
  return DGM_OK;
}

void dgm_run_destroy(dgm_run *run) { free(run); }

dgm_status dgm_run_get_progress(const dgm_run *run, dgm_progress *progress) {
  if (!run || !progress) return DGM_ERR_STATE;
  *progress = run->progress;
  return DGM_OK;
}

dgm_status dgm_run_advance(dgm_run *run, dgm_progress *progress) {
  if (!run) return DGM_ERR_STATE;
  dgm_solver *solver = run->solver;
  dgm_progress *now = &run->progress;
  const int64_t stretch = dgm_max(1, dgm_min(32, solver->plan.buffered_steps - 1));
  DGM_TRY(dgm_solver_step(solver, dgm_min(stretch, now->expected_steps - solver->steps)));
  DGM_TRY(dgm_solver_get_time(solver, &now->steps, &now->time));
  DGM_TRY(dgm_solver_get_energy(solver, &now->energy));
  if (now->steps >= now->expected_steps) now->stop = DGM_STOP_END_TIME;
  return dgm_run_get_progress(run, progress);
}

dgm_status dgm_run_get_resonances(const dgm_run *run, const dgm_resonance **resonances,
                                  int *count) {
  if (!run || !resonances || !count) return DGM_ERR_STATE;
  *resonances = NULL;
  *count = 0;
  return DGM_OK;
}
