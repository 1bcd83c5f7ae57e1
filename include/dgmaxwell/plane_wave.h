/** Plane waves that come in through the mesh's absorbing and PML faces. */
#ifndef DGMAXWELL_PLANE_WAVE_H
#define DGMAXWELL_PLANE_WAVE_H

#include "dgmaxwell/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Add a plane wave. The whole mesh holds the total field. One material without loss must fill it
 *  along its open faces; a flat pec or pmc face that meets them may be an infinite ground plane.
 *  @param direction     Of travel; any length but zero.
 *  @param polarization  Of E, at right angles to that; any length but zero.
 *  @param waveform      E in V/m where the wave first touches an open face; NULL is the pulse with
 *                       amplitude 1. */
DGM_API dgm_status dgm_problem_add_plane_wave(dgm_problem *problem, const char *name,
                                              const double direction[3],
                                              const double polarization[3],
                                              const dgm_waveform *waveform);

#ifdef __cplusplus
}
#endif
#endif
