#include "core/physics/dispersion.h"

#include "core/base/numbers.h"
#include "core/physics/material.h"

enum { MOST_TABLE_POLES = 6 };

static const double TOLERANCE = 0.005, WORST_FIT = 0.25;

/* Each pole costs time and memory, so it must cut the misfit to this share. */
static const double WORTH_A_POLE = 0.8;

static dgm_status check_band(const dgm_problem *problem, const char *what) {
  if (problem->band[0] > 0) return DGM_OK;
  return dgm_fail(problem->context, DGM_ERR_INPUT,
                  "%s is fitted over the band; first give a band that starts above 0 Hz", what);
}

static double complex fitted(const dgm_pole_fit *fit, double omega) {
  double complex eps = fit->eps - I * fit->conduction / omega;
  for (int p = 0; p < fit->count; p++) eps += dgm_pole_response(&fit->poles[p], I * omega);
  return eps;
}

/* Into SI units, with the whole permittivity multiplied by `scale`. */
static void adopt(const dgm_pole_fit *fit, double top, double scale, dgm_material *material,
                  dgm_details *details) {
  const double unit = 2 * DGM_PI * top;
  material->eps_r = scale * fit->eps;
  material->sigma += scale * fit->conduction * unit * DGM_EPS0;
  for (const dgm_material_pole *p = fit->poles; p < fit->poles + fit->count; p++)
    if (p->strength > 0)
      details->poles[details->pole_count++] =
          (dgm_material_pole){p->relaxes, scale * p->strength * (p->relaxes ? 1 : unit * unit),
                              p->damping * unit, p->resonance * unit};
}

/* The causal medium whose loss angle is constant: (j omega)^(-2 angle / pi). Samples crowd at the
 * band's ends, which makes least squares nearly minimax. */
static void sample_constant_loss(double tangent, double low, dgm_fit_target *target) {
  *target = (dgm_fit_target){.least_eps = 0.05};
  for (int i = 0; i < DGM_FIT_SAMPLES; i++) {
    const double omega = pow(low, (1 + cos(DGM_PI * i / (DGM_FIT_SAMPLES - 1))) / 2);
    const double real = pow(omega, -2 * atan(tangent) / DGM_PI);
    target->omega[i] = omega;
    target->eps[i] = real * (1 - I * tangent);
    target->weights[i][0] = 1 / real;
    target->weights[i][1] = 1 / (real * tangent);
  }
}

static double tangent_error(const dgm_fit_target *target, const dgm_pole_fit *fit, double tangent) {
  double worst = 0;
  for (int i = 0; i < DGM_FIT_SAMPLES; i++) {
    const double complex eps = fitted(fit, target->omega[i]);
    worst = fmax(worst, fabs(cimag(eps) / (creal(eps) * tangent) + 1));
  }
  return worst;
}

dgm_status dgm_fit_loss_tangent(const dgm_problem *problem, double tangent, dgm_material *material,
                                dgm_details *details) {
  if (!(tangent >= 1e-12 && tangent <= 1))
    return dgm_fail(problem->context, DGM_ERR_INPUT, "loss_tangent is %g, but must be %s", tangent,
                    tangent > 1 ? "at most 1; give such a conductor its sigma"
                                : "0, or from 1e-12 to 1; a negative one is not passive");
  DGM_TRY(check_band(problem, "a loss tangent"));
  const double low = problem->band[0] / problem->band[1];
  dgm_fit_target target;
  sample_constant_loss(tangent, low, &target);
  dgm_pole_fit fit = dgm_fit_relaxations(&target, 1);
  while (fit.count < DGM_MOST_FITTED_POLES && tangent_error(&target, &fit, tangent) > TOLERANCE)
    fit = dgm_fit_relaxations(&target, fit.count + 1);
  details->fit = (dgm_material_fit){.loss_tangent = tangent,
                                    .eps_r = material->eps_r,
                                    .error = tangent_error(&target, &fit, tangent)};
  if (!(details->fit.error <= WORST_FIT))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "%d poles cannot hold the loss tangent from %g to %g Hz; narrow the band",
                    fit.count, problem->band[0], problem->band[1]);
  adopt(&fit, problem->band[1], material->eps_r / creal(fitted(&fit, sqrt(low))), material,
        details);
  return DGM_OK;
}

static dgm_status check_table(const dgm_problem *problem, int count,
                              const dgm_measured_index *table) {
  for (const dgm_measured_index *row = table; row < table + count; row++) {
    if (!(row->frequency > (row > table ? row[-1].frequency : 0) && isfinite(row->frequency)))
      return dgm_fail(
          problem->context, DGM_ERR_INPUT,
          "the table's frequency of %g Hz is out of order; give positive ones that rise",
          row->frequency);
    if (!(row->n >= 0 && row->k >= 0 && row->n + row->k < 1e12))
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "the table has n = %g and k = %g at %g Hz (%g m), which no passive material "
                      "has; give both as finite and not negative, whatever your sign convention",
                      row->n, row->k, row->frequency, DGM_C0 / row->frequency);
  }
  DGM_TRY(check_band(problem, "a table of n and k"));
  const double *band = problem->band, low = table->frequency, high = table[count - 1].frequency;
  if (count > 1 && low <= band[0] * (1 + 1e-3) && high >= band[1] * (1 - 1e-3)) return DGM_OK;
  return dgm_fail(problem->context, DGM_ERR_INPUT,
                  "the table covers %g to %g Hz (%g to %g m), but the band is %g to %g Hz; narrow "
                  "the band, or check the unit of the table's first column",
                  low, high, DGM_C0 / low, DGM_C0 / high, band[0], band[1]);
}

static double complex permittivity_in(dgm_measured_index row) {
  return (row.n - I * row.k) * (row.n - I * row.k);
}

/* Places count rows, and between two they follow the logarithm of the frequency. */
static double place_of(int count, const dgm_measured_index *table, double frequency) {
  int i = 0;
  while (i + 2 < count && table[i + 1].frequency < frequency) i++;
  const double share =
      log(frequency / table[i].frequency) / log(table[i + 1].frequency / table[i].frequency);
  return i + fmax(0, fmin(share, 1));
}

static dgm_measured_index row_at(int count, const dgm_measured_index *table, double place) {
  const dgm_measured_index *a = table + dgm_min((int64_t)place, count - 2), *b = a + 1;
  const double share = place - (double)(a - table);
  return (dgm_measured_index){a->frequency * pow(b->frequency / a->frequency, share),
                              a->n + share * (b->n - a->n), a->k + share * (b->k - a->k)};
}

/* Errors are relative to this, which stays finite where a metal's eps crosses zero. */
static double size_of(double complex eps) { return fmax(1, cabs(eps)); }

/* A small imaginary part weighs more, since it alone sets the absorption. */
static void sample_table(const double band[2], int count, const dgm_measured_index *table,
                         dgm_fit_target *target) {
  *target = (dgm_fit_target){.least_eps = 1, .may_conduct = true};
  const double first = place_of(count, table, band[0]), last = place_of(count, table, band[1]);
  for (int i = 0; i < DGM_FIT_SAMPLES; i++) {
    const dgm_measured_index row =
        row_at(count, table, first + (last - first) * i / (DGM_FIT_SAMPLES - 1));
    const double complex eps = permittivity_in(row);
    const double size = size_of(eps);
    target->omega[i] = row.frequency / band[1];
    target->eps[i] = eps;
    target->weights[i][0] = 1 / size;
    target->weights[i][1] = 1 / sqrt(size * fmax(-cimag(eps), 1e-4 * size));
  }
}

static double error_at(const dgm_pole_fit *fit, double omega, double complex eps) {
  return cabs(fitted(fit, omega) - eps) / size_of(eps);
}

/* Over the samples, and over every row in the band, of which a long table has more. */
static double table_error(const double band[2], int count, const dgm_measured_index *table,
                          const dgm_fit_target *target, const dgm_pole_fit *fit) {
  double worst = 0;
  for (int i = 0; i < DGM_FIT_SAMPLES; i++)
    worst = fmax(worst, error_at(fit, target->omega[i], target->eps[i]));
  for (const dgm_measured_index *row = table; row < table + count; row++)
    if (row->frequency >= band[0] && row->frequency <= band[1])
      worst = fmax(worst, error_at(fit, row->frequency / band[1], permittivity_in(*row)));
  return worst;
}

dgm_status dgm_fit_table(const dgm_problem *problem, int count, const dgm_measured_index *table,
                         dgm_material *material, dgm_details *details) {
  DGM_TRY(check_table(problem, count, table));
  dgm_fit_target target;
  sample_table(problem->band, count, table, &target);
  dgm_pole_fit best = dgm_fit_without_poles(&target), next = best;
  const double close_enough = TOLERANCE / 2 * sqrt(DGM_FIT_SAMPLES);
  double error = table_error(problem->band, count, table, &target, &best);
  while (next.count < MOST_TABLE_POLES && (error > TOLERANCE || best.misfit > close_enough)) {
    next = dgm_fit_another_pole(&target, &next);
    if (!(next.misfit < pow(WORTH_A_POLE, next.count - best.count) * best.misfit)) continue;
    best = next;
    error = table_error(problem->band, count, table, &target, &best);
  }
  if (!(error <= WORST_FIT))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "passive poles miss the table's permittivity by %.0f%% in the band; narrow the "
                    "band, or check that the columns are n and k",
                    100 * error);
  details->fit = (dgm_material_fit){.table_rows = count, .error = error};
  adopt(&best, problem->band[1], 1, material, details);
  return DGM_OK;
}
