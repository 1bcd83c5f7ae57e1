/* A face of a tetrahedron in space, in metres. */
#ifndef DGM_PHYSICS_TRIANGLE_H
#define DGM_PHYSICS_TRIANGLE_H

#include "core/mesh/mesh.h"

typedef struct dgm_triangle {
  double corners[3][3];
  double normal[3]; /* Of unit length, with either sign. */
} dgm_triangle;

dgm_triangle dgm_triangle_of(const dgm_mesh *mesh, int32_t element, int face);

/* Above its plane, along its normal. */
double dgm_triangle_height(const dgm_triangle *triangle, const double point[3]);

double dgm_triangle_distance(const dgm_triangle *triangle, const double point[3]);

/* Whether the straight path between two points passes through it. */
bool dgm_triangle_parts(const dgm_triangle *triangle, const double from[3], const double to[3]);

#endif
