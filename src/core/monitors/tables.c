/* The outputs over frequency, from the phasors on their surfaces. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/monitors/radiation.h"
#include "core/monitors/reactive.h"
#include "core/stepping/solver.h"

/* In watts. */
typedef struct powers {
  double total, scattered;
} powers;

/* The far field all round, at one frequency. */
typedef struct pattern {
  int count;
  dgm_bearing bearings[DGM_MOST_RULE_BEARINGS];
  double complex fields[DGM_MOST_RULE_BEARINGS][2];
} pattern;

typedef struct tally {
  const dgm_spectra *spectra;
  dgm_output output;
  dgm_request request;
  int columns;
  double *table;
  dgm_facet_reader reader;
  powers *through;        /* [surface][frequency] */
  dgm_reactive *reactive; /* Likewise. */
  int64_t bearing_count;
  dgm_bearing *bearings;
  double complex (*far_fields)[2]; /* [frequency][bearing] */
  pattern *patterns;               /* [frequency] */
} tally;

static powers *powers_at(const tally *t, int surface, int frequency) {
  return &t->through[(int64_t)surface * t->request.frequencies.count + frequency];
}

static void radiate(const tally *t, int f) {
  const double frequency = dgm_sweep_value(&t->request.frequencies, f);
  const int threads = t->reader.solver->plan.threads;
  pattern *all_round = &t->patterns[f];
  dgm_radiate(&t->spectra->horizon, &t->reader, frequency, threads, all_round->count,
              all_round->bearings, all_round->fields);
  if (dgm_output_has_directions(t->output))
    dgm_radiate(&t->spectra->horizon, &t->reader, frequency, threads, t->bearing_count, t->bearings,
                t->far_fields + f * t->bearing_count);
}

static dgm_status integrate(tally *t, int surface) {
  const dgm_facets *facets = &t->spectra->surfaces[surface];
  const bool is_flux = surface >= DGM_FIRST_FLUX;
  dgm_reactive *reactive = t->reactive + (int64_t)surface * t->request.frequencies.count;
  for (int64_t i = 0; i < facets->count; i++) {
    DGM_TRY(dgm_facet_load(&t->reader, &facets->items[i]));
    double closeness = 0;
    if (is_flux) DGM_TRY(dgm_reactive_closeness(&t->reader, &closeness));
    for (int f = 0; f < t->request.frequencies.count; f++) {
      const double frequency = dgm_sweep_value(&t->request.frequencies, f);
      dgm_facet_evaluate(&t->reader, dgm_spectra_find(t->spectra, frequency));
      powers_at(t, surface, f)->total += creal(dgm_facet_power(&t->reader, false));
      powers_at(t, surface, f)->scattered += creal(dgm_facet_power(&t->reader, true));
      if (surface == DGM_HORIZON) radiate(t, f);
      if (is_flux) dgm_reactive_add(&t->reader, closeness, &reactive[f]);
    }
  }
  if (is_flux) dgm_reactive_check(t->reader.solver, surface - DGM_FIRST_FLUX, reactive);
  return DGM_OK;
}

/* The square of the field in a wave of 1 W/m^2. */
static double per_intensity(const tally *t) { return 2 * DGM_Z0 * t->spectra->horizon.impedance; }

static double radiated_power(const tally *t, int frequency) {
  const pattern *p = &t->patterns[frequency];
  if (p->count == 0) return powers_at(t, DGM_HORIZON, frequency)->scattered;
  double sum = 0;
  for (int b = 0; b < p->count; b++)
    sum +=
        p->bearings[b].solid_angle * (dgm_squared(p->fields[b][0]) + dgm_squared(p->fields[b][1]));
  return sum / per_intensity(t);
}

/* Those after the frequency and any angles. */
static void fill_values(const tally *t, int frequency, const double complex far_field[2],
                        double *values) {
  const double radiated = radiated_power(t, frequency);
  const double absorbed = powers_at(t, DGM_INTO_LOSSES, frequency)->total;
  const double parts[2] = {4 * DGM_PI * dgm_squared(far_field[0]),
                           4 * DGM_PI * dgm_squared(far_field[1])};
  switch (t->output) {
    case DGM_OUTPUT_RCS:
      memcpy(values, (double[]){parts[0] + parts[1], parts[0], parts[1]}, sizeof(double[3]));
      break;
    case DGM_OUTPUT_CROSS_SECTIONS:
      values[0] = per_intensity(t) * radiated;
      values[1] = per_intensity(t) * absorbed;
      values[2] = values[0] + values[1];
      break;
    case DGM_OUTPUT_FAR_FIELD:
      memcpy(values, far_field, sizeof(double[4]));
      values[4] = (parts[0] + parts[1]) / (per_intensity(t) * radiated);
      values[5] = (parts[0] + parts[1]) / (per_intensity(t) * (radiated + absorbed));
      break;
    case DGM_OUTPUT_FLUX:
      for (int s = DGM_FIRST_FLUX; s < t->spectra->surface_count; s++)
        *values++ = powers_at(t, s, frequency)->total;
  }
}

static void angles_of(const tally *t, int64_t bearing, double angles[2]) {
  angles[0] = dgm_sweep_value(&t->request.thetas, (int)(bearing / t->request.phis.count));
  angles[1] = dgm_sweep_value(&t->request.phis, (int)(bearing % t->request.phis.count));
}

static void fill_rows(const tally *t) {
  const bool has_directions = dgm_output_has_directions(t->output);
  for (int f = 0; f < t->request.frequencies.count; f++)
    for (int64_t b = 0; b < t->bearing_count; b++) {
      const int64_t index = f * t->bearing_count + b;
      double *row = t->table + index * t->columns;
      row[0] = dgm_sweep_value(&t->request.frequencies, f);
      if (has_directions) angles_of(t, b, row + 1);
      const bool is_underground = dgm_dot(t->bearings[b].out, t->spectra->horizon.up) < -1e-9;
      fill_values(t, f, is_underground ? (double complex[2]){0} : t->far_fields[index],
                  row + (has_directions ? 3 : 1));
    }
}

static dgm_status fill_table(dgm_solver *solver, tally *t) {
  const int64_t frequencies = t->request.frequencies.count;
  t->bearing_count = (int64_t)t->request.thetas.count * t->request.phis.count;
  DGM_TRY(dgm_facet_reader_open(solver, &t->reader));
  DGM_TRY(DGM_NEW(solver->context, t->through, t->spectra->surface_count * frequencies));
  DGM_TRY(DGM_NEW(solver->context, t->reactive, t->spectra->surface_count * frequencies));
  DGM_TRY(DGM_NEW(solver->context, t->far_fields, frequencies * t->bearing_count));
  DGM_TRY(DGM_NEW(solver->context, t->bearings, t->bearing_count));
  for (int64_t b = 0; b < t->bearing_count; b++) {
    double angles[2];
    angles_of(t, b, angles);
    t->bearings[b] = dgm_bearing_at(angles[0], angles[1]);
  }
  DGM_TRY(DGM_NEW(solver->context, t->patterns, frequencies));
  const bool needs_power =
      t->output == DGM_OUTPUT_CROSS_SECTIONS || t->output == DGM_OUTPUT_FAR_FIELD;
  for (int f = 0; f < frequencies && needs_power; f++)
    t->patterns[f].count = dgm_rule_of_bearings(
        &t->spectra->horizon, dgm_sweep_value(&t->request.frequencies, f), t->patterns[f].bearings);
  for (int s = 0; s < t->spectra->surface_count; s++)
    if ((s >= DGM_FIRST_FLUX) == (t->output == DGM_OUTPUT_FLUX)) DGM_TRY(integrate(t, s));
  fill_rows(t);
  return DGM_OK;
}

dgm_status dgm_solver_get_output_shape(const dgm_solver *solver, dgm_output output, int64_t *rows,
                                       int *columns) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_check_output(solver->context, output));
  if (!rows || !columns)
    return dgm_fail(solver->context, DGM_ERR_INPUT, "`rows` or `columns` is null");
  const dgm_request *request = &solver->spectra.requests[output];
  const int widths[] = {[DGM_OUTPUT_RCS] = 6,
                        [DGM_OUTPUT_CROSS_SECTIONS] = 4,
                        [DGM_OUTPUT_FAR_FIELD] = 9,
                        [DGM_OUTPUT_FLUX] = 1 + solver->spectra.surface_count - DGM_FIRST_FLUX};
  *rows = (int64_t)request->frequencies.count * request->thetas.count * request->phis.count;
  *columns = widths[output];
  return DGM_OK;
}

dgm_status dgm_solver_get_output(dgm_solver *solver, dgm_output output, int64_t rows, int columns,
                                 double *table) {
  int64_t own_rows;
  int own_columns;
  DGM_TRY(dgm_solver_get_output_shape(solver, output, &own_rows, &own_columns));
  DGM_TRY(dgm_solver_check_ready(solver));
  if (own_rows == 0)
    return dgm_fail(solver->context, DGM_ERR_STATE,
                    "%s was not asked for; request it before making the solver",
                    dgm_output_names[output]);
  if (!table || rows != own_rows || columns != own_columns)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "%s needs a table of %" PRId64 " rows and %d columns", dgm_output_names[output],
                    own_rows, own_columns);
  tally t = {.spectra = &solver->spectra,
             .output = output,
             .request = solver->spectra.requests[output],
             .columns = columns};
  t.table = table;
  const dgm_status status = fill_table(solver, &t);
  dgm_facet_reader_close(&t.reader);
  free(t.through);
  free(t.reactive);
  free(t.bearings);
  free(t.far_fields);
  free(t.patterns);
  return status;
}
