/* Linking the elements of a mesh across their faces. */
#ifndef DGM_MESH_CONNECT_H
#define DGM_MESH_CONNECT_H

#include "core/mesh/mesh.h"

enum { DGM_NO_NODE = -1 };

/* Every side of every face, filed under its lowest vertex. */
typedef struct dgm_face_index {
  const dgm_mesh *mesh;
  int64_t *starts; /* [node_count + 1] */
  dgm_face_link *sides;
} dgm_face_index;

/* Fills the blocks' links, and an index that the caller releases, after a failure too. */
dgm_status dgm_mesh_connect(dgm_mesh *mesh, dgm_face_index *index);

/* The lower side of the face with these vertices, or a link to DGM_NO_ELEMENT. They run around the
 * face in either direction; a triangle's fourth is DGM_NO_NODE. */
dgm_face_link dgm_face_index_find(const dgm_face_index *index, const int32_t vertices[4]);

void dgm_face_index_release(dgm_face_index *index);

#endif
