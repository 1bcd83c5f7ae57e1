#include "core/physics/stirring.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/element/tet.h"
#include "core/physics/survey.h"

enum { STIRRED_ELEMENTS = 256, SEED = 1, MODES_BELOW_TOP = 16 };

/* A gap that is a thousandth of a cavity's size tunes it about 30 times lower. */
static const double BAND_RATIO = 1000;

dgm_status dgm_stirring_choose_band(const dgm_problem *problem, const dgm_assignment *assignment,
                                    double band[2]) {
  dgm_domain domain;
  DGM_TRY(dgm_survey_domain(problem, assignment, &domain));
  /* Weyl's law counts 8 pi V / (3 wavelength^3) modes. A long tube has none below its cut-off,
   * which for a given cross-section is highest if that is round: 0.52 c / sqrt(area). */
  const double weyl = cbrt(3 * MODES_BELOW_TOP / (8 * DGM_PI * domain.optical_volume));
  const double above_cutoff = 0.65 * sqrt(domain.optical_diagonal / domain.optical_volume);
  band[1] = DGM_C0 * fmax(weyl, above_cutoff);
  band[0] = band[1] / BAND_RATIO;
  return DGM_OK;
}

/* Two pulses out of phase make a mode's amplitude a random complex number, which is much less
 * often close to zero than a real one. */
static dgm_status add_pulses(const dgm_problem *problem, const dgm_domain *domain,
                             dgm_excitation *excitation) {
  const dgm_waveform pulse = {.kind = DGM_WAVEFORM_PULSE,
                              .amplitude = DGM_EPS0 * domain->volume * excitation->band[1]};
  for (int i = 0; i < 2; i++)
    DGM_TRY(dgm_excitation_add_signal(problem->context, excitation, &pulse));
  excitation->signals[excitation->signal_count - 1].delay += 1 / (3 * excitation->band[1]);
  return DGM_OK;
}

/* A current density that is linear between random values at the vertices. A rougher one would
 * mostly feed the field around itself. */
static void random_moments(const dgm_reference *reference, double size, uint64_t seed,
                           double *moments) {
  const int n = reference->nodes;
  for (int x = 0; x < 3; x++)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int v = 0; v < 4; v++)
        sum += dgm_noise(seed + (uint64_t)(4 * x + v)) * (reference->powers[i][v] + 1);
      moments[x * n + i] = size * sum / (n * (reference->order + 4));
    }
}

/* A moment whose square is the permittivity times the volume that it stands for gives every mode
 * the same expected energy. */
static dgm_status add_current(const dgm_problem *problem, const dgm_assignment *assignment,
                              const dgm_reference *reference, const dgm_domain *domain,
                              dgm_pick pick, int signal, dgm_excitation *excitation) {
  const double volume = pick.weight * fabs(dgm_tet_of(problem->mesh, pick.element).det) / 6;
  const double eps_r = assignment->materials[assignment->material_of[pick.element]].eps_r;
  double moments[3 * DGM_MAX_NODES];
  random_moments(reference, sqrt(eps_r * volume / domain->volume), dgm_mix((uint64_t)pick.element),
                 moments);
  return dgm_excitation_add_current(problem->context, excitation,
                                    (dgm_current){pick.element, signal}, reference->nodes, moments);
}

dgm_status dgm_stirring_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                     const dgm_reference *reference, dgm_excitation *excitation) {
  dgm_domain domain;
  DGM_TRY(dgm_survey_domain(problem, assignment, &domain));
  DGM_TRY(add_pulses(problem, &domain, excitation));
  dgm_survey survey;
  dgm_status status =
      dgm_survey_elements(problem, assignment, NULL, STIRRED_ELEMENTS, SEED, &survey);
  for (int32_t i = 0; status == DGM_OK && i < survey.count; i++)
    status = add_current(problem, assignment, reference, &domain, survey.picks[i],
                         excitation->signal_count - 1 - i % 2, excitation);
  free(survey.picks);
  return status;
}
