#include "core/stepping/amplitudes.h"

#include <inttypes.h>
#include <math.h>

#include "core/physics/waveform.h"
#include "core/stepping/rk4.h"

static bool is_hosts(const dgm_solver *solver, int signal) {
  return solver->signals[signal].kind == DGM_WAVEFORM_HOST;
}

static double value_at(const dgm_solver *solver, int signal, double time) {
  return dgm_waveform_value(&solver->signals[signal],
                            time - (solver->lags ? solver->lags[signal] : 0));
}

int dgm_count_host_signals(const dgm_solver *solver) {
  int count = 0;
  for (int s = 0; s < solver->signal_count; s++) count += is_hosts(solver, s);
  return count;
}

dgm_status dgm_check_no_host_signals(const dgm_solver *solver) {
  if (dgm_count_host_signals(solver) == 0) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "a source has the waveform DGM_WAVEFORM_HOST, so every step needs its "
                  "amplitudes; step with dgm_solver_step_driven()");
}

dgm_status dgm_check_host_amplitudes(const dgm_solver *solver, int64_t steps, int signals,
                                     int times, const double *amplitudes) {
  const int wanted = dgm_count_host_signals(solver);
  if (signals != wanted)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "`amplitudes` holds %d signals, but %d have the waveform DGM_WAVEFORM_HOST",
                    signals, wanted);
  if (wanted == 0) return DGM_OK;
  if (!amplitudes) return dgm_fail(solver->context, DGM_ERR_INPUT, "`amplitudes` is null");
  for (int64_t step = 0; step < steps; step++)
    for (int i = 0; i < signals * times; i++, amplitudes++)
      if (!isfinite(*amplitudes))
        return dgm_fail(solver->context, DGM_ERR_INPUT,
                        "`amplitudes` holds %g for step %" PRId64 "; give finite numbers",
                        *amplitudes, solver->steps + step + 1);
  return DGM_OK;
}

static double *row_at(const dgm_solver *solver, int64_t row) {
  return solver->amplitudes + row * solver->signal_count;
}

static int first_row_of(const dgm_solver *solver, int64_t step) {
  return (int)(DGM_STAGES * step % dgm_ring_rows(&solver->plan));
}

static void tabulate_step(dgm_solver *solver, int64_t step, const double *host) {
  const double dt = solver->plan.time_step;
  const int row = first_row_of(solver, step);
  for (int s = 0; s < solver->signal_count; s++) {
    double f[3], amplitudes[DGM_STAGES];
    for (int k = 0; k < 3; k++)
      f[k] = host && is_hosts(solver, s) ? *host++
                                         : value_at(solver, s, ((double)step + k / 2.0) * dt);
    dgm_rk4_amplitudes(dt / solver->seconds, f, amplitudes);
    for (int k = 0; k < DGM_STAGES; k++) row_at(solver, row + k)[s] = amplitudes[k];
  }
}

static dgm_status send_rows(const dgm_solver *solver, int first, int count) {
  if (solver->signal_count == 0) return DGM_OK;
  return solver->engine->ops->set_amplitudes(solver->engine, first, count, row_at(solver, first));
}

static bool is_silent(const dgm_solver *solver, int first_row) {
  for (int i = 0; i < DGM_STAGES * solver->signal_count; i++)
    if (row_at(solver, first_row)[i] != 0) return false;
  return true;
}

/* Waveforms are known ahead, so they fill the whole table at once. */
dgm_status dgm_send_amplitudes(dgm_solver *solver, const double *host, int *row) {
  *row = first_row_of(solver, solver->steps);
  if (host || solver->steps % solver->plan.buffered_steps == 0) {
    const int steps = host ? 1 : solver->plan.buffered_steps;
    for (int i = 0; i < steps; i++) tabulate_step(solver, solver->steps + i, host);
    DGM_TRY(send_rows(solver, *row, DGM_STAGES * steps));
  }
  if (!is_silent(solver, *row))
    solver->silent_from = solver->steps + solver->plan.history_steps + 1;
  if (solver->steps >= solver->silent_from) *row = DGM_NO_SOURCES;
  return DGM_OK;
}

dgm_status dgm_send_rate_amplitudes(dgm_solver *solver, double time, const double *host, int *row) {
  *row = (int)dgm_amplitude_rows(&solver->plan) - 1;
  for (int s = 0; s < solver->signal_count; s++) {
    const double f = is_hosts(solver, s) ? *host++ : value_at(solver, s, time);
    row_at(solver, *row)[s] = f / solver->seconds;
  }
  return send_rows(solver, *row, 1);
}
