/* Fluxes, radar cross-sections and cross-sections under a plane wave. */
#include <complex.h>

#include "core/base/numbers.h"
#include "support/layers.h"
#include "support/outputs.h"

static dgm_options options;

static void request(rig *r, dgm_output output, int count, const double *frequencies) {
  assert_ok(r->context,
            dgm_problem_request_output(r->problem, output, count, frequencies, 0, NULL, 0, NULL));
}

static void a_plane_wave_carries_its_power_through_faces_of_every_kind(void **state) {
  (void)state;
  const scene s = layered_scene(
      (layers){.cell = 1, .cells = {2, 2, 2}, .cells_below = 1, .mix = MIX_ALL, .shuffle = 5});
  rig r = {.context = s.context, .mesh = s.mesh, .problem = s.problem};
  const double direction[3] = {0.36, 0.48, -0.8}, frequencies[2] = {1e7, 2e7};
  assert_ok(r.context, dgm_problem_set_order(r.problem, 2));
  assert_ok(r.context, dgm_problem_set_material(r.problem, NULL, &(dgm_material){4, 1, 0}));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_ABSORBING));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, "between", DGM_BOUNDARY_NONE));
  assert_ok(r.context, dgm_problem_set_band(r.problem, 0, 3e7));
  assert_ok(r.context,
            dgm_problem_add_plane_wave(r.problem, "wave", direction, (double[]){4, -3, 0}, NULL));
  request(&r, DGM_OUTPUT_FLUX, 2, frequencies);
  static const char *const surfaces[] = {"between", "zmin", "ymax"};
  for (int i = 0; i < 3; i++)
    assert_ok(r.context, dgm_problem_add_flux(r.problem, surfaces[i], surfaces[i]));
  assert_int_equal(rig_run(&r, options), DGM_STOP_SETTLED);
  double table[2][4];
  assert_ok(r.context, dgm_solver_get_output(r.solver, DGM_OUTPUT_FLUX, 2, 4, table[0]));
  /* Along +z within the mesh, and out of it on its outside. The run settles to 3e-4. */
  const double cosines[3] = {direction[2], -direction[2], direction[1]},
               watts = 4 * 2 / (2 * DGM_Z0);
  for (int f = 0; f < 2; f++)
    for (int i = 0; i < 3; i++) assert_near(table[f][1 + i] / watts, cosines[i], 1e-3);
  rig_destroy(&r);
}

/* Mie's series for a metal sphere, over its shadow's area: backscatter, and scattering. */
static void metal_sphere(double x, double efficiencies[2]) {
  double complex lower = cos(x) - I * sin(x), riccati = sin(x) + I * cos(x), back = 0;
  efficiencies[1] = 0;
  for (int n = 1; n <= 8; n++) {
    const double complex next = (2 * n - 1) / x * riccati - lower, slope = riccati - n / x * next;
    lower = riccati;
    riccati = next;
    const double complex a = creal(slope) / slope, b = creal(riccati) / riccati;
    back += (n % 2 ? -1 : 1) * (2 * n + 1) * (a - b);
    efficiencies[1] += 2 * (2 * n + 1) * creal(a * conj(a) + b * conj(b)) / (x * x);
  }
  efficiencies[0] = creal(back * conj(back)) / (x * x);
}

static void a_metal_sphere_scatters_as_mie_says(void **state) {
  (void)state;
  dgm_context *context;
  dgm_mesh *mesh;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  assert_ok(context, dgm_mesh_read(context, DGM_MESHES "/sphere.msh", &mesh));
  rig r = rig_around(context, mesh, 4, DGM_BOUNDARY_PML);
  /* The larger is beyond DGM_SMALL_HORIZON, so its power is a flux. */
  const double sizes[2] = {1, 2.35}, per_size = DGM_C0 / (2 * DGM_PI);
  const double frequencies[2] = {sizes[0] * per_size, sizes[1] * per_size};
  assert_ok(context, dgm_problem_set_boundary(r.problem, "ball", DGM_BOUNDARY_PEC));
  assert_ok(context, dgm_problem_set_band(r.problem, 0.3 * per_size, 2.4 * per_size));
  assert_ok(context, dgm_problem_add_plane_wave(r.problem, "radar", (double[]){0, 0, 1},
                                                (double[]){1, 0, 0}, NULL));
  assert_ok(context, dgm_problem_request_output(r.problem, DGM_OUTPUT_RCS, 2, frequencies, 1,
                                                (double[]){180}, 1, (double[]){30}));
  request(&r, DGM_OUTPUT_CROSS_SECTIONS, 2, frequencies);
  assert_int_equal(rig_run(&r, options), DGM_STOP_SETTLED);
  double rcs[2][6], sections[2][4], exact[2];
  assert_ok(context, dgm_solver_get_output(r.solver, DGM_OUTPUT_RCS, 2, 6, rcs[0]));
  assert_ok(context, dgm_solver_get_output(r.solver, DGM_OUTPUT_CROSS_SECTIONS, 2, 4, sections[0]));
  /* Six elements hold the sphere, with under four points per wavelength at the larger size. */
  for (int f = 0; f < 2; f++) {
    metal_sphere(sizes[f], exact);
    assert_near(sections[f][1] / (DGM_PI * exact[1]), 1, f == 0 ? 0.005 : 0.02);
    assert_near(sections[f][2], 0, 0);
  }
  metal_sphere(sizes[0], exact);
  assert_near(rcs[0][3] / (DGM_PI * exact[0]), 1, 0.005);
  assert_near(rcs[0][5] / rcs[0][3], 0.25, 1e-3); /* E stays along x, by symmetry. */
  rig_destroy(&r);
}

static int middle_apart(const double place[3]) {
  return fmax(fabs(place[0] - 0.5), fmax(fabs(place[1] - 0.5), fabs(place[2] - 0.5))) < 0.15 ? 2
                                                                                             : 1;
}

/* Its middle cell, a unit cube, is lossy. */
static rig lossy_cube(double sigma) {
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  const mixed_recipe recipe = {.mix = MIX_HEXES, .cells = {3, 3, 3}, .region_at = middle_apart};
  dgm_mesh *mesh = mixed_create(context, &recipe, &(dgrun_cavity){{-1, -2, 0.5}, {3, 3, 3}});
  rig r = rig_around(context, mesh, 3, DGM_BOUNDARY_ABSORBING);
  assert_ok(context, dgm_problem_set_material(r.problem, "2", &(dgm_material){1, 1, sigma}));
  assert_ok(context, dgm_problem_set_band(r.problem, 1e7, 7e7));
  return r;
}

static void a_faint_absorber_takes_its_ohmic_loss_from_the_forward_wave(void **state) {
  (void)state;
  const double sigma = 1e-4, frequency = 4e7, k = 2 * DGM_PI * frequency / DGM_C0;
  rig r = lossy_cube(sigma);
  assert_ok(r.context, dgm_problem_add_plane_wave(r.problem, "light", (double[]){0, 0, 1},
                                                  (double[]){1, 0, 0}, NULL));
  request(&r, DGM_OUTPUT_CROSS_SECTIONS, 1, &frequency);
  assert_ok(r.context, dgm_problem_request_output(r.problem, DGM_OUTPUT_FAR_FIELD, 1, &frequency, 1,
                                                  (double[]){0}, 1, (double[]){0}));
  assert_int_equal(rig_run(&r, options), DGM_STOP_SETTLED);
  double sections[4], forward[9];
  assert_ok(r.context, dgm_solver_get_output(r.solver, DGM_OUTPUT_CROSS_SECTIONS, 1, 4, sections));
  assert_ok(r.context, dgm_solver_get_output(r.solver, DGM_OUTPUT_FAR_FIELD, 1, 9, forward));
  /* Born's approximation is 0.4% too high here, and the time step adds about as much. */
  assert_near(sections[2] / (sigma * DGM_Z0), 1, 0.01);
  assert_near(-4 * DGM_PI / k * forward[4] / sections[3], 1, 0.01); /* The optical theorem. */
  assert_near(forward[8] / forward[7], sections[1] / sections[3], 1e-12);
  rig_destroy(&r);
}

/* Unit cubes, 3 x 3 x 2, with surface 1 on the square between the middle two. */
static dgm_mesh *mesh_with_patch(dgm_context *context) {
  static const int32_t corners[8] = {0, 1, 5, 4, 16, 17, 21, 20}, patch[4] = {21, 22, 26, 25};
  double xyz[48 * 3];
  int32_t sizes[18], cubes[18 * 8];
  for (int i = 0; i < 48 * 3; i++) xyz[i] = i / 3 >> 2 * (i % 3) & 3;
  for (int i = 0; i < 18 * 8; i++) {
    const int cube = i / 8;
    sizes[cube] = 8;
    cubes[i] = cube % 3 + cube / 3 % 3 * 4 + cube / 9 * 16 + corners[i % 8];
  }
  dgm_mesh *mesh;
  assert_ok(context, dgm_mesh_create_mixed(context, 48, xyz, 18, sizes, cubes, NULL, 1, patch,
                                           (int32_t[]){1}, 0, &mesh));
  return mesh;
}

static void a_faint_sheet_absorbs_only_what_its_current_takes(void **state) {
  (void)state;
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  rig r = rig_around(context, mesh_with_patch(context), 3, DGM_BOUNDARY_ABSORBING);
  const double ohms = 100 * DGM_Z0, frequency = 4e7;
  assert_ok(context, dgm_problem_set_resistance(r.problem, "1", ohms));
  assert_ok(context, dgm_problem_set_band(r.problem, 1e7, 7e7));
  assert_ok(context, dgm_problem_add_plane_wave(r.problem, "light", (double[]){0, 0, 1},
                                                (double[]){1, 0, 0}, NULL));
  request(&r, DGM_OUTPUT_CROSS_SECTIONS, 1, &frequency);
  assert_int_equal(rig_run(&r, options), DGM_STOP_SETTLED);
  double sections[4];
  assert_ok(context, dgm_solver_get_output(r.solver, DGM_OUTPUT_CROSS_SECTIONS, 1, 4, sections));
  assert_near(sections[2] * ohms / DGM_Z0, 1, 0.01); /* It changes the wave by under Z0 / R. */
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plane_wave_carries_its_power_through_faces_of_every_kind),
      cmocka_unit_test(a_metal_sphere_scatters_as_mie_says),
      cmocka_unit_test(a_faint_absorber_takes_its_ohmic_loss_from_the_forward_wave),
      cmocka_unit_test(a_faint_sheet_absorbs_only_what_its_current_takes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
