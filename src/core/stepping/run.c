#include "dgmaxwell/run.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/monitors/resonances.h"
#include "core/monitors/settling.h"
#include "core/monitors/steadiness.h"
#include "core/physics/waveform.h"
#include "core/stepping/amplitudes.h"
#include "core/stepping/growth.h"
#include "core/stepping/pace.h"

enum { FEWEST_STRETCHES = 25, ENOUGH_STRETCHES = 200 };

/* Most of a year at a GPU's best. */
static const double MOST_STEPS = 1e12;

/* The part of its peak below which a source no longer keeps the fields from settling. */
static const double FADED = 1e-5;

struct dgm_run {
  dgm_solver *solver;
  const dgm_problem *problem;
  dgm_domain domain;
  dgm_progress progress;
  double sources_end; /* In seconds; infinite if they go on. */
  int64_t end_step;   /* Zero without an end time. */
  int64_t crossing; /* The steps that a wave takes to cross the domain, if a monitor needs them. */
  bool has_begun;
  /* After a cancellation, the solver is ahead of `progress` and short of the stretch's end. */
  int64_t left_at, stretch_end;

  dgm_growth growth;
  dgm_gauges gauges;
  dgm_resonance_search search; /* If resonances are asked for. */
  dgm_settling settling;       /* Otherwise, if there is no end time. */
  dgm_steadiness steadiness;   /* If there are outputs over frequency. */
};

static bool is_searching(const dgm_run *run) {
  return run->problem->wants_resonances && run->search.verdict == DGM_STOP_NOT_YET;
}

static bool has_spectra(const dgm_run *run) { return run->solver->spectra.interval > 0; }

static bool is_transforming(const dgm_run *run) {
  return has_spectra(run) && run->steadiness.verdict == DGM_STOP_NOT_YET;
}

/* For the fields themselves, which outputs over frequency do not need. */
static bool waits_to_settle(const dgm_run *run) {
  return !run->problem->wants_resonances && run->end_step == 0 &&
         (!has_spectra(run) || run->problem->probe_count > 0);
}

/* The first step at or after a time, give or take rounding. */
static dgm_status step_at(const dgm_run *run, double seconds, const char *what, int64_t *step) {
  const double dt = run->solver->plan.time_step, steps = ceil(seconds / dt * (1 - 1e-15));
  if (steps > MOST_STEPS)
    return dgm_fail(run->solver->context, DGM_ERR_INPUT,
                    "%s at %g s is %.2g steps of %g s away, which would never finish; check the "
                    "units of the times, the band and the mesh",
                    what, seconds, steps, dt);
  *step = (int64_t)steps;
  return DGM_OK;
}

static dgm_status check_that_it_ends(const dgm_run *run) {
  dgm_context *context = run->solver->context;
  if (isinf(run->sources_end) && run->problem->wants_resonances)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "resonances ring once the sources have ended, and a sine never ends; give a "
                    "pulse, or no source at all");
  if (isinf(run->sources_end) && run->end_step == 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a sine never ends, so the run would not either; give an end time");
  if (!run->problem->wants_resonances && run->end_step == 0 && run->domain.is_lossless)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "nothing conducts or absorbs, so the fields would ring for ever; give an end "
                    "time, or ask for the resonances");
  return DGM_OK;
}

static void update_forecast(dgm_run *run) {
  dgm_progress *now = &run->progress;
  const int64_t guess =
      dgm_max(waits_to_settle(run) ? run->settling.expected_steps : run->search.expected_steps,
              run->steadiness.expected_steps);
  if (now->stop != DGM_STOP_NOT_YET)
    now->expected_steps = now->steps;
  else
    now->expected_steps = run->end_step ? run->end_step : dgm_max(guess, now->steps + 1);
}

/* When the sources are below that part of their peaks, everywhere in the mesh. */
static double sources_faded(const dgm_excitation *excitation, double part) {
  double time = 0;
  for (int s = 0; s < excitation->signal_count; s++)
    time = fmax(time, excitation->lags[s] + dgm_waveform_faded(&excitation->signals[s], part));
  return time + excitation->incidence.crossing;
}

/* For a solver that stands where it does now. */
static dgm_status plan_monitors(dgm_run *run, bool has_own_fields) {
  dgm_solver *solver = run->solver;
  if (!run->problem->wants_resonances && !waits_to_settle(run)) return DGM_OK;
  int64_t start;
  const double quiet = run->problem->wants_resonances
                           ? run->sources_end
                           : sources_faded(&solver->discretisation.excitation, FADED);
  DGM_TRY(step_at(run, quiet, "the end of the sources", &start));
  start = dgm_max(start, solver->steps + 1);
  if (run->problem->wants_resonances)
    return dgm_resonances_plan(solver, &run->domain, start, has_own_fields, &run->search);
  run->settling = dgm_settling_plan(start, run->crossing);
  return DGM_OK;
}

static dgm_status check_end_time(const dgm_run *run) {
  if (!run->problem->wants_resonances || run->end_step == 0 ||
      run->end_step >= dgm_resonances_earliest_step(&run->search))
    return DGM_OK;
  return dgm_fail(run->solver->context, DGM_ERR_INPUT,
                  "the run ends at %g s, too soon to find resonances, which ring once the sources "
                  "have ended at %g s; give no end time, or one after about %.2g s",
                  run->problem->end_time, run->sources_end,
                  (double)run->search.expected_steps * run->solver->plan.time_step);
}

static dgm_status plan(dgm_run *run) {
  const dgm_discretisation *d = &run->solver->discretisation;
  run->sources_end = sources_faded(&d->excitation, 0);
  DGM_TRY(step_at(run, run->problem->end_time, "the end time", &run->end_step));
  if (run->problem->wants_resonances || run->end_step == 0 || has_spectra(run))
    DGM_TRY(dgm_survey_domain(run->problem, &d->assignment, &run->domain));
  DGM_TRY(check_that_it_ends(run));
  DGM_TRY(step_at(run, run->domain.optical_diagonal / DGM_C0, "one crossing of the mesh",
                  &run->crossing));
  if (has_spectra(run)) run->steadiness = dgm_steadiness_plan(run->solver, run->crossing);
  DGM_TRY(plan_monitors(run, false));
  DGM_TRY(check_end_time(run));
  DGM_TRY(dgm_solver_get_time(run->solver, &run->progress.steps, &run->progress.time));
  update_forecast(run);
  return DGM_OK;
}

dgm_status dgm_run_create(dgm_solver *solver, dgm_run **run) {
  if (run) *run = NULL;
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_check_no_host_signals(solver));
  if (!run) return dgm_fail(solver->context, DGM_ERR_INPUT, "`run` is null");
  dgm_run *r;
  DGM_TRY(DGM_NEW(solver->context, r, 1));
  r->solver = solver;
  r->problem = solver->discretisation.user_problem;
  const dgm_status status = plan(r);
  if (status == DGM_OK)
    *run = r;
  else
    dgm_run_destroy(r);
  return status;
}

static void release_monitors(dgm_run *run) {
  dgm_resonances_free(&run->search);
  dgm_settling_free(&run->settling);
  dgm_gauges_free(&run->gauges);
}

void dgm_run_destroy(dgm_run *run) {
  if (!run) return;
  release_monitors(run);
  dgm_steadiness_free(&run->steadiness);
  free(run);
}

dgm_status dgm_run_get_progress(const dgm_run *run, dgm_progress *progress) {
  if (!run) return DGM_ERR_STATE;
  if (!progress) return dgm_fail(run->solver->context, DGM_ERR_INPUT, "`progress` is null");
  *progress = run->progress;
  return DGM_OK;
}

static dgm_status measure(dgm_run *run) {
  DGM_TRY(dgm_solver_get_time(run->solver, &run->progress.steps, &run->progress.time));
  return dgm_solver_get_energy(run->solver, &run->progress.energy);
}

/* Only now are the host's initial fields known. */
static dgm_status begin(dgm_run *run) {
  dgm_solver *solver = run->solver;
  run->has_begun = false;
  run->stretch_end = 0;
  DGM_TRY(measure(run));
  const bool has_own_fields = run->progress.energy > 0;
  if (solver->discretisation.excitation.signal_count == 0 && !has_own_fields && run->end_step == 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "nothing drives the fields; add a source, set initial fields, or ask for the "
                    "resonances");
  if (is_searching(run) || waits_to_settle(run)) {
    release_monitors(run);
    DGM_TRY(plan_monitors(run, has_own_fields));
    DGM_TRY(dgm_gauges_place(solver, &run->gauges));
    DGM_TRY(is_searching(run) ? dgm_resonances_start(&run->search, &run->gauges)
                              : dgm_settling_start(&run->settling, &run->gauges));
  }
  update_forecast(run);
  run->has_begun = true;
  return DGM_OK;
}

/* The energy costs a few stages and a wait, so a stretch has at least 32 steps and 3 ms, unless the
 * whole run is short. It grows with the run, up to a second. */
static int64_t stretch_length(const dgm_run *run) {
  const double seconds = dgm_nominal_step_seconds(&run->solver->plan);
  const double expected = (double)run->progress.expected_steps;
  const double least = fmin(fmax(32, 3e-3 / seconds), expected / FEWEST_STRETCHES);
  const double length = fmax(least, fmin(expected / ENOUGH_STRETCHES, 1 / seconds));
  return dgm_max(1, dgm_min((int64_t)length, run->solver->plan.buffered_steps - 1));
}

static dgm_status step_stretch(dgm_run *run) {
  dgm_solver *solver = run->solver;
  if (run->stretch_end <= run->progress.steps)
    run->stretch_end = solver->steps + stretch_length(run);
  int64_t end = run->stretch_end;
  if (run->end_step > 0) end = dgm_min(end, dgm_max(run->end_step, solver->steps));
  DGM_TRY(dgm_probes_check_room(solver, end - solver->steps));
  while (is_searching(run)) {
    const int64_t reading = dgm_record_next_step(&run->search.plan, solver->steps);
    if (reading > end) break;
    const dgm_status status = dgm_solver_step(solver, reading - solver->steps);
    if (status != DGM_CANCELLED || solver->steps < reading) DGM_TRY(status);
    DGM_TRY(dgm_resonances_observe(&run->search));
    if (!is_searching(run) && run->end_step == 0) return DGM_OK;
    DGM_TRY(status);
  }
  return dgm_solver_step(solver, end - solver->steps);
}

/* A run waits for all of its monitors, and is unsettled if one of them is. */
static dgm_stop joint_verdict(const dgm_run *run) {
  const dgm_stop in_time = waits_to_settle(run)             ? run->settling.verdict
                           : run->problem->wants_resonances ? run->search.verdict
                                                            : DGM_STOP_SETTLED;
  if (!has_spectra(run) || in_time == DGM_STOP_NOT_YET) return in_time;
  return run->steadiness.verdict == DGM_STOP_SETTLED ? in_time : run->steadiness.verdict;
}

static dgm_status judge(dgm_run *run) {
  dgm_progress *now = &run->progress;
  if (waits_to_settle(run) && run->settling.verdict == DGM_STOP_NOT_YET)
    DGM_TRY(dgm_settling_observe(&run->settling));
  if (is_transforming(run)) DGM_TRY(dgm_steadiness_observe(&run->steadiness));
  if (run->end_step == 0) {
    now->stop = joint_verdict(run);
  } else if (now->steps >= run->end_step) {
    if (is_searching(run)) DGM_TRY(dgm_resonances_conclude(&run->search));
    if (is_transforming(run))
      dgm_steadiness_give_up(&run->steadiness, "give a later end time, or none");
    now->stop = DGM_STOP_END_TIME;
  }
  update_forecast(run);
  return DGM_OK;
}

static dgm_status advance(dgm_run *run) {
  /* Steps that the host took by itself leave a gap, so the monitors start anew. */
  if (!run->has_begun || run->solver->steps != run->left_at) DGM_TRY(begin(run));
  const dgm_progress before = run->progress;
  DGM_TRY(step_stretch(run));
  DGM_TRY(measure(run));
  DGM_TRY(dgm_growth_check(&run->growth, run->solver, run->sources_end, &before, &run->progress));
  return judge(run);
}

dgm_status dgm_run_advance(dgm_run *run, dgm_progress *progress) {
  DGM_TRY(dgm_run_get_progress(run, progress));
  if (run->progress.stop != DGM_STOP_NOT_YET) return DGM_OK;
  const dgm_status status = advance(run);
  run->left_at = run->solver->steps;
  *progress = run->progress;
  return status;
}

dgm_status dgm_run_get_resonances(const dgm_run *run, const dgm_resonance **resonances,
                                  int *count) {
  if (!run) return DGM_ERR_STATE;
  if (!resonances || !count)
    return dgm_fail(run->solver->context, DGM_ERR_INPUT, "`resonances` or `count` is null");
  *resonances = run->search.modes.list;
  *count = run->search.modes.count;
  return DGM_OK;
}
