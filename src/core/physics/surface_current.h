/* A current on a surface of the mesh. It changes the flux, so the scheme makes its currents. */
#ifndef DGM_PHYSICS_SURFACE_CURRENT_H
#define DGM_PHYSICS_SURFACE_CURRENT_H

#include "core/physics/groups.h"
#include "core/physics/problem.h"

typedef struct dgm_surface_current {
  const dgm_mesh_group *surface; /* In the user's mesh. */
  double direction[3];           /* Of unit length. */
  bool is_magnetic;
} dgm_surface_current;

/* NULL if the source is of another kind. */
const dgm_surface_current *dgm_as_surface_current(const dgm_source *source);

#endif
