/* Every shape, mixed meshes and curved cells against fields in closed form. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/rig.h"

static dgm_options path;
static bool is_long;

/* E and Z0 H at a point. */
typedef void (*field_fn)(const rig *r, double time, const double point[3], double e[3],
                         double h[3]);

/* Sets the fields to the function's, or subtracts it from them. */
static void apply(rig *r, field_fn field, bool subtract) {
  const int64_t count = r->plan.elements, values = 3 * count * r->plan.nodes_per_element;
  double *xyz = test_calloc(3 * values, sizeof *xyz), *e = xyz + values, *h = e + values, time;
  assert_ok(r->context, dgm_solver_get_time(r->solver, NULL, &time));
  assert_ok(r->context, dgm_solver_get_nodes(r->solver, 0, count, xyz));
  if (subtract) assert_ok(r->context, dgm_solver_get_fields(r->solver, 0, count, e, h));
  for (int64_t i = 0; i < values; i += 3) {
    double exact[2][3];
    field(r, time, xyz + i, exact[0], exact[1]);
    for (int c = 0; c < 3; c++) {
      e[i + c] = exact[0][c] - e[i + c];
      h[i + c] = exact[1][c] / DGM_Z0 - h[i + c];
    }
  }
  assert_ok(r->context, dgm_solver_set_fields(r->solver, 0, count, e, h));
  test_free(xyz);
}

/* The spherical Bessel function j_n(x) / x^n, by its series. */
static double reduced_bessel(int n, double x) {
  double term = n == 1 ? 1.0 / 3 : 1.0 / 15, sum = 0;
  for (int m = 1; m < 20; m++) {
    sum += term;
    term *= -x * x / (2 * m * (2 * n + 2 * m + 1));
  }
  return sum;
}

/* The first root of (x j_1(x))', over the radius. */
static double ball_wavenumber(const rig *r) {
  return 2.743707269992269 / (MIXED_RADIUS * r->cavity.size[0]);
}

/* The lowest mode of a metal sphere, about a skew axis. */
static void ball_mode(const rig *r, double time, const double point[3], double e[3], double h[3]) {
  const double axis[3] = {0.3, -0.5, 0.8}, k = ball_wavenumber(r), phase = 1 + DGM_C0 * k * time;
  double x[3];
  for (int c = 0; c < 3; c++) x[c] = k * (point[c] - r->cavity.min[c] - r->cavity.size[c] / 2);
  const double first = reduced_bessel(1, dgm_norm(x)), second = reduced_bessel(2, dgm_norm(x));
  dgm_cross(axis, x, h);
  for (int c = 0; c < 3; c++) {
    h[c] *= first * cos(phase);
    e[c] = (2 * first * axis[c] - second * (dgm_dot(x, x) * axis[c] - dgm_dot(axis, x) * x[c])) *
           sin(phase);
  }
}

static double ball_error(rig_recipe recipe, double periods) {
  rig r = rig_create(recipe);
  const int64_t steps =
      rig_start_for(&r, path, periods * 2 * DGM_PI / (DGM_C0 * ball_wavenumber(&r)));
  apply(&r, ball_mode, false);
  const double energy = rig_energy(&r);
  rig_step(&r, steps);
  apply(&r, ball_mode, true);
  const double error = sqrt(rig_energy(&r) / energy);
  rig_destroy(&r);
  return error;
}

/* From `coarse` cells a side to `fine`. */
static double rate_of(rig_recipe recipe, int coarse, int fine) {
  const double periods = 0.125;
  double errors[2];
  for (int i = 0; i < 2; i++) {
    for (int d = 0; d < 3; d++) recipe.cells[d] = i ? fine : coarse;
    errors[i] =
        recipe.is_ball ? ball_error(recipe, periods) : rig_mode_error(recipe, path, periods);
  }
  const double rate = log(errors[0] / errors[1]) / log((double)fine / coarse);
  print_message("%s, order %d: errors %.2e and %.2e, rate %.2f\n", mix_names[recipe.mix],
                recipe.order, errors[0], errors[1], rate);
  return rate;
}

/* Where a base stays warped, a field of degree k takes degree 2 k + 1 in the pyramid's halves. */
static int promised_order(const rig_recipe *recipe) {
  if (recipe->jitter == 0) return recipe->order + 1;
  return recipe->mix == MIX_PYRAMIDS ? (recipe->order + 1) / 2 : recipe->order;
}

/* A rate is right if it is nearer to the promised order than to the one below. The quick tests take
 * one order for each mix, or none, on coarser meshes. */
static void check_rates(rig_recipe recipe, const int quick_orders[MIX_COUNT]) {
  static const int CELLS[2][4][2] = {{{4, 8}, {4, 6}, {2, 4}, {2, 4}},
                                     {{12, 16}, {8, 12}, {6, 8}, {6, 8}}};
  /* At order 4, most of the error in a ball is that of its surface, whose order is 4 too. */
  const int highest = recipe.is_ball ? 3 : 4;
  for (recipe.mix = 0; recipe.mix < MIX_COUNT; recipe.mix++)
    for (recipe.order = 1; recipe.order <= highest; recipe.order++) {
      if (!is_long && recipe.order != quick_orders[recipe.mix]) continue;
      const int *cells = CELLS[is_long][recipe.order - 1];
      assert_between(rate_of(recipe, cells[0], cells[1]), promised_order(&recipe) - 0.5, INFINITY);
    }
}

static void affine_meshes_converge_at_order_n_plus_one(void **state) {
  (void)state;
  check_rates((rig_recipe){.shuffle = 1}, (const int[]){1, 4, 3, 3, 4});
}

static void smoothly_mapped_meshes_converge_at_order_n_plus_one(void **state) {
  (void)state;
  check_rates((rig_recipe){.shuffle = 2, .warp = 0.3, .geometry_order = 2},
              (const int[]){2, 1, 2, 0, 2});
}

static void meshes_that_stay_distorted_converge_at_order_n(void **state) {
  (void)state;
  check_rates((rig_recipe){.shuffle = 3, .jitter = 0.15}, (const int[]){0, 3, 2, 0, 3});
}

static void a_spherical_cavity_converges_at_order_n_plus_one(void **state) {
  (void)state;
  check_rates((rig_recipe){.shuffle = 4, .is_ball = true, .geometry_order = 4},
              (const int[]){3, 0, 3, 0, 3});
}

static void linear_field(const rig *r, double time, const double point[3], double e[3],
                         double h[3]) {
  (void)r;
  (void)time;
  for (int c = 0; c < 3; c++) {
    e[c] = 1 + c + point[(c + 1) % 3] - 2 * point[c];
    h[c] = 2 - c + point[(c + 2) % 3] + 3 * point[c];
  }
}

/* A linear field's covariant components have at most twice the order of the geometry, which in half
 * of a pyramid is twice its own, up to 4. So only a probe's place can be wrong. */
static void check_probes(rig_recipe recipe) {
  rig r = rig_create(recipe);
  rig_add_probes(&r);
  rig_start(&r, path);
  apply(&r, linear_field, false);
  const rig_values samples = rig_samples(&r);
  for (int p = 0; p < RIG_PROBES; p++) {
    double at[3], exact[6];
    rig_scatter_point(&r, p, at);
    linear_field(&r, 0, at, exact, exact + 3);
    /* Round-off, through an interpolation whose condition is about 1e3 at order 8. */
    for (int c = 0; c < 6; c++) assert_near(samples.values[1 + 6 * p + c], exact[c], 1e-10);
  }
  free(samples.values);
  rig_destroy(&r);
}

static void probes_are_exact_in_curved_cells(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    check_probes(
        (rig_recipe){.order = 4, .cells = {2, 2, 2}, .mix = mix, .jitter = 0.2, .shuffle = 1});
  check_probes((rig_recipe){.order = 4,
                            .cells = {2, 2, 2},
                            .mix = MIX_PRISMS,
                            .is_ball = true,
                            .geometry_order = 2,
                            .shuffle = 2});
  check_probes((rig_recipe){.order = 8,
                            .cells = {2, 2, 2},
                            .mix = MIX_ALL,
                            .warp = 0.4,
                            .geometry_order = 4,
                            .shuffle = 3});
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  is_long = wants_long_tests(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(affine_meshes_converge_at_order_n_plus_one),
      cmocka_unit_test(smoothly_mapped_meshes_converge_at_order_n_plus_one),
      cmocka_unit_test(meshes_that_stay_distorted_converge_at_order_n),
      cmocka_unit_test(a_spherical_cavity_converges_at_order_n_plus_one),
      cmocka_unit_test(probes_are_exact_in_curved_cells),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
