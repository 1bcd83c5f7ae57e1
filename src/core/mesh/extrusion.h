/* Columns of prisms and hexahedra, grown along a coordinate from exterior faces of a mesh. */
#ifndef DGM_MESH_EXTRUSION_H
#define DGM_MESH_EXTRUSION_H

#include "core/mesh/draft.h"
#include "core/mesh/geometry.h"

/* A face's node i steps from its first vertex towards its second, and j towards its last. */
const double *dgm_mesh_face_node(const dgm_mesh *mesh, dgm_face_link side, int i, int j);

/* Columns that grow alike, and share the vertices that their faces share. */
typedef struct dgm_extrusion {
  const dgm_mesh *mesh;
  int axis, layers;
  const double *offsets; /* [layers + 1], from 0, in the mesh's coordinates. */
  dgm_hash_map above;    /* From a vertex to the first above it. Release it when done. */
} dgm_extrusion;

/* Starts a draft with a mesh's nodes, elements and surfaces, under the same indices. */
dgm_status dgm_draft_copy_mesh(dgm_draft *draft, const dgm_mesh *mesh);

/* Appends a column's elements to that copy, from the face outwards. Face k of each stands on the
 * edge that starts at vertex k of the mesh's face; then come its inner face and its outer. */
dgm_status dgm_extrude_face(dgm_draft *draft, dgm_extrusion *extrusion, dgm_face_link side);

#endif
