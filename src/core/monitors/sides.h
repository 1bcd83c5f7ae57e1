/* Which way the faces of a user's surface point. */
#ifndef DGM_MONITORS_SIDES_H
#define DGM_MONITORS_SIDES_H

#include "core/mesh/mesh.h"

/* The flat face on the same vertices, in the mesh's coordinates. */
typedef struct dgm_flat_face {
  int size;
  int32_t vertices[4]; /* Anticlockwise about `area`. */
  double centre[3];
  double area[3]; /* Out of the element. */
} dgm_flat_face;

dgm_flat_face dgm_flatten_face(const dgm_mesh *mesh, dgm_face_link face);

/* Fills [face] with 1 where the surface's normal points out of the face's element, else with -1.
 * The normal points out of the mesh, out of a piece that is closed or a tube, and otherwise along
 * the positive axis that the piece faces most. Fails if the surface has no two sides. */
dgm_status dgm_orient_surface(const dgm_mesh *mesh, const dgm_mesh_group *surface, int8_t *signs);

#endif
