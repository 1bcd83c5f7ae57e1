/* Moving least squares: the density is a bell on the ball times the one polynomial that gives it
 * the moments of a point. On a whole ball it is radial, so by the mean value property it radiates
 * exactly as a point does, but for a factor that differs from 1 only at a high power of frequency.
 * The moments are imposed on the quadrature's own samples, so they hold to round-off. */
#include "core/physics/spread.h"

#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/element/tet.h"

enum {
  EXTRA_POINTS = 3,      /* Along each line of an element, beyond the order. */
  SAMPLES_PER_TERM = 20, /* With fewer, the quadrature sees little more than a point. */
};

/* Gauss-Legendre points and weights on [0, 1]. */
typedef struct line_rule {
  int count;
  double points[DGM_MAX_ORDER + EXTRA_POINTS], weights[DGM_MAX_ORDER + EXTRA_POINTS];
} line_rule;

typedef struct sample {
  double barycentric[4];
  double offset[3]; /* From the centre, in radii. */
  double weight;    /* The bell times the volume, in cubed radii. */
} sample;

typedef struct fit {
  const dgm_mesh *mesh;
  const dgm_ball *ball;
  line_rule rule;
  int degree, terms;
  /* Coordinates in which the samples have no mean and unit covariance keep the fit well conditioned
   * in a thin layer too. `axes` is the covariance's Cholesky factor. */
  double mean[3], axes[3][3];
  sample *samples;   /* Of one element. */
  double *monomials; /* [sample][term] */
  double *gram;      /* [term][term] */
  double coefficients[DGM_MAX_NODES];
} fit;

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

static double bell(double squared_radius) {
  const double square = (1 - squared_radius) * (1 - squared_radius);
  return (square * square) * (square * square);
}

/* The product rule on a cube that is collapsed into the element. Returns its points in the ball. */
static int sample_element(fit *f, int64_t member) {
  const dgm_ball *ball = f->ball;
  const dgm_tet tet = dgm_tet_of(f->mesh, ball->elements.items[member]);
  const double volume = fabs(tet.det) / pow(ball->radius, 3);
  const int n = f->rule.count;
  int count = 0;
  for (int q = 0; q < n * n * n; q++) {
    const int along[3] = {q % n, q / n % n, q / (n * n)};
    sample s = {.weight = volume};
    double left = 1, point[3];
    for (int k = 0; k < 3; k++) {
      s.weight *= left * f->rule.weights[along[k]];
      s.barycentric[k] = left * f->rule.points[along[k]];
      left -= s.barycentric[k];
    }
    s.barycentric[3] = left;
    dgm_tet_point(&tet, s.barycentric, point);
    for (int x = 0; x < 3; x++) s.offset[x] = (point[x] - ball->centre[x]) / ball->radius;
    const double squared_radius = dgm_dot(s.offset, s.offset);
    if (squared_radius >= 1) continue;
    s.weight *= bell(squared_radius);
    f->samples[count++] = s;
  }
  return count;
}

static bool choose_coordinates(fit *f) {
  double total = 0, sums[3] = {0}, products[3][3] = {{0}};
  int64_t samples = 0;
  for (int64_t m = 0; m < f->ball->elements.count; m++) {
    const int count = sample_element(f, m);
    samples += count;
    for (const sample *s = f->samples; s < f->samples + count; s++) {
      total += s->weight;
      for (int x = 0; x < 3; x++) {
        sums[x] += s->weight * s->offset[x];
        for (int y = 0; y <= x; y++) products[x][y] += s->weight * s->offset[x] * s->offset[y];
      }
    }
  }
  if (samples < (int64_t)SAMPLES_PER_TERM * f->terms) return false;
  for (int x = 0; x < 3; x++) {
    f->mean[x] = sums[x] / total;
    for (int y = 0; y <= x; y++) f->axes[x][y] = products[x][y] / total - f->mean[x] * f->mean[y];
  }
  /* LAPACK's upper triangle by columns is our lower one by rows. */
  return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', 3, &f->axes[0][0], 3) == 0;
}

static void evaluate_monomials(const fit *f, const double offset[3], double scale,
                               double *monomials) {
  double powers[3][DGM_MAX_ORDER + 1] = {{scale}, {1}, {1}}, u[3] = {0};
  for (int x = 0; x < 3; x++) {
    u[x] = (offset[x] - f->mean[x] - dgm_dot(f->axes[x], u)) / f->axes[x][x];
    for (int k = 1; k <= f->degree; k++) powers[x][k] = powers[x][k - 1] * u[x];
  }
  for (int c = 0; c <= f->degree; c++)
    for (int b = 0; b <= f->degree - c; b++)
      for (int a = 0; a <= f->degree - c - b; a++)
        *monomials++ = powers[0][a] * powers[1][b] * powers[2][c];
}

static bool fit_polynomial(fit *f) {
  const int n = f->terms;
  for (int64_t m = 0; m < f->ball->elements.count; m++) {
    const int count = sample_element(f, m);
    for (int q = 0; q < count; q++)
      evaluate_monomials(f, f->samples[q].offset, sqrt(f->samples[q].weight), f->monomials + q * n);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, n, count, 1, f->monomials, n, 1, f->gram,
                n);
  }
  evaluate_monomials(f, (const double[3]){0}, 1, f->coefficients);
  return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, f->gram, n, f->coefficients, n) == 0;
}

static void add_point(const dgm_reference *reference, const double barycentric[4], double strength,
                      double *moments) {
  double values[DGM_MAX_NODES];
  dgm_reference_evaluate(reference, barycentric, values);
  for (int i = 0; i < reference->nodes; i++) moments[i] += strength * values[i];
}

static void integrate(fit *f, const dgm_reference *reference, double *moments) {
  for (int64_t m = 0; m < f->ball->elements.count; m++, moments += reference->nodes) {
    const int count = sample_element(f, m);
    for (const sample *s = f->samples; s < f->samples + count; s++) {
      evaluate_monomials(f, s->offset, s->weight, f->monomials);
      add_point(reference, s->barycentric,
                cblas_ddot(f->terms, f->coefficients, 1, f->monomials, 1), moments);
    }
  }
}

static void concentrate(const fit *f, const dgm_reference *reference, double *moments) {
  const dgm_tet host = dgm_tet_of(f->mesh, f->ball->elements.items[0]);
  double barycentric[4];
  dgm_tet_barycentric(&host, f->ball->centre, barycentric);
  add_point(reference, barycentric, 1, moments);
}

static dgm_status spread(fit *f, const dgm_reference *reference, double *moments) {
  const int64_t most = (int64_t)f->rule.count * f->rule.count * f->rule.count;
  DGM_TRY(DGM_NEW(f->mesh->context, f->samples, most));
  DGM_TRY(DGM_NEW(f->mesh->context, f->monomials, most * f->terms));
  DGM_TRY(DGM_NEW(f->mesh->context, f->gram, (int64_t)f->terms * f->terms));
  const bool is_speck = 2 * f->ball->radius < dgm_element_size(f->mesh, f->ball->elements.items[0]);
  if (!is_speck && choose_coordinates(f) && fit_polynomial(f))
    integrate(f, reference, moments);
  else
    concentrate(f, reference, moments);
  return DGM_OK;
}

dgm_status dgm_spread(const dgm_mesh *mesh, const dgm_reference *reference, const dgm_ball *ball,
                      double *moments) {
  /* A radial density has no odd moments, so only an even degree improves on the one below it. */
  const int degree = reference->order + reference->order % 2;
  fit f = {.mesh = mesh,
           .ball = ball,
           .rule = gauss_rule(reference->order + EXTRA_POINTS),
           .degree = degree,
           .terms = dgm_tet_nodes(degree)};
  const dgm_status status = spread(&f, reference, moments);
  free(f.samples);
  free(f.monomials);
  free(f.gram);
  return status;
}
