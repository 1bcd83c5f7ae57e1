/* Watches for the fields to stop changing. They need not vanish: charges may stay behind. */
#ifndef DGM_MONITORS_SETTLING_H
#define DGM_MONITORS_SETTLING_H

#include "core/monitors/gauges.h"
#include "dgmaxwell/run.h"

/* Times are in steps. */
typedef struct dgm_settling {
  int64_t start;    /* When the sources have ended. */
  int64_t crossing; /* What a wave takes to cross the domain. */
  int64_t expected_steps;
  dgm_stop verdict;

  dgm_gauges *gauges;
  double *reading, *still;
  int64_t still_since; /* The fields have stayed near `still` since then; -1 before the start. */
  double peak, largest_change;
} dgm_settling;

dgm_settling dgm_settling_plan(int64_t start, int64_t crossing);

/* Release the memory that this takes with dgm_settling_free(), on failure too. */
dgm_status dgm_settling_start(dgm_settling *settling, dgm_gauges *gauges);
void dgm_settling_free(dgm_settling *settling);

/* Call it now and then, until there is a verdict. */
dgm_status dgm_settling_observe(dgm_settling *settling);

#endif
