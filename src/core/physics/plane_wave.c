#include "dgmaxwell/plane_wave.h"

#include <stdio.h>

#include "core/physics/excitation.h"

/* Vectors typed with three digits are this near to a right angle. */
static const double LARGEST_COSINE = 0.01;

typedef struct arguments {
  const double *direction, *polarization;
} arguments;

static dgm_status lay_out(const dgm_problem *problem, const void *given, void **layout) {
  const arguments *a = given;
  dgm_wave *wave;
  DGM_TRY(DGM_NEW(problem->context, wave, 1));
  *layout = wave;
  DGM_TRY(dgm_unit_vector(problem->context, "direction", a->direction, wave->direction));
  DGM_TRY(dgm_unit_vector(problem->context, "polarization", a->polarization, wave->e));
  const double cosine = dgm_dot(wave->direction, wave->e);
  if (fabs(cosine) > LARGEST_COSINE)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the polarization is at %.3g degrees to the direction; give the direction of "
                    "E, which is at right angles to that of travel",
                    acos(fmax(-1, fmin(cosine, 1))) * 180 / DGM_PI);
  for (int x = 0; x < 3; x++)
    wave->e[x] = (wave->e[x] - cosine * wave->direction[x]) / sqrt(1 - cosine * cosine);
  return DGM_OK;
}

static dgm_status add_wave(const dgm_problem *problem, const dgm_references *references, int source,
                           dgm_excitation *excitation) {
  (void)references;
  dgm_wave wave = *(const dgm_wave *)problem->sources[source].layout;
  wave.signal = source;
  return DGM_APPEND(problem->context, excitation->incidence.waves, wave);
}

static void describe(const dgm_source *source, char *text, size_t room) {
  const dgm_wave *wave = source->layout;
  const double *k = wave->direction, *e = wave->e;
  snprintf(text, room, "plane wave towards (%g, %g, %g) with E along (%g, %g, %g)", k[0], k[1],
           k[2], e[0], e[1], e[2]);
}

dgm_status dgm_problem_add_plane_wave(dgm_problem *problem, const char *name,
                                      const double direction[3], const double polarization[3],
                                      const dgm_waveform *waveform) {
  static const dgm_source_kind kind = {
      .unit = "V/m", .ohms = 1, .add_currents = add_wave, .describe = describe};
  return dgm_problem_add_source(problem, name, &kind, lay_out,
                                &(arguments){direction, polarization}, waveform);
}
