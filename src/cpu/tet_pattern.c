#include "core/scheme/scalar.h"
#include "cpu/kernels/kernels.h"

static void fill_face(int face, int64_t node_bytes, dgm_tet_pattern *pattern) {
  const int order = pattern->order;
  for (int depth = 0; depth <= order; depth++)
    for (int ar = 0; ar <= order - depth; ar++)
      for (int aq = 0; aq <= order - depth - ar; aq++)
        pattern->layers[face][dgm_tet_index(order, aq, ar, depth)] =
            dgm_layer_index(order, face, depth, aq, ar) * node_bytes;
  for (int c = 0; c < 3; c++)
    for (int edge = 0; edge < 2; edge++) {
      const int weight = (c == dgm_trace_component(face, edge)) - (face == 0 && c == 0);
      pattern->double_traces[face][c][edge] = weight;
      pattern->float_traces[face][c][edge] = (float)weight;
    }
}

void dgm_tet_pattern_fill(const dgm_factor *tet, int vector_bytes, dgm_tet_pattern *pattern) {
  const int64_t node_bytes = 3 * (int64_t)vector_bytes;
  pattern->order = tet->order;
  for (int i = 0; i < tet->lower_nodes; i++)
    for (int v = 0; v < 4; v++) pattern->raised[i][v] = tet->raised[i][v] * node_bytes;
  for (int face = 0; face < 4; face++) fill_face(face, node_bytes, pattern);
}
