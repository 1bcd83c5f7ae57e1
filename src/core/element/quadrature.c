#include "core/element/quadrature.h"

#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

enum { MAX_LINE_POINTS = 32, MAX_SYMMETRIC_POINTS = 46, NEWTON_STEPS = 8 };

/* A point in barycentric coordinates, standing for all of its permutations. */
typedef struct orbit {
  int dimension, order;
  double weight; /* Of each point, as a share of the simplex. */
  double point[4];
} orbit;

/* Fully symmetric rules need barely more points than there are polynomials, where collapsed Gauss
 * rules need three times as many. A curved element stores and works on each of them. The orbits
 * are those of Dunavant (1985), Keast (1986) and Zhang, Cui and Liu (2009). */
static const orbit ORBITS[] = {
    {2, 1, 0.33333333333333326, {0.16666666666666669, 0.16666666666666669, 0.6666666666666666}},
    {2, 2, 0.10995174365532188, {0.09157621350977073, 0.09157621350977073, 0.8168475729804585}},
    {2, 2, 0.22338158967801147, {0.4459484909159649, 0.4459484909159649, 0.10810301816807022}},
    {2, 3, 0.050844906370206895, {0.06308901449150227, 0.06308901449150227, 0.8738219710169954}},
    {2, 3, 0.11678627572637935, {0.2492867451709104, 0.2492867451709104, 0.5014265096581791}},
    {2, 3, 0.08285107561837353, {0.053145049844816966, 0.31035245103378456, 0.6365024991213984}},
    {2, 4, 0.14431560767778703, {0.3333333333333333, 0.3333333333333333, 0.3333333333333333}},
    {2, 4, 0.10321737053471812, {0.17056930775176077, 0.17056930775176077, 0.6588613844964785}},
    {2, 4, 0.09509163426728422, {0.4592925882927233, 0.4592925882927233, 0.08141482341455342}},
    {2, 4, 0.032458497623198274, {0.05054722831703116, 0.05054722831703116, 0.8989055433659376}},
    {2, 4, 0.0272303141744352, {0.728492392955404, 0.26311282963463795, 0.008394777409957976}},
    {3, 1, 0.25, {0.13819660112501053, 0.13819660112501053, 0.13819660112501053, 0.5854101966249684}},
    {3, 2, 0.112687925718016, {0.31088591926330067, 0.31088591926330067, 0.31088591926330067, 0.06734224221009799}},
    {3, 2, 0.07349304311636207, {0.09273525031089128, 0.09273525031089128, 0.09273525031089128, 0.7217942490673261}},
    {3, 2, 0.04254602077708129, {0.04550370412564949, 0.04550370412564949, 0.45449629587435053, 0.45449629587435053}},
    {3, 3, 0.03992275025816901, {0.21460287125915006, 0.21460287125915006, 0.21460287125915006, 0.35619138622254987}},
    {3, 3, 0.05535718154365378, {0.3223378901422759, 0.3223378901422759, 0.3223378901422759, 0.03298632957317238}},
    {3, 3, 0.010077211055320787, {0.040673958534611754, 0.040673958534611754, 0.040673958534611754, 0.8779781243961647}},
    {3, 3, 0.048214285714285494, {0.06366100187501736, 0.06366100187501736, 0.26967233145831615, 0.6030056647916491}},
    {3, 4, 0.006397147779902321, {0.039675423070389904, 0.039675423070389904, 0.039675423070389904, 0.8809737307888303}},
    {3, 4, 0.04019044802096617, {0.3144878006980963, 0.3144878006980963, 0.3144878006980963, 0.05653659790571108}},
    {3, 4, 0.024307975504770322, {0.1019866930627033, 0.1019866930627033, 0.1019866930627033, 0.6940399208118901}},
    {3, 4, 0.054858892413697444, {0.1842036969491915, 0.1842036969491915, 0.1842036969491915, 0.44738890915242546}},
    {3, 4, 0.03571961223409918, {0.0634362877545399, 0.0634362877545399, 0.4365637122454601, 0.4365637122454601}},
    {3, 4, 0.0071831906978525395, {0.021690162067728006, 0.021690162067728006, 0.719931922039466, 0.236687753825078}},
    {3, 4, 0.016372181945319118, {0.2044800806367957, 0.2044800806367957, 0.5805771901288093, 0.010462648597599378}},
};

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

static void add_orbit(const orbit *o, dgm_rule *rule) {
  const bool solid = o->dimension == 3;
  for (int i = 0; i <= o->dimension; i++)
    for (int j = 0; j <= o->dimension; j++)
      for (int k = solid ? 0 : 3; k < 4; k++)
        if (i != j && j != k && k != i)
          add_if_new(rule, (const double[3]){o->point[i], o->point[j], o->point[k]},
                     o->weight / (solid ? 6 : 2));
}

/* Gauss points in a cube, squeezed into the simplex one axis at a time. */
static dgm_status collapse_gauss(dgm_context *context, int dimension, int order, dgm_rule *rule) {
  int counts[3] = {1, 1, 1};
  double points[3][MAX_LINE_POINTS] = {{0}}, weights[3][MAX_LINE_POINTS] = {{1}, {1}, {1}};
  for (int d = 0; d < dimension; d++) {
    counts[d] = order + 1 + d / 2; /* The squeeze raises the degree along axis d by d. */
    dgm_gauss(counts[d], points[d], weights[d]);
  }
  DGM_TRY(make_room(context, (int64_t)counts[0] * counts[1] * counts[2], rule));
  for (int k = 0; k < counts[2]; k++)
    for (int j = 0; j < counts[1]; j++)
      for (int i = 0; i < counts[0]; i++) {
        const double taper = 1 - points[2][k], wedge = (1 - points[1][j]) * taper;
        double *point = rule->points[rule->count];
        point[0] = points[0][i] * wedge;
        point[1] = points[1][j] * taper;
        point[2] = points[2][k];
        rule->weights[rule->count++] = weights[0][i] * weights[1][j] * weights[2][k] * wedge * taper;
      }
  return DGM_OK;
}

dgm_status dgm_rule_on_simplex(dgm_context *context, int dimension, int order, dgm_rule *rule) {
  DGM_TRY(make_room(context, MAX_SYMMETRIC_POINTS, rule));
  for (const orbit *o = ORBITS; o < ORBITS + sizeof ORBITS / sizeof *ORBITS; o++)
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
        rule->points[rule->count][d] = d < dimension ? fast->points[i][d] : slow->points[j][d - dimension];
      rule->weights[rule->count++] = fast->weights[i] * slow->weights[j];
    }
  return DGM_OK;
}

void dgm_rule_free(dgm_rule *rule) {
  free(rule->points);
  free(rule->weights);
  *rule = (dgm_rule){0};
}

dgm_status dgm_projection(dgm_context *context, int n, const dgm_rule *exact, const double *on_exact,
                          const dgm_rule *rule, const double *on_rule, double *mass, double *projection) {
  const int points = rule->count;
  for (int q = 0; q < exact->count; q++)
    cblas_dger(CblasRowMajor, n, n, exact->weights[q], on_exact + (int64_t)q * n, 1, on_exact + (int64_t)q * n, 1, mass, n);
  for (int i = 0; i < n; i++)
    for (int q = 0; q < points; q++) projection[i * points + q] = rule->weights[q] * on_rule[q * n + i];
  double *cholesky;
  DGM_TRY(DGM_NEW(context, cholesky, (int64_t)n * n));
  memcpy(cholesky, mass, sizeof *mass * n * n);
  const lapack_int failed = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, cholesky, n);
  /* Read by rows, that is the lower factor. */
  for (int pass = 0; pass < 2 && !failed; pass++)
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, pass ? CblasTrans : CblasNoTrans, CblasNonUnit, n,
                points, 1, cholesky, n, projection, points);
  free(cholesky);
  return failed ? dgm_fail(context, DGM_ERR_NUMERICS, "LAPACK could not factorise a mass matrix") : DGM_OK;
}
