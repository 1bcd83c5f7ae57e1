#include "core/physics/stirring.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/material.h"
#include "core/physics/survey.h"

enum { STIRRED_ELEMENTS = 256, SEED = 1, MODES_BELOW_TOP = 16 };

/* A gap that is a thousandth of a cavity's size tunes it about 30 times lower. */
static const double BAND_RATIO = 1000;

dgm_status dgm_stirring_choose_band(const dgm_problem *problem, const dgm_assignment *assignment,
                                    double band[2]) {
  for (int32_t m = 0; m < assignment->material_count; m++)
    if (dgm_assignment_details(assignment, m)->pole_count > 0)
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "a material has poles, whose own modes may lie below any of the cavity's; "
                      "give the band in which to find resonances");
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

/* A current density that is linear, with random values at the vertices of a tetrahedron. A rougher
 * one would mostly feed the field around itself. In a curved cell it bends with the map. */
static void random_moments(const dgm_reference *r, const dgm_chart *chart, double size,
                           uint64_t seed, double (*moments)[3]) {
  const dgm_topology *topology = &dgm_topologies[r->shape];
  for (int i = 0; i < r->nodes; i++) {
    double density[3];
    for (int x = 0; x < 3; x++) {
      const uint64_t first = seed + 4 * (uint64_t)x;
      density[x] = dgm_noise(first) / 4;
      for (int d = 0; d < 3; d++) {
        const double end = dgm_noise(first + 1 + d);
        density[x] +=
            end / 4 + (end - dgm_noise(first)) * (r->positions[i][d] - topology->centre[d]);
      }
    }
    for (int c = 0; c < 3; c++)
      moments[i][c] = size / topology->volume * dgm_dot(chart->duals[c], density);
  }
  dgm_reference_apply(r, DGM_FROM_NODES, 3, (double *)moments);
  dgm_reference_apply(r, DGM_MASS, 3, (double *)moments);
}

/* A moment whose square is the permittivity times the volume that it stands for gives every mode
 * the same expected energy. */
static dgm_status add_current(const dgm_problem *problem, const dgm_assignment *assignment,
                              const dgm_references *references, const dgm_domain *domain,
                              dgm_pick pick, int signal, dgm_excitation *excitation) {
  const double volume = pick.weight * dgm_rough_volume(problem->mesh, pick.element);
  const double eps_r = assignment->materials[assignment->material_of[pick.element]].eps_r;
  const dgm_cell cell = dgm_cell_of(problem->mesh, pick.element, 0);
  dgm_cell_map map;
  dgm_cell_map_load(&map, problem->mesh, &cell);
  const dgm_chart chart = dgm_cell_chart(&map, dgm_topologies[cell.shape].centre);
  double moments[DGM_MAX_NODES][3] = {{0}};
  random_moments(references->of[cell.shape], &chart, sqrt(eps_r * volume / domain->volume),
                 dgm_mix((uint64_t)pick.element), moments);
  return dgm_excitation_add_current(problem->context, excitation,
                                    (dgm_current){.element = pick.element, .signal = signal},
                                    references->of[cell.shape]->nodes, (const double *)moments);
}

dgm_status dgm_stirring_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                     const dgm_references *references, dgm_excitation *excitation) {
  dgm_domain domain;
  DGM_TRY(dgm_survey_domain(problem, assignment, &domain));
  DGM_TRY(add_pulses(problem, &domain, excitation));
  dgm_survey survey;
  dgm_status status =
      dgm_survey_elements(problem, assignment, NULL, STIRRED_ELEMENTS, SEED, &survey);
  for (int32_t i = 0; status == DGM_OK && i < survey.count; i++)
    status = add_current(problem, assignment, references, &domain, survey.picks[i],
                         excitation->signal_count - 1 - i % 2, excitation);
  free(survey.picks);
  return status;
}
