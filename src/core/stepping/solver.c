#include "core/stepping/solver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/physics/waveform.h"
#include "core/stepping/plan.h"
#include "core/stepping/rk4.h"

dgm_status dgm_solver_create(const dgm_problem *problem, const dgm_options *options,
                             dgm_solver **solver) {
  if (solver) *solver = NULL;
  if (!problem) return DGM_ERR_STATE;
  if (!solver) return dgm_fail(problem->context, DGM_ERR_INPUT, "`solver` is null");
  const dgm_options chosen = options ? *options : (dgm_options){0};
  DGM_TRY(dgm_check_options(problem->context, &chosen));
  dgm_solver *s;
  DGM_TRY(DGM_NEW(problem->context, s, 1));
  s->context = problem->context;
  dgm_status status = dgm_discretise(problem, chosen.precision, &s->discretisation);
  if (status == DGM_OK) status = dgm_make_plan(s, &chosen);
  if (status == DGM_OK)
    *solver = s;
  else
    dgm_solver_destroy(s);
  return status;
}

static void release_buffers(dgm_solver *solver) {
  dgm_probes_free(&solver->probes);
  free(solver->amplitudes);
  free(solver->transfer);
  solver->amplitudes = solver->transfer = NULL;
}

void dgm_solver_destroy(dgm_solver *solver) {
  if (!solver) return;
  if (solver->engine) solver->ops->destroy(solver->engine);
  release_buffers(solver);
  dgm_discretisation_free(&solver->discretisation);
  free(solver);
}

dgm_status dgm_solver_get_plan(const dgm_solver *solver, dgm_plan *plan) {
  if (!solver) return DGM_ERR_STATE;
  if (!plan) return dgm_fail(solver->context, DGM_ERR_INPUT, "`plan` is null");
  *plan = solver->plan;
  return DGM_OK;
}

static dgm_status allocate(dgm_solver *solver) {
  const dgm_system *system = &solver->discretisation.system;
  const int64_t rows = DGM_STAGES * (int64_t)solver->plan.buffered_steps;
  DGM_TRY(DGM_NEW(solver->context, solver->amplitudes, rows * system->signal_count));
  DGM_TRY(DGM_NEW(solver->context, solver->transfer, DGM_TRANSFER_VALUES));
  DGM_TRY(dgm_probes_allocate(solver));
  dgm_engine *engine;
  DGM_TRY(solver->ops->create(solver->context, system, &solver->plan, &engine));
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

/* Tabulates the sources for the next `buffered_steps`, so that no kernel evaluates a waveform. */
static dgm_status refill_amplitudes(dgm_solver *solver) {
  const dgm_discretisation *d = &solver->discretisation;
  const int64_t signals = d->excitation.signal_count;
  const double dt = solver->plan.time_step;
  for (int64_t s = 0; s < signals; s++)
    for (int64_t i = 0; i < solver->plan.buffered_steps; i++) {
      double f[3], amplitudes[DGM_STAGES];
      for (int k = 0; k < 3; k++)
        f[k] = dgm_waveform_value(&d->excitation.signals[s],
                                  ((double)(solver->steps + i) + k / 2.0) * dt);
      dgm_rk4_amplitudes(dt / d->seconds, f, amplitudes);
      for (int k = 0; k < DGM_STAGES; k++)
        solver->amplitudes[(DGM_STAGES * i + k) * signals + s] = amplitudes[k];
    }
  return signals ? solver->ops->set_amplitudes(solver->engine, solver->amplitudes) : DGM_OK;
}

dgm_status dgm_solver_step(dgm_solver *solver, int64_t steps) {
  DGM_TRY(dgm_solver_check_ready(solver));
  if (steps < 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT, "cannot take %" PRId64 " steps", steps);
  DGM_TRY(dgm_probes_check_room(solver, steps));
  DGM_TRY(dgm_probes_sample(solver));
  const double h = solver->plan.time_step / solver->discretisation.seconds;
  for (int64_t i = 0; i < steps; i++) {
    const int row = (int)(solver->steps % solver->plan.buffered_steps);
    if (row == 0) DGM_TRY(refill_amplitudes(solver));
    DGM_TRY(dgm_rk4_step(solver->engine, h, DGM_STAGES * row));
    solver->steps++;
    DGM_TRY(dgm_probes_sample(solver));
  }
  return DGM_OK;
}

dgm_status dgm_solver_synchronize(dgm_solver *solver) {
  DGM_TRY(dgm_solver_check_ready(solver));
  return solver->ops->synchronize(solver->engine);
}

dgm_status dgm_solver_get_time(const dgm_solver *solver, int64_t *steps, double *seconds) {
  if (!solver) return DGM_ERR_STATE;
  if (steps) *steps = solver->steps;
  if (seconds) *seconds = (double)solver->steps * solver->plan.time_step;
  return DGM_OK;
}

dgm_status dgm_solver_get_energy(dgm_solver *solver, double *joules) {
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!joules) return dgm_fail(solver->context, DGM_ERR_INPUT, "`joules` is null");
  DGM_TRY(solver->ops->energy(solver->engine, joules));
  *joules *= solver->discretisation.joules;
  return DGM_OK;
}

dgm_status dgm_solver_get_peak_bytes(const dgm_solver *solver, int64_t *bytes) {
  if (!solver) return DGM_ERR_STATE;
  if (!bytes) return dgm_fail(solver->context, DGM_ERR_INPUT, "`bytes` is null");
  *bytes = solver->engine ? solver->engine->bytes : 0;
  return DGM_OK;
}
