/* The faults that a mesh can have. Messages give the author's element numbers and coordinates. */
#ifndef DGM_MESH_DIAGNOSIS_H
#define DGM_MESH_DIAGNOSIS_H

#include "core/mesh/mesh.h"

/* Gives each element's volume, negative if it is mirrored, and fails on flat or tangled ones. */
dgm_status dgm_mesh_measure(const dgm_mesh *mesh, double *volumes);

/* Fails, naming three sides of one face. */
dgm_status dgm_mesh_report_crowded_face(const dgm_mesh *mesh, const dgm_face_link sides[3]);

/* Fails if two linked elements lie on the same side of their face. */
dgm_status dgm_mesh_check_folds(const dgm_mesh *mesh, const double *volumes);

/* Fails if an exterior face lies against or inside another element: it would act as a wall. */
dgm_status dgm_mesh_check_contacts(const dgm_mesh *mesh);

#endif
