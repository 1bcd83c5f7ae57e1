#include "core/element/quadrature.h"

#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/element/orbits.h"

enum { MAX_LINE_POINTS = 32, MAX_SYMMETRIC_POINTS = 304, NEWTON_STEPS = 8 };

void dgm_gauss(int n, double *points, double *weights) {
  for (int k = 0; k < n; k++) {
    double x = -cos(DGM_PI * (k + 0.75) / (n + 0.5)), slope = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      double lower;
      const double legendre = dgm_legendre(n, x, &lower);
      slope = n * (lower - x * legendre) / (1 - x * x);
      x -= legendre / slope;
    }
    points[k] = (x + 1) / 2;
    weights[k] = 1 / ((1 - x * x) * slope * slope);
  }
}

double dgm_lobatto_point(int n, int k) {
  if (n == 0) return 0.5;
  double x = -cos(DGM_PI * k / n);
  for (int step = 0; step < NEWTON_STEPS; step++) {
    double lower;
    const double legendre = dgm_legendre(n, x, &lower);
    x -= (x * legendre - lower) / ((n + 1) * legendre);
  }
  return (x + 1) / 2;
}

static dgm_status make_room(dgm_context *context, int64_t points, dgm_rule *rule) {
  *rule = (dgm_rule){0};
  DGM_TRY(DGM_NEW(context, rule->points, points));
  return DGM_NEW(context, rule->weights, points);
}

static void add_if_new(dgm_rule *rule, const double point[3], double weight) {
  for (int q = 0; q < rule->count; q++)
    if (dgm_distance(rule->points[q], point) == 0) return;
  memcpy(rule->points[rule->count], point, sizeof *rule->points);
  rule->weights[rule->count++] = weight;
}

static void add_orbit(const dgm_orbit *o, dgm_rule *rule) {
  const bool solid = o->dimension == 3;
  for (int i = 0; i <= o->dimension; i++)
    for (int j = 0; j <= o->dimension; j++)
      for (int k = solid ? 0 : 3; k < 4; k++)
        if (i != j && j != k && k != i)
          add_if_new(rule, (const double[3]){o->point[i], o->point[j], o->point[k]},
                     o->weight / (solid ? 6 : 2));
}

/* Gauss points on a line, or on a square that is squeezed into the triangle. */
static dgm_status collapse_gauss(dgm_context *context, int dimension, int order, dgm_rule *rule) {
  const int n = order + 1, rows = dimension == 2 ? n : 1;
  double points[MAX_LINE_POINTS] = {0}, weights[MAX_LINE_POINTS] = {0};
  dgm_gauss(n, points, weights);
  DGM_TRY(make_room(context, (int64_t)n * rows, rule));
  for (int j = 0; j < rows; j++)
    for (int i = 0; i < n; i++) {
      const double height = dimension == 2 ? points[j] : 0,
                   weight = dimension == 2 ? weights[j] : 1;
      rule->points[rule->count][0] = points[i] * (1 - height);
      rule->points[rule->count][1] = height;
      rule->weights[rule->count++] = weights[i] * weight * (1 - height);
    }
  return DGM_OK;
}

dgm_status dgm_rule_on_simplex(dgm_context *context, int dimension, int order, dgm_rule *rule) {
  DGM_TRY(make_room(context, MAX_SYMMETRIC_POINTS, rule));
  for (const dgm_orbit *o = dgm_orbits; o < dgm_orbits + dgm_orbit_count; o++)
    if (o->dimension == dimension && o->order == order) add_orbit(o, rule);
  if (rule->count > 0) return DGM_OK;
  dgm_rule_free(rule);
  return collapse_gauss(context, dimension, order, rule);
}

dgm_status dgm_rule_product(dgm_context *context, const dgm_rule *fast, int dimension,
                            const dgm_rule *slow, dgm_rule *rule) {
  DGM_TRY(make_room(context, (int64_t)fast->count * slow->count, rule));
  for (int j = 0; j < slow->count; j++)
    for (int i = 0; i < fast->count; i++) {
      for (int d = 0; d < 3; d++)
        rule->points[rule->count][d] =
            d < dimension ? fast->points[i][d] : slow->points[j][d - dimension];
      rule->weights[rule->count++] = fast->weights[i] * slow->weights[j];
    }
  return DGM_OK;
}

void dgm_rule_free(dgm_rule *rule) {
  free(rule->points);
  free(rule->weights);
  *rule = (dgm_rule){0};
}

dgm_status dgm_projection(dgm_context *context, int n, const dgm_rule *exact,
                          const double *on_exact, const dgm_rule *rule, const double *on_rule,
                          double *mass, double *projection) {
  const int points = rule->count;
  for (int q = 0; q < exact->count; q++)
    cblas_dger(CblasRowMajor, n, n, exact->weights[q], on_exact + (int64_t)q * n, 1,
               on_exact + (int64_t)q * n, 1, mass, n);
  for (int i = 0; i < n; i++)
    for (int q = 0; q < points; q++)
      projection[i * points + q] = rule->weights[q] * on_rule[q * n + i];
  double *cholesky;
  DGM_TRY(DGM_NEW(context, cholesky, (int64_t)n * n));
  memcpy(cholesky, mass, sizeof *mass * n * n);
  const lapack_int failed = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, cholesky, n);
  /* Read by rows, that is the lower factor. */
  for (int pass = 0; pass < 2 && !failed; pass++)
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, pass ? CblasTrans : CblasNoTrans,
                CblasNonUnit, n, points, 1, cholesky, n, projection, points);
  free(cholesky);
  return failed ? dgm_fail(context, DGM_ERR_NUMERICS, "LAPACK could not factorise a mass matrix")
                : DGM_OK;
}
