/* Sums of Heidler's functions, the usual model of a lightning current. */
#ifndef DGM_PHYSICS_HEIDLER_H
#define DGM_PHYSICS_HEIDLER_H

#include "dgmaxwell/problem.h"

double dgm_heidler_value(const dgm_waveform *waveform, double time);
double dgm_heidler_peak(const dgm_waveform *waveform);
double dgm_heidler_longest_decay(const dgm_waveform *waveform);

/* About when the earliest term reaches a hundredth of its peak. */
double dgm_heidler_onset(const dgm_waveform *waveform);

/* Its own spectrum peaks at 0 Hz and says little of the front. This is where the spectrum of its
 * slope, which is what radiates, has fallen to a tenth. */
double dgm_heidler_top_frequency(const dgm_waveform *waveform);

#endif
