#include <string.h>

#include "cpu/kernels/kernels.h"

static void fill_elevation(const dgm_reference *r, int node_bytes, bool single,
                           dgm_tet_pattern *pattern) {
  for (int k = 0; k < r->curl_nodes; k++)
    for (int v = 0; v < 4; v++) {
      const int node = r->raised[k][v];
      const double weight = r->elevation[node * r->curl_nodes + k];
      pattern->raised[k][v] = node * node_bytes;
      pattern->elevation[node].from[v] = k * node_bytes;
      if (single)
        pattern->elevation[node].weights.as_float[v] = (float)weight;
      else
        pattern->elevation[node].weights.as_double[v] = weight;
    }
}

static void fill_layers(int order, int face, int node_bytes, int32_t *places) {
  for (int depth = 0; depth <= order; depth++)
    for (int ar = 0; ar <= order - depth; ar++)
      for (int aq = 0; aq <= order - depth - ar; aq++)
        *places++ = dgm_layer_index(order, face, depth, aq, ar) * node_bytes;
}

void dgm_tet_pattern_fill(const dgm_reference *reference, int vector_bytes, bool single,
                          dgm_tet_pattern *pattern) {
  const int node_bytes = 3 * vector_bytes;
  memset(pattern, 0, sizeof *pattern);
  pattern->order = reference->order;
  fill_elevation(reference, node_bytes, single, pattern);
  for (int face = 0; face < 4; face++)
    fill_layers(reference->order, face, node_bytes, pattern->layers[face]);
}
