/** Currents along lines and on surfaces. A NULL waveform is the pulse with amplitude 1. */
#ifndef DGMAXWELL_CURRENTS_H
#define DGMAXWELL_CURRENTS_H

#include "dgmaxwell/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dgm_current_kind {
  DGM_ELECTRIC_CURRENT = 0, /**< J in A/m, across which n x H rises by J. */
  DGM_MAGNETIC_CURRENT = 1, /**< M in V/m, across which n x E falls by M. */
} dgm_current_kind;

/** Add a current along straight segments, which need not follow the mesh but must stay in it. At
 *  the arc length s it is waveform(t - s / speed) exp(-s / decay), in A.
 *  @param path   [count][3]: at least two points.
 *  @param speed  In m/s, or 0 for no delay, which DGM_WAVEFORM_HOST needs.
 *  @param decay  In metres, or 0 for none. */
DGM_API dgm_status dgm_problem_add_line_current(dgm_problem *problem, const char *name, int count,
                                                const double *path, double speed, double decay,
                                                const dgm_waveform *waveform);

/** Add a current on an interior or an exterior surface, which still needs its boundary. Its density
 *  is the waveform times the part of the direction that lies in the surface.
 *  @param direction  Any length but zero; it is normalised. */
DGM_API dgm_status dgm_problem_add_surface_current(dgm_problem *problem, const char *name,
                                                   const char *surface, const double direction[3],
                                                   dgm_current_kind kind,
                                                   const dgm_waveform *waveform);

#ifdef __cplusplus
}
#endif
#endif
