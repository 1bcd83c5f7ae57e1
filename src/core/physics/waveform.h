/* Signals in time. A pulse is evaluated only after dgm_waveform_fit_band(). */
#ifndef DGM_PHYSICS_WAVEFORM_H
#define DGM_PHYSICS_WAVEFORM_H

#include "core/base/context.h"
#include "dgmaxwell/problem.h"

/* Checks a user's waveform and copies it with its arrays. Release it with dgm_waveform_free(). */
dgm_status dgm_waveform_copy(dgm_context *context, const dgm_waveform *given, dgm_waveform *copy);
void dgm_waveform_free(dgm_waveform *waveform);

/* Shapes a pulse so that it covers the band; other kinds stay as they are. */
void dgm_waveform_fit_band(dgm_waveform *waveform, const double band[2]);

double dgm_waveform_value(const dgm_waveform *waveform, double time);

/* About the largest magnitude. */
double dgm_waveform_peak(const dgm_waveform *waveform);

/* The time after which it is negligible; infinite if it goes on. */
double dgm_waveform_end(const dgm_waveform *waveform);

/* The same, but a tail that only decays counts until it is that part of the peak. */
double dgm_waveform_faded(const dgm_waveform *waveform, double part);

/* The frequency above which its spectrum is negligible; infinite if it has a kink or a jump. */
double dgm_waveform_cutoff(const dgm_waveform *waveform);

/* The frequency above which its spectrum stays below a tenth of the peak; zero for a pulse, which
 * takes it from the band. */
dgm_status dgm_waveform_top_frequency(dgm_context *context, const dgm_waveform *waveform,
                                      double *hertz);

#endif
