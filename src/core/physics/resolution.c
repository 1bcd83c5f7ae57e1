/* How well the mesh resolves the waves and the sources. */
#include "core/base/numbers.h"
#include "core/physics/problem.h"
#include "core/physics/size.h"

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
  const double frequency = dgm_problem_top_frequency(problem);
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
  *resolution = resolution_in(problem, site->element, dgm_problem_top_frequency(problem));
  for (int s = 0; s < problem->source_count; s++) {
    const dgm_source *source = &problem->sources[s];
    if (source->kind->approach) DGM_TRY(source->kind->approach(problem, source, site, resolution));
  }
  return DGM_OK;
}
