/* Resonances and their gauges on every shape, in curved cells and across periodic pairs. */
#include "core/base/numbers.h"
#include "core/monitors/gauges.h"
#include "support/blocks.h"

static dgm_options path;

static trip search(rig *r, const double band[2]) {
  assert_ok(r->context, dgm_problem_request_resonances(r->problem));
  assert_ok(r->context, dgm_problem_set_band(r->problem, band[0], band[1]));
  rig_start(r, path);
  const trip t = trip_take(r);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  return t;
}

static void a_sphere_has_its_modes_and_no_loss(void **state) {
  (void)state;
  const double hertz = DGM_C0 / (2 * DGM_PI * MIXED_RADIUS), band[2] = {2 * hertz, 4.2 * hertz};
  /* The first roots of (x j_n(x))', each 2 n + 1 times. */
  spectrum s = {.count = 8};
  for (int i = 0; i < s.count; i++) s.frequencies[i] = hertz * (i < 3 ? 2.7437073 : 3.8702386);
  rig r = rig_create((rig_recipe){
      .order = 3, .cells = {2, 2, 2}, .mix = MIX_PRISMS, .is_ball = true, .geometry_order = 4});
  trip t = search(&r, band);
  assert_spectrum(&t, &s, band, 5e-4); /* The mesh's radius is 1e-4 too large. */
  for (int i = 0; i < t.count; i++) assert_true(isinf(t.modes[i].q));
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

/* Between metal plates, with x periodic: E along z is uniform in x, or has one whole wave. With one
 * cell in x, each hexahedron is its own neighbour. */
static void check_periodic(mix_kind mix, int cells, double length, int waves) {
  const double band[2] = {150e6, 400e6}, sigma = 1e-6;
  rig r = blocks_create(
      (blocks){.order = 3, .cells = {cells, 2, 2}, .size = {length, 0.7, 0.3}, .mix = mix});
  assert_ok(r.context, dgm_problem_set_periodic(r.problem, "1", "2"));
  assert_ok(r.context, dgm_problem_set_material(r.problem, "1", &(dgm_material){1, 1, sigma}));
  spectrum s = {.count = 1 + 2 * waves};
  for (int i = 0; i < s.count; i++) s.frequencies[i] = DGM_C0 * hypot((i > 0) / length, 0.5 / 0.7);
  trip t = search(&r, band);
  assert_spectrum(&t, &s, band, 2e-4); /* A few times the mesh's error. */
  for (int i = 0; i < t.count; i++)    /* A uniform loss is read exactly. */
    assert_near(t.modes[i].q * sigma / (2 * DGM_PI * t.modes[i].frequency * DGM_EPS0), 1, 1e-6);
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

static void a_periodic_guide_has_its_modes_and_their_q(void **state) {
  (void)state;
  check_periodic(MIX_ALL, 4, 1, 1);
  check_periodic(MIX_HEXES, 1, 0.3, 0);
}

/* The power that the gauges give the penalty, over the rate at which noise loses energy. */
static double gauged_share(rig *r) {
  rig_start_for(r, path, 1e-16); /* So short a step that the power does not change in it. */
  rig_set_noise(r);
  dgm_gauges gauges;
  assert_ok(r->context, dgm_gauges_place(r->solver, &gauges));
  double *readings = test_calloc(gauges.count, sizeof *readings), power = 0;
  assert_ok(r->context, dgm_gauges_read(&gauges, readings));
  for (int64_t i = 0; i < gauges.count; i++)
    power += gauges.channels[i].damped * readings[i] * readings[i];
  test_free(readings);
  dgm_gauges_free(&gauges);
  const double before = rig_energy(r);
  rig_step(r, 1);
  const dgm_discretisation *d = &r->solver->discretisation;
  return power * d->joules / d->seconds * r->plan.time_step / (before - rig_energy(r));
}

static void the_gauges_read_what_the_scheme_damps(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    for (int is_large = 0; is_large < 2; is_large++) {
      const int n = is_large ? 9 : 2;
      rig r = rig_create((rig_recipe){.order = 2,
                                      .cells = {n, n, n},
                                      .mix = mix,
                                      .shuffle = 1,
                                      .is_ball = !is_large,
                                      .geometry_order = is_large ? 1 : 2});
      if (is_large) assert_ok(r.context, dgm_problem_set_periodic(r.problem, "3", "4"));
      /* Three standard deviations of a thousand random squares of unequal size. */
      assert_near(gauged_share(&r), 1, 0.2);
      rig_destroy(&r);
    }
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sphere_has_its_modes_and_no_loss),
      cmocka_unit_test(a_periodic_guide_has_its_modes_and_their_q),
      cmocka_unit_test(the_gauges_read_what_the_scheme_damps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
