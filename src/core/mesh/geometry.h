/* The map from an element's reference shape into space, in the mesh's own coordinates. */
#ifndef DGM_MESH_GEOMETRY_H
#define DGM_MESH_GEOMETRY_H

#include "core/mesh/mesh.h"

/* The map at one reference point. */
typedef struct dgm_frame {
  double point[3];
  double tangents[3][3]; /* The derivative along each reference axis: the Jacobian's columns. */
} dgm_frame;

typedef struct dgm_element_map {
  dgm_lattice lattice;
  double origin[3];                          /* Vertex 0. */
  double offsets[DGM_MAX_GEOMETRY_NODES][3]; /* Of the nodes from it, so that digits are kept. */
} dgm_element_map;

void dgm_element_map_load(dgm_element_map *map, const dgm_mesh *mesh, int32_t element);

dgm_frame dgm_element_map_at(const dgm_element_map *map, const double r[3]);

/* The same, from the lattice's basis at the point: tabulate that once for many elements. */
dgm_frame dgm_element_map_apply(const dgm_element_map *map, const dgm_jet *basis);

/* For a single point of an element. */
dgm_frame dgm_mesh_frame(const dgm_mesh *mesh, int32_t element, const double r[3]);

/* The frame at vertex 0 of the linear map through the ends of the element's three axes. */
dgm_frame dgm_mesh_linear_frame(const dgm_mesh *mesh, int32_t element);

/* The Jacobian's determinant. It is negative throughout a mirrored element. */
double dgm_frame_det(const dgm_frame *frame);

/* How far rounding may have moved a node near the frame's point. */
double dgm_frame_rounding(const dgm_frame *frame);

/* Whether a point lies in the element, with room for rounding. If so, sets `r` to its place. */
bool dgm_mesh_invert(const dgm_mesh *mesh, int32_t element, const double point[3], double r[3]);

static inline void dgm_include_point(double min[3], double max[3], const double point[3]) {
  for (int c = 0; c < 3; c++) {
    min[c] = point[c] < min[c] ? point[c] : min[c];
    max[c] = point[c] > max[c] ? point[c] : max[c];
  }
}

/* A box that surely holds the element. */
void dgm_mesh_bound(const dgm_mesh *mesh, int32_t element, double min[3], double max[3]);

#endif
