/* The faces through which waves leave the user's mesh, and the open space beyond them. */
#ifndef DGM_MONITORS_HORIZON_H
#define DGM_MONITORS_HORIZON_H

#include "core/monitors/facets.h"

typedef struct dgm_horizon {
  double index, impedance; /* Of the background, relative to vacuum. */
  double radius;           /* In metres, of a sphere that holds it and its image. */
  /* The wall that closes it and goes on for ever, if it is not DGM_BOUNDARY_NONE. */
  dgm_boundary ground;
  double origin[3], up[3]; /* A point of the ground in metres, and its unit normal. */
} dgm_horizon;

/* Appends its facets. Fails unless the fields on them determine the far field. */
dgm_status dgm_horizon_find(dgm_discretisation *discretisation, dgm_horizon *horizon,
                            dgm_facets *facets);

/* Appends the facets that lead into lossy elements and walls within it. The power through them is
 * what is absorbed, free of the scheme's own dissipation everywhere else. */
dgm_status dgm_enclose_losses(dgm_discretisation *discretisation, dgm_facets *facets);

#endif
