/* A solver's outputs over frequency: the surfaces that they need, and the transform of the fields
 * on those. */
#ifndef DGM_MONITORS_SPECTRA_H
#define DGM_MONITORS_SPECTRA_H

#include "core/monitors/horizon.h"

/* Places among the surfaces. The first two are empty unless an output needs them. */
enum { DGM_HORIZON, DGM_INTO_LOSSES, DGM_FIRST_FLUX };

/* Zeroed, it has no outputs. */
typedef struct dgm_spectra {
  dgm_request requests[DGM_OUTPUTS]; /* With their defaults. */
  DGM_LIST(double) frequencies;      /* Of all outputs, ascending. */
  double complex *drives;            /* [source][frequency]: the transforms of their waveforms. */
  int surface_count;
  dgm_facets *surfaces;
  dgm_horizon horizon;
  bool is_lit; /* By a plane wave. */

  int64_t interval; /* The steps between samples. */
  double quiet_at;  /* The time from which the sources are next to nothing. */
  int pending;      /* The rows that wait to be folded. */
} dgm_spectra;

/* Chooses the system's taps, before the engine is planned. */
dgm_status dgm_spectra_place(dgm_solver *solver);

/* Chooses when to sample, once the time step is known. */
dgm_status dgm_spectra_time(dgm_solver *solver);

void dgm_spectra_free(dgm_spectra *spectra);

/* Call it after every step. It does not wait for the device. */
dgm_status dgm_spectra_sample(dgm_solver *solver);

/* Folds what is pending, and fills [frequency] with the factor from a sum to a trace in volts per
 * unit of the first source. */
dgm_status dgm_spectra_catch_up(dgm_solver *solver, double complex *scales);

/* The place of an output's frequency among them all. */
int dgm_spectra_find(const dgm_spectra *spectra, double frequency);

/* The plane waves' [E, Z0 H] at a point, per unit of the first source; zero if there are none. */
void dgm_spectra_incident(const dgm_solver *solver, int frequency, const double at[3],
                          double complex fields[2][3]);

#endif
