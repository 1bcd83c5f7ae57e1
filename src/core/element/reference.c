#include "core/element/reference.h"

#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "dgmaxwell/problem.h"

static double factorial(int n) {
  double product = 1;
  for (int k = 2; k <= n; k++) product *= k;
  return product;
}

static double multinomial(const int powers[4]) {
  double value = factorial(powers[0] + powers[1] + powers[2] + powers[3]);
  for (int v = 0; v < 4; v++) value /= factorial(powers[v]);
  return value;
}

static int index_of(const int powers[4]) {
  return dgm_tet_index(powers[0] + powers[1] + powers[2] + powers[3], powers[1], powers[2],
                       powers[3]);
}

static void number_polynomials(dgm_reference *r) {
  const int n = r->order;
  for (int a3 = 0; a3 <= n; a3++)
    for (int a2 = 0; a2 <= n - a3; a2++) {
      for (int a1 = 0; a1 <= n - a3 - a2; a1++) {
        const int powers[4] = {n - a1 - a2 - a3, a1, a2, a3};
        memcpy(r->powers[index_of(powers)], powers, sizeof powers);
      }
      for (int f = 0; f < 4; f++)
        r->on_face[f][dgm_triangle_index(n, a2, a3)] = dgm_layer_index(n, f, 0, a2, a3);
    }
}

/* d/dl_v B_a = N B_(a - e_v), and N B_b = sum over v of (b_v + 1) B_(b + e_v). */
static void fill_elevation(dgm_reference *r) {
  for (int i = 0; i < r->nodes; i++)
    for (int v = 0; v < 4; v++) {
      int lowered[4];
      memcpy(lowered, r->powers[i], sizeof lowered);
      if (lowered[v]-- == 0) continue;
      r->raised[index_of(lowered)][v] = i;
      r->elevation[i * r->curl_nodes + index_of(lowered)] = r->powers[i][v];
    }
}

/* The integral of B_i B_j over the unit simplex of the given dimension. */
static double overlap(const dgm_reference *r, int i, int j, int dimension) {
  int sum[4];
  for (int v = 0; v < 4; v++) sum[v] = r->powers[i][v] + r->powers[j][v];
  return multinomial(r->powers[i]) * multinomial(r->powers[j]) / multinomial(sum) *
         factorial(2 * r->order) / factorial(2 * r->order + dimension);
}

static void fill_masses(dgm_reference *r) {
  for (int i = 0; i < r->nodes; i++)
    for (int j = 0; j < r->nodes; j++) r->mass[i * r->nodes + j] = overlap(r, i, j, 3);
  for (int i = 0; i < r->face_nodes; i++)
    for (int j = 0; j < r->face_nodes; j++)
      r->face_mass[i * r->face_nodes + j] = overlap(r, r->on_face[3][i], r->on_face[3][j], 2);
}

/* The lift has a closed form, which spares it the mass matrix's poor conditioning: elevate the face
 * polynomial by one order, then reduce it once for each layer of coefficients behind the face. */
static void fill_lift_column(dgm_reference *r, int column) {
  const int n = r->order;
  const int *powers = r->powers[r->on_face[3][column]];
  double layer[DGM_MAX_ORDER + 2][DGM_MAX_ORDER + 2] = {{0}}; /* [ar][aq] */
  layer[powers[2]][powers[1]] = powers[0] + 1;
  layer[powers[2]][powers[1] + 1] = powers[1] + 1;
  layer[powers[2] + 1][powers[1]] = powers[2] + 1;
  for (int depth = 0; depth <= n; depth++) {
    const double scale = depth == 0 ? 1 : -1.0 / (depth + 1);
    for (int ar = 0; ar <= n - depth; ar++)
      for (int aq = 0; aq <= n - depth - ar; aq++) {
        const int ap = n - depth - ar - aq;
        layer[ar][aq] = scale * ((ap + 1) * layer[ar][aq] + (aq + 1) * layer[ar][aq + 1] +
                                 (ar + 1) * layer[ar + 1][aq]);
        for (int f = 0; f < 4; f++) {
          const int row = f * r->nodes + dgm_layer_index(n, f, depth, aq, ar);
          r->lift[row * r->face_nodes + column] = layer[ar][aq];
        }
      }
  }
}

/* Point k of the n + 1 Gauss-Lobatto points on [0, 1], by Newton's method. */
static double lobatto_point(int n, int k) {
  if (n == 0) return 0.5;
  double x = -cos(DGM_PI * k / n);
  for (int iteration = 0; iteration < 8; iteration++) {
    double lower;
    const double legendre = dgm_legendre(n, x, &lower);
    x -= (x * legendre - lower) / ((n + 1) * legendre);
  }
  return (x + 1) / 2;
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
    const double weight = lobatto_point(order, order - powers[v]);
    double on_facet[4];
    place_node(powers, vertices & ~(1U << v), on_facet);
    for (int w = 0; w < 4; w++) point[w] += weight * on_facet[w];
    total += weight;
  }
  for (int v = 0; v < 4; v++) point[v] /= total;
}

static dgm_status invert(dgm_context *context, int n, const double *matrix, double *inverse) {
  lapack_int pivots[DGM_MAX_NODES];
  double work[DGM_MAX_NODES];
  memcpy(inverse, matrix, sizeof *matrix * n * n);
  if (LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, inverse, n, pivots) != 0 ||
      LAPACKE_dgetri_work(LAPACK_COL_MAJOR, n, inverse, n, pivots, work, n) != 0)
    return dgm_fail(context, DGM_ERR_NUMERICS, "LAPACK could not invert a reference matrix");
  return DGM_OK;
}

static dgm_status build(dgm_context *context, dgm_reference *r) {
  const int64_t n = r->nodes, face_nodes = r->face_nodes;
  DGM_TRY(DGM_NEW(context, r->elevation, n * r->curl_nodes));
  DGM_TRY(DGM_NEW(context, r->lift, 4 * n * face_nodes));
  DGM_TRY(DGM_NEW(context, r->mass, n * n));
  DGM_TRY(DGM_NEW(context, r->inverse_mass, n * n));
  DGM_TRY(DGM_NEW(context, r->face_mass, face_nodes * face_nodes));
  DGM_TRY(DGM_NEW(context, r->to_nodal, n * n));
  DGM_TRY(DGM_NEW(context, r->from_nodal, n * n));
  number_polynomials(r);
  fill_elevation(r);
  fill_masses(r);
  for (int column = 0; column < face_nodes; column++) fill_lift_column(r, column);
  for (int i = 0; i < n; i++) {
    place_node(r->powers[i], 0xf, r->points[i]);
    dgm_reference_evaluate(r, r->points[i], r->to_nodal + i * n);
  }
  DGM_TRY(invert(context, r->nodes, r->mass, r->inverse_mass));
  return invert(context, r->nodes, r->to_nodal, r->from_nodal);
}

dgm_status dgm_reference_create(dgm_context *context, int order, dgm_reference **reference) {
  dgm_reference *r;
  *reference = NULL;
  DGM_TRY(DGM_NEW(context, r, 1));
  r->order = order;
  r->nodes = dgm_tet_nodes(order);
  r->face_nodes = dgm_triangle_nodes(order);
  r->curl_nodes = dgm_tet_nodes(order - 1);
  const dgm_status status = build(context, r);
  if (status == DGM_OK)
    *reference = r;
  else
    dgm_reference_destroy(r);
  return status;
}

void dgm_reference_destroy(dgm_reference *reference) {
  if (!reference) return;
  free(reference->elevation);
  free(reference->lift);
  free(reference->mass);
  free(reference->inverse_mass);
  free(reference->face_mass);
  free(reference->to_nodal);
  free(reference->from_nodal);
  free(reference);
}

void dgm_reference_evaluate(const dgm_reference *reference, const double barycentric[4],
                            double *values) {
  double terms[4][DGM_MAX_ORDER + 1]; /* l^k / k! */
  for (int v = 0; v < 4; v++) {
    terms[v][0] = 1;
    for (int k = 1; k <= DGM_MAX_ORDER; k++) terms[v][k] = terms[v][k - 1] * barycentric[v] / k;
  }
  const double scale = factorial(reference->order);
  for (int i = 0; i < reference->nodes; i++) {
    const int *a = reference->powers[i];
    values[i] = scale * terms[0][a[0]] * terms[1][a[1]] * terms[2][a[2]] * terms[3][a[3]];
  }
}
