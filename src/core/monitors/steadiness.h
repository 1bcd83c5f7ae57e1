/* Watches for the phasors of the outputs over frequency to stop changing. */
#ifndef DGM_MONITORS_STEADINESS_H
#define DGM_MONITORS_STEADINESS_H

#include "core/monitors/facets.h"
#include "dgmaxwell/run.h"

typedef DGM_LIST(double complex) dgm_phasors;

/* Times are in steps. */
typedef struct dgm_steadiness {
  dgm_solver *solver;
  int64_t start;    /* When the sources have faded. */
  int64_t crossing; /* What a wave takes to cross the domain, and at least two samples. */
  int64_t expected_steps;
  dgm_stop verdict;

  dgm_phasors reading, still; /* On a few facets of each surface. */
  int64_t read_at;
  int64_t still_since;    /* The phasors have stayed near `still` since then. */
  double worst, worst_at; /* The latest change over its limit, and its frequency. */
} dgm_steadiness;

dgm_steadiness dgm_steadiness_plan(dgm_solver *solver, int64_t crossing);
void dgm_steadiness_free(dgm_steadiness *steadiness);

/* Call it now and then, until there is a verdict. */
dgm_status dgm_steadiness_observe(dgm_steadiness *steadiness);

/* Warns, for a run that stops without them, that the outputs have not settled. */
void dgm_steadiness_give_up(dgm_steadiness *steadiness, const char *remedy);

#endif
