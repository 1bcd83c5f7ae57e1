/* Moving least squares: the density is a bell on the ball times the one polynomial that gives it
 * the moments of a point. On a whole ball it is radial, so by the mean value property it radiates
 * exactly as a point does, but for a factor that differs from 1 beyond that degree in frequency.
 * The moments are imposed on the quadrature's own samples, so they hold to round-off. */
#include "core/physics/spread.h"

#include <lapacke.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/element/tet.h"

enum { MAX_LINE_POINTS = DGM_MAX_ORDER + 12 };

typedef struct sample {
  double barycentric[4];
  double offset[3]; /* From the centre, in radii. */
  double weight;    /* The bell times the volume, in cubed radii. */
  int32_t member;   /* Of the ball. */
} sample;

typedef struct fit {
  int degree, terms;
  int64_t count, capacity;
  sample *samples;
  /* Coordinates in which the samples have no mean and unit covariance keep the fit well conditioned
   * in a thin layer too. `spread` is the covariance's Cholesky factor. */
  double mean[3], spread[3][3];
  double *gram; /* [terms][terms] */
  double coefficients[DGM_MAX_NODES];
} fit;

/* Gauss-Legendre points and weights on [0, 1]. */
typedef struct line_rule {
  int count;
  double points[MAX_LINE_POINTS], weights[MAX_LINE_POINTS];
} line_rule;

static line_rule gauss_rule(int n) {
  line_rule rule = {.count = n};
  for (int k = 0; k < n; k++) {
    double x = -cos(DGM_PI * (k + 0.75) / (n + 0.5)), slope = 1;
    for (int iteration = 0; iteration < 6; iteration++) {
      double lower;
      const double legendre = dgm_legendre(n, x, &lower);
      slope = n * (lower - x * legendre) / (1 - x * x);
      x -= legendre / slope;
    }
    rule.points[k] = (x + 1) / 2;
    rule.weights[k] = 1 / ((1 - x * x) * slope * slope);
  }
  return rule;
}

static double bell(double squared_radius) { return pow(1 - squared_radius, 4); }

/* The product rule on a cube that is collapsed into the element. */
static void sample_element(const dgm_tet *tet, const dgm_ball *ball, int32_t member,
                           const line_rule *rule, fit *f) {
  const int n = rule->count;
  const double volume = fabs(tet->det) / pow(ball->radius, 3);
  for (int q = 0; q < n * n * n; q++) {
    const int along[3] = {q % n, q / n % n, q / (n * n)};
    sample s = {.weight = volume, .member = member};
    double left = 1, point[3];
    for (int k = 0; k < 3; k++) {
      s.weight *= left * rule->weights[along[k]];
      s.barycentric[k] = left * rule->points[along[k]];
      left -= s.barycentric[k];
    }
    s.barycentric[3] = left;
    dgm_tet_point(tet, s.barycentric, point);
    for (int x = 0; x < 3; x++) s.offset[x] = (point[x] - ball->centre[x]) / ball->radius;
    const double squared_radius = dgm_dot(s.offset, s.offset);
    if (squared_radius >= 1) continue;
    s.weight *= bell(squared_radius);
    f->samples[f->count++] = s;
  }
}

static dgm_status sample_ball(const dgm_mesh *mesh, const dgm_ball *ball, int line_points, fit *f) {
  const line_rule rule = gauss_rule(line_points);
  const int64_t most = (int64_t)line_points * line_points * line_points;
  DGM_TRY(DGM_NEW(mesh->context, f->samples, most * ball->elements.count));
  for (int32_t m = 0; m < ball->elements.count; m++) {
    const dgm_tet tet = dgm_tet_of(mesh, ball->elements.list[m]);
    sample_element(&tet, ball, m, &rule, f);
  }
  return DGM_OK;
}

/* LAPACK's upper triangle by columns is our lower one by rows. */
static bool choose_coordinates(fit *f) {
  double total = 0;
  for (const sample *s = f->samples; s < f->samples + f->count; s++) total += s->weight;
  for (const sample *s = f->samples; s < f->samples + f->count; s++)
    for (int x = 0; x < 3; x++) f->mean[x] += s->weight / total * s->offset[x];
  for (const sample *s = f->samples; s < f->samples + f->count; s++)
    for (int x = 0; x < 3; x++)
      for (int y = 0; y <= x; y++)
        f->spread[x][y] +=
            s->weight / total * (s->offset[x] - f->mean[x]) * (s->offset[y] - f->mean[y]);
  return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', 3, &f->spread[0][0], 3) == 0;
}

static void evaluate_monomials(const fit *f, const double offset[3], double *monomials) {
  double powers[3][DGM_MAX_ORDER + 1] = {{1}, {1}, {1}}, u[3] = {0};
  for (int x = 0; x < 3; x++) {
    u[x] = (offset[x] - f->mean[x] - dgm_dot(f->spread[x], u)) / f->spread[x][x];
    for (int k = 1; k <= f->degree; k++) powers[x][k] = powers[x][k - 1] * u[x];
  }
  for (int c = 0; c <= f->degree; c++)
    for (int b = 0; b <= f->degree - c; b++)
      for (int a = 0; a <= f->degree - c - b; a++)
        *monomials++ = powers[0][a] * powers[1][b] * powers[2][c];
}

static bool fit_polynomial(fit *f) {
  if (!choose_coordinates(f)) return false;
  const int n = f->terms;
  double monomials[DGM_MAX_NODES] = {0};
  for (const sample *s = f->samples; s < f->samples + f->count; s++) {
    evaluate_monomials(f, s->offset, monomials);
    for (int i = 0; i < n; i++) {
      const double weighted = s->weight * monomials[i];
      for (int j = 0; j <= i; j++) f->gram[i * n + j] += weighted * monomials[j];
    }
  }
  evaluate_monomials(f, (const double[3]){0}, f->coefficients);
  return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, f->gram, n, f->coefficients, n) == 0;
}

static void add_point(const dgm_reference *reference, const double barycentric[4], double strength,
                      double *moments) {
  double values[DGM_MAX_NODES];
  dgm_reference_evaluate(reference, barycentric, values);
  for (int i = 0; i < reference->nodes; i++) moments[i] += strength * values[i];
}

static void integrate(const fit *f, const dgm_reference *reference, double *moments) {
  double monomials[DGM_MAX_NODES] = {0};
  for (const sample *s = f->samples; s < f->samples + f->count; s++) {
    evaluate_monomials(f, s->offset, monomials);
    double polynomial = 0;
    for (int i = 0; i < f->terms; i++) polynomial += f->coefficients[i] * monomials[i];
    add_point(reference, s->barycentric, s->weight * polynomial,
              moments + (int64_t)s->member * reference->nodes);
  }
}

static void concentrate(const dgm_mesh *mesh, const dgm_reference *reference, const dgm_ball *ball,
                        double *moments) {
  const dgm_tet host = dgm_tet_of(mesh, ball->elements.list[0]);
  double barycentric[4];
  dgm_tet_barycentric(&host, ball->centre, barycentric);
  add_point(reference, barycentric, 1, moments);
}

dgm_status dgm_spread(const dgm_mesh *mesh, const dgm_reference *reference, const dgm_ball *ball,
                      int degree, double *moments) {
  fit f = {.degree = degree, .terms = dgm_tet_nodes(degree)};
  dgm_status status = sample_ball(mesh, ball, reference->order + 5, &f);
  if (status == DGM_OK) status = DGM_NEW(mesh->context, f.gram, (int64_t)f.terms * f.terms);
  if (status == DGM_OK) {
    if (fit_polynomial(&f))
      integrate(&f, reference, moments);
    else
      concentrate(mesh, reference, ball, moments);
  }
  free(f.samples);
  free(f.gram);
  return status;
}
