/* The spectral radius of an operator, which sets the time step. */
#ifndef DGM_OPERATOR_SPECTRUM_H
#define DGM_OPERATOR_SPECTRUM_H

#include "core/operator/engine.h"

/* Iterates on the whole system, since nothing tells where a foreign operator's fastest mode lives.
 * Fills in the plan's limiting elements and its forecast. A nilpotent operator has the radius 0. */
dgm_status dgm_operator_radius(const dgm_operator_system *system, dgm_plan *plan, double *radius);

#endif
