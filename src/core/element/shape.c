#include "core/element/shape.h"

#include <math.h>

/* clang-format off */
const dgm_topology dgm_topologies[DGM_SHAPE_COUNT] = {
    [DGM_TET] = {
        .name = "tetrahedron", .vertex_count = 4, .face_count = 4,
        .volume = 1.0 / 6, .centre = {0.25, 0.25, 0.25},
        .corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .axes = {1, 2, 3},
        .face_sizes = {3, 3, 3, 3},
        .faces = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}},
    [DGM_PRISM] = {
        .name = "prism", .vertex_count = 6, .face_count = 5,
        .volume = 0.5, .centre = {1.0 / 3, 1.0 / 3, 0.5},
        .corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
        .axes = {1, 2, 3},
        .face_sizes = {4, 4, 4, 3, 3},
        .faces = {{0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}, {0, 2, 1}, {3, 4, 5}}},
    [DGM_HEX] = {
        .name = "hexahedron", .vertex_count = 8, .face_count = 6,
        .volume = 1, .centre = {0.5, 0.5, 0.5},
        .corners = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                    {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
        .axes = {1, 3, 4},
        .face_sizes = {4, 4, 4, 4, 4, 4},
        .faces = {{0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7},
                  {0, 3, 2, 1}, {4, 5, 6, 7}}},
    [DGM_PYRAMID] = {
        .name = "pyramid", .vertex_count = 5, .face_count = 5,
        .volume = 1.0 / 3, .centre = {0.375, 0.375, 0.25},
        .corners = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}},
        .axes = {1, 3, 4},
        .face_sizes = {4, 3, 3, 3, 3},
        .faces = {{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}},
};
/* clang-format on */

bool dgm_shape_holds(dgm_shape shape, int order, int i, int j, int k) {
  switch (shape) {
    case DGM_TET: return i + j + k <= order;
    case DGM_PRISM: return i + j <= order;
    case DGM_PYRAMID: return i + k <= order && j + k <= order;
    default: return true;
  }
}

int dgm_shape_node_count(dgm_shape shape, int order) {
  const int n = order + 1;
  switch (shape) {
    case DGM_TET: return n * (n + 1) * (n + 2) / 6;
    case DGM_PRISM: return n * n * (n + 1) / 2;
    case DGM_PYRAMID: return n * (n + 1) * (2 * n + 1) / 6;
    default: return n * n * n;
  }
}

bool dgm_shape_of_size(int64_t size, dgm_shape *shape, int *order) {
  for (*shape = 0; *shape < (dgm_shape)DGM_SHAPE_COUNT; ++*shape)
    for (*order = 1; *order <= DGM_MAX_GEOMETRY_ORDER; ++*order)
      if (dgm_shape_node_count(*shape, *order) == size) return true;
  return false;
}

void dgm_shape_clamp(dgm_shape shape, double r[3]) {
  for (int d = 0; d < 3; d++) r[d] = r[d] > 1 ? 1 : r[d] > 0 ? r[d] : 0;
  if (shape == DGM_PYRAMID) {
    for (int d = 0; d < 2; d++) r[d] = fmin(r[d], 1 - r[2]);
  } else if (shape != DGM_HEX) {
    const int simplex_dimension = shape == DGM_TET ? 3 : 2;
    const double sum = r[0] + r[1] + (shape == DGM_TET ? r[2] : 0);
    for (int d = 0; d < simplex_dimension && sum > 1; d++) r[d] /= sum;
  }
}

double dgm_shape_collapse(dgm_shape shape, double r[3]) {
  const double taper = shape == DGM_TET || shape == DGM_PYRAMID ? 1 - r[2] : 1;
  const double wedge = shape == DGM_TET || shape == DGM_PRISM ? 1 - r[1] : 1;
  r[0] *= wedge * taper;
  r[1] *= taper;
  return wedge * taper * taper;
}

void dgm_shape_face_centre(dgm_shape shape, int face, double r[3]) {
  const dgm_topology *topology = &dgm_topologies[shape];
  for (int d = 0; d < 3; d++) {
    int sum = 0;
    for (int v = 0; v < topology->face_sizes[face]; v++)
      sum += topology->corners[topology->faces[face][v]][d];
    r[d] = (double)sum / topology->face_sizes[face];
  }
}

static void add_point(dgm_lattice *lattice, int i, int j, int k) {
  uint8_t *point = lattice->points[lattice->count++];
  point[0] = (uint8_t)i;
  point[1] = (uint8_t)j;
  point[2] = (uint8_t)k;
}

dgm_lattice dgm_lattice_of(dgm_shape shape, int order) {
  dgm_lattice lattice = {.shape = shape, .order = order};
  for (int v = 0; v < dgm_topologies[shape].vertex_count; v++) {
    const uint8_t *corner = dgm_topologies[shape].corners[v];
    add_point(&lattice, order * corner[0], order * corner[1], order * corner[2]);
  }
  for (int k = 0; k <= order && order > 1; k++)
    for (int j = 0; j <= order; j++) {
      const bool is_along_edge = (j == 0 || j == order) && (k == 0 || k == order);
      for (int i = is_along_edge; i <= order - is_along_edge; i++)
        if (dgm_shape_holds(shape, order, i, j, k)) add_point(&lattice, i, j, k);
    }
  return lattice;
}

int dgm_lattice_find(const dgm_lattice *lattice, int i, int j, int k) {
  for (int n = 0; n < lattice->count; n++) {
    const uint8_t *point = lattice->points[n];
    if (point[0] == i && point[1] == j && point[2] == k) return n;
  }
  return -1;
}

void dgm_lattice_point(const dgm_lattice *lattice, int node, double r[3]) {
  for (int d = 0; d < 3; d++) r[d] = (double)lattice->points[node][d] / lattice->order;
}

bool dgm_lattice_on_edge(const dgm_lattice *lattice, int node) {
  double weights[DGM_MAX_VERTICES];
  dgm_lattice_vertex_weights(lattice, node, weights);
  int involved = 0;
  for (int v = 0; v < dgm_topologies[lattice->shape].vertex_count; v++) involved += weights[v] > 0;
  return involved <= 2;
}
