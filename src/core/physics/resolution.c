/* How well the mesh resolves the waves and the sources. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/physics/material.h"
#include "core/physics/size.h"

/* The shortest one in the band, or up to the top of the sources' spectra. */
typedef struct wave {
  double frequency, length;
} wave;

static wave shortest_wave(const dgm_problem *problem, int32_t element) {
  const dgm_material material = dgm_problem_material(problem, element);
  const dgm_details *details = dgm_problem_details(problem, element);
  const double frequency = dgm_hardest_frequency(&material, details, problem->band[0],
                                                 dgm_problem_top_frequency(problem));
  return (wave){frequency, dgm_wavelength(&material, details, frequency)};
}

static dgm_resolution resolution_in(const dgm_problem *problem, int32_t element, wave shortest) {
  const double size = dgm_element_size(problem->mesh, element);
  return (dgm_resolution){.element_size = size,
                          .frequency = shortest.frequency,
                          .points_per_wavelength = problem->order * shortest.length / size,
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
  wave *waves; /* By material, as they are met. */
  DGM_TRY(DGM_NEW(problem->context, waves, problem->choices.material_count));
  for (int32_t e = 0; e < problem->mesh->element_count; e++) {
    wave *shortest = &waves[problem->choices.material_of[e]];
    if (shortest->length == 0) *shortest = shortest_wave(problem, e);
    const dgm_resolution here = resolution_in(problem, e, *shortest);
    if (e == 0 ||
        (here.frequency > 0 ? here.points_per_wavelength < resolution->points_per_wavelength
                            : here.element_size > resolution->element_size))
      *resolution = here;
  }
  free(waves);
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
  *resolution = resolution_in(problem, site->element, shortest_wave(problem, site->element));
  for (int s = 0; s < problem->source_count; s++) {
    const dgm_source *source = &problem->sources[s];
    if (source->kind->approach) DGM_TRY(source->kind->approach(problem, source, site, resolution));
  }
  return DGM_OK;
}
