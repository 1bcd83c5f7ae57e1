#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"
#include "support/trip.h"

static dgm_options path;

static const rig_recipe SMALL = {.order = 2, .cells = {2, 2, 2}};

static void finish(rig *r, dgm_run *run) {
  dgm_run_destroy(run);
  rig_destroy(r);
}

static void add_dipole(rig *r, dgm_waveform waveform) {
  assert_ok(r->context, dgm_problem_add_dipole(r->problem, "d", (double[]){0.1, 0.6, 0.3},
                                               (double[]){1, 2, 3}, &waveform));
}

static void fill_with(rig *r, double sigma) {
  for (int region = 0; region < 2; region++)
    assert_ok(r->context, dgm_problem_set_material(r->problem, region ? "2" : "1",
                                                   &(dgm_material){1, 1, sigma}));
}

static void a_run_ends_at_the_first_step_at_or_after_the_end_time(void **state) {
  (void)state;
  const double ends[] = {0.3, 100, 100.01, 3000.5}; /* In steps. */
  dgm_options options = path;
  options.time_step = 7e-11;
  options.buffered_steps = 20;
  for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
    rig r = rig_create(SMALL);
    rig_add_sources(&r);
    rig_add_probes(&r);
    assert_ok(r.context, dgm_problem_set_end_time(r.problem, ends[i] * options.time_step));
    rig_start(&r, options);
    trip t = trip_take(&r);
    assert_int_equal(t.progress.stop, DGM_STOP_END_TIME);
    assert_int_equal(t.progress.steps, (int64_t)ceil(ends[i]));
    assert_true(t.stretches >= dgm_min(t.progress.steps, 25)); /* A history worth plotting. */
    assert_near(t.progress.energy, rig_energy(&r), 0);
    assert_ok(r.context, dgm_run_advance(t.run, &t.progress));
    assert_int_equal(t.progress.steps, (int64_t)ceil(ends[i]));
    finish(&r, t.run);
  }
}

static void a_run_settles_on_the_static_field_that_a_source_leaves(void **state) {
  (void)state;
  for (int precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
    rig r = rig_create(SMALL);
    add_dipole(&r, (dgm_waveform){DGM_WAVEFORM_GAUSSIAN, 1, .delay = 6e-9, .width = 1e-9});
    for (int end = 0; end < 2; end++)
      assert_ok(r.context,
                dgm_problem_set_boundary(r.problem, end ? "2" : "1", DGM_BOUNDARY_ABSORBING));
    dgm_options options = path;
    options.precision = (dgm_precision)precision;
    rig_start(&r, options);
    trip t = trip_take(&r);
    assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
    const rig_values settled = rig_fields(&r);
    rig_step(&r, 2 * t.progress.steps);
    const rig_values later = rig_fields(&r);
    assert_below(rig_distance(settled, later), 1e-3); /* The threshold of stillness. */
    free(settled.values);
    free(later.values);
    finish(&r, t.run);
  }
}

static void initial_fields_ring_down_by_sixty_decibels(void **state) {
  (void)state;
  rig r = rig_create(SMALL);
  fill_with(&r, 1e-3);
  rig_start(&r, path);
  rig_set_mode(&r);
  trip t = trip_take(&r);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  /* The energy falls as exp(-sigma t / eps), and the fields must then stay still for a while. */
  assert_between(t.progress.time * 1e-3 / DGM_EPS0, 0.9 * log(1e6), 2 * log(1e6));
  finish(&r, t.run);
}

static void a_run_that_rings_on_gives_up_with_a_warning(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 1, .cells = {1, 1, 1}});
  fill_with(&r, 1e-12);
  assert_ok(r.context, dgm_problem_set_band(r.problem, 150e6, 250e6));
  add_dipole(&r, (dgm_waveform){DGM_WAVEFORM_PULSE, .amplitude = 1});
  rig_plan(&r, path);
  /* Without its penalty, the scheme damps nothing either. */
  const dgm_system *system = &r.solver->discretisation.whole.system;
  for (int i = 0; i < 4 * system->medium_count; i++)
    memset(system->media[i / 4].faces[i % 4].penalty, 0, sizeof(double[2]));
  assert_ok(r.context, dgm_solver_allocate(r.solver));
  trip t = trip_take(&r);
  assert_int_equal(t.progress.stop, DGM_STOP_UNSETTLED);
  assert_non_null(strstr(t.warning, "give an end time"));
  finish(&r, t.run);
}

static void assert_refused(rig *r, const char *words) {
  rig_plan(r, path);
  dgm_run *run;
  assert_fails(r->context, dgm_run_create(r->solver, &run), DGM_ERR_INPUT, words);
  assert_null(run);
  dgm_solver_destroy(r->solver);
  r->solver = NULL;
}

static void runs_that_cannot_end_or_succeed_are_refused(void **state) {
  (void)state;
  rig r = rig_create(SMALL);
  assert_refused(&r, "ring for ever");
  assert_ok(r.context, dgm_problem_set_end_time(r.problem, 1e3));
  assert_refused(&r, "never finish");
  assert_ok(r.context, dgm_problem_set_end_time(r.problem, 1e-9));
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  assert_refused(&r, "too soon");
  assert_ok(r.context, dgm_problem_set_band(r.problem, 1e11, 2e11));
  assert_refused(&r, "carries no wave");
  rig_destroy(&r);

  r = rig_create((rig_recipe){.order = 5, .cells = {3, 3, 3}});
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  assert_ok(r.context, dgm_problem_set_band(r.problem, 1e8, 2e9));
  assert_refused(&r, "narrower parts");
  rig_destroy(&r);

  r = rig_create(SMALL);
  add_dipole(&r, (dgm_waveform){DGM_WAVEFORM_SINE, 1, .frequency = 1e8});
  assert_refused(&r, "give an end time");
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  assert_refused(&r, "give a pulse");
  rig_destroy(&r);
}

static void calls_out_of_turn_fail_and_leave_the_run_usable(void **state) {
  (void)state;
  rig r = rig_create(SMALL);
  fill_with(&r, 1e-2);
  rig_plan(&r, path);
  dgm_run *run;
  dgm_progress progress;
  assert_int_equal(dgm_run_create(NULL, &run), DGM_ERR_STATE);
  assert_int_equal(dgm_run_advance(NULL, &progress), DGM_ERR_STATE);
  assert_fails(r.context, dgm_run_create(r.solver, NULL), DGM_ERR_INPUT, "null");
  assert_ok(r.context, dgm_run_create(r.solver, &run));
  assert_fails(r.context, dgm_run_advance(run, NULL), DGM_ERR_INPUT, "null");
  assert_fails(r.context, dgm_run_get_resonances(run, NULL, NULL), DGM_ERR_INPUT, "null");
  assert_fails(r.context, dgm_run_advance(run, &progress), DGM_ERR_STATE, "dgm_solver_allocate");
  assert_ok(r.context, dgm_solver_allocate(r.solver));
  assert_fails(r.context, dgm_run_advance(run, &progress), DGM_ERR_INPUT, "nothing drives");
  rig_set_mode(&r);
  assert_ok(r.context, dgm_run_advance(run, &progress));
  assert_true(progress.steps > 0);
  finish(&r, run);
}

static void a_hosts_own_steps_between_stretches_spoil_no_resonance(void **state) {
  (void)state;
  rig r = rig_create(SMALL);
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  rig_start(&r, path);
  trip t = trip_take(&r);
  const dgm_resonance wanted = t.modes[0];
  dgm_run_destroy(t.run);
  rig_start(&r, path);
  dgm_progress now = {0};
  assert_ok(r.context, dgm_run_create(r.solver, &t.run));
  while (now.steps < 0.8 * t.progress.steps) assert_ok(r.context, dgm_run_advance(t.run, &now));
  rig_step(&r, 7);
  while (now.stop == DGM_STOP_NOT_YET) assert_ok(r.context, dgm_run_advance(t.run, &now));
  assert_ok(r.context, dgm_run_get_resonances(t.run, &t.modes, &t.count));
  assert_near(t.modes[0].frequency / wanted.frequency, 1, wanted.error + t.modes[0].error);
  finish(&r, t.run);
}

/* No valid problem grows, so the medium is given a gain: slow, or enough to overflow at once. */
static void growth_is_an_error_with_a_remedy(void **state) {
  (void)state;
  const double gains[] = {0.02, 1e30};
  for (int i = 0; i < 2; i++) {
    rig r = rig_create(SMALL);
    assert_ok(r.context, dgm_problem_request_resonances(r.problem));
    assert_ok(r.context, dgm_problem_set_end_time(r.problem, 1e-5));
    rig_plan(&r, path);
    dgm_options options = path;
    options.time_step = i * r.plan.time_step; /* Only a step that was given can be shortened. */
    rig_plan(&r, options);
    const dgm_system *system = &r.solver->discretisation.whole.system;
    for (int m = 0; m < system->medium_count; m++) system->media[m].loss[0] = -gains[i];
    assert_ok(r.context, dgm_solver_allocate(r.solver));
    dgm_run *run;
    dgm_progress progress = {0};
    dgm_status status = dgm_run_create(r.solver, &run);
    while (status == DGM_OK && !progress.stop) status = dgm_run_advance(run, &progress);
    assert_fails(r.context, status, DGM_ERR_NUMERICS,
                 i ? "stable: shorten it" : "improve the mesh");
    assert_int_equal(strstr(dgm_context_message(r.context), "shorten") != NULL, i);
    assert_int_equal(isfinite(progress.energy) != 0, i == 0);
    finish(&r, run);
  }
}

static void growth_under_a_sine_stops_long_before_it_overflows(void **state) {
  (void)state;
  rig r = rig_create(SMALL);
  const dgm_waveform sine = {
      .kind = DGM_WAVEFORM_SINE, .amplitude = 1, .frequency = 1e8, .ramp = 2e-8};
  const double at[3] = {0.4, 0.3, 0.2}, direction[3] = {0, 0, 1};
  assert_ok(r.context, dgm_problem_add_dipole(r.problem, "feed", at, direction, &sine));
  assert_ok(r.context, dgm_problem_set_end_time(r.problem, 1e-5));
  rig_plan(&r, path);
  const dgm_system *system = &r.solver->discretisation.whole.system;
  for (int m = 0; m < system->medium_count; m++) system->media[m].loss[0] = -0.02;
  assert_ok(r.context, dgm_solver_allocate(r.solver));
  dgm_run *run;
  dgm_progress progress = {0};
  dgm_status status = dgm_run_create(r.solver, &run);
  while (status == DGM_OK && !progress.stop) status = dgm_run_advance(run, &progress);
  assert_fails(r.context, status, DGM_ERR_NUMERICS, "most of all in element");
  assert_below(progress.time, 2e-6);
  finish(&r, run);
}

static void noise_at_the_longest_stable_step_is_not_growth(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 3, .cells = {2, 2, 2}, .jitter = 0.2});
  rig_plan(&r, path);
  dgm_options options = path;
  options.time_step = r.plan.stability_limit;
  options.buffered_steps = 2; /* So that every step's energy is judged. */
  assert_ok(r.context, dgm_problem_set_end_time(r.problem, 500 * options.time_step));
  rig_start(&r, options);
  rig_set_noise(&r);
  trip t = trip_take(&r);
  assert_int_equal(t.stretches, 500);
  finish(&r, t.run);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_run_ends_at_the_first_step_at_or_after_the_end_time),
      cmocka_unit_test(a_run_settles_on_the_static_field_that_a_source_leaves),
      cmocka_unit_test(initial_fields_ring_down_by_sixty_decibels),
      cmocka_unit_test(a_run_that_rings_on_gives_up_with_a_warning),
      cmocka_unit_test(runs_that_cannot_end_or_succeed_are_refused),
      cmocka_unit_test(calls_out_of_turn_fail_and_leave_the_run_usable),
      cmocka_unit_test(a_hosts_own_steps_between_stretches_spoil_no_resonance),
      cmocka_unit_test(growth_is_an_error_with_a_remedy),
      cmocka_unit_test(growth_under_a_sine_stops_long_before_it_overflows),
      cmocka_unit_test(noise_at_the_longest_stable_step_is_not_growth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
