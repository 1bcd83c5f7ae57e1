/* Harmonic inversion: real signals on any number of channels, as sums of damped oscillations that
 * all channels share. Sample t of a channel is the sum over the poles of Re(amplitude factor^t). */
#ifndef DGM_MONITORS_HARMONIC_H
#define DGM_MONITORS_HARMONIC_H

#include <complex.h>

#include "core/base/context.h"

enum { DGM_FEWEST_SAMPLES = 8 };

typedef struct dgm_signals {
  int count; /* At least DGM_FEWEST_SAMPLES, at equal intervals. */
  int64_t channels;
  const double *samples; /* [count][channels] */
} dgm_signals;

typedef struct dgm_pole {
  double complex factor; /* From one sample to the next; its angle is between 0 and pi. */
  /* How far the pole's own part of the signals is from obeying that factor. It bounds the factor's
   * error and the spread of poles too close to be told apart, and it is large for a false pole. */
  double residual;
  double strength; /* About the norm of its amplitudes over the channels. */
} dgm_pole;

typedef struct dgm_harmonics {
  int count;
  dgm_pole *poles; /* By angle. */
  int terms, rank;
  double complex *weights; /* [terms][rank]: a pole's amplitudes as a sum of the first samples. */
} dgm_harmonics;

/* The noise level is read from the signals. Release the result with dgm_harmonics_free(), on
 * failure too. The work grows as the cube of the sample count. */
dgm_status dgm_harmonics_fit(dgm_context *context, const dgm_signals *signals, dgm_harmonics *fit);
void dgm_harmonics_free(dgm_harmonics *fit);

/* The amplitudes [channel][count] of the poles from `first` on. */
void dgm_harmonics_amplitudes(const dgm_harmonics *fit, int first, int count,
                              const dgm_signals *signals, double complex *amplitudes);

#endif
