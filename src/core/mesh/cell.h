/* A cell is what the solver takes as one piece: a tetrahedron, a prism or a hexahedron of the mesh,
 * or half of a pyramid. A pyramid's own polynomials cannot hold a uniform field in covariant
 * components once its base is distorted, but those of two curved tetrahedra can.
 *
 * A cell orders its vertices by their coordinates. So the results do not depend on how the mesh is
 * numbered, and neighbouring tetrahedra list the vertices of their common face alike. */
#ifndef DGM_MESH_CELL_H
#define DGM_MESH_CELL_H

#include "core/mesh/geometry.h"

typedef struct dgm_cell {
  int32_t element;
  uint8_t half; /* 1 for the second half of a pyramid, else 0. */
  uint8_t shape;
  bool is_affine;
  uint8_t vertices[DGM_MAX_VERTICES]; /* The element's own number of each. */
} dgm_cell;

/* A cell's map near one point, in metres. */
typedef struct dgm_chart {
  double point[3];
  double edges[3][3]; /* The derivative along each reference axis. */
  double duals[3][3]; /* The gradient of each reference coordinate. */
  double det;         /* Of either sign. */
} dgm_chart;

/* A cell's map, ready to be evaluated at many points. */
typedef struct dgm_cell_map {
  bool is_affine;
  double metres;
  dgm_chart linear;      /* At vertex 0, through the ends of the three axes. */
  dgm_element_map nodes; /* In the cell's own order; set only if it is not affine. */
} dgm_cell_map;

/* The geometry's basis functions at fixed points of one shape, for each order of geometry. */
typedef struct dgm_tabulation {
  int count;
  const double (*points)[3];                  /* Borrowed. */
  dgm_jet *bases[DGM_MAX_GEOMETRY_ORDER + 1]; /* [order][point][node], or NULL. */
} dgm_tabulation;

static inline int dgm_mesh_halves(const dgm_mesh *mesh, int32_t element) {
  return dgm_mesh_block_of(mesh, element)->shape == DGM_PYRAMID ? 2 : 1;
}

static inline dgm_shape dgm_cell_shape(dgm_shape element) {
  return element == DGM_PYRAMID ? DGM_TET : element;
}

dgm_cell dgm_cell_of(const dgm_mesh *mesh, int32_t element, int half);

/* The cell of an element that holds a point given in metres, and the point's place in it. */
dgm_cell dgm_cell_at(const dgm_mesh *mesh, int32_t element, const double point[3], double r[3]);

/* The mean of the element's vertices, in metres. */
void dgm_mesh_centre(const dgm_mesh *mesh, int32_t element, double centre[3]);

/* Fills the mesh's pyramid_weights. */
dgm_status dgm_tabulate_pyramids(dgm_mesh *mesh);

void dgm_cell_map_load(dgm_cell_map *map, const dgm_mesh *mesh, const dgm_cell *cell);
dgm_chart dgm_cell_chart(const dgm_cell_map *map, const double r[3]);

/* The same at one of a tabulation's points, and much faster in a curved cell. */
dgm_chart dgm_cell_chart_at(const dgm_cell_map *map, const dgm_tabulation *tabulation, int point);

/* For the mesh's cells of one shape. Release the result on failure too. */
dgm_status dgm_tabulate(const dgm_mesh *mesh, dgm_shape shape, int count, const double (*points)[3],
                        dgm_tabulation *tabulation);
void dgm_tabulation_free(dgm_tabulation *tabulation);

#endif
