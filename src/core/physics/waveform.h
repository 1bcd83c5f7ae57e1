/* Signals in time. A pulse is evaluated only after dgm_waveform_fit_band(). */
#ifndef DGM_PHYSICS_WAVEFORM_H
#define DGM_PHYSICS_WAVEFORM_H

#include "dgmaxwell/problem.h"

/* Shapes a pulse so that it covers the band; other kinds stay as they are. */
void dgm_waveform_fit_band(dgm_waveform *waveform, const double band[2]);

double dgm_waveform_value(const dgm_waveform *waveform, double time);

/* About the largest magnitude. */
double dgm_waveform_peak(const dgm_waveform *waveform);

/* The time after which it is negligible; infinite if it goes on. */
double dgm_waveform_end(const dgm_waveform *waveform);

#endif
