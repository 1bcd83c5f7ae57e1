#include "support/trip.h"

#include <stdio.h>

static void keep_warning(void *user, dgm_log_level level, const char *text) {
  trip *t = user;
  if (level != DGM_LOG_WARNING) return;
  t->warnings++;
  snprintf(t->warning, sizeof t->warning, "%s", text);
}

static void drop(void *user, int64_t count, const double *rows) {
  (void)user, (void)count, (void)rows;
}

trip trip_take(rig *r) {
  trip t = {0};
  assert_ok(r->context, dgm_context_set_log(r->context, keep_warning, &t));
  assert_ok(r->context, dgm_solver_set_sink(r->solver, drop, NULL));
  assert_ok(r->context, dgm_run_create(r->solver, &t.run));
  assert_ok(r->context, dgm_run_get_progress(t.run, &t.progress));
  for (; t.progress.stop == DGM_STOP_NOT_YET; t.stretches++) {
    const int64_t before = t.progress.steps;
    assert_true(t.progress.expected_steps > before);
    assert_ok(r->context, dgm_run_advance(t.run, &t.progress));
    assert_in_range(t.progress.steps - before, 1, r->plan.buffered_steps - 1);
  }
  assert_ok(r->context, dgm_run_get_resonances(t.run, &t.modes, &t.count));
  assert_ok(r->context, dgm_context_set_log(r->context, NULL, NULL));
  return t;
}
