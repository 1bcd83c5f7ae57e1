#include "gpu/cublas/matrices.h"

/* Every face of a prism or hexahedron has room for a quadrilateral's nodes. */
static int face_rows(const dgm_reference *r) { return r->face_nodes[0]; }

int dgm_input_rows(const dgm_gpu_group *group) {
  const dgm_reference *r = group->reference;
  return r->shape == DGM_TET ? r->factors[0].lower_nodes + 3 * face_rows(r)
                             : 2 * r->nodes + r->faces * face_rows(r);
}

/* A column of a matrix that acts on factor k alone, and has `columns` inputs there. */
static void fill_column(const dgm_reference *r, int k, const double *matrix, int columns,
                        int column, double sign, double *values) {
  int stride = 1;
  for (int before = 0; before < k; before++) stride *= r->factors[before].nodes;
  const int rows = r->factors[k].nodes, inner = column % stride, outer = column / stride / columns;
  for (int row = 0; row < rows; row++)
    values[(outer * rows + row) * stride + inner] =
        sign * matrix[row * columns + column / stride % columns];
}

static void fill_derivative(const dgm_reference *r, int axis, int column, double sign,
                            double *values) {
  int k = 0;
  for (; axis >= r->factors[k].dimension; k++) axis -= r->factors[k].dimension;
  const int64_t n = r->factors[k].nodes;
  fill_column(r, k, r->factors[k].derivatives + axis * n * n, (int)n, column, sign, values);
}

static void fill_lift(const dgm_reference *r, int face, int column, double *values) {
  if (column >= r->face_nodes[face]) return;
  int k = 0;
  for (; face > r->factors[k].dimension; k++) face -= r->factors[k].dimension + 1;
  const dgm_factor *f = &r->factors[k];
  fill_column(r, k, f->lift + (int64_t)face * f->nodes * f->side_nodes, f->side_nodes, column, 1,
              values);
}

static void fill_tet(const dgm_reference *r, int component, int column, double *values) {
  const int lower = r->factors[0].lower_nodes, place = (column - lower) / face_rows(r);
  if (column < lower)
    fill_column(r, 0, r->factors[0].elevation, lower, column, 1, values);
  else
    fill_lift(r, place + (place > component), (column - lower) % face_rows(r), values);
}

static void fill_stack(const dgm_reference *r, int component, int column, double *values) {
  const int flux = column - 2 * r->nodes;
  if (column < r->nodes)
    fill_derivative(r, (component + 2) % 3, column, -1, values);
  else if (flux < 0)
    fill_derivative(r, (component + 1) % 3, column - r->nodes, 1, values);
  else
    fill_lift(r, flux / face_rows(r), flux % face_rows(r), values);
}

void dgm_matrix_column(const dgm_gpu_group *group, int matrix, int column, double *values) {
  const dgm_reference *r = group->reference;
  if (matrix == DGM_PROJECTION) {
    values[column] = 1;
    dgm_reference_apply(r, DGM_FROM_POINTS, 1, values);
    for (int i = r->nodes; i < r->rule.count; i++) values[i] = 0;
    return;
  }
  (r->shape == DGM_TET ? fill_tet : fill_stack)(r, matrix, column, values);
  if (group->is_curved) dgm_reference_apply(r, DGM_TO_POINTS, 1, values);
}
