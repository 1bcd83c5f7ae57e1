#include "core/stepping/solver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/stepping/amplitudes.h"
#include "core/stepping/plan.h"
#include "core/stepping/rk4.h"

dgm_status dgm_solver_new(dgm_context *context, const dgm_solver_kind *kind,
                          const dgm_options *options, dgm_solver **solver) {
  DGM_TRY(dgm_check_options(context, options));
  DGM_TRY(DGM_NEW(context, *solver, 1));
  (*solver)->context = context;
  (*solver)->kind = kind;
  return DGM_OK;
}

static void release_buffers(dgm_solver *solver) {
  dgm_probes_free(&solver->probes);
  free(solver->amplitudes);
  free(solver->transfer);
  solver->amplitudes = solver->transfer = NULL;
}

void dgm_solver_destroy(dgm_solver *solver) {
  if (!solver) return;
  if (solver->engine) solver->engine->ops->destroy(solver->engine);
  release_buffers(solver);
  solver->kind->release(solver);
  free(solver);
}

dgm_status dgm_solver_get_plan(const dgm_solver *solver, dgm_plan *plan) {
  if (!solver) return DGM_ERR_STATE;
  if (!plan) return dgm_fail(solver->context, DGM_ERR_INPUT, "`plan` is null");
  *plan = solver->plan;
  return DGM_OK;
}

static dgm_status allocate(dgm_solver *solver) {
  const int64_t rows = dgm_amplitude_rows(&solver->plan);
  DGM_TRY(DGM_NEW(solver->context, solver->amplitudes, rows * solver->signal_count));
  DGM_TRY(DGM_NEW(solver->context, solver->transfer, DGM_TRANSFER_VALUES));
  DGM_TRY(dgm_probes_allocate(solver));
  dgm_engine *engine;
  DGM_TRY(solver->kind->create_engine(solver, &engine));
  solver->engine = engine;
  return DGM_OK;
}

dgm_status dgm_solver_allocate(dgm_solver *solver) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->engine) return DGM_OK;
  const dgm_status status = allocate(solver);
  if (status != DGM_OK) release_buffers(solver);
  return status;
}

dgm_status dgm_solver_check_ready(const dgm_solver *solver) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->engine) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "the solver has no fields yet; call dgm_solver_allocate() first");
}

/* `host` is NULL, or [steps][host signal][3]. */
static dgm_status take_steps(dgm_solver *solver, int64_t steps, const double *host) {
  if (steps < 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT, "cannot take %" PRId64 " steps", steps);
  DGM_TRY(dgm_probes_check_room(solver, steps));
  DGM_TRY(dgm_probes_sample(solver));
  const double h = solver->plan.time_step / solver->seconds;
  const int64_t host_values = 3 * (int64_t)dgm_count_host_signals(solver);
  for (int64_t i = 0; i < steps; i++) {
    int row;
    DGM_TRY(dgm_send_amplitudes(solver, host_values ? host + i * host_values : NULL, &row));
    solver->holds_rate = false;
    DGM_TRY(dgm_rk4_step(solver->engine, h, row));
    solver->steps++;
    DGM_TRY(dgm_spectra_sample(solver));
    DGM_TRY(dgm_probes_sample(solver));
  }
  return DGM_OK;
}

dgm_status dgm_solver_step(dgm_solver *solver, int64_t steps) {
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(dgm_check_no_host_signals(solver));
  return take_steps(solver, steps, NULL);
}

dgm_status dgm_solver_step_driven(dgm_solver *solver, int64_t steps, int signals,
                                  const double *amplitudes) {
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(dgm_check_host_amplitudes(solver, steps, signals, 3, amplitudes));
  return take_steps(solver, steps, amplitudes);
}

dgm_status dgm_solver_synchronize(dgm_solver *solver) {
  DGM_TRY(dgm_solver_check_ready(solver));
  return solver->engine->ops->synchronize(solver->engine);
}

dgm_status dgm_solver_get_time(const dgm_solver *solver, int64_t *steps, double *seconds) {
  if (!solver) return DGM_ERR_STATE;
  if (steps) *steps = solver->steps;
  if (seconds) *seconds = (double)solver->steps * solver->plan.time_step;
  return DGM_OK;
}

dgm_status dgm_solver_get_peak_bytes(const dgm_solver *solver, int64_t *bytes) {
  if (!solver) return DGM_ERR_STATE;
  if (!bytes) return dgm_fail(solver->context, DGM_ERR_INPUT, "`bytes` is null");
  *bytes = solver->engine ? solver->engine->bytes : 0;
  return DGM_OK;
}
