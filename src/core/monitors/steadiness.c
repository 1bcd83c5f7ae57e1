#include "core/monitors/steadiness.h"

#include <stdlib.h>

#include "core/stepping/solver.h"

/* At each frequency, a surface's phasors are still if they change by less than this part of their
 * scattered field, or by less than that part of the strongest field on any surface. */
static const double OF_OWN_FIELD = 3e-4;
static const double OF_STRONGEST[] = {[DGM_DOUBLE] = 1e-7, [DGM_SINGLE] = 1e-5};

enum { WITNESSES = 24, READINGS_PER_STILLNESS = 6 };

/* In crossings. */
enum { FIRST_GUESS = 3, PATIENCE = 2000 };

/* Sums of squares over a surface's witnesses, at one frequency. */
typedef struct squares {
  double total, scattered, change;
} squares;

dgm_steadiness dgm_steadiness_plan(dgm_solver *solver, int64_t crossing) {
  dgm_steadiness s = {
      .solver = solver,
      .start = (int64_t)fmin(solver->spectra.quiet_at / solver->plan.time_step, 1e15),
      .crossing = dgm_max(crossing, 2 * solver->spectra.interval)};
  s.expected_steps = s.start + FIRST_GUESS * s.crossing;
  return s;
}

void dgm_steadiness_free(dgm_steadiness *steadiness) {
  free(steadiness->reading.items);
  free(steadiness->still.items);
}

static dgm_status read_facet(dgm_steadiness *s, const dgm_facet_reader *reader, squares *sum) {
  for (int k = 0; k < 4 * reader->count; k++) {
    const dgm_facet_point *point = &reader->points[k / 4];
    const double complex total = point->total[k / 2 % 2][k % 2];
    const double complex scattered = point->scattered[k / 2 % 2][k % 2];
    sum->total += dgm_squared(total);
    sum->scattered += dgm_squared(scattered);
    if (s->still.count > 0) sum->change += dgm_squared(total - s->still.items[s->reading.count]);
    DGM_TRY(DGM_APPEND(s->solver->context, s->reading, total));
  }
  return DGM_OK;
}

/* `sums` is [frequency][surface]. */
static dgm_status read_witnesses(dgm_steadiness *s, dgm_facet_reader *reader, squares *sums) {
  const dgm_spectra *spectra = &s->solver->spectra;
  s->reading.count = 0;
  for (int surface = 0; surface < spectra->surface_count; surface++) {
    const dgm_facets *facets = &spectra->surfaces[surface];
    const int64_t witnesses = dgm_min(WITNESSES, facets->count);
    for (int64_t w = 0; w < witnesses; w++) {
      DGM_TRY(dgm_facet_load(reader, &facets->items[w * facets->count / witnesses]));
      for (int64_t f = 0; f < spectra->frequencies.count; f++) {
        dgm_facet_evaluate(reader, (int)f);
        DGM_TRY(read_facet(s, reader, &sums[f * spectra->surface_count + surface]));
      }
    }
  }
  return DGM_OK;
}

static void find_worst(dgm_steadiness *s, const squares *sums) {
  const dgm_spectra *spectra = &s->solver->spectra;
  s->worst = 0;
  for (int64_t f = 0; f < spectra->frequencies.count; f++, sums += spectra->surface_count) {
    double strongest = 0;
    for (int i = 0; i < spectra->surface_count; i++) strongest = fmax(strongest, sums[i].total);
    for (int i = 0; i < spectra->surface_count; i++) {
      const double limit = fmax(OF_OWN_FIELD * sqrt(sums[i].scattered),
                                OF_STRONGEST[s->solver->plan.precision] * sqrt(strongest));
      if (sqrt(sums[i].change) <= s->worst * limit) continue;
      s->worst = sqrt(sums[i].change) / limit;
      s->worst_at = spectra->frequencies.items[f];
    }
  }
}

static dgm_status take_reading(dgm_steadiness *s) {
  const dgm_spectra *spectra = &s->solver->spectra;
  dgm_facet_reader reader;
  squares *sums;
  DGM_TRY(DGM_NEW(s->solver->context, sums, spectra->frequencies.count * spectra->surface_count));
  dgm_status status = dgm_facet_reader_open(s->solver, &reader);
  if (status == DGM_OK) status = read_witnesses(s, &reader, sums);
  if (status == DGM_OK) find_worst(s, sums);
  dgm_facet_reader_close(&reader);
  free(sums);
  return status;
}

/* A wave may be on its way to the witnesses, and a slow drift shows only over a time that is long
 * beside the run so far. */
static int64_t stillness_needed(const dgm_steadiness *s) {
  return dgm_max(s->crossing, dgm_max(s->start, s->still_since) / 8);
}

void dgm_steadiness_give_up(dgm_steadiness *steadiness, const char *remedy) {
  const dgm_solver *solver = steadiness->solver;
  steadiness->verdict = DGM_STOP_UNSETTLED;
  dgm_log(solver->context, DGM_LOG_WARNING,
          "the outputs over frequency have not settled after %g s, least of all at %g Hz, so they "
          "may be inaccurate; %s",
          (double)solver->steps * solver->plan.time_step,
          steadiness->worst_at > 0 ? steadiness->worst_at : solver->spectra.frequencies.items[0],
          remedy);
}

dgm_status dgm_steadiness_observe(dgm_steadiness *steadiness) {
  dgm_steadiness *s = steadiness;
  const int64_t step = s->solver->steps - s->solver->steps % s->solver->spectra.interval;
  const bool is_due = step > s->read_at + stillness_needed(s) / READINGS_PER_STILLNESS ||
                      step >= s->still_since + stillness_needed(s);
  if (step < s->start || !is_due) return DGM_OK;
  DGM_TRY(take_reading(s));
  s->read_at = step;
  if (s->still.count == 0 || s->worst > 1) {
    const dgm_phasors older = s->still;
    s->still = s->reading;
    s->reading = older;
    s->still_since = step;
  }
  s->expected_steps = dgm_max(s->expected_steps, s->still_since + stillness_needed(s));
  if (step - s->still_since >= stillness_needed(s))
    s->verdict = DGM_STOP_SETTLED;
  else if (step >= s->start + PATIENCE * s->crossing &&
           s->solver->discretisation.problem->end_time == 0)
    dgm_steadiness_give_up(s, "something rings with a high Q, so give a later end time");
  return DGM_OK;
}
