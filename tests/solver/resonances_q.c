/* Q against closed forms, on meshes whose own dissipation gives a Q between 1e2 and 1e5. */
#include <complex.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/numbers.h"
#include "support/blocks.h"

static dgm_options path;

/* The only modes up to here are (1, 1, 0) and (2, 1, 0), whose E is along z. */
static const double BAND[2] = {200e6, 380e6};
static const blocks FLAT = {.order = 3, .cells = {3, 2, 1}, .size = {1, 0.7, 0.3}};

static trip ring(rig *r, dgm_precision precision) {
  assert_ok(r->context, dgm_problem_set_band(r->problem, BAND[0], BAND[1]));
  dgm_options options = path;
  options.precision = precision;
  rig_start(r, options);
  const trip t = trip_take(r);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  assert_int_equal(t.count, 2);
  return t;
}

static double conductivity_for(double q) { return 2 * DGM_PI * 260e6 * DGM_EPS0 / q; }

static void a_uniform_loss_gives_its_q_from_very_low_to_very_high(void **state) {
  (void)state;
  const double qs[] = {3, 300, 1e9};
  for (int i = 0; i < 6; i++) {
    const double sigma = conductivity_for(qs[i / 2]), decay = sigma / (2 * DGM_EPS0);
    rig r = blocks_create(FLAT);
    assert_ok(r.context, dgm_problem_set_material(r.problem, "1", &(dgm_material){1, 1, sigma}));
    trip t = ring(&r, i % 2 ? DGM_SINGLE : DGM_DOUBLE);
    for (int m = 1; m <= 2; m++) {
      const double omega = sqrt(pow(DGM_PI * DGM_C0 * hypot(m, 1 / 0.7), 2) - decay * decay);
      /* Both are limited by the mesh's error in frequency. */
      assert_near(t.modes[m - 1].frequency * 2 * DGM_PI / omega, 1, 3e-4);
      assert_near(t.modes[m - 1].q * 2 * decay / omega, 1, 3e-4);
    }
    dgm_run_destroy(t.run);
    rig_destroy(&r);
  }
}

static int lossy_third(const double place[3]) { return place[0] < 1.0 / 3 ? 2 : 1; }

/* To first order in the loss, 1 / Q goes with the part of E^2 that is in the conductor. */
static void check_local_loss(blocks recipe, double q_if_filled, double tolerance) {
  const double sigma = conductivity_for(q_if_filled);
  recipe.region_at = lossy_third;
  rig r = blocks_create(recipe);
  assert_ok(r.context, dgm_problem_set_material(r.problem, "2", &(dgm_material){1, 1, sigma}));
  trip t = ring(&r, DGM_DOUBLE);
  for (int m = 1; m <= 2; m++) {
    const double part = 1.0 / 3 - sin(2 * DGM_PI * m / 3) / (2 * DGM_PI * m);
    const double q = 2 * DGM_PI * t.modes[m - 1].frequency * DGM_EPS0 / (sigma * part);
    assert_near(t.modes[m - 1].q / q, 1, tolerance);
  }
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

/* The tolerances are those that the manual promises. A fine mesh has more elements than gauges. */
static void a_local_loss_gives_its_q_above_and_below_the_schemes(void **state) {
  (void)state;
  const double qs[] = {300, 1e4, 1e7};
  for (int i = 0; i < 3; i++) check_local_loss(FLAT, qs[i], 0.005);
  check_local_loss((blocks){.order = 2, .cells = {9, 6, 2}, .size = {1, 0.7, 0.3}}, 1e4, 0.03);
}

static void a_local_loss_gives_its_q_on_every_shape(void **state) {
  (void)state;
  const double qs[] = {300, 1e4, 1e7};
  const mix_kind mixes[] = {MIX_PRISMS, MIX_ALL, MIX_HEXES};
  for (int i = 0; i < 3; i++) {
    const blocks recipe = {.order = 3,
                           .cells = {3, 2, 2},
                           .size = {1, 0.7, 0.3},
                           .mix = mixes[i],
                           .warp = i > 0 ? 0.3 : 0};
    check_local_loss(recipe, qs[i], 0.005);
  }
  check_local_loss((blocks){.order = 2, .cells = {9, 6, 4}, .size = {1, 0.7, 0.3}, .mix = MIX_ALL},
                   1e4, 0.03);
}

/* With Ez = sin(b x) sin(pi y / 0.7) and Ez = -Z0 Hy at x = 1: tan b = j b / k. */
static double complex leaky_wavenumber(int m) {
  double complex b = m * DGM_PI;
  for (int iteration = 0; iteration < 200; iteration++)
    b = m * DGM_PI + catan(I * b / csqrt(b * b + pow(DGM_PI / 0.7, 2)));
  return csqrt(b * b + pow(DGM_PI / 0.7, 2));
}

static void modes_that_leak_through_an_absorbing_wall_have_their_q(void **state) {
  (void)state;
  const blocks curved = {
      .order = 3, .cells = {3, 2, 2}, .size = {1, 0.7, 0.3}, .mix = MIX_ALL, .warp = 0.3};
  for (int i = 0; i < 3; i++) {
    rig r = blocks_create(i < 2 ? FLAT : curved);
    assert_ok(r.context, dgm_problem_set_boundary(r.problem, "2", DGM_BOUNDARY_ABSORBING));
    trip t = ring(&r, i == 1 ? DGM_SINGLE : DGM_DOUBLE);
    for (int m = 1; m <= 2; m++) {
      const double complex k = leaky_wavenumber(m);
      /* The mesh's error in k is below 5e-4, which is 2 Q times as much of its imaginary part. */
      assert_near(t.modes[m - 1].frequency * 2 * DGM_PI / (DGM_C0 * creal(k)), 1, 5e-4);
      assert_near(t.modes[m - 1].q * 2 * cimag(k) / creal(k), 1, 4e-3);
    }
    dgm_run_destroy(t.run);
    rig_destroy(&r);
  }
}

static void modes_that_die_before_they_are_resolved_get_a_warning(void **state) {
  (void)state;
  rig r = blocks_create(FLAT);
  const dgm_material lossy = {1, 1, conductivity_for(1.5)};
  assert_ok(r.context, dgm_problem_set_material(r.problem, "1", &lossy));
  assert_ok(r.context, dgm_problem_set_band(r.problem, 200e6, 650e6));
  dgm_options options = path;
  options.precision = DGM_SINGLE;
  rig_start(&r, options);
  trip t = trip_take(&r);
  assert_non_null(strstr(t.warning, "may be missing"));
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_uniform_loss_gives_its_q_from_very_low_to_very_high),
      cmocka_unit_test(a_local_loss_gives_its_q_above_and_below_the_schemes),
      cmocka_unit_test(a_local_loss_gives_its_q_on_every_shape),
      cmocka_unit_test(modes_that_leak_through_an_absorbing_wall_have_their_q),
      cmocka_unit_test(modes_that_die_before_they_are_resolved_get_a_warning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
