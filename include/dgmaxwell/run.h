/** A run steps a solver until the problem's outputs are ready, a stretch at a time:
 *
 *      dgm_progress progress = {0};
 *      while (progress.stop == DGM_STOP_NOT_YET && dgm_run_advance(run, &progress) == DGM_OK) {}
 */
#ifndef DGMAXWELL_RUN_H
#define DGMAXWELL_RUN_H

#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dgm_stop {
  DGM_STOP_NOT_YET = 0,
  DGM_STOP_END_TIME = 1,
  DGM_STOP_SETTLED = 2,
  DGM_STOP_UNSETTLED = 3, /**< The outputs had not settled when more steps stopped helping. */
} dgm_stop;

typedef struct dgm_progress {
  dgm_stop stop;
  int64_t steps;
  int64_t expected_steps; /**< Exact with an end time, otherwise the current forecast. */
  double time, energy;
} dgm_progress;

typedef struct dgm_resonance {
  double frequency;
  double q;         /**< Net of the scheme's own dissipation; infinite if no loss is resolved. */
  double amplitude; /**< Its peak E when the sources end, as an RMS over the mesh, in V/m. */
  double error;     /**< Bounds the fit's relative error in frequency, not the mesh's. */
} dgm_resonance;

typedef struct dgm_run dgm_run;

/** Plan a run. It borrows the solver, which need not be allocated until the first advance. The
 *  host may set initial fields until then, and should leave them alone afterwards.
 *  @return DGM_ERR_INPUT if the run could never end, or could not find what is asked for. */
DGM_API dgm_status dgm_run_create(dgm_solver *solver, dgm_run **run);
DGM_API void dgm_run_destroy(dgm_run *run);

/** Where the run stands; before the first advance, its forecast. */
DGM_API dgm_status dgm_run_get_progress(const dgm_run *run, dgm_progress *progress);

/** Take a stretch of steps, fewer than `buffered_steps`, and update the outputs. Once the run has
 *  stopped, this does nothing.
 *  @return DGM_ERR_NUMERICS if the fields grow without a source; DGM_ERR_INPUT if there is no end
 *          time and nothing to drive the fields; DGM_CANCELLED as dgm_solver_set_progress() says,
 *          and the next advance then finishes the stretch. */
DGM_API dgm_status dgm_run_advance(dgm_run *run, dgm_progress *progress);

/** The resonances found so far, by frequency. The run owns them until its next advance. */
DGM_API dgm_status dgm_run_get_resonances(const dgm_run *run, const dgm_resonance **resonances,
                                          int *count);

#ifdef __cplusplus
}
#endif
#endif
