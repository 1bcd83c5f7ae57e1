/* Finds the translation between two surfaces, and the faces that it pairs. */
#ifndef DGM_PHYSICS_PERIODIC_MATCH_H
#define DGM_PHYSICS_PERIODIC_MATCH_H

#include "core/physics/periodic.h"

/* Given the surfaces of both directions and room for their partners, fills in the rest. The first
 * surface has no fewer faces than the second. */
dgm_status dgm_periodic_match(const dgm_mesh *mesh, dgm_passage pair[2]);

#endif
