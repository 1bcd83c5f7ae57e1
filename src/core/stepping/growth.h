/* Noticing, from the energy after each stretch of steps, that a run has become unstable. */
#ifndef DGM_STEPPING_GROWTH_H
#define DGM_STEPPING_GROWTH_H

#include "core/stepping/solver.h"
#include "dgmaxwell/run.h"

/* Start it as {0}. */
typedef struct dgm_growth {
  int rises; /* The stretches in a row that have raised the energy with no source. */
  double energy_before_rises, peak_energy;
  int signals_on;       /* The first so many have come near their peaks, */
  double switched_on;   /* and all had by this time. */
  double driven_energy; /* The peak up to `driven_time`, which is at least twice that. */
  double driven_time;
} dgm_growth;

/* Fails, and says where the fields are strongest, if no source explains the energy. */
dgm_status dgm_growth_check(dgm_growth *growth, dgm_solver *solver, double sources_end,
                            const dgm_progress *before, const dgm_progress *now);

#endif
