#include <complex.h>

#include "core/base/numbers.h"
#include "support/blocks.h"
#include "support/layers.h"

static dgm_options path;

/* A column of 4 m that guides a plane wave down, with E along x. */
static scene lit_column(layers shape, int order, const dgm_waveform *waveform,
                        double probe_height) {
  shape.cell = 1;
  shape.cells[0] = shape.cells[1] = shape.cells_below = 2;
  shape.cells[2] = 4;
  const scene s = layered_scene(shape);
  assert_ok(s.context, dgm_problem_set_order(s.problem, order));
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &(dgm_material){1, 1, 0}));
  join_sides(s, 2);
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmax", DGM_BOUNDARY_ABSORBING));
  assert_ok(s.context, dgm_problem_add_plane_wave(s.problem, "wave", (double[]){0, 0, -1},
                                                  (double[]){0.8, 0.6, 0}, waveform));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "p", (double[]){0.7, 1.2, probe_height}));
  return s;
}

static const dgm_waveform GAUSSIAN = {
    .kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 1, .delay = 8 / DGM_C0, .width = 2 / DGM_C0};

/* In 1/m. */
static const double WAVENUMBERS[] = {0.3, 0.6, 1.2};
enum { FREQUENCIES = 3 };

/* The probe's E over the wave's at the top. This closes the scene. */
static void measure_response(scene s, double travel, double complex response[FREQUENCIES]) {
  dgm_solver *solver = start_solver(s, path);
  double complex sums[FREQUENCIES][2] = {{0}};
  for (int64_t step = steps_for(solver, travel / DGM_C0), count; step > 0; step--) {
    double row[7];
    assert_ok(s.context, dgm_solver_step(solver, 1));
    assert_ok(s.context, dgm_solver_read_samples(solver, 1, row, &count));
    for (int k = 0; k < FREQUENCIES; k++) {
      const double complex phase = cexp(-I * WAVENUMBERS[k] * DGM_C0 * row[0]);
      sums[k][0] += phase * (0.8 * row[1] + 0.6 * row[2]);
      sums[k][1] += phase * exp(-pow((row[0] - GAUSSIAN.delay) / GAUSSIAN.width, 2));
    }
  }
  for (int k = 0; k < FREQUENCIES; k++) response[k] = sums[k][0] / sums[k][1];
  dgm_solver_destroy(solver);
  close_scene(s);
}

static const layers STRAIGHT = {0}, CURVED = {.mix = MIX_ALL, .bend = 0.1, .geometry_order = 2};

/* The two sides and the sheet are in parallel. The tolerance is the error of order 3. */
static void a_resistive_sheet_passes_its_share_between_any_shapes(void **state) {
  (void)state;
  const double ohms = 150, wanted = 2 / (2 + DGM_Z0 / ohms);
  for (int is_curved = 0; is_curved < 2; is_curved++) {
    const scene s = lit_column(is_curved ? CURVED : STRAIGHT, 3, &GAUSSIAN, 1.5);
    assert_ok(s.context, dgm_problem_set_resistance(s.problem, "between", ohms));
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_ABSORBING));
    double complex t[FREQUENCIES];
    measure_response(s, 19, t);
    for (int k = 0; k < FREQUENCIES; k++)
      assert_below(cabs(t[k] * cexp(2.5 * I * WAVENUMBERS[k]) / wanted - 1), 1e-3);
  }
}

/* Glass on a wall that matches it. Its shorter waves have a larger error. */
static void a_sheet_on_a_change_of_material_passes_its_share(void **state) {
  (void)state;
  const double ohms = 500, index = 1.5, wanted = 2 / (1 + index + DGM_Z0 / ohms);
  const scene s = lit_column((layers){.mix = MIX_HEXES, .shuffle = 1}, 3, &GAUSSIAN, 1.5);
  assert_ok(s.context,
            dgm_problem_set_material(s.problem, "below", &(dgm_material){index * index, 1, 0}));
  assert_ok(s.context, dgm_problem_set_resistance(s.problem, "between", ohms));
  assert_ok(s.context, dgm_problem_set_resistance(s.problem, NULL, DGM_Z0 / index));
  double complex t[FREQUENCIES];
  measure_response(s, 19, t);
  for (int k = 0; k < FREQUENCIES; k++)
    assert_below(cabs(t[k] * cexp((2 + 0.5 * index) * I * WAVENUMBERS[k]) / wanted - 1), 5e-3);
}

/* The ladder is within 0.6% at the band's edges, and the small E has the mesh's error too. */
static void a_conductor_has_its_resistance_and_reactance_across_the_band(void **state) {
  (void)state;
  const double sigma = 0.2, hertz = DGM_C0 / (2 * DGM_PI);
  for (int is_curved = 0; is_curved < 2; is_curved++) {
    const scene s = lit_column(is_curved ? CURVED : STRAIGHT, 3, &GAUSSIAN, 0);
    assert_ok(s.context, dgm_problem_set_band(s.problem, 0.3 * hertz, 1.2 * hertz));
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
    assert_ok(s.context, dgm_problem_set_conductor(s.problem, NULL, sigma));
    double complex e[FREQUENCIES];
    measure_response(s, 60, e);
    for (int k = 0; k < FREQUENCIES; k++) {
      const double complex z = csqrt(I * WAVENUMBERS[k] / (sigma * DGM_Z0));
      assert_below(cabs(e[k] * cexp(4 * I * WAVENUMBERS[k]) * (1 + z) / (2 * z) - 1), 1e-2);
    }
  }
}

/* The wall of 4 square metres takes all that it does not reflect. */
static void the_flux_into_a_conductor_is_its_loss(void **state) {
  (void)state;
  const double sigma = 0.2, hertz = 0.6 * DGM_C0 / (2 * DGM_PI);
  const scene s = lit_column(STRAIGHT, 2, &GAUSSIAN, 0);
  assert_ok(s.context, dgm_problem_set_band(s.problem, hertz / 2, 2 * hertz));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
  assert_ok(s.context, dgm_problem_set_conductor(s.problem, NULL, sigma));
  assert_ok(s.context, dgm_problem_add_flux(s.problem, "loss", "zmin"));
  assert_ok(s.context,
            dgm_problem_request_output(s.problem, DGM_OUTPUT_FLUX, 1, &hertz, 0, NULL, 0, NULL));
  dgm_solver *solver = start_solver(s, path);
  assert_ok(s.context, dgm_solver_step(solver, steps_for(solver, 30 / DGM_C0)));
  double row[2];
  assert_ok(s.context, dgm_solver_get_output(solver, DGM_OUTPUT_FLUX, 1, 2, row));
  const double complex z = csqrt(I * 0.6 / (sigma * DGM_Z0));
  const double wanted = 4 * (1 - pow(cabs((1 - z) / (1 + z)), 2)) / (2 * DGM_Z0);
  assert_near(row[1] / wanted, 1, 2e-3); /* The error of order 2. */
  dgm_solver_destroy(solver);
  close_scene(s);
}

/* Q times the walls' resistance, for the mode (m, 1, 0) of an empty box and a small loss. */
static double geometry_factor(const double size[3], int m) {
  const double a = size[0], b = size[1], d = size[2];
  const double kx = m * DGM_PI / a, ky = DGM_PI / b, k = hypot(kx, ky);
  return DGM_Z0 * k * k * k / (2 * k * k / d + 4 * kx * kx / a + 4 * ky * ky / b);
}

static void check_q(blocks recipe, double ohms, double sigma, double tolerance) {
  rig r = blocks_create(recipe);
  assert_ok(r.context,
            dgm_problem_set_band(r.problem, 200e6 / recipe.size[0], 380e6 / recipe.size[0]));
  for (int i = 0; i < 2; i++)
    assert_ok(r.context, sigma > 0 ? dgm_problem_set_conductor(r.problem, i ? "2" : NULL, sigma)
                                   : dgm_problem_set_resistance(r.problem, i ? "2" : NULL, ohms));
  rig_start(&r, path);
  trip t = trip_take(&r);
  assert_int_equal(t.count, 2);
  for (int m = 1; m <= 2; m++) {
    const dgm_resonance *mode = &t.modes[m - 1];
    const double resistance = sigma > 0 ? sqrt(DGM_PI * mode->frequency * DGM_MU0 / sigma) : ohms;
    assert_below(fabs(mode->q * resistance / geometry_factor(recipe.size, m) - 1), tolerance);
  }
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

/* The scheme's own Q is below that of copper on these meshes. The last Q comes from the measured
 * decay, and so has the errors of the ladder and of the scheme's share. */
static void lossy_walls_give_a_cavity_its_q(void **state) {
  (void)state;
  const blocks straight = {.order = 3, .cells = {3, 2, 1}, .size = {0.1, 0.07, 0.03}};
  const blocks curved = {
      .order = 3, .cells = {3, 2, 2}, .size = {1, 0.7, 0.3}, .mix = MIX_ALL, .warp = 0.3};
  check_q(straight, 0.5, 0, 0.002);
  check_q(straight, 0, 5.8e7, 0.002);
  check_q(curved, 0.01, 0, 0.002);
  check_q(curved, 0, 1e4, 0.02);
}

/* The sheet lies where the E of the modes (1, 0, 1) and (0, 1, 1) peaks, and takes E^2 / R. */
static void a_sheet_gives_a_cavity_its_q(void **state) {
  (void)state;
  const double ohms = 1e6, height = 4, hertz = DGM_C0 / 2 * hypot(1 / 3.0, 1 / height);
  const scene s = layered_scene((layers){.cell = 1, .cells = {3, 1, 4}, .cells_below = 2});
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &(dgm_material){1, 1, 0}));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_resistance(s.problem, "between", ohms));
  assert_ok(s.context, dgm_problem_set_band(s.problem, 0.8 * hertz, 1.2 * hertz));
  assert_ok(s.context, dgm_problem_request_resonances(s.problem));
  rig r = {.context = s.context, .mesh = s.mesh, .problem = s.problem};
  rig_start(&r, path);
  trip t = trip_take(&r);
  assert_int_equal(t.count, 1);
  assert_below(fabs(t.modes[0].q / (DGM_PI * hertz * DGM_EPS0 * height * ohms) - 1), 0.002);
  dgm_run_destroy(t.run);
  rig_destroy(&r);
}

static void walls_that_cannot_work_are_refused(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 2}, .cells_below = 1});
  dgm_problem *p = s.problem;
  dgm_solver *solver;
  assert_int_equal(dgm_problem_set_resistance(NULL, NULL, 1), DGM_ERR_STATE);
  assert_fails(s.context, dgm_problem_set_resistance(p, NULL, -5), DGM_ERR_INPUT, "is -5 ohms");
  assert_fails(s.context, dgm_problem_set_conductor(p, NULL, NAN), DGM_ERR_INPUT, "positive");
  assert_fails(s.context, dgm_problem_set_conductor(p, "between", 1), DGM_ERR_INPUT,
               "only exterior faces can be a conductor of 1 S/m");
  assert_ok(s.context, dgm_problem_set_material(p, NULL, &(dgm_material){1, 1, 0}));
  assert_ok(s.context, dgm_problem_set_resistance(p, "between", 50));
  assert_ok(s.context, dgm_problem_set_conductor(p, NULL, 0.01));
  assert_fails(s.context, dgm_solver_create(p, &path, &solver), DGM_ERR_INPUT, "no band");
  assert_ok(s.context, dgm_problem_set_band(p, 1e7, 1e8));
  assert_fails(s.context, dgm_solver_create(p, &path, &solver), DGM_ERR_INPUT, "no good conductor");
  assert_ok(s.context, dgm_problem_set_conductor(p, NULL, 1e7));
  assert_ok(s.context, dgm_problem_set_boundary(p, "xmax", DGM_BOUNDARY_PML));
  assert_ok(s.context, dgm_problem_set_band(p, 1e6, 1e7));
  assert_fails(s.context, dgm_solver_create(p, &path, &solver), DGM_ERR_INPUT, "runs into a PML");
  close_scene(s);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_resistive_sheet_passes_its_share_between_any_shapes),
      cmocka_unit_test(a_sheet_on_a_change_of_material_passes_its_share),
      cmocka_unit_test(a_conductor_has_its_resistance_and_reactance_across_the_band),
      cmocka_unit_test(the_flux_into_a_conductor_is_its_loss),
      cmocka_unit_test(lossy_walls_give_a_cavity_its_q),
      cmocka_unit_test(a_sheet_gives_a_cavity_its_q),
      cmocka_unit_test(walls_that_cannot_work_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
