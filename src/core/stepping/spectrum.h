/* The spectral radius of L, which sets the time step. */
#ifndef DGM_STEPPING_SPECTRUM_H
#define DGM_STEPPING_SPECTRUM_H

#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

typedef struct dgm_spectrum {
  double radius;
  int32_t stiffest[DGM_LIMITING_ELEMENTS]; /* Slots, or -1. */
  double seconds_per_slot;                 /* Of a stage on the CPU, in double precision. */
} dgm_spectrum;

/* Works on the CPU and on a bounded part of the system, so that it is quick at any size, needs none
 * of the fields' memory, and gives every back end and precision the same step. */
dgm_status dgm_estimate_spectrum(dgm_context *context, const dgm_system *system, int threads,
                                 dgm_spectrum *spectrum);

#endif
