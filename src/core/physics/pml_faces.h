/* The faces from which a PML grows, and what meets their rims. */
#ifndef DGM_PHYSICS_PML_FACES_H
#define DGM_PHYSICS_PML_FACES_H

#include "core/physics/problem.h"

typedef struct dgm_pml_face {
  dgm_face_link side;
  uint8_t axis, is_high; /* It looks along that axis, or against it. */
} dgm_pml_face;

typedef DGM_LIST(dgm_pml_face) dgm_pml_faces;

/* Fails at one that can have no PML. Release the items with free(), on failure too. */
dgm_status dgm_pml_find_faces(const dgm_mesh *mesh, const dgm_assignment *assignment,
                              dgm_pml_faces *faces);

/* The first wall, sheet or exterior face that is met by turning through the mesh about the edge of
 * a face that starts at one of its vertices. */
dgm_face_link dgm_pml_beside(const dgm_mesh *mesh, const dgm_assignment *assignment,
                             dgm_face_link side, int edge);

#endif
