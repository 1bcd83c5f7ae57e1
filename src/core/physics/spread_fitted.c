/* Moving least squares: the density is the bell times the one polynomial that gives it the moments
 * of a point. They are imposed on the quadrature's own samples, so they hold to round-off. */
#include <cblas.h>
#include <lapacke.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/physics/size.h"
#include "core/physics/spread.h"

enum { SAMPLES_PER_TERM = 10 }; /* With fewer, the quadrature sees little more than a point. */

typedef struct fit {
  dgm_spread *spread;
  int degree, terms;
  /* Coordinates in which the samples have no mean and unit covariance keep the fit well conditioned
   * in a thin layer too. `axes` is the covariance's Cholesky factor. */
  double mean[3], axes[3][3];
  double *monomials; /* [sample][term] */
  double *gram;      /* [term][term] */
  double coefficients[DGM_MAX_TET_NODES];
} fit;

static double weight_of(const dgm_sample *s) {
  return s->volume * pow(1 - dgm_dot(s->offset, s->offset), DGM_BELL_POWER);
}

static bool choose_coordinates(fit *f) {
  double total = 0, sums[3] = {0}, products[3][3] = {{0}};
  int64_t inside = 0;
  const dgm_sample *samples = f->spread->samples;
  for (int64_t m = 0; m < f->spread->pieces.count; m++) {
    const int count = dgm_spread_sample(f->spread, m);
    inside += count;
    for (const dgm_sample *s = samples; s < samples + count; s++) {
      const double weight = weight_of(s);
      total += weight;
      for (int x = 0; x < 3; x++) {
        sums[x] += weight * s->offset[x];
        for (int y = 0; y <= x; y++) products[x][y] += weight * s->offset[x] * s->offset[y];
      }
    }
  }
  if (inside < (int64_t)SAMPLES_PER_TERM * f->terms) return false;
  for (int x = 0; x < 3; x++) {
    f->mean[x] = sums[x] / total;
    for (int y = 0; y <= x; y++) f->axes[x][y] = products[x][y] / total - f->mean[x] * f->mean[y];
  }
  /* LAPACK's upper triangle by columns is our lower one by rows. */
  return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', 3, &f->axes[0][0], 3) == 0;
}

static void evaluate_monomials(const fit *f, const double offset[3], double scale,
                               double *monomials) {
  const int degree = f->degree;
  double powers[3][DGM_MAX_ORDER + 1] = {{scale}, {1}, {1}}, u[3] = {0};
  for (int x = 0; x < 3; x++) {
    u[x] = (offset[x] - f->mean[x] - dgm_dot(f->axes[x], u)) / f->axes[x][x];
    for (int k = 1; k <= degree; k++) powers[x][k] = powers[x][k - 1] * u[x];
  }
  for (int c = 0; c <= degree; c++)
    for (int b = 0; b <= degree - c; b++)
      for (int a = 0; a <= degree - c - b; a++)
        *monomials++ = powers[0][a] * powers[1][b] * powers[2][c];
}

static bool fit_polynomial(fit *f) {
  const int n = f->terms;
  const dgm_sample *samples = f->spread->samples;
  for (int64_t m = 0; m < f->spread->pieces.count; m++) {
    const int count = dgm_spread_sample(f->spread, m);
    for (int q = 0; q < count; q++)
      evaluate_monomials(f, samples[q].offset, sqrt(weight_of(&samples[q])), f->monomials + q * n);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, n, count, 1, f->monomials, n, 1, f->gram,
                n);
  }
  evaluate_monomials(f, (const double[3]){0}, 1, f->coefficients);
  return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, f->gram, n, f->coefficients, n) == 0;
}

static void integrate(fit *f, const double moment[3]) {
  dgm_spread *spread = f->spread;
  for (int64_t m = 0; m < spread->pieces.count; m++) {
    const int count = dgm_spread_sample(spread, m);
    for (const dgm_sample *s = spread->samples; s < spread->samples + count; s++) {
      evaluate_monomials(f, s->offset, weight_of(s), f->monomials);
      const double share = cblas_ddot(f->terms, f->coefficients, 1, f->monomials, 1);
      dgm_spread_add(spread, m, s,
                     (double[3]){share * moment[0], share * moment[1], share * moment[2]});
    }
  }
}

/* A ball that is a speck in its element leaves the dipole a point. */
static void fit_or_concentrate(fit *f, const double moment[3]) {
  dgm_spread *spread = f->spread;
  const int32_t host = spread->cells.items[0].element;
  const bool is_speck = 2 * spread->ball->radius < dgm_element_size(spread->mesh, host);
  if (!is_speck && choose_coordinates(f) && fit_polynomial(f)) {
    integrate(f, moment);
    return;
  }
  dgm_spread_add_point(spread, moment);
}

dgm_status dgm_spread_fitted(dgm_spread *spread, const double moment[3]) {
  dgm_context *context = spread->mesh->context;
  /* Where the ball is nearly whole, only an even degree improves on the one below it. */
  const int degree = (int)dgm_round_up(spread->order, 2);
  fit f = {.spread = spread, .degree = degree, .terms = dgm_tet_nodes(degree)};
  dgm_status status = DGM_NEW(context, f.monomials, (int64_t)spread->capacity * f.terms);
  if (status == DGM_OK) status = DGM_NEW(context, f.gram, (int64_t)f.terms * f.terms);
  if (status == DGM_OK) fit_or_concentrate(&f, moment);
  free(f.monomials);
  free(f.gram);
  return status;
}
