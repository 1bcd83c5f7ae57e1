/* Classical Runge-Kutta 4 for y' = L y + f(t), on two vectors. */
#ifndef DGM_STEPPING_RK4_H
#define DGM_STEPPING_RK4_H

#include "core/stepping/engine.h"

/* One step of length h. Its amplitudes are in DGM_STAGES rows from `first_row`, which may be
 * DGM_NO_SOURCES. */
dgm_status dgm_rk4_step(dgm_engine *engine, double h, int first_row);

/* A signal's amplitude in each stage, from its values at the step's start, middle and end. */
void dgm_rk4_amplitudes(double h, const double f[3], double amplitudes[DGM_STAGES]);

#endif
