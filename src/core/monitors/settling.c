#include "core/monitors/settling.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

/* The fields are still if they change by less than this part of their largest change since the
 * sources ended, or by less than that part of their peak, which may be rounding. */
static const double OF_LARGEST_CHANGE = 1e-3, OF_PEAK = 1e-5;

/* A static field creeps on in a PML, by less than its error there. */
static const double OF_FIELD_IN_PML = 3e-3;

/* In crossings of the domain. The patience lets a lowest mode with a Q of about 1000 ring down. */
enum { SHORTEST_STILLNESS = 2, FIRST_GUESS = 6, PATIENCE = 2000 };

dgm_settling dgm_settling_plan(int64_t start, int64_t crossing) {
  return (dgm_settling){.start = start,
                        .crossing = crossing,
                        .expected_steps = start + FIRST_GUESS * crossing,
                        .still_since = -1};
}

dgm_status dgm_settling_start(dgm_settling *settling, dgm_gauges *gauges) {
  settling->gauges = gauges;
  DGM_TRY(DGM_NEW(gauges->solver->context, settling->reading, gauges->count));
  return DGM_NEW(gauges->solver->context, settling->still, gauges->count);
}

void dgm_settling_free(dgm_settling *settling) {
  free(settling->reading);
  free(settling->still);
  settling->reading = settling->still = NULL;
}

static int64_t last_step(const dgm_settling *s) { return s->start + PATIENCE * s->crossing; }

/* A slow drift shows only over a time that is long beside the run so far. */
static int64_t stillness_needed(const dgm_settling *s) {
  return dgm_max(SHORTEST_STILLNESS * s->crossing, (s->still_since - s->start) / 4);
}

/* Carries the decay so far on to the threshold, once there is some. */
static void forecast(dgm_settling *s, int64_t step, double change, double threshold) {
  double end = (double)dgm_max(s->expected_steps, step + stillness_needed(s));
  if (change < s->largest_change / 10)
    end = (double)(step + stillness_needed(s)) +
          (double)(step - s->start) * log(change / threshold) / log(s->largest_change / change);
  s->expected_steps = (int64_t)fmin(end, (double)last_step(s));
}

dgm_status dgm_settling_observe(dgm_settling *settling) {
  dgm_settling *s = settling;
  const dgm_solver *solver = s->gauges->solver;
  DGM_TRY(dgm_gauges_read(s->gauges, s->reading));
  const double field = dgm_gauges_distance(s->gauges, s->reading, NULL);
  s->peak = fmax(s->peak, field);
  if (solver->steps < s->start) return DGM_OK;
  const bool is_first = s->still_since < 0;
  const double change = is_first ? 0 : dgm_gauges_distance(s->gauges, s->reading, s->still);
  s->largest_change = fmax(s->largest_change, change);
  const double creep = solver->discretisation.assignment.stretches ? OF_FIELD_IN_PML * field : 0;
  const double threshold =
      fmax(OF_LARGEST_CHANGE * s->largest_change, fmax(OF_PEAK * s->peak, creep));
  if (is_first || change > threshold) {
    memcpy(s->still, s->reading, sizeof *s->still * (size_t)s->gauges->count);
    s->still_since = solver->steps;
    forecast(s, solver->steps, change, threshold);
  }
  if (solver->steps - s->still_since >= stillness_needed(s)) {
    s->verdict = DGM_STOP_SETTLED;
  } else if (solver->steps >= last_step(s)) {
    s->verdict = DGM_STOP_UNSETTLED;
    dgm_log(solver->context, DGM_LOG_WARNING,
            "the fields are still changing after %g s, in which a wave crosses the mesh %d times, "
            "so the run stops here; give an end time, or ask for the resonances",
            (double)solver->steps * solver->plan.time_step, PATIENCE);
  }
  return DGM_OK;
}
