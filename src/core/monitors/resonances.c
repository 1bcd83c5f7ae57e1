#include "core/monitors/resonances.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/physics/waveform.h"
#include "core/stepping/pace.h"

enum {
  FIRST_ANALYSIS = 24, /* In samples. */
  LOWEST_MODES = 6,    /* What a search with no band looks for. */
};

/* A doubt below this is accepted once half as much record again has not removed it: it is noise. */
static const double SMALL_DOUBT = 10;

/* The modes below a frequency, by Weyl's law. */
static double modes_below(const dgm_domain *domain, double frequency) {
  return 8 * DGM_PI / 3 * domain->optical_volume * pow(frequency / DGM_C0, 3);
}

/* Telling modes apart takes one over their spacing, and an echo from the far end. */
static double resolving_time(const dgm_domain *domain, double frequency) {
  return 3 * modes_below(domain, frequency) / frequency + 2 * domain->optical_diagonal / DGM_C0;
}

static double cutoff_of(const dgm_excitation *excitation) {
  double cutoff = 0;
  for (int s = 0; s < excitation->signal_count; s++)
    cutoff = fmax(cutoff, dgm_waveform_cutoff(&excitation->signals[s]));
  return cutoff;
}

dgm_status dgm_resonances_plan(dgm_solver *solver, const dgm_domain *domain, int64_t start,
                               bool has_own_fields, dgm_resonance_search *search) {
  const dgm_excitation *excitation = &solver->discretisation.excitation;
  const double *band = excitation->band, dt = solver->plan.time_step;
  if (band[1] * dt > DGM_HIGHEST_FREQUENCY)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "this mesh carries no wave near the band's top of %g Hz, whose period is %.3g "
                    "time steps; check the band and the mesh's unit, or refine the mesh",
                    band[1], 1 / (band[1] * dt));
  const dgm_record_request request = {
      .band = {band[0] * dt, band[1] * dt},
      .cutoff = has_own_fields ? INFINITY : cutoff_of(excitation) * dt,
      .duration = resolving_time(domain, band[1]) / dt,
      .start = start};
  const dgm_record_plan plan = dgm_record_plan_for(&request);
  const double samples = request.duration / (double)dgm_record_interval(&plan);
  if (samples > DGM_MOST_SAMPLES && solver->discretisation.problem->band[1] > 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "the band from %g to %g Hz holds about %.0f resonances, too many for one run; "
                    "check the band and the mesh's unit, or search it in narrower parts",
                    band[0], band[1], modes_below(domain, band[1]) - modes_below(domain, band[0]));
  *search = (dgm_resonance_search){
      .solver = solver,
      .domain = *domain,
      .plan = plan,
      .next_analysis = FIRST_ANALYSIS,
      .expected_steps =
          dgm_record_step_of(&plan, (int)fmin(fmax(samples, FIRST_ANALYSIS), DGM_MOST_SAMPLES))};
  return DGM_OK;
}

int64_t dgm_resonances_earliest_step(const dgm_resonance_search *search) {
  return dgm_record_step_of(&search->plan, DGM_FEWEST_SAMPLES);
}

dgm_status dgm_resonances_start(dgm_resonance_search *search, dgm_gauges *gauges) {
  return dgm_record_start(&search->plan, gauges, &search->record);
}

void dgm_resonances_free(dgm_resonance_search *search) {
  dgm_record_free(&search->record);
  free(search->modes.list);
  search->modes = (dgm_modes){0};
}

static dgm_status analyse(dgm_resonance_search *search) {
  const bool has_band = search->solver->discretisation.problem->band[1] > 0;
  search->analysed = search->record.signals.count;
  return dgm_modes_find(&search->record, search->domain.volume, has_band ? 0 : LOWEST_MODES,
                        &search->modes);
}

static void give_verdict(dgm_resonance_search *search) {
  dgm_context *context = search->solver->context;
  const double *band = search->solver->discretisation.excitation.band;
  const bool is_sure = search->analysed > 0 && search->modes.doubt <= SMALL_DOUBT;
  search->verdict = is_sure ? DGM_STOP_SETTLED : DGM_STOP_UNSETTLED;
  const char *remedy = search->analysed == search->record.capacity
                           ? "give a narrower band"
                           : "give a later end time, or none";
  if (search->analysed == 0)
    dgm_log(context, DGM_LOG_WARNING, "the run ended too soon to find any resonance; %s", remedy);
  else if (!is_sure)
    dgm_log(context, DGM_LOG_WARNING,
            "the resonances have not settled, least of all near %.4g Hz, so some may be missing "
            "or inexact; %s",
            search->modes.doubtful_frequency, remedy);
  else if (search->modes.fleeting_q > 0)
    dgm_log(context, DGM_LOG_WARNING,
            "part of the fields died away too fast to be resolved, so resonances with a Q below "
            "about %.0f may be missing%s",
            ceil(search->modes.fleeting_q),
            search->solver->plan.precision == DGM_SINGLE ? "; double precision reaches lower" : "");
  else if (search->modes.count == 0)
    dgm_log(context, DGM_LOG_WARNING,
            "nothing rings between %g and %g Hz; check the band and the mesh's unit", band[0],
            band[1]);
  dgm_record_free(&search->record);
}

/* Often enough to stop soon after the modes have converged, but no more often than every twenty
 * times its own cost, as far as that allows. */
static void schedule_analysis(dgm_resonance_search *search) {
  const double count = search->analysed;
  const double analysis_seconds = 5e-4 + 5e-7 * count * count;
  const double sample_seconds =
      dgm_nominal_step_seconds(&search->solver->plan) * (double)dgm_record_interval(&search->plan);
  const double wait = fmin(fmax(20 * analysis_seconds / sample_seconds, count / 16), count / 3);
  search->next_analysis = (int)fmin(count + ceil(wait), search->record.capacity);
  search->expected_steps =
      dgm_max(search->expected_steps, dgm_record_step_of(&search->plan, search->next_analysis));
}

dgm_status dgm_resonances_observe(dgm_resonance_search *search) {
  DGM_TRY(dgm_record_take(&search->record));
  const int count = search->record.signals.count;
  if (count < search->next_analysis || !isfinite(search->record.peak)) return DGM_OK;
  DGM_TRY(analyse(search));
  if (search->modes.doubt > SMALL_DOUBT)
    search->close_since = 0;
  else if (search->close_since == 0)
    search->close_since = count;
  const bool has_stalled = search->close_since > 0 && 2 * count >= 3 * search->close_since;
  if (search->modes.doubt <= 1 || has_stalled || count == search->record.capacity)
    give_verdict(search);
  else
    schedule_analysis(search);
  return DGM_OK;
}

dgm_status dgm_resonances_conclude(dgm_resonance_search *search) {
  if (search->verdict != DGM_STOP_NOT_YET) return DGM_OK;
  const int count = search->record.signals.count;
  if (count >= DGM_FEWEST_SAMPLES && count > search->analysed) DGM_TRY(analyse(search));
  give_verdict(search);
  return DGM_OK;
}
