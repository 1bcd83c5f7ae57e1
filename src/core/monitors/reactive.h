/* Close to a small source, the real power is a tiny part of the reactive one. A PML turns a little
 * of the second into the first, which can swamp a flux. */
#ifndef DGM_MONITORS_REACTIVE_H
#define DGM_MONITORS_REACTIVE_H

#include "core/monitors/facets.h"

/* Of a flux's surface at one frequency. Zeroed, it has no facets. */
typedef struct dgm_reactive {
  double complex power; /* In watts. */
  double capacity;      /* Roughly the watts that its fields would carry as a wave. */
  double closeness;     /* One over the distance to the nearest current, in 1/m. */
} dgm_reactive;

/* That of the facet last loaded; zero on a wall, or if no current lies within a PML. */
dgm_status dgm_reactive_closeness(const dgm_facet_reader *reader, double *closeness);

/* Adds the traces last evaluated. */
void dgm_reactive_add(const dgm_facet_reader *reader, double closeness, dgm_reactive *sum);

/* Warns if a flux may be swamped. `sums` is [frequency of the request]. */
void dgm_reactive_check(const struct dgm_solver *solver, int flux, const dgm_reactive *sums);

#endif
