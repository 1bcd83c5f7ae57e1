/* Classical Runge-Kutta 4 for y' = L y + f(t), on two vectors. */
#ifndef DGM_STEPPING_RK4_H
#define DGM_STEPPING_RK4_H

#include "core/stepping/engine.h"

/* Stage k of a step of length h. The step's amplitudes are in DGM_STAGES rows from `first_row`,
 * which may be DGM_NO_SOURCES. */
dgm_stage dgm_rk4_stage(double h, int k, int first_row);

/* A signal's amplitude in each stage, from its values at the step's start, middle and end. */
void dgm_rk4_amplitudes(double h, const double f[3], double amplitudes[DGM_STAGES]);

/* The weights of those three values in stage k's amplitude. */
void dgm_rk4_weights(double h, int k, double weights[3]);

#endif
