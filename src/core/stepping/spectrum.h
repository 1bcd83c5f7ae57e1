/* The spectral radius of L, which sets the time step. */
#ifndef DGM_STEPPING_SPECTRUM_H
#define DGM_STEPPING_SPECTRUM_H

#include "core/scheme/discretisation.h"

typedef struct dgm_spectrum {
  double radius;
  int32_t stiffest[DGM_LIMITING_ELEMENTS]; /* Elements, or DGM_NO_ELEMENT. */
  double seconds_per_unknown;              /* Of a stage on the CPU, in double precision. */
} dgm_spectrum;

/* Works on the CPU and on a bounded part of the system, so that it is quick at any size, needs none
 * of the fields' memory, and gives every back end and precision the same step. */
dgm_status dgm_estimate_spectrum(const dgm_discretisation *discretisation, int threads,
                                 dgm_spectrum *spectrum);

#endif
