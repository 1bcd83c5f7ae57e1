/* A material with its details: whether it is passive, and what it does at a frequency. */
#ifndef DGM_PHYSICS_MATERIAL_H
#define DGM_PHYSICS_MATERIAL_H

#include <complex.h>

#include "core/physics/problem.h"

/* Takes three checked numbers and copies the details. */
dgm_status dgm_problem_fill(dgm_problem *problem, const char *region, const dgm_material *material,
                            const dgm_details *details);

dgm_status dgm_details_copy(dgm_context *context, const dgm_details *from, dgm_details *to);
bool dgm_same_details(const dgm_details *a, const dgm_details *b);

static inline bool dgm_has_details(const dgm_details *details) {
  return details->pole_count > 0 || details->has_tensors;
}

/* Those of what fills an element so far. */
static inline const dgm_details *dgm_problem_details(const dgm_problem *problem, int32_t element) {
  return &problem->choices.details[problem->choices.material_of[element]];
}

/* Never NULL. */
const dgm_details *dgm_assignment_details(const dgm_assignment *assignment, int32_t material);

/* What a pole adds to eps_r for fields that go with exp(s t). */
double complex dgm_pole_response(const dgm_material_pole *pole, double complex s);

/* Relative, with the conductivity, at a positive frequency in Hz. Of tensors, the mean. */
double complex dgm_permittivity(const dgm_material *material, const dgm_details *details,
                                double frequency);

bool dgm_is_lossy(const dgm_material *material, const dgm_details *details);

/* 2 pi / |k| for the shortest wave in any direction, so that a skin depth counts too. */
double dgm_wavelength(const dgm_material *material, const dgm_details *details, double frequency);

/* The frequency in a band at which that is shortest. */
double dgm_hardest_frequency(const dgm_material *material, const dgm_details *details, double low,
                             double high);

/* Of a symmetric matrix, in rising order. */
void dgm_principal_values(const double tensor[3][3], double values[3]);

#endif
