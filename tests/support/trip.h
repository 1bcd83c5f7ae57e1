/* A run on a rig, and what it said on the way. */
#ifndef DGM_TESTS_TRIP_H
#define DGM_TESTS_TRIP_H

#include "support/rig.h"

typedef struct trip {
  dgm_run *run; /* Release it with dgm_run_destroy(). */
  dgm_progress progress;
  int stretches, warnings;
  char warning[1024]; /* The latest. */
  int count;
  const dgm_resonance *modes;
} trip;

/* Runs the rig's allocated solver until it stops. The probes' samples are dropped. */
trip trip_take(rig *r);

#endif
