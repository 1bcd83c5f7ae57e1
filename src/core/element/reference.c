#include "core/element/reference.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

static const int DIMENSIONS[DGM_CELL_SHAPES][3] = {
    [DGM_TET] = {3}, [DGM_PRISM] = {2, 1}, [DGM_HEX] = {1, 1, 1}};

/* Each face's vertices: the origin, the end of each axis and, on a quadrilateral, the far corner.
 */
static const uint8_t FACES[DGM_CELL_SHAPES][DGM_MAX_FACES][4] = {
    [DGM_TET] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}},
    [DGM_PRISM] = {{1, 2, 4, 5}, {0, 2, 3, 5}, {0, 1, 3, 4}, {0, 1, 2}, {3, 4, 5}},
    [DGM_HEX] = {
        {0, 3, 4, 7}, {1, 2, 5, 6}, {0, 1, 4, 5}, {3, 2, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}};

/* Which of those are a view's corners, on a triangle and on a quadrilateral. */
static const uint8_t TURNS[2][DGM_VIEWS_PER_FACE][4] = {
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}},
    {{0, 1, 2, 3},
     {0, 2, 1, 3},
     {1, 0, 3, 2},
     {1, 3, 0, 2},
     {2, 0, 3, 1},
     {2, 3, 0, 1},
     {3, 1, 2, 0},
     {3, 2, 1, 0}}};

static int node_at(const dgm_reference *r, const int steps[3]) {
  int node = 0, stride = 1;
  for (const dgm_factor *f = r->factors; f < r->factors + r->factor_count; f++) {
    node += stride * dgm_factor_index(f, steps);
    stride *= f->nodes;
    steps += f->dimension;
  }
  return node;
}

void dgm_view_place(const dgm_reference *reference, const dgm_view *view, const double st[2],
                    double point[3], double axes[2][3]) {
  const uint8_t(*corners)[3] = dgm_topologies[reference->shape].corners;
  for (int d = 0; d < 3; d++) {
    point[d] = corners[view->corners[0]][d];
    for (int a = 0; a < 2; a++) {
      axes[a][d] = corners[view->corners[a + 1]][d] - corners[view->corners[0]][d];
      point[d] += st[a] * axes[a][d];
    }
  }
}

static void fill_view(const dgm_reference *r, bool is_quadrilateral, dgm_view *view) {
  double origin[3], axes[2][3], normal[3], outwards[3];
  dgm_view_place(r, view, (const double[2]){0}, origin, axes);
  dgm_cross(axes[0], axes[1], normal);
  dgm_subtract(origin, dgm_topologies[r->shape].centre, outwards);
  view->outward = dgm_dot(normal, outwards) > 0 ? 1 : -1;
  for (int a = 0; a < 2; a++) {
    view->plus[a] = view->minus[a] = DGM_NO_COMPONENT;
    for (int d = 0; d < 3; d++)
      if (axes[a][d] != 0) (axes[a][d] > 0 ? view->plus : view->minus)[a] = (uint8_t)d;
  }

  for (int j = 0; j <= r->order; j++)
    for (int i = 0; i <= r->order - (is_quadrilateral ? 0 : j); i++) {
      int steps[3];
      for (int d = 0; d < 3; d++)
        steps[d] = (int)(r->order * origin[d] + i * axes[0][d] + j * axes[1][d]);
      view->nodes[view->node_count++] = (uint16_t)node_at(r, steps);
    }
}

static int count_views(const dgm_reference *r, int face) { return 2 * r->face_corners[face]; }

static void fill_faces(dgm_reference *r) {
  for (int face = 0; face < r->faces; face++) {
    const uint8_t *vertices = FACES[r->shape][face];
    const bool is_quadrilateral = vertices[3] != 0;
    r->face_corners[face] = 3 + is_quadrilateral;
    r->face_nodes[face] =
        is_quadrilateral ? (r->order + 1) * (r->order + 1) : dgm_triangle_nodes(r->order);
    for (int turn = 0; turn < count_views(r, face); turn++) {
      dgm_view *view = &r->views[DGM_VIEWS_PER_FACE * face + turn];
      for (int c = 0; c < 4; c++) view->corners[c] = vertices[TURNS[is_quadrilateral][turn][c]];
      fill_view(r, is_quadrilateral, view);
    }
  }
}

int dgm_reference_find_view(const dgm_reference *reference, const uint8_t corners[3]) {
  for (int view = 0; view < DGM_VIEWS_PER_FACE * reference->faces; view++)
    if (memcmp(reference->views[view].corners, corners, 3) == 0) return view;
  return -1;
}

static void place_nodes(dgm_reference *r) {
  for (int node = 0; node < r->nodes; node++) {
    double *coordinate = r->positions[node];
    for (int k = 0, rest = node; k < r->factor_count; rest /= r->factors[k++].nodes)
      for (int d = 0; d < r->factors[k].dimension; d++)
        *coordinate++ = r->factors[k].positions[rest % r->factors[k].nodes][d];
  }
}

static dgm_status add_factor(dgm_context *context, dgm_reference *r, int dimensions_so_far,
                             int dimension) {
  dgm_factor *factor = &r->factors[r->factor_count++];
  DGM_TRY(dgm_factor_build(context, dimension, r->order, factor));
  r->nodes *= factor->nodes;
  r->faces += dimension + 1;
  const dgm_rule point = {1, (double[1][3]){{0}}, (double[1]){1}};
  dgm_rule so_far = r->rule;
  const dgm_status status = dgm_rule_product(context, dimensions_so_far ? &so_far : &point,
                                             dimensions_so_far, &factor->rule, &r->rule);
  dgm_rule_free(&so_far);
  return status;
}

static dgm_status build(dgm_context *context, dgm_reference *r) {
  for (int k = 0, dimensions = 0; dimensions < 3; dimensions += DIMENSIONS[r->shape][k++])
    DGM_TRY(add_factor(context, r, dimensions, DIMENSIONS[r->shape][k]));
  DGM_TRY(DGM_NEW(context, r->positions, r->nodes));
  place_nodes(r);
  fill_faces(r);
  return DGM_OK;
}

dgm_status dgm_reference_create(dgm_context *context, dgm_shape shape, int order,
                                dgm_reference **reference) {
  dgm_reference *r;
  *reference = NULL;
  DGM_TRY(DGM_NEW(context, r, 1));
  r->shape = shape;
  r->order = order;
  r->nodes = 1;
  const dgm_status status = build(context, r);
  if (status == DGM_OK)
    *reference = r;
  else
    dgm_reference_destroy(r);
  return status;
}

void dgm_reference_destroy(dgm_reference *reference) {
  if (!reference) return;
  for (int k = 0; k < reference->factor_count; k++) dgm_factor_free(&reference->factors[k]);
  dgm_rule_free(&reference->rule);
  free(reference->positions);
  free(reference);
}

void dgm_reference_evaluate(const dgm_reference *reference, const double point[3], double *values) {
  int count = 1;
  values[0] = 1;
  for (const dgm_factor *f = reference->factors; f < reference->factors + reference->factor_count;
       f++) {
    double own[DGM_MAX_TET_NODES];
    dgm_factor_evaluate(f, point, own);
    for (int j = f->nodes - 1; j >= 0; j--)
      for (int i = 0; i < count; i++) values[j * count + i] = values[i] * own[j];
    count *= f->nodes;
    point += f->dimension;
  }
}

/* out[outer][row][inner] = the sum over columns of matrix[row][column] in[outer][column][inner]. */
static void contract(int64_t outer, int rows, int columns, int64_t inner, const double *matrix,
                     const double *restrict in, double *restrict out) {
  memset(out, 0, outer * rows * inner * sizeof *out);
  for (int64_t o = 0; o < outer; o++, in += columns * inner)
    for (int row = 0; row < rows; row++, out += inner)
      for (int column = 0; column < columns; column++)
        for (int64_t i = 0; i < inner; i++)
          out[i] += matrix[row * columns + column] * in[column * inner + i];
}

void dgm_reference_apply(const dgm_reference *reference, dgm_matrix matrix, int width,
                         double *values) {
  double product[DGM_MAX_WIDTH * DGM_MAX_POINTS];
  int64_t inner = width,
          outer = matrix == DGM_FROM_POINTS ? reference->rule.count : reference->nodes;
  for (const dgm_factor *f = reference->factors; f < reference->factors + reference->factor_count;
       f++) {
    const int rows = dgm_factor_rows(f, matrix), columns = dgm_factor_columns(f, matrix);
    outer /= columns;
    const bool is_identity =
        f->dimension == 1 && (matrix == DGM_TO_NODES || matrix == DGM_FROM_NODES);
    if (!is_identity) {
      contract(outer, rows, columns, inner, f->matrices[matrix], values, product);
      memcpy(values, product, outer * rows * inner * sizeof *values);
    }
    inner *= rows;
  }
}
