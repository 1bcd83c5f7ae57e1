/* How well the mesh resolves the waves and the sources. */
#include "core/base/numbers.h"
#include "core/physics/dipole.h"
#include "core/physics/size.h"

static double top_frequency(const dgm_problem *problem) {
  if (problem->band[1] > 0) return problem->band[1];
  double top = 0;
  for (int d = 0; d < problem->dipole_count; d++)
    top = fmax(top, problem->dipoles[d].top_frequency);
  return top;
}

/* 2 pi / |k|, so that a conductor's skin depth counts too. */
static double wavelength(const dgm_material *material, double frequency) {
  if (frequency == 0) return INFINITY;
  const double loss = material->sigma / (2 * DGM_PI * frequency * DGM_EPS0);
  return DGM_C0 / (frequency * sqrt(material->mu_r * hypot(material->eps_r, loss)));
}

static dgm_resolution resolution_in(const dgm_problem *problem, int32_t element, double frequency) {
  const dgm_material material = dgm_problem_material(problem, element);
  const double size = dgm_element_size(problem->mesh, element);
  return (dgm_resolution){
      .element_size = size,
      .frequency = frequency,
      .points_per_wavelength = problem->order * wavelength(&material, frequency) / size,
      .source_distance = INFINITY};
}

static dgm_status check_arguments(const dgm_problem *problem, const dgm_resolution *resolution) {
  if (!problem) return DGM_ERR_STATE;
  if (!resolution)
    return dgm_fail(problem->context, DGM_ERR_INPUT, "the place for the resolution is null");
  return DGM_OK;
}

dgm_status dgm_problem_get_resolution(const dgm_problem *problem, dgm_resolution *resolution) {
  DGM_TRY(check_arguments(problem, resolution));
  const double frequency = top_frequency(problem);
  *resolution = resolution_in(problem, 0, frequency);
  for (int32_t e = 1; e < problem->mesh->element_count; e++) {
    const dgm_resolution here = resolution_in(problem, e, frequency);
    const bool is_coarser = frequency > 0
                                ? here.points_per_wavelength < resolution->points_per_wavelength
                                : here.element_size > resolution->element_size;
    if (is_coarser) *resolution = here;
  }
  return DGM_OK;
}

dgm_status dgm_problem_get_probe_resolution(const dgm_problem *problem, int probe,
                                            dgm_resolution *resolution) {
  DGM_TRY(check_arguments(problem, resolution));
  if (probe < 0 || probe >= problem->probe_count)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "there is no probe %lld: the problem has %d, counted from %d",
                    (long long)probe + problem->context->first_index, problem->probe_count,
                    problem->context->first_index);
  const dgm_site *site = &problem->probes[probe];
  *resolution = resolution_in(problem, site->element, top_frequency(problem));
  const dgm_dipole *nearest = NULL;
  for (int d = 0; d < problem->dipole_count; d++) {
    const double distance =
        dgm_periodic_distance(&problem->choices.passages, site->at, problem->dipoles[d].site.at);
    if (distance >= resolution->source_distance) continue;
    resolution->source_distance = distance;
    nearest = &problem->dipoles[d];
  }
  if (!nearest) return DGM_OK;
  double sizes;
  DGM_TRY(dgm_dipole_clearance(problem, nearest, &sizes));
  /* The elements at the source set its spread; those at the probe must follow its near field. */
  resolution->source_clearance =
      sizes *
      fmax(dgm_element_size(problem->mesh, nearest->site.element), resolution->element_size);
  return DGM_OK;
}
