/* Which modes a run finds. Tolerances on frequency are a few times the mesh's own error. */
#include <string.h>

#include "core/base/numbers.h"
#include "support/blocks.h"

static dgm_options path;

static const blocks BOX = {.order = 3, .cells = {3, 2, 1}, .size = {1, 0.7, 0.4}};

/* It holds (1, 1, 0), (2, 1, 0), (1, 0, 1), (0, 1, 1), (1, 2, 0) and (1, 1, 1) twice. */
static const double BAND[2] = {220e6, 475e6};
static const double BOX_ERROR = 1e-3;

static trip search(rig *r, const double band[2], dgm_precision precision) {
  if (band) assert_ok(r->context, dgm_problem_set_band(r->problem, band[0], band[1]));
  dgm_options options = path;
  options.precision = precision;
  rig_start(r, options);
  const trip t = trip_take(r);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  assert_int_equal(t.warnings, t.count == 0);
  return t;
}

static void assert_box(const trip *t, const rig *r, const double band[2], double tolerance) {
  spectrum s = {0};
  spectrum_add_box(&s, r->cavity.size, band[1] * (1 + tolerance));
  assert_spectrum(t, &s, band, tolerance);
  assert_between(t->modes[0].frequency, band[0] * (1 - tolerance), band[1]);
}

static void finish(rig *r, trip *t) {
  dgm_run_destroy(t->run);
  rig_destroy(r);
}

static void every_mode_is_found_at_any_scale_and_precision(void **state) {
  (void)state;
  for (int i = 0; i < 4; i++) {
    const double scale = i < 2 ? 1 : 1e-7, band[2] = {BAND[0] / scale, BAND[1] / scale};
    blocks recipe = BOX;
    for (int x = 0; x < 3; x++) recipe.size[x] *= scale;
    rig r = blocks_create(recipe);
    trip t = search(&r, band, i % 2 ? DGM_SINGLE : DGM_DOUBLE);
    assert_box(&t, &r, band, BOX_ERROR);
    for (int k = 0; k < t.count; k++) assert_true(isinf(t.modes[k].q));
    finish(&r, &t);
  }
}

static void results_repeat_and_their_errors_are_honest(void **state) {
  (void)state;
  rig r = blocks_create(BOX);
  trip exact = search(&r, BAND, DGM_DOUBLE);
  dgm_resonance modes[7];
  assert_int_equal(exact.count, 7); /* This mesh splits the degenerate pair. */
  memcpy(modes, exact.modes, sizeof modes);
  dgm_run_destroy(exact.run);
  trip again = search(&r, BAND, DGM_DOUBLE);
  assert_memory_equal(again.modes, modes, sizeof modes);
  dgm_run_destroy(again.run);
  trip rough = search(&r, BAND, DGM_SINGLE);
  assert_int_equal(rough.count, 7);
  for (int k = 0; k < 7; k++)
    assert_near(rough.modes[k].frequency / modes[k].frequency, 1,
                rough.modes[k].error + modes[k].error);
  finish(&r, &rough);
}

static void nearly_degenerate_modes_are_told_apart(void **state) {
  (void)state;
  const double band[2] = {150e6, 230e6};
  for (int precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
    /* The three lowest modes are 3e-4 apart. */
    rig r = blocks_create((blocks){.order = 4, .cells = {2, 2, 2}, .size = {1, 1.0006, 1.0012}});
    trip t = search(&r, band, (dgm_precision)precision);
    assert_box(&t, &r, band, 2e-5);
    finish(&r, &t);
  }
}

static void a_wide_band_yields_over_fifty_modes(void **state) {
  (void)state;
  const double band[2] = {1e3, 907e6};
  rig r = blocks_create((blocks){.order = 5, .cells = {3, 2, 1}, .size = {1, 0.7, 0.4}});
  trip t = search(&r, band, DGM_DOUBLE);
  assert_true(t.count > 50);
  assert_box(&t, &r, band, 2e-3);
  finish(&r, &t);
}

static void a_band_ends_where_it_says(void **state) {
  (void)state;
  const double lowest = DGM_C0 / 2 * hypot(1, 1 / 0.7), second = DGM_C0 / 2 * hypot(2, 1 / 0.7);
  const double holding[2] = {0.999 * lowest, 1.001 * second};
  const double between[2] = {1.001 * lowest, 0.999 * second}, below[2] = {100e6, 150e6};
  rig r = blocks_create(BOX);
  trip t = search(&r, holding, DGM_DOUBLE);
  assert_box(&t, &r, holding, BOX_ERROR);
  for (int i = 0; i < 2; i++) {
    dgm_run_destroy(t.run);
    t = search(&r, i ? below : between, DGM_SINGLE);
    assert_int_equal(t.count, 0);
    assert_non_null(strstr(t.warning, "nothing rings"));
  }
  finish(&r, &t);
}

static int two_chambers(const double place[3]) {
  if (place[0] < 0.8) return 1;
  return place[0] > 0.9 && place[1] < 0.3 && place[2] < 0.5 ? 2 : 0;
}

/* The mesh has more elements than the gauges, and the small chamber has only 12. */
static void a_small_closed_chamber_has_its_own_modes_and_loss(void **state) {
  (void)state;
  const double band[2] = {120e6, 190e6}, sigma = 1e-4, eps_r = 49;
  const double large[3] = {1.6, 1, 0.4}, small[3] = {7 * 0.2, 7 * 0.25, 7 * 0.2};
  rig r = blocks_create(
      (blocks){.order = 2, .cells = {10, 8, 2}, .size = {2, 1, 0.4}, .region_at = two_chambers});
  assert_ok(r.context, dgm_problem_set_material(r.problem, "2", &(dgm_material){eps_r, 1, sigma}));
  trip t = search(&r, band, DGM_DOUBLE);
  spectrum s = {0};
  spectrum_add_box(&s, large, band[1]);
  const double lossless = s.frequencies[0];
  spectrum_add_box(&s, small, band[1]);
  assert_spectrum(&t, &s, band, 3e-2);
  for (int k = 0; k < t.count; k++) {
    const double f = t.modes[k].frequency, q = 2 * DGM_PI * f * eps_r * DGM_EPS0 / sigma;
    if (fabs(f / lossless - 1) < 1e-4)
      assert_true(isinf(t.modes[k].q));
    else
      assert_near(t.modes[k].q / q, 1, 1e-3);
  }
  finish(&r, &t);
}

static void with_no_band_the_lowest_modes_are_found_in_any_shape(void **state) {
  (void)state;
  const blocks shapes[] = {BOX,
                           {.order = 3, .cells = {3, 2, 1}, .size = {1, 0.7, 0.1}},
                           {.order = 3, .cells = {8, 1, 1}, .size = {1, 0.08, 0.06}}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    rig r = blocks_create(shapes[i]);
    trip t = search(&r, NULL, DGM_DOUBLE);
    assert_in_range(t.count, 6, 8);
    const double band[2] = {0, 0.998 * t.modes[t.count - 1].frequency};
    assert_box(&t, &r, band, 3e-3);
    finish(&r, &t);
  }
}

static int post(const double place[3]) {
  if (fabs(place[0] - 0.5) > 0.2 || fabs(place[1] - 0.5) > 0.2) return 1;
  return place[2] > 0.7 ? 2 : 0;
}

/* A square post whose gap is filled so that it acts as a narrow one: an LC circuit. */
static void with_no_band_a_reentrant_cavitys_low_mode_is_found(void **state) {
  (void)state;
  const double eps_r = 300, capacitance = eps_r * DGM_EPS0 * (1.0 / 9) / 0.25;
  const double inductance = DGM_MU0 / (2 * DGM_PI) * log(1.08 * 3); /* Of a square coaxial line. */
  for (int precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
    rig r = blocks_create(
        (blocks){.order = 2, .cells = {3, 3, 4}, .size = {1, 1, 1}, .region_at = post});
    assert_ok(r.context, dgm_problem_set_material(r.problem, "2", &(dgm_material){eps_r, 1, 0}));
    trip t = search(&r, NULL, (dgm_precision)precision);
    /* The circuit's formulas are good to some 10%. */
    assert_near(t.modes[0].frequency * 2 * DGM_PI * sqrt(inductance * capacitance), 1, 0.15);
    assert_below(t.modes[0].frequency, t.modes[1].frequency / 3);
    finish(&r, &t);
  }
}

/* A Gaussian current leaves charge behind, and this one's spectrum reaches far above the band. */
static void a_users_source_rings_each_mode_as_theory_says(void **state) {
  (void)state;
  const double at[3] = {0.31, 0.3, 0.17}, band[2] = {220e6, 390e6};
  const dgm_waveform kick = {
      .kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 2, .delay = 2e-9, .width = 4e-10};
  for (int precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
    rig r = blocks_create((blocks){.order = 4, .cells = {3, 2, 1}, .size = {1, 0.7, 0.4}});
    assert_ok(r.context, dgm_problem_add_dipole(r.problem, "d", at, (double[]){0, 0, 1}, &kick));
    trip t = search(&r, band, (dgm_precision)precision);
    assert_box(&t, &r, band, BOX_ERROR);
    for (int m = 1; m <= 2; m++) {
      /* Ez = sin sin, whose root mean square is 1/2, takes the moment's spectrum over eps V. */
      const double spectrum_at_mode = kick.amplitude * kick.width * sqrt(DGM_PI) *
                                      exp(-pow(DGM_PI * t.modes[m - 1].frequency * kick.width, 2));
      const double shape = 2 * sin(m * DGM_PI * at[0]) * sin(DGM_PI * at[1] / 0.7);
      assert_near(t.modes[m - 1].amplitude / (shape * spectrum_at_mode / (DGM_EPS0 * 0.28)), 1,
                  0.02);
    }
    finish(&r, &t);
  }
}

static void noise_in_the_initial_fields_adds_no_false_mode(void **state) {
  (void)state;
  rig r = blocks_create(BOX);
  assert_ok(r.context, dgm_problem_set_band(r.problem, BAND[0], BAND[1]));
  rig_start(&r, path);
  rig_set_noise(&r);
  trip t = trip_take(&r);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  assert_box(&t, &r, BAND, BOX_ERROR);
  finish(&r, &t);
}

static void an_early_end_gives_a_warning_and_only_true_modes(void **state) {
  (void)state;
  rig r = blocks_create(BOX);
  assert_ok(r.context, dgm_problem_set_band(r.problem, BAND[0], BAND[1]));
  assert_ok(r.context, dgm_problem_set_end_time(r.problem, 45e-9));
  rig_start(&r, path);
  trip t = trip_take(&r);
  assert_int_equal(t.progress.stop, DGM_STOP_END_TIME);
  assert_non_null(strstr(t.warning, "have not settled"));
  spectrum s = {0};
  spectrum_add_box(&s, BOX.size, BAND[1]);
  assert_spectrum(&t, &s, (double[]){BAND[0], 300e6}, BOX_ERROR);
  finish(&r, &t);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_mode_is_found_at_any_scale_and_precision),
      cmocka_unit_test(results_repeat_and_their_errors_are_honest),
      cmocka_unit_test(nearly_degenerate_modes_are_told_apart),
      cmocka_unit_test(a_wide_band_yields_over_fifty_modes),
      cmocka_unit_test(a_band_ends_where_it_says),
      cmocka_unit_test(a_small_closed_chamber_has_its_own_modes_and_loss),
      cmocka_unit_test(with_no_band_the_lowest_modes_are_found_in_any_shape),
      cmocka_unit_test(with_no_band_a_reentrant_cavitys_low_mode_is_found),
      cmocka_unit_test(a_users_source_rings_each_mode_as_theory_says),
      cmocka_unit_test(noise_in_the_initial_fields_adds_no_false_mode),
      cmocka_unit_test(an_early_end_gives_a_warning_and_only_true_modes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
