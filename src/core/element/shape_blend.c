/* Spreads the bend of each edge over an element: by transfinite interpolation across quadrilaterals
 * (Gordon and Hall, 1973), and by products of barycentric coordinates across triangles. */
#include <string.h>

#include "core/element/shape.h"

static bool is_edge(const dgm_topology *topology, int a, int b) {
  for (int face = 0; face < topology->face_count; face++)
    for (int v = 0, size = topology->face_sizes[face]; v < size; v++)
      if (topology->faces[face][v] == a && topology->faces[face][(v + 1) % size] == b) return true;
  return false;
}

/* The edge departs from its chord by t (1 - t) times a polynomial, which is taken at `t` and
 * multiplied by `strength`. */
static void add_bend(const dgm_lattice *lattice, int a, int b, double t, double strength,
                     double *weights) {
  const int order = lattice->order;
  for (int step = 1; step < order; step++) {
    const double along = (double)step / order;
    double weight = strength / (along * (1 - along));
    for (int other = 1; other < order; other++)
      if (other != step) weight *= (order * t - other) / (step - other);
    int at[3];
    for (int d = 0; d < 3; d++)
      at[d] = (lattice->points[a][d] * (order - step) + lattice->points[b][d] * step) / order;
    weights[dgm_lattice_find(lattice, at[0], at[1], at[2])] += weight;
    weights[a] -= weight * (1 - along);
    weights[b] -= weight * along;
  }
}

void dgm_lattice_blend_edges(const dgm_lattice *lattice, int node,
                             double weights[DGM_MAX_GEOMETRY_NODES]) {
  const dgm_topology *topology = &dgm_topologies[lattice->shape];
  double linear[DGM_MAX_VERTICES];
  dgm_lattice_vertex_weights(lattice, node, linear);
  memset(weights, 0, DGM_MAX_GEOMETRY_NODES * sizeof *weights);
  memcpy(weights, linear, sizeof linear);
  for (int a = 0; a < topology->vertex_count; a++)
    for (int b = a + 1; b < topology->vertex_count; b++) {
      if (!is_edge(topology, a, b) || linear[a] * linear[b] == 0) continue;
      double span = linear[a] + linear[b]; /* Of the edge and the triangles that hold it. */
      for (int v = 0; v < topology->vertex_count; v++)
        if (is_edge(topology, a, v) && is_edge(topology, b, v)) span += linear[v];
      add_bend(lattice, a, b, (1 + (linear[b] - linear[a]) / span) / 2,
               linear[a] * linear[b] / span, weights);
    }
}
