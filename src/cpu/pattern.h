/* A reference as the kernels read it. They see every cell as layers of a simplex, stacked along
 * lines: one tetrahedron, triangles along one line, or single nodes along three. */
#ifndef DGM_CPU_PATTERN_H
#define DGM_CPU_PATTERN_H

#include "core/element/reference.h"

/* A place is a node's offset in a block, in bytes. */
typedef struct dgm_view_pattern {
  /* [component][axis]: a trace as a weighted sum of the components. */
  double double_traces[3][2];
  float float_traces[3][2];
  int components[2]; /* The one that each axis adds. */
  int64_t places[DGM_MAX_FACE_NODES];
} dgm_view_pattern;

typedef struct dgm_pattern {
  int order, nodes;
  int64_t block_bytes;
  int face_nodes[DGM_MAX_FACES];
  int face_starts[DGM_MAX_FACES]; /* The face nodes before each face. */
  int bytes_per_face_node;        /* A block's, rounded up. */
  int lines, layers, simplex_nodes, simplex_points, lower_nodes;
  int64_t raised[DGM_MAX_TET_NODES][4]; /* [curl node][vertex]: the place with one more power. */
  int64_t behind[4][DGM_MAX_TET_NODES]; /* [side]: the places on it, then ever further behind. */
  dgm_view_pattern views[DGM_MAX_FACES * DGM_VIEWS_PER_FACE];
} dgm_pattern;

void dgm_pattern_fill(const dgm_reference *reference, int vector_bytes, dgm_pattern *pattern);

#endif
