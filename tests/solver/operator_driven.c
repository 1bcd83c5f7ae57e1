/* Sources whose amplitudes the host supplies, on an operator and on a mesh. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/foreign.h"
#include "support/rig.h"

static dgm_options path;

static void drive_foreign(const foreign *f, int steps) {
  double(*amplitudes)[2][3] = test_calloc(steps, sizeof *amplitudes);
  int64_t first;
  assert_ok(f->context, dgm_solver_get_time(f->solver, &first, NULL));
  for (int i = 0; i < steps; i++)
    for (int k = 0; k < 6; k++)
      amplitudes[i][k / 3][k % 3] =
          foreign_signal(k < 3 ? 0 : 2, (first + i + 0.5 * (k % 3)) * f->plan.time_step);
  assert_ok(f->context, dgm_solver_step_driven(f->solver, steps, 2, **amplitudes));
  test_free(amplitudes);
}

static void host_amplitudes_mix_with_waveforms_in_steps_and_rates(void **state) {
  (void)state;
  foreign f =
      foreign_create((foreign_recipe){{{20, {3, 4}}}, .mass = MASS, .is_driven = true}, path);
  double *u = foreign_start(&f, path), *exact = test_calloc(f.unknowns, sizeof *exact);
  const double time = 0.4, now[2] = {foreign_signal(0, time), foreign_signal(2, time)};
  drive_foreign(&f, 1);
  assert_ok(f.context, dgm_solver_evaluate_rates(f.solver, time, 2, now));
  double *rates = foreign_rates(&f);
  drive_foreign(&f, 4);
  for (int step = 0; step < 5; step++) {
    if (step == 1) foreign_exact_rates(&f, time, u, exact);
    foreign_exact_step(&f, step * f.plan.time_step, f.plan.time_step, u);
  }
  double *got = foreign_unknowns(&f);
  assert_below(foreign_distance(&f, rates, exact), 1e-13); /* Rounding. */
  assert_below(foreign_distance(&f, got, u), 1e-13);
  free(u);
  free(got);
  free(rates);
  test_free(exact);
  foreign_destroy(&f);
}

/* x'' + x = sin 2t from rest has x = (2 sin t - sin 2t) / 3. The force comes in more parts than one
 * of the GPU's parcels holds. */
static double oscillator_error(int steps) {
  enum { PARTS = 130 };
  const double end = 2, h = end / steps;
  dgm_context *context;
  dgm_operator *op;
  dgm_solver *solver;
  dgm_options options = path;
  options.time_step = h;
  options.buffered_steps = 7;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  assert_ok(context, dgm_operator_create(context, 1, 0, &options, &op));
  assert_ok(context, dgm_operator_add_elements(op, 1, 1, (const int[]){2}));
  for (int s = 0; s < PARTS; s++)
    assert_ok(context,
              dgm_operator_add_source(op, &(dgm_waveform){.kind = DGM_WAVEFORM_HOST}, 0, 1,
                                      &(int32_t){0}, 2, (const double[]){0, 1.0 / (s + 1)}));
  assert_ok(context, dgm_operator_begin_chunk(op, 0, 1));
  assert_ok(context, dgm_operator_add_block(op, &(dgm_block){.rows = 2, .columns = 2, .count = 1},
                                            1, NULL, (const double[]){0, 1, -1, 0}));
  assert_ok(context, dgm_operator_end_chunk(op));
  assert_ok(context, dgm_solver_create_from_operator(op, &options, &solver));
  assert_ok(context, dgm_solver_allocate(solver));
  for (int step = 0; step < steps; step++) {
    double amplitudes[PARTS][3];
    for (int s = 0; s < PARTS; s++)
      for (int k = 0; k < 3; k++) amplitudes[s][k] = sin((2 * step + k) * h) * (s + 1) / PARTS;
    assert_ok(context, dgm_solver_step_driven(solver, 1, PARTS, *amplitudes));
  }
  double u[2];
  assert_ok(context, dgm_solver_get_unknowns(solver, 0, 0, 2, u));
  dgm_solver_destroy(solver);
  dgm_operator_destroy(op);
  dgm_context_destroy(context);
  return hypot(u[0] - (2 * sin(end) - sin(2 * end)) / 3, u[1] - 2 * (cos(end) - cos(2 * end)) / 3);
}

static void a_driven_operator_keeps_the_fourth_order(void **state) {
  (void)state;
  /* The next term of the error is smaller by about the step, a tenth. */
  assert_near(log2(oscillator_error(20) / oscillator_error(40)), 4, 0.1);
}

enum { HERTZ = 200000000 };

static rig create_driven_box(dgm_waveform_kind kind) {
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}, .jitter = 0.1});
  const dgm_waveform waveform = {kind, .amplitude = 3, .frequency = HERTZ};
  assert_ok(r.context, dgm_problem_add_dipole(r.problem, "feed", (const double[]){0.4, 0.3, 0.3},
                                              (const double[]){1, 2, 3}, &waveform));
  return r;
}

static void drive_box(rig *r, int steps) {
  for (int step = 0; step < steps; step++) {
    double moments[3];
    for (int k = 0; k < 3; k++)
      moments[k] = 3 * sin(DGM_PI * HERTZ * (2 * step + k) * r->plan.time_step);
    assert_ok(r->context, dgm_solver_step_driven(r->solver, 1, 1, moments));
  }
}

static void a_driven_dipole_is_its_waveform_and_keeps_the_fourth_order(void **state) {
  (void)state;
  enum { STEPS = 60, RUNS = 3 };
  rig driven = create_driven_box(DGM_WAVEFORM_HOST), plain = create_driven_box(DGM_WAVEFORM_SINE);
  dgm_options options = path;
  rig_plan(&driven, options);
  const double step = driven.plan.time_step / 4;
  rig_values fields[RUNS + 1];
  for (int i = 0; i < RUNS; i++) {
    options.time_step = step / (1 << i);
    rig_start(&driven, options);
    drive_box(&driven, STEPS << i);
    fields[i] = rig_fields(&driven);
  }
  rig_start(&plain, options);
  rig_step(&plain, STEPS << (RUNS - 1));
  fields[RUNS] = rig_fields(&plain);
  assert_below(rig_distance(fields[RUNS - 1], fields[RUNS]), 1e-12); /* Rounding. */
  /* The fastest modes, at 0.6 radians a step, still add some of the next order. */
  assert_near(log2(rig_distance(fields[0], fields[1]) / rig_distance(fields[1], fields[2])), 4,
              0.25);
  for (int i = 0; i <= RUNS; i++) free(fields[i].values);
  rig_destroy(&driven);
  rig_destroy(&plain);
}

static void missing_or_bad_amplitudes_are_refused_before_any_step(void **state) {
  (void)state;
  rig r = create_driven_box(DGM_WAVEFORM_HOST);
  rig_start(&r, path);
  const double amplitudes[] = {0, 1, 2, 3, NAN, 5};
  dgm_run *run;
  assert_fails(r.context, dgm_solver_step(r.solver, 1), DGM_ERR_STATE, "dgm_solver_step_driven");
  assert_fails(r.context, dgm_run_create(r.solver, &run), DGM_ERR_STATE, "dgm_solver_step_driven");
  assert_fails(r.context, dgm_solver_step_driven(r.solver, 1, 2, amplitudes), DGM_ERR_INPUT,
               "holds 2 signals, but 1");
  assert_fails(r.context, dgm_solver_step_driven(r.solver, 1, 1, NULL), DGM_ERR_INPUT, "null");
  assert_fails(r.context, dgm_solver_step_driven(r.solver, 2, 1, amplitudes), DGM_ERR_INPUT,
               "nan for step 2");
  assert_fails(r.context, dgm_solver_step_driven(r.solver, -1, 1, amplitudes), DGM_ERR_INPUT,
               "-1 steps");
  assert_int_equal(dgm_solver_step_driven(NULL, 1, 1, amplitudes), DGM_ERR_STATE);
  assert_near(rig_energy(&r), 0, 0);
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(host_amplitudes_mix_with_waveforms_in_steps_and_rates),
      cmocka_unit_test(a_driven_operator_keeps_the_fourth_order),
      cmocka_unit_test(a_driven_dipole_is_its_waveform_and_keeps_the_fourth_order),
      cmocka_unit_test(missing_or_bad_amplitudes_are_refused_before_any_step),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
