/* Pairs of exterior surfaces, of which a translation takes one into the other face by face. */
#ifndef DGM_PHYSICS_PERIODIC_H
#define DGM_PHYSICS_PERIODIC_H

#include "core/base/list.h"
#include "core/mesh/mesh.h"

/* One direction of a pair. */
typedef struct dgm_passage {
  const dgm_mesh_group *from, *to;
  double translation[3];   /* In metres. */
  dgm_face_link *partners; /* [face of `from`] */
} dgm_passage;

typedef DGM_LIST(dgm_passage) dgm_passages;

/* Appends both directions, or nothing if the two exterior surfaces do not match. */
dgm_status dgm_passages_add_pair(const dgm_mesh *mesh, const dgm_mesh_group *surface,
                                 const dgm_mesh_group *other, dgm_passages *passages);
void dgm_passages_free(dgm_passages *passages);

/* The one that starts at a surface, or NULL. */
const dgm_passage *dgm_passage_from(const dgm_passages *passages, const dgm_mesh_group *surface);

/* What lies across a face, in the mesh or through a passage. Unless it is NULL, `translation` is
 * set to that passage's, or to NULL. */
dgm_face_link dgm_passages_across(const dgm_passages *passages, const dgm_mesh *mesh,
                                  int32_t element, int face, const double **translation);

/* The shortest a - b among their periodic copies, and its length. */
void dgm_periodic_offset(const dgm_passages *passages, const double a[3], const double b[3],
                         double offset[3]);
double dgm_periodic_distance(const dgm_passages *passages, const double a[3], const double b[3]);

#endif
