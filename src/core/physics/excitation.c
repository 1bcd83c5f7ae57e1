#include "core/physics/excitation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/physics/stirring.h"
#include "core/physics/waveform.h"

static dgm_status append_signal(dgm_context *context, dgm_excitation *excitation,
                                dgm_waveform waveform, double lag) {
  const int count = excitation->signal_count + 1;
  dgm_waveform *signals = dgm_reallocate(context, excitation->signals, count, sizeof *signals);
  if (!signals) return DGM_ERR_MEMORY;
  excitation->signals = signals;
  double *lags = dgm_reallocate(context, excitation->lags, count, sizeof *lags);
  if (!lags) return DGM_ERR_MEMORY;
  excitation->lags = lags;
  signals[count - 1] = waveform;
  lags[count - 1] = lag;
  excitation->signal_count = count;
  return DGM_OK;
}

dgm_status dgm_excitation_add_signal(dgm_context *context, dgm_excitation *excitation,
                                     const dgm_waveform *waveform) {
  if (waveform->kind == DGM_WAVEFORM_PULSE && excitation->band[1] == 0)
    return dgm_fail(
        context, DGM_ERR_INPUT,
        "the default pulse covers the band, but no band is given; give a band or a waveform");
  dgm_waveform signal = *waveform;
  dgm_waveform_fit_band(&signal, excitation->band);
  return append_signal(context, excitation, signal, 0);
}

dgm_status dgm_excitation_add_lagged(dgm_context *context, dgm_excitation *excitation, int source,
                                     double lag) {
  if (excitation->signals[source].kind == DGM_WAVEFORM_HOST)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a source that travels needs its waveform at other times than the present, so "
                    "it cannot be DGM_WAVEFORM_HOST; give a table");
  return append_signal(context, excitation, excitation->signals[source], lag);
}

static dgm_status grow_currents(dgm_context *context, dgm_excitation *excitation) {
  const int64_t capacity = 2 * excitation->current_capacity + 16;
  dgm_current *currents = dgm_reallocate(context, excitation->currents, capacity, sizeof *currents);
  if (!currents) return DGM_ERR_MEMORY;
  excitation->currents = currents;
  double *moments = dgm_reallocate(context, excitation->moments,
                                   capacity * 3 * excitation->most_nodes, sizeof *moments);
  if (!moments) return DGM_ERR_MEMORY;
  excitation->moments = moments;
  excitation->current_capacity = capacity;
  return DGM_OK;
}

dgm_status dgm_excitation_add_current(dgm_context *context, dgm_excitation *excitation,
                                      dgm_current current, int nodes, const double *moments) {
  if (excitation->current_count == excitation->current_capacity)
    DGM_TRY(grow_currents(context, excitation));
  const uint64_t key = (uint64_t)current.element << 33 | (uint64_t)current.signal << 2 |
                       (uint64_t)current.half << 1 | current.is_magnetic;
  int64_t place = excitation->current_count;
  DGM_TRY(dgm_hash_map_intern(context, &excitation->places, key, &place));
  double *sums = excitation->moments + place * 3 * excitation->most_nodes;
  if (place == excitation->current_count) {
    excitation->currents[excitation->current_count++] = current;
    memset(sums, 0, sizeof *sums * 3 * nodes);
  }
  for (int i = 0; i < 3 * nodes; i++) sums[i] += moments[i];
  return DGM_OK;
}

static void warn_of_jump(dgm_context *context, const char *name, const dgm_waveform *signal) {
  const double share = fabs(dgm_waveform_value(signal, 0)) / dgm_waveform_peak(signal);
  if (share > 0.01)
    dgm_log(
        context, DGM_LOG_WARNING,
        "source \"%.100s\" starts with a jump to %.0f%% of its peak, which no mesh resolves; %s",
        name, 100 * share,
        signal->kind == DGM_WAVEFORM_GAUSSIAN ? "give it a delay of at least 4 widths"
                                              : "let it rise from zero");
}

static dgm_status add_sources(const dgm_problem *problem, const dgm_references *references,
                              dgm_excitation *excitation) {
  const dgm_source *sources = problem->sources;
  for (int s = 0; s < problem->source_count; s++)
    DGM_TRY(dgm_name_source(
        problem, s, dgm_excitation_add_signal(problem->context, excitation, &sources[s].waveform)));
  for (int s = 0; s < problem->source_count; s++) {
    if (sources[s].kind->add_currents)
      DGM_TRY(dgm_name_source(problem, s,
                              sources[s].kind->add_currents(problem, references, s, excitation)));
    warn_of_jump(problem->context, sources[s].name, &excitation->signals[s]);
  }
  return DGM_OK;
}

dgm_status dgm_excitation_build(const dgm_problem *problem, const dgm_assignment *assignment,
                                const dgm_references *references, dgm_excitation *excitation) {
  *excitation = (dgm_excitation){.band = {problem->band[0], problem->band[1]},
                                 .most_nodes = references->most_nodes};
  if (problem->wants_resonances && problem->band[1] == 0)
    DGM_TRY(dgm_stirring_choose_band(problem, assignment, excitation->band));
  DGM_TRY(add_sources(problem, references, excitation));
  DGM_TRY(dgm_incidence_complete(problem, assignment, &excitation->incidence));
  if (!problem->wants_resonances || excitation->signal_count > 0) return DGM_OK;
  return dgm_stirring_add_currents(problem, assignment, references, excitation);
}

void dgm_excitation_free(dgm_excitation *excitation) {
  free(excitation->signals);
  free(excitation->lags);
  dgm_hash_map_release(&excitation->places);
  free(excitation->currents);
  free(excitation->moments);
  free(excitation->incidence.waves.items);
  *excitation = (dgm_excitation){0};
}
