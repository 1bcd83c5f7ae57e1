#include "cpu/pattern.h"

#include "core/base/numbers.h"

static void fill_view(const dgm_view *view, int nodes, int64_t node_bytes, dgm_view_pattern *to) {
  for (int axis = 0; axis < 2; axis++) {
    to->components[axis] = view->plus[axis];
    for (int c = 0; c < 3; c++) {
      const int weight = (c == view->plus[axis]) - (c == view->minus[axis]);
      to->double_traces[c][axis] = weight;
      to->float_traces[c][axis] = (float)weight;
    }
  }
  for (int k = 0; k < nodes; k++) to->places[k] = view->nodes[k] * node_bytes;
}

static void fill_faces(const dgm_reference *r, int64_t node_bytes, dgm_pattern *pattern) {
  int64_t total = 0;
  for (int face = 0; face < r->faces; total += r->face_nodes[face++]) {
    pattern->face_nodes[face] = r->face_nodes[face];
    pattern->face_starts[face] = (int)total;
    for (int v = DGM_VIEWS_PER_FACE * face; v < DGM_VIEWS_PER_FACE * (face + 1); v++)
      fill_view(&r->views[v], r->face_nodes[face], node_bytes, &pattern->views[v]);
  }
  pattern->bytes_per_face_node = (int)((pattern->block_bytes - 1) / dgm_max(total, 1) + 1);
}

/* A triangle repeats vertex 0 as its fourth, so that nothing varies along the third axis. */
static void fill_simplex(const dgm_factor *f, int64_t node_bytes, dgm_pattern *pattern) {
  pattern->simplex_nodes = f->nodes;
  pattern->simplex_points = f->rule.count;
  pattern->lower_nodes = f->lower_nodes;
  for (int i = 0; i < f->lower_nodes; i++)
    for (int v = 0; v < 4; v++)
      pattern->raised[i][v] = f->raised[i][v > f->dimension ? 0 : v] * node_bytes;
  for (int side = 0; side <= f->dimension; side++)
    for (int i = 0; i < f->nodes; i++) {
      int powers[4] = {0}; /* With the vertex opposite the side moved to the end. */
      for (int v = 0; v <= f->dimension; v++)
        powers[v == side ? f->dimension : v - (v > side)] = f->powers[i][v];
      pattern->behind[side][dgm_factor_index(f, powers + 1)] = i * node_bytes;
    }
}

void dgm_pattern_fill(const dgm_reference *reference, int vector_bytes, dgm_pattern *pattern) {
  const int64_t node_bytes = 3 * (int64_t)vector_bytes;
  const bool has_simplex = reference->factors[0].dimension > 1;
  pattern->order = reference->order;
  pattern->nodes = reference->nodes;
  pattern->block_bytes = reference->nodes * node_bytes;
  pattern->lines = reference->factor_count - has_simplex;
  pattern->simplex_nodes = pattern->simplex_points = 1;
  if (has_simplex) fill_simplex(reference->factors, node_bytes, pattern);
  pattern->layers = reference->nodes / pattern->simplex_nodes;
  fill_faces(reference, node_bytes, pattern);
}
