/* The length over which an element's polynomials must follow the fields. */
#ifndef DGM_PHYSICS_SIZE_H
#define DGM_PHYSICS_SIZE_H

#include "core/mesh/mesh.h"

/* The mean length of its edges, in metres. A prism or a hexahedron is as coarse as its coarsest
 * direction, so only the edges of that count. */
double dgm_element_size(const dgm_mesh *mesh, int32_t element);

#endif
