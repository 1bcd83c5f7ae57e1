/* The linear map of a straight tetrahedron, in metres.
 *
 * Its vertices are taken in the order of their node indices. Two neighbours then list the vertices
 * of their common face alike, whichever way the mesh's author turned them. */
#ifndef DGM_ELEMENT_TET_H
#define DGM_ELEMENT_TET_H

#include "core/mesh/mesh.h"

typedef struct dgm_tet {
  int vertices[4];    /* The mesh's local number of each sorted vertex, and so of each face. */
  double origin[3];   /* Vertex 0. */
  double edges[3][3]; /* From vertex 0 to vertices 1, 2 and 3. */
  double duals[3][3]; /* Gradients of the barycentric coordinates 1, 2 and 3. */
  double det;         /* Six times the volume, with either sign. */
} dgm_tet;

dgm_tet dgm_tet_of(const dgm_mesh *mesh, int32_t element);

/* The sorted number of the face that the mesh calls `face`. */
int dgm_tet_sorted_face(const dgm_mesh *mesh, int32_t element, int face);

void dgm_tet_point(const dgm_tet *tet, const double barycentric[4], double point[3]);
void dgm_tet_centre(const dgm_tet *tet, double point[3]);
void dgm_tet_barycentric(const dgm_tet *tet, const double point[3], double barycentric[4]);

/* The distance of each vertex from the opposite face. */
void dgm_tet_heights(const dgm_tet *tet, double heights[4]);

#endif
