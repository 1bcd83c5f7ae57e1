/* The probes' samples, from the engine's ring of rows to the user. Sample n is of step n. */
#ifndef DGM_MONITORS_PROBES_H
#define DGM_MONITORS_PROBES_H

#include "dgmaxwell/solver.h"

typedef struct dgm_probes {
  int64_t taken, read;
  dgm_samples_fn sink;
  void *sink_user;
  double *samples, *rows; /* Each as large as the engine's ring. */
} dgm_probes;

dgm_status dgm_probes_allocate(dgm_solver *solver);
void dgm_probes_free(dgm_probes *probes);

/* Fails if that many more steps would overflow the ring with no sink to empty it. */
dgm_status dgm_probes_check_room(const dgm_solver *solver, int64_t steps);

/* Samples the present step, unless that has been done. */
dgm_status dgm_probes_sample(dgm_solver *solver);

#endif
