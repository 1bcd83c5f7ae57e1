/* How long a step takes, for spacing out the work between steps. */
#ifndef DGM_STEPPING_PACE_H
#define DGM_STEPPING_PACE_H

#include <math.h>

#include "core/stepping/engine.h"

/* On a typical machine. The plan's own forecast is timed, and would make results depend on the
 * clock. */
static inline double dgm_nominal_step_seconds(const dgm_plan *plan) {
  const double unknowns_per_second = plan->backend == DGM_BACKEND_GPU ? 8e10 : 1e9;
  return fmax(20e-6, DGM_STAGES * (double)plan->unknowns / unknowns_per_second);
}

#endif
