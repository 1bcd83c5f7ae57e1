/* Variable projection: for given rates the strengths are a linear problem, in which none may be
 * negative, so every trial is passive. Levenberg and Marquardt's method moves the rates. */
#include "core/physics/pole_fit.h"

#include <cblas.h>
#include <lapacke.h>

#include "core/base/numbers.h"
#include "core/physics/material.h"

enum {
  ROWS = 2 * DGM_FIT_SAMPLES,
  FIRST_POLE = 2, /* Among the terms, behind eps and the conduction. */
  MOST_TERMS = FIRST_POLE + DGM_MOST_FITTED_POLES,
  MOST_RATES = 2 * DGM_MOST_FITTED_POLES,
  SCANNED_RATES = 24,
  MOST_ITERATIONS = 40,
};

/* In units of the band's top. A mesh that resolves the band has faster modes than this. */
static const double FASTEST = 6;

typedef struct trial {
  dgm_pole_fit fit;
  double errors[ROWS];
} trial;

/* Least squares over the columns, which have ROWS entries. Marquardt's `ridge` shortens the step,
 * and a column that is left out gets zero. */
static void solve(int n, const double *columns, const bool *left_out, const double *wanted,
                  double ridge, double *x) {
  double gram[MOST_RATES * MOST_RATES];
  for (int64_t i = 0; i < n; i++) {
    const double *column = columns + i * ROWS;
    for (int64_t j = 0; j <= i; j++)
      gram[i * n + j] =
          left_out[i] || left_out[j] ? 0 : cblas_ddot(ROWS, column, 1, columns + j * ROWS, 1);
    gram[i * n + i] = gram[i * n + i] > 0 ? gram[i * n + i] * (1 + ridge) : 1;
    x[i] = left_out[i] ? 0 : cblas_ddot(ROWS, column, 1, wanted, 1);
  }
  if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, gram, n, x, n) != 0)
    for (int i = 0; i < n; i++) x[i] = 0;
}

/* Leaves out the most negative term until none is. */
static void solve_positive(int n, const double *columns, bool *left_out, const double *wanted,
                           double *x) {
  for (int64_t worst = 0; worst >= 0;) {
    solve(n, columns, left_out, wanted, 1e-13, x);
    double lowest = 0;
    worst = -1;
    for (int64_t i = 0; i < n; i++) {
      const double share = x[i] < 0 ? x[i] * cblas_dnrm2(ROWS, columns + i * ROWS, 1) : 0;
      if (share >= lowest) continue;
      lowest = share;
      worst = i;
    }
    if (worst >= 0) left_out[worst] = true;
  }
}

static void put_weighted(const dgm_fit_target *target, int64_t i, double complex eps,
                         double *column) {
  column[2 * i] = creal(eps) * target->weights[i][0];
  column[2 * i + 1] = cimag(eps) * target->weights[i][1];
}

static void find_strengths(const dgm_fit_target *target, trial *t) {
  dgm_pole_fit *fit = &t->fit;
  double columns[MOST_TERMS][ROWS], x[MOST_TERMS];
  for (int p = 0; p < fit->count; p++) fit->poles[p].strength = 1;
  for (int i = 0; i < DGM_FIT_SAMPLES; i++) {
    put_weighted(target, i, target->eps[i] - target->least_eps, t->errors);
    put_weighted(target, i, 1, columns[0]);
    put_weighted(target, i, -I / target->omega[i], columns[1]);
    for (int p = 0; p < fit->count; p++)
      put_weighted(target, i, dgm_pole_response(&fit->poles[p], I * target->omega[i]),
                   columns[FIRST_POLE + p]);
  }
  bool left_out[MOST_TERMS] = {false, !target->may_conduct};
  solve_positive(FIRST_POLE + fit->count, (const double *)columns, left_out, t->errors, x);
  for (int j = 0; j < FIRST_POLE + fit->count; j++)
    cblas_daxpy(ROWS, -x[j], columns[j], 1, t->errors, 1);
  fit->eps = target->least_eps + x[0];
  fit->conduction = x[1];
  for (int p = 0; p < fit->count; p++) fit->poles[p].strength = x[FIRST_POLE + p];
  fit->misfit = cblas_dnrm2(ROWS, t->errors, 1);
}

/* A resonance in the band may not be so sharp that it could hide between two samples. */
static void confine(const dgm_fit_target *target, dgm_material_pole *pole) {
  pole->resonance = fmin(pole->resonance, FASTEST);
  pole->damping = fmax(1e-9 * target->omega[0], fmin(pole->damping, FASTEST));
  for (int i = 1; i < DGM_FIT_SAMPLES; i++)
    if (pole->resonance >= target->omega[i - 1] && pole->resonance <= target->omega[i])
      pole->damping = fmax(pole->damping, target->omega[i] - target->omega[i - 1]);
}

/* Rate 2 p is a pole's damping and 2 p + 1 its resonance; each grows by the exponential of its
 * step. */
static trial moved(const dgm_fit_target *target, const dgm_pole_fit *fit, const double *steps) {
  trial t = {.fit = *fit};
  for (int64_t p = 0; p < fit->count; p++) {
    t.fit.poles[p].damping *= exp(fmax(-2, fmin(steps[2 * p], 2)));
    t.fit.poles[p].resonance *= exp(fmax(-1, fmin(steps[2 * p + 1], 1)));
    confine(target, &t.fit.poles[p]);
  }
  find_strengths(target, &t);
  return t;
}

static void find_slopes(const dgm_fit_target *target, const trial *t, double (*slopes)[ROWS],
                        bool *is_fixed) {
  for (int r = 0; r < 2 * t->fit.count; r++) {
    const dgm_material_pole *pole = &t->fit.poles[r / 2];
    is_fixed[r] = pole->strength == 0 || (r % 2 == 1 && pole->resonance == 0);
    if (is_fixed[r]) continue;
    double steps[MOST_RATES] = {0};
    /* Away from the limit that the rate may be at. */
    const double step = steps[r] = (r % 2 ? pole->resonance : pole->damping) > 1 ? -1e-4 : 1e-4;
    const trial near = moved(target, &t->fit, steps);
    for (int i = 0; i < ROWS; i++) slopes[r][i] = (t->errors[i] - near.errors[i]) / step;
  }
}

static void refine(const dgm_fit_target *target, trial *t) {
  double slopes[MOST_RATES][ROWS], steps[MOST_RATES] = {0}, ridge = 1e-2;
  bool is_fixed[MOST_RATES] = {0};
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    find_slopes(target, t, slopes, is_fixed);
    trial next;
    do {
      if (ridge > 1e6) return;
      solve(2 * t->fit.count, (const double *)slopes, is_fixed, t->errors, ridge, steps);
      next = moved(target, &t->fit, steps);
      ridge *= next.fit.misfit < t->fit.misfit ? 0.2 : 8;
    } while (!(next.fit.misfit < t->fit.misfit));
    const bool has_stalled = next.fit.misfit > 0.999 * t->fit.misfit;
    *t = next;
    if (has_stalled) return;
  }
}

/* The best place for one more pole like `model`, whose rates are multiplied alike. */
static trial scan(const dgm_fit_target *target, const dgm_pole_fit *fit, dgm_material_pole model) {
  const double slowest = target->omega[0] / (model.resonance > 0 || model.relaxes ? 2 : 100);
  trial best = {.fit.misfit = INFINITY}, t = {.fit = *fit};
  dgm_material_pole *pole = &t.fit.poles[t.fit.count++];
  for (int i = 0; i < SCANNED_RATES; i++) {
    const double rate = slowest * pow(FASTEST / 2 / slowest, i / (SCANNED_RATES - 1.0));
    *pole = (dgm_material_pole){model.relaxes, 1, rate * model.damping, rate * model.resonance};
    confine(target, pole);
    find_strengths(target, &t);
    if (i == 0 || t.fit.misfit < best.fit.misfit) best = t;
  }
  return best;
}

dgm_pole_fit dgm_fit_without_poles(const dgm_fit_target *target) {
  trial t = {0};
  find_strengths(target, &t);
  return t.fit;
}

dgm_pole_fit dgm_fit_relaxations(const dgm_fit_target *target, int count) {
  trial t = {.fit.count = count};
  const double widening = count > 1 ? 3 : 1, slowest = target->omega[0] / widening;
  for (int p = 0; p < count; p++)
    t.fit.poles[p] = (dgm_material_pole){
        .relaxes = true, .damping = slowest * pow(widening / slowest, (p + 0.5) / count)};
  find_strengths(target, &t);
  refine(target, &t);
  return t.fit;
}

dgm_pole_fit dgm_fit_another_pole(const dgm_fit_target *target, const dgm_pole_fit *fit) {
  /* Debye's, Drude's, and a broad, a narrow and a lossless one of Lorentz's. */
  static const dgm_material_pole models[] = {{true, 1, 1, 0},
                                             {false, 1, 1, 0},
                                             {false, 1, 0.4, 1},
                                             {false, 1, 0.05, 1},
                                             {false, 1, 1e-6, 1}};
  dgm_pole_fit best = {0};
  for (size_t m = 0; m < sizeof models / sizeof *models; m++) {
    trial t = scan(target, fit, models[m]);
    refine(target, &t);
    if (m == 0 || t.fit.misfit < best.misfit) best = t.fit;
  }
  return best;
}
