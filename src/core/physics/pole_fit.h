/* Passive poles that follow samples of a permittivity. */
#ifndef DGM_PHYSICS_POLE_FIT_H
#define DGM_PHYSICS_POLE_FIT_H

#include <complex.h>

#include "core/physics/medium.h"

enum { DGM_FIT_SAMPLES = 96, DGM_MOST_FITTED_POLES = 20 };

/* Angular frequencies rise, and their unit is the last one. Weights are those of the errors in the
 * real and the imaginary part. */
typedef struct dgm_fit_target {
  double omega[DGM_FIT_SAMPLES], weights[DGM_FIT_SAMPLES][2];
  double complex eps[DGM_FIT_SAMPLES];
  double least_eps; /* At high frequency, where the fastest waves set the time step. */
  bool may_conduct;
} dgm_fit_target;

/* eps + conduction / (j omega) + the poles, in the target's unit. Nothing in it is negative. */
typedef struct dgm_pole_fit {
  double eps, conduction;
  int count;
  dgm_material_pole poles[DGM_MOST_FITTED_POLES];
  double misfit; /* The root of the sum of the weighted errors' squares. */
} dgm_pole_fit;

dgm_pole_fit dgm_fit_without_poles(const dgm_fit_target *target);

/* So many Debye poles, for a loss that is spread over the whole band. */
dgm_pole_fit dgm_fit_relaxations(const dgm_fit_target *target, int count);

/* Adds the pole that helps most, and moves the others to suit. */
dgm_pole_fit dgm_fit_another_pole(const dgm_fit_target *target, const dgm_pole_fit *fit);

#endif
