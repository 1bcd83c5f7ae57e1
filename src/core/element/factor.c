#include "core/element/factor.h"

#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "dgmaxwell/problem.h"

static int count_nodes(int dimension, int order) {
  if (dimension == 3) return dgm_tet_nodes(order);
  return dimension == 2 ? dgm_triangle_nodes(order) : dimension * order + 1;
}

static int index_in(int dimension, int order, const int *steps) {
  if (dimension == 3) return dgm_tet_index(order, steps[0], steps[1], steps[2]);
  return dimension == 2 ? dgm_triangle_index(order, steps[0], steps[1]) : steps[0];
}

int dgm_factor_index(const dgm_factor *factor, const int *steps) {
  return index_in(factor->dimension, factor->order, steps);
}

/* The node with the power `depth` at the vertex opposite a side, and aq and ar on the side. */
static int layer_index(const dgm_factor *f, int side, int depth, int aq, int ar) {
  const int on_side[3] = {f->order - depth - aq - ar, aq, ar};
  int powers[4];
  for (int v = 0; v < 4; v++) powers[v] = v == side ? depth : on_side[v - (v > side)];
  return dgm_factor_index(f, powers + 1);
}

/* Isaac's (2020) nodes: a weighted mean of the like nodes on each facet. `vertices` is a bit set.
 */
static void place_node(const int powers[4], unsigned vertices, double point[4]) {
  int order = 0;
  for (int v = 0; v < 4; v++) {
    point[v] = vertices == 1U << v;
    if (vertices >> v & 1) order += powers[v];
  }
  if ((vertices & (vertices - 1)) == 0) return;
  double total = 0;
  for (int v = 0; v < 4; v++) {
    if (!(vertices >> v & 1)) continue;
    const double weight = dgm_lobatto_point(order, order - powers[v]);
    double on_facet[4];
    place_node(powers, vertices & ~(1U << v), on_facet);
    for (int w = 0; w < 4; w++) point[w] += weight * on_facet[w];
    total += weight;
  }
  for (int v = 0; v < 4; v++) point[v] /= total;
}

static void place_nodes(dgm_factor *f) {
  const int n = f->order;
  int i = 0;
  for (int a3 = 0; a3 <= (f->dimension > 2 ? n : 0); a3++)
    for (int a2 = 0; a2 <= (f->dimension > 1 ? n - a3 : 0); a2++)
      for (int a1 = 0; a1 <= n - a3 - a2; a1++, i++) {
        double barycentric[4];
        memcpy(f->powers[i], (const int[4]){n - a1 - a2 - a3, a1, a2, a3}, sizeof *f->powers);
        place_node(f->powers[i], (2U << f->dimension) - 1, barycentric);
        memcpy(f->positions[i], barycentric + 1, sizeof *f->positions);
      }
}

void dgm_factor_evaluate(const dgm_factor *factor, const double *point, double *values) {
  if (factor->dimension == 1) {
    const double(*x)[3] = factor->positions;
    for (int i = 0; i < factor->nodes; i++) {
      values[i] = 1;
      for (int j = 0; j < factor->nodes; j++)
        if (j != i) values[i] *= (point[0] - x[j][0]) / (x[i][0] - x[j][0]);
    }
    return;
  }
  const double third = factor->dimension == 3 ? point[2] : 0;
  const double barycentric[4] = {1 - point[0] - point[1] - third, point[0], point[1], third};
  double terms[4][DGM_MAX_ORDER + 1] = {{1}, {1}, {1}, {1}}, factorial = 1; /* l^k / k! */
  for (int k = 1; k <= factor->order; k++) {
    factorial *= k;
    for (int v = 0; v < 4; v++) terms[v][k] = terms[v][k - 1] * barycentric[v] / k;
  }
  for (int i = 0; i < factor->nodes; i++) {
    const int *a = factor->powers[i];
    values[i] = factorial * terms[0][a[0]] * terms[1][a[1]] * terms[2][a[2]] * terms[3][a[3]];
  }
}

static dgm_status invert(dgm_context *context, int n, const double *matrix, double *inverse) {
  lapack_int pivots[DGM_MAX_TET_NODES];
  double work[DGM_MAX_TET_NODES];
  memcpy(inverse, matrix, sizeof *matrix * n * n);
  if (LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, inverse, n, pivots) != 0 ||
      LAPACKE_dgetri_work(LAPACK_COL_MAJOR, n, inverse, n, pivots, work, n) != 0)
    return dgm_fail(context, DGM_ERR_NUMERICS, "LAPACK could not invert a reference matrix");
  return DGM_OK;
}

/* The mass matrix's poor conditioning leaves P T short of the identity, where P leads from the
 * points and T to them. One Newton step, P = (2 - P T) P, removes that. */
static dgm_status refine_projection(dgm_context *context, dgm_factor *f) {
  const int n = f->nodes, points = f->rule.count;
  double *from = f->matrices[DGM_FROM_POINTS], *residual;
  DGM_TRY(DGM_NEW(context, residual, (int64_t)n * (n + points)));
  double *before = memcpy(residual + (int64_t)n * n, from, sizeof *from * n * points);
  for (int i = 0; i < n; i++) residual[i * n + i] = 1;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, points, -1, from, points,
              f->matrices[DGM_TO_POINTS], n, 1, residual, n);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, points, n, 1, residual, n, before,
              points, 1, from, points);
  free(residual);
  return DGM_OK;
}

static dgm_status fill_matrices(dgm_context *context, dgm_factor *f) {
  const int64_t n = f->nodes, points = f->rule.count;
  double **m = f->matrices;
  for (dgm_matrix k = 0; k < DGM_MATRIX_COUNT; k++)
    DGM_TRY(DGM_NEW(context, m[k], (int64_t)dgm_factor_rows(f, k) * dgm_factor_columns(f, k)));
  for (int64_t i = 0; i < n; i++) dgm_factor_evaluate(f, f->positions[i], m[DGM_TO_NODES] + i * n);
  for (int64_t q = 0; q < points; q++)
    dgm_factor_evaluate(f, f->rule.points[q], m[DGM_TO_POINTS] + q * n);
  DGM_TRY(dgm_projection(context, f->nodes, &f->rule, m[DGM_TO_POINTS], &f->rule, m[DGM_TO_POINTS],
                         m[DGM_MASS], m[DGM_FROM_POINTS]));
  DGM_TRY(refine_projection(context, f));
  DGM_TRY(invert(context, f->nodes, m[DGM_MASS], m[DGM_INVERSE_MASS]));
  return invert(context, f->nodes, m[DGM_TO_NODES], m[DGM_FROM_NODES]);
}

static void fill_line(dgm_factor *f) {
  const int n = f->nodes;
  double products[DGM_MAX_ORDER + 1], lower;
  for (int i = 0; i < n; i++)
    products[i] = dgm_legendre(f->order, 2 * f->positions[i][0] - 1, &lower);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (i == j) continue;
      f->derivatives[i * n + j] =
          products[i] / products[j] / (f->positions[i][0] - f->positions[j][0]);
      f->derivatives[i * n + i] -= f->derivatives[i * n + j];
    }
  for (int side = 0; side < 2; side++) {
    f->on_side[side][0] = side * f->order;
    for (int i = 0; i < n; i++)
      f->lift[side * n + i] = f->matrices[DGM_INVERSE_MASS][i * n + side * f->order];
  }
}

/* d/dl_v B_a = N B_(a - e_v), and N B_b = sum over v of (b_v + 1) B_(b + e_v). */
static void fill_simplex_derivatives(dgm_factor *f) {
  const int n = f->nodes;
  for (int i = 0; i < n; i++)
    for (int v = 0; v <= f->dimension; v++) {
      int lowered[4];
      memcpy(lowered, f->powers[i], sizeof lowered);
      if (lowered[v]-- == 0) continue;
      const int k = index_in(f->dimension, f->order - 1, lowered + 1);
      f->raised[k][v] = i;
      f->elevation[i * f->lower_nodes + k] = f->powers[i][v];
    }
  for (int row = 0; row < f->dimension * n; row++)
    for (int k = 0; k < f->lower_nodes; k++) {
      f->derivatives[row * n + f->raised[k][row / n + 1]] +=
          f->elevation[row % n * f->lower_nodes + k];
      f->derivatives[row * n + f->raised[k][0]] -= f->elevation[row % n * f->lower_nodes + k];
    }
}

/* The lift has a closed form, which spares it the mass matrix's poor conditioning: elevate the
 * side's polynomial by one order, then reduce it once for each layer of coefficients behind the
 * side. */
static void fill_simplex_lift(dgm_factor *f, int column) {
  const int n = f->order, solid = f->dimension == 3;
  const int *powers = f->powers[column]; /* The last side's nodes come first. */
  double layer[DGM_MAX_ORDER + 2][DGM_MAX_ORDER + 2] = {{0}}; /* [ar][aq] */
  layer[powers[2]][powers[1]] = powers[0] + 1;
  layer[powers[2]][powers[1] + 1] = powers[1] + 1;
  layer[powers[2] + 1][powers[1]] = solid * (powers[2] + 1);
  for (int depth = 0; depth <= n; depth++) {
    const double scale = depth == 0 ? 1 : -1.0 / (depth + 1);
    for (int ar = 0; ar <= solid * (n - depth); ar++)
      for (int aq = 0; aq <= n - depth - ar; aq++) {
        const int ap = n - depth - ar - aq;
        layer[ar][aq] = scale * ((ap + 1) * layer[ar][aq] + (aq + 1) * layer[ar][aq + 1] +
                                 (ar + 1) * layer[ar + 1][aq]);
        for (int side = 0; side <= f->dimension; side++) {
          const int row = side * f->nodes + layer_index(f, side, depth, aq, ar);
          f->lift[row * f->side_nodes + column] = layer[ar][aq];
        }
      }
  }
  for (int side = 0; side <= f->dimension; side++)
    f->on_side[side][column] = layer_index(f, side, 0, powers[1], powers[2]);
}

dgm_status dgm_factor_build(dgm_context *context, int dimension, int order, dgm_factor *factor) {
  dgm_factor *f = factor;
  *f = (dgm_factor){.dimension = dimension,
                    .order = order,
                    .nodes = count_nodes(dimension, order),
                    .side_nodes = count_nodes(dimension - 1, order),
                    .lower_nodes = count_nodes(dimension, order - 1)};
  const int64_t n = f->nodes;
  place_nodes(f);
  DGM_TRY(dgm_rule_on_simplex(context, dimension, order, &f->rule));
  DGM_TRY(fill_matrices(context, f));
  DGM_TRY(DGM_NEW(context, f->derivatives, dimension * n * n));
  DGM_TRY(DGM_NEW(context, f->lift, (dimension + 1) * n * f->side_nodes));
  if (dimension == 1) {
    fill_line(f);
    return DGM_OK;
  }
  DGM_TRY(DGM_NEW(context, f->elevation, n * f->lower_nodes));
  fill_simplex_derivatives(f);
  for (int column = 0; column < f->side_nodes; column++) fill_simplex_lift(f, column);
  return DGM_OK;
}

void dgm_factor_free(dgm_factor *factor) {
  dgm_rule_free(&factor->rule);
  for (dgm_matrix k = 0; k < DGM_MATRIX_COUNT; k++) free(factor->matrices[k]);
  free(factor->derivatives);
  free(factor->lift);
  free(factor->elevation);
}
