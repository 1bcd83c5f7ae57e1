#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/rig.h"

static dgm_options path;

static void check_spatial_order(int order, int coarse, int fine, double jitter) {
  double errors[2];
  for (int i = 0; i < 2; i++) {
    const int n = i ? fine : coarse;
    const rig_recipe recipe = {.order = order, .cells = {n, n, n}, .jitter = jitter, .shuffle = 1};
    errors[i] = rig_mode_error(recipe, path, 0.125);
  }
  const double rate = log(errors[0] / errors[1]) / log((double)fine / coarse);
  print_message("order %d: errors %.2e and %.2e, rate %.2f\n", order, errors[0], errors[1], rate);
  assert_near(rate, order + 1, 0.5); /* Nearer to N + 1 than to any other order. */
}

static void the_error_falls_at_order_n_plus_one(void **state) {
  (void)state;
  static const int cells[DGM_MAX_ORDER][2] = {{6, 12}, {4, 8}, {3, 5}, {3, 4},
                                              {2, 3},  {2, 3}, {2, 3}, {2, 3}};
  for (int order = 1; order <= DGM_MAX_ORDER; order++)
    check_spatial_order(order, cells[order - 1][0], cells[order - 1][1], 0);
}

static void distortion_costs_no_order(void **state) {
  (void)state;
  check_spatial_order(2, 4, 8, 0.15);
}

static void accuracy_is_the_same_in_metres_and_nanometres(void **state) {
  (void)state;
  rig_recipe recipe = {.order = 4, .cells = {2, 2, 2}, .jitter = 0.1};
  const double wanted = rig_mode_error(recipe, path, 0.25);
  assert_below(wanted, 0.02); /* Cells of a quarter wavelength; a wrong mode would give about 1. */
  recipe.metres = 1e-9;
  /* Each is the precision's round-off, with a hundredfold for the steps taken. */
  assert_near(rig_mode_error(recipe, path, 0.25), wanted, 1e-13);
  dgm_options single = path;
  single.precision = DGM_SINGLE;
  assert_near(rig_mode_error(recipe, single, 0.25), wanted, 1e-5);
}

/* On one mesh the spatial error is common to all steps, so differences show the temporal one. */
static void check_temporal_order(rig *r, void (*set_fields)(rig *)) {
  dgm_options options = path;
  rig_plan(r, options);
  const double end = 8 * r->plan.time_step;
  rig_values fields[3];
  for (int i = 0; i < 3; i++) {
    const int steps = 32 << i;
    options.time_step = end / steps;
    rig_start(r, options);
    if (set_fields) set_fields(r);
    rig_step(r, steps);
    fields[i] = rig_fields(r);
  }
  const double rate = log2(rig_distance(fields[0], fields[1]) / rig_distance(fields[1], fields[2]));
  assert_near(rate, 4, 0.2); /* The fifth-order term is under a tenth at these steps. */
  for (int i = 0; i < 3; i++) free(fields[i].values);
}

static void free_fields_converge_at_order_four_in_time(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}, .jitter = 0.15});
  rig_add_media(&r);
  check_temporal_order(&r, rig_set_mode);
  rig_destroy(&r);
}

static void driven_fields_converge_at_order_four_in_time(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}, .jitter = 0.15});
  rig_add_media(&r);
  rig_add_sources(&r);
  check_temporal_order(&r, NULL);
  rig_destroy(&r);
}

static void check_uniform_energy(double metres, dgm_precision precision, double tolerance) {
  enum { VALUES = 48 * 10 * 3 };
  rig r =
      rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}, .metres = metres, .jitter = 0.15});
  const dgm_material material = {.eps_r = 3, .mu_r = 5};
  assert_ok(r.context, dgm_problem_set_material(r.problem, "1", &material));
  assert_ok(r.context, dgm_problem_set_material(r.problem, "2", &material));
  dgm_options options = path;
  options.precision = precision;
  rig_start(&r, options);
  assert_int_equal(r.plan.unknowns, 2 * VALUES);

  const double e0[3] = {100, -200, 300}, h0[3] = {0.5, 0.25, -1};
  double e[VALUES], h[VALUES];
  for (int i = 0; i < VALUES; i++) {
    e[i] = e0[i % 3];
    h[i] = h0[i % 3];
  }
  assert_ok(r.context, dgm_solver_set_fields(r.solver, 0, r.plan.elements, e, h));
  const double volume = r.cavity.size[0] * r.cavity.size[1] * r.cavity.size[2];
  const double density = (3 * DGM_EPS0 * dgm_dot(e0, e0) + 5 * DGM_MU0 * dgm_dot(h0, h0)) / 2;
  assert_near(rig_energy(&r) / (density * volume), 1, tolerance);
  rig_destroy(&r);
}

static void the_energy_of_uniform_fields_is_exact_at_any_scale(void **state) {
  (void)state;
  for (int i = 0; i < 2; i++) {
    /* Polynomials are integrated exactly, which leaves round-off. */
    check_uniform_energy(i ? 1e-9 : 1, DGM_DOUBLE, 1e-13);
    check_uniform_energy(i ? 1e-9 : 1, DGM_SINGLE, 1e-6);
  }
}

static void a_mode_has_and_keeps_its_exact_energy(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 5, .cells = {3, 3, 3}, .metres = 1e-9, .jitter = 0.1});
  rig_start(&r, path);
  rig_set_mode(&r);
  rig_step(&r, 10);
  /* Twice the error in the fields, which is under 2e-4 at this resolution. */
  assert_near(rig_energy(&r) / dgrun_cavity_energy(&r.cavity), 1, 4e-4);
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_error_falls_at_order_n_plus_one),
      cmocka_unit_test(distortion_costs_no_order),
      cmocka_unit_test(accuracy_is_the_same_in_metres_and_nanometres),
      cmocka_unit_test(free_fields_converge_at_order_four_in_time),
      cmocka_unit_test(driven_fields_converge_at_order_four_in_time),
      cmocka_unit_test(the_energy_of_uniform_fields_is_exact_at_any_scale),
      cmocka_unit_test(a_mode_has_and_keeps_its_exact_energy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
