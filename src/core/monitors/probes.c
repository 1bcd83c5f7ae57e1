#include "core/monitors/probes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"

static int64_t row_width(const dgm_solver *solver) { return 1 + solver->sample_values; }

dgm_status dgm_probes_allocate(dgm_solver *solver) {
  const int64_t values = solver->plan.buffered_steps * row_width(solver);
  DGM_TRY(DGM_NEW(solver->context, solver->probes.samples, values));
  return DGM_NEW(solver->context, solver->probes.rows, values);
}

void dgm_probes_free(dgm_probes *probes) {
  free(probes->samples);
  free(probes->rows);
  probes->samples = probes->rows = NULL;
}

dgm_status dgm_probes_check_room(const dgm_solver *solver, int64_t steps) {
  const int64_t room = solver->plan.buffered_steps - (solver->steps + 1 - solver->probes.read);
  if (solver->plan.probes == 0 || solver->probes.sink || steps <= room) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "the probes' buffer has room for %" PRId64 " more steps, not %" PRId64
                  "; call dgm_solver_read_samples() between fewer steps, set a sink, or raise "
                  "buffered_steps",
                  room, steps);
}

/* Reads rows that are consecutive in the ring. */
static dgm_status read_rows(dgm_solver *solver, int count, double *rows) {
  dgm_probes *probes = &solver->probes;
  const int first = (int)(probes->read % solver->plan.buffered_steps);
  const int64_t width = row_width(solver);
  DGM_TRY(solver->engine->ops->read_samples(solver->engine, first, count, probes->samples));
  for (int i = 0; i < count; i++)
    rows[i * width] = (double)(probes->read + i) * solver->plan.time_step;
  solver->kind->convert_samples(solver, count, probes->samples, rows + 1, width);
  probes->read += count;
  return DGM_OK;
}

static dgm_status drain(dgm_solver *solver, int64_t capacity, double *rows, int64_t *count) {
  const dgm_probes *probes = &solver->probes;
  const int ring = solver->plan.buffered_steps;
  for (*count = 0; *count < capacity && probes->read < probes->taken;) {
    const int64_t wanted = dgm_min(capacity - *count, probes->taken - probes->read);
    const int run = (int)dgm_min(wanted, ring - probes->read % ring);
    DGM_TRY(read_rows(solver, run, rows + *count * row_width(solver)));
    *count += run;
  }
  return DGM_OK;
}

dgm_status dgm_probes_sample(dgm_solver *solver) {
  dgm_probes *probes = &solver->probes;
  const int ring = solver->plan.buffered_steps;
  if (solver->plan.probes == 0 || probes->taken > solver->steps) return DGM_OK;
  if (probes->taken - probes->read == ring) {
    int64_t count;
    DGM_TRY(drain(solver, ring, probes->rows, &count));
    probes->sink(probes->sink_user, count, probes->rows);
  }
  return solver->engine->ops->sample(solver->engine, (int)(probes->taken++ % ring));
}

dgm_status dgm_solver_read_samples(dgm_solver *solver, int64_t capacity, double *rows,
                                   int64_t *count) {
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!rows || !count || capacity < 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "reading samples needs `rows`, `count` and a capacity that is not negative");
  DGM_TRY(dgm_probes_sample(solver));
  return drain(solver, capacity, rows, count);
}

dgm_status dgm_solver_set_sink(dgm_solver *solver, dgm_samples_fn sink, void *user) {
  if (!solver) return DGM_ERR_STATE;
  solver->probes.sink = sink;
  solver->probes.sink_user = user;
  return DGM_OK;
}
