#include "core/physics/excitation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/physics/dipole.h"
#include "core/physics/stirring.h"
#include "core/physics/waveform.h"

dgm_status dgm_excitation_add_signal(dgm_context *context, dgm_excitation *excitation,
                                     const dgm_waveform *waveform) {
  if (waveform->kind == DGM_WAVEFORM_PULSE && excitation->band[1] == 0)
    return dgm_fail(
        context, DGM_ERR_INPUT,
        "the default pulse covers the band, but no band is given; give a band or a waveform");
  dgm_waveform *signals =
      dgm_reallocate(context, excitation->signals, excitation->signal_count + 1, sizeof *signals);
  if (!signals) return DGM_ERR_MEMORY;
  excitation->signals = signals;
  signals[excitation->signal_count] = *waveform;
  dgm_waveform_fit_band(&signals[excitation->signal_count++], excitation->band);
  return DGM_OK;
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
  memcpy(excitation->moments + excitation->current_count * 3 * excitation->most_nodes, moments,
         sizeof *moments * 3 * nodes);
  excitation->currents[excitation->current_count++] = current;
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

static dgm_status add_dipoles(const dgm_problem *problem, const dgm_references *references,
                              dgm_excitation *excitation) {
  for (int d = 0; d < problem->dipole_count; d++) {
    const dgm_dipole *dipole = &problem->dipoles[d];
    dgm_status status = dgm_excitation_add_signal(problem->context, excitation, &dipole->waveform);
    if (status == DGM_OK) status = dgm_dipole_add_currents(problem, references, dipole, excitation);
    if (status != DGM_OK) {
      dgm_prefix_message(problem->context, "source \"%.100s\"", dipole->site.name);
      return status;
    }
    warn_of_jump(problem->context, dipole->site.name,
                 &excitation->signals[excitation->signal_count - 1]);
  }
  return DGM_OK;
}

dgm_status dgm_excitation_build(const dgm_problem *problem, const dgm_assignment *assignment,
                                const dgm_references *references, dgm_excitation *excitation) {
  *excitation = (dgm_excitation){.band = {problem->band[0], problem->band[1]},
                                 .most_nodes = references->most_nodes};
  if (problem->wants_resonances && problem->band[1] == 0)
    DGM_TRY(dgm_stirring_choose_band(problem, assignment, excitation->band));
  DGM_TRY(add_dipoles(problem, references, excitation));
  if (!problem->wants_resonances || excitation->signal_count > 0) return DGM_OK;
  return dgm_stirring_add_currents(problem, assignment, references, excitation);
}

void dgm_excitation_free(dgm_excitation *excitation) {
  free(excitation->signals);
  free(excitation->currents);
  free(excitation->moments);
  *excitation = (dgm_excitation){0};
}
