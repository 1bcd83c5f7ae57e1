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
  if (solver->release)
    solver->release(solver->release_user, solver->loan.block, solver->plan.planned_bytes);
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
  DGM_USE_DEVICE(solver->plan.device_number);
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

static dgm_status take_stage(dgm_solver *solver, int k, int row, const dgm_host_term *term) {
  const dgm_stage stage = dgm_rk4_stage(solver->plan.time_step / solver->seconds, k, row);
  DGM_TRY(solver->engine->ops->stage(solver->engine, &stage));
  if (!term) return DGM_OK;
  dgm_blend blend = {.values = {term->values[0], term->values[1], term->values[2]}};
  dgm_rk4_weights(solver->plan.time_step, k, blend.weights);
  return term->add(solver, term, stage.in == DGM_STATE ? DGM_SCRATCH : DGM_STATE, &blend);
}

/* Without the wait, a GPU's queue could hold minutes of work that no callback can cancel. */
static dgm_status report_progress(dgm_solver *solver) {
  if (!solver->progress || solver->steps % solver->progress_every != 0) return DGM_OK;
  DGM_TRY(solver->engine->ops->synchronize(solver->engine));
  const double time = (double)solver->steps * solver->plan.time_step;
  if (solver->progress(solver->progress_user, solver->steps, time) == 0) return DGM_OK;
  return dgm_fail(solver->context, DGM_CANCELLED,
                  "the progress callback cancelled after step %" PRId64
                  " (%g s); stepping can go on from there",
                  solver->steps, time);
}

static dgm_status take_step(dgm_solver *solver, const double *host, const dgm_host_term *term) {
  int row;
  DGM_TRY(dgm_send_amplitudes(solver, host, &row));
  solver->holds_rate = false;
  for (int k = 0; k < DGM_STAGES; k++) DGM_TRY(take_stage(solver, k, row, term));
  solver->steps++;
  DGM_TRY(dgm_spectra_sample(solver));
  DGM_TRY(dgm_probes_sample(solver));
  return report_progress(solver);
}

/* `host` is NULL, or [steps][host signal][3]. `term` may be NULL. */
static dgm_status take_steps(dgm_solver *solver, int64_t steps, const double *host,
                             const dgm_host_term *term) {
  if (steps < 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT, "cannot take %" PRId64 " steps", steps);
  if (solver->is_stepping)
    return dgm_fail(solver->context, DGM_ERR_STATE,
                    "a callback cannot step the solver that called it; cancel, and step then");
  DGM_TRY(dgm_probes_check_room(solver, steps));
  const int64_t host_values = 3 * (int64_t)dgm_count_host_signals(solver);
  solver->is_stepping = true;
  dgm_status status = dgm_probes_sample(solver);
  for (int64_t i = 0; i < steps && status == DGM_OK; i++)
    status = take_step(solver, host_values ? host + i * host_values : NULL, term);
  solver->is_stepping = false;
  return status;
}

dgm_status dgm_solver_step(dgm_solver *solver, int64_t steps) {
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(dgm_check_no_host_signals(solver));
  return take_steps(solver, steps, NULL, NULL);
}

dgm_status dgm_solver_step_driven(dgm_solver *solver, int64_t steps, int signals,
                                  const double *amplitudes) {
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(dgm_check_host_amplitudes(solver, steps, signals, 3, amplitudes));
  return take_steps(solver, steps, amplitudes, NULL);
}

dgm_status dgm_solver_step_with_term(dgm_solver *solver, const dgm_host_term *term, int signals,
                                     const double *amplitudes) {
  DGM_TRY(dgm_check_host_amplitudes(solver, 1, signals, 3, amplitudes));
  return take_steps(solver, 1, amplitudes, term);
}

static dgm_status evaluate_rates(dgm_solver *solver, int row) {
  const dgm_system *system = &solver->discretisation.whole.system;
  if (system->extra_count || system->ladder_current_count || system->ray_count)
    return dgm_fail(
        solver->context, DGM_ERR_STATE,
        "with poles, a pml, conductors or a plane wave, E and H are not the whole state, so their "
        "rates alone cannot be integrated; step with dgm_solver_step()");
  const dgm_stage stage = {.in = DGM_STATE, .scale = 1 / solver->seconds, .amplitude_row = row};
  DGM_TRY(solver->engine->ops->stage(solver->engine, &stage));
  solver->holds_rate = true;
  return DGM_OK;
}

dgm_status dgm_solver_evaluate_rates(dgm_solver *solver, double time, int signals,
                                     const double *amplitudes) {
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!isfinite(time))
    return dgm_fail(solver->context, DGM_ERR_INPUT, "`time` is %g; give a finite one", time);
  DGM_TRY(dgm_check_host_amplitudes(solver, 1, signals, 1, amplitudes));
  int row;
  DGM_TRY(dgm_send_rate_amplitudes(solver, time, amplitudes, &row));
  return evaluate_rates(solver, row);
}

dgm_status dgm_solver_evaluate_free_rates(dgm_solver *solver) {
  DGM_TRY(dgm_solver_check_ready(solver));
  return evaluate_rates(solver, DGM_NO_SOURCES);
}

dgm_status dgm_solver_check_rates(const dgm_solver *solver) {
  if (solver->holds_rate) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "there are no rates since the last step; call dgm_solver_evaluate_rates() first");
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
