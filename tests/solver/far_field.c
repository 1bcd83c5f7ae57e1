/* A short dipole's far field and power, and the cases that have no far field. */
#include <complex.h>
#include <string.h>

#include "core/base/numbers.h"
#include "support/outputs.h"

static dgm_options options;

enum { THETAS = 4, PHIS = 2, BEARINGS = THETAS * PHIS, FAR_COLUMNS = 9 };
static const double thetas[THETAS] = {20, 60, 90, 130}, phis[PHIS] = {0, 230};

/* In a cube of side 2 whose middle is the origin. */
typedef struct antenna {
  double metres, at[3], direction[3];
  dgm_boundary ground; /* At the bottom. */
  dgm_material background;
  bool leaves_charge;
} antenna;

static const double WAVENUMBER = 1.2; /* In the background, and in the cube's units. */

static rig open_cube(double metres, dgm_shape shape, int order, dgm_boundary boundary) {
  dgm_context *context;
  dgm_mesh *mesh;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  assert_ok(context, dgm_mesh_create_box(context, (double[]){-metres, -metres, -metres},
                                         (double[]){metres, metres, metres}, (int[]){3, 3, 3},
                                         shape, &mesh));
  return rig_around(context, mesh, order, boundary);
}

/* r E along `axis`, towards `out`, of a moment of 1 A m and of its image. */
static double complex exact_field(const antenna *a, const double out[3], const double axis[3]) {
  double complex sum = dgm_dot(axis, a->direction) * cexp(I * WAVENUMBER * dgm_dot(out, a->at));
  if (a->ground != DGM_BOUNDARY_PML) {
    const double at[3] = {a->at[0], a->at[1], -2 - a->at[2]};
    const double mirrored[3] = {a->direction[0], a->direction[1], -a->direction[2]};
    sum += (a->ground == DGM_BOUNDARY_PEC ? -1 : 1) * dgm_dot(axis, mirrored) *
           cexp(I * WAVENUMBER * dgm_dot(out, at));
    if (out[2] < -1e-9) return 0;
  }
  return -I * WAVENUMBER / a->metres * DGM_Z0 / sqrt(a->background.eps_r) / (4 * DGM_PI) * sum;
}

/* Over that in free space, from the mutual resistance of the dipole and its image. */
static double ground_factor(const antenna *a) {
  if (a->ground == DGM_BOUNDARY_PML) return 1;
  const double x = 2 * WAVENUMBER * (1 + a->at[2]), upright = a->direction[2] * a->direction[2];
  const double near = sin(x) / (x * x * x) - cos(x) / (x * x);
  const double mutual = 3 * upright * near - 1.5 * (1 - upright) * (sin(x) / x - near);
  return 1 + (a->ground == DGM_BOUNDARY_PEC ? mutual : -mutual);
}

static void run_antenna(const antenna *a, dgm_precision precision, double far[][FAR_COLUMNS],
                        double *watts) {
  rig r = open_cube(a->metres, DGM_TET, 2, DGM_BOUNDARY_PML);
  const double f = WAVENUMBER / a->metres * DGM_C0 / (2 * DGM_PI * sqrt(a->background.eps_r));
  const double at[3] = {a->at[0] * a->metres, a->at[1] * a->metres, a->at[2] * a->metres};
  const dgm_waveform gaussian = {
      .kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 7, .width = 0.2 / f, .delay = 0.8 / f};
  assert_ok(r.context, dgm_problem_set_material(r.problem, NULL, &a->background));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, "zmin", a->ground));
  assert_ok(r.context, dgm_problem_set_band(r.problem, 0.3 * f, 2 * f));
  assert_ok(r.context, dgm_problem_add_dipole(r.problem, "feed", at, a->direction,
                                              a->leaves_charge ? &gaussian : NULL));
  assert_ok(r.context, dgm_problem_request_output(r.problem, DGM_OUTPUT_FAR_FIELD, 1, &f, THETAS,
                                                  thetas, PHIS, phis));
  assert_ok(r.context,
            dgm_problem_request_output(r.problem, DGM_OUTPUT_FLUX, 1, &f, 0, NULL, 0, NULL));
  static const char *const sides[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  for (int s = 0; s < 6; s++)
    assert_ok(r.context, dgm_problem_add_flux(r.problem, sides[s], sides[s]));
  dgm_options chosen = options;
  chosen.precision = precision;
  assert_int_equal(rig_run(&r, chosen), DGM_STOP_SETTLED);
  double flux[7];
  assert_ok(r.context,
            dgm_solver_get_output(r.solver, DGM_OUTPUT_FAR_FIELD, BEARINGS, FAR_COLUMNS, far[0]));
  assert_ok(r.context, dgm_solver_get_output(r.solver, DGM_OUTPUT_FLUX, 1, 7, flux));
  *watts = flux[1] + flux[2] + flux[3] + flux[4] + flux[5] + flux[6];
  rig_destroy(&r);
}

/* The limits are a few times the mesh's error at order 2; order 3 is ten times as close. */
static void check_antenna(antenna a, dgm_precision precision) {
  double far[BEARINGS][FAR_COLUMNS], watts;
  run_antenna(&a, precision, far, &watts);
  const double impedance = DGM_Z0 / sqrt(a.background.eps_r), k = WAVENUMBER / a.metres;
  const double peak = k * impedance / (4 * DGM_PI);
  const double power = impedance * k * k / (12 * DGM_PI) * ground_factor(&a);
  assert_near(watts / power, 1, 4e-3);
  for (int b = 0; b < BEARINGS; b++) {
    const double t = thetas[b / PHIS] * DGM_PI / 180, p = phis[b % PHIS] * DGM_PI / 180;
    const double out[3] = {sin(t) * cos(p), sin(t) * sin(p), cos(t)};
    const double complex along_theta =
        exact_field(&a, out, (double[]){cos(t) * cos(p), cos(t) * sin(p), -sin(t)});
    const double complex along_phi = exact_field(&a, out, (double[]){-sin(p), cos(p), 0});
    const double intensity = pow(hypot(cabs(along_theta), cabs(along_phi)), 2) / (2 * impedance);
    assert_below(cabs(far[b][3] + I * far[b][4] - along_theta) / peak, 3e-3);
    assert_below(cabs(far[b][5] + I * far[b][6] - along_phi) / peak, 3e-3);
    assert_near(far[b][7], 4 * DGM_PI * intensity / power, 1e-2);
    assert_near(far[b][8], far[b][7], 0);
  }
}

/* Its directivity at theta = 90 degrees is 1.5. */
static void a_dipole_radiates_as_the_closed_form_says(void **state) {
  (void)state;
  check_antenna((antenna){1, {0.05, -0.03, 0.02}, {0, 0, 1}, DGM_BOUNDARY_PML, {1, 1, 0}, false},
                DGM_DOUBLE);
}

static void neither_nanometres_nor_a_charge_left_behind_spoil_it(void **state) {
  (void)state;
  check_antenna((antenna){1e-9, {0, 0, 0}, {0.6, 0, 0.8}, DGM_BOUNDARY_PML, {2.25, 1, 0}, true},
                DGM_SINGLE);
}

static void a_ground_plane_adds_the_image(void **state) {
  (void)state;
  check_antenna((antenna){1, {0, 0, 0}, {0, 0.6, 0.8}, DGM_BOUNDARY_PEC, {1, 1, 0}, false},
                DGM_SINGLE);
}

static rig fed_cube(dgm_output output, double frequency, const dgm_waveform *waveform) {
  rig r = open_cube(1, DGM_TET, 1, DGM_BOUNDARY_ABSORBING);
  assert_ok(r.context, dgm_problem_set_band(r.problem, 2e7, 6e7));
  assert_ok(r.context, dgm_problem_add_dipole(r.problem, "feed", (double[]){0, 0, 0},
                                              (double[]){0, 0, 1}, waveform));
  assert_ok(r.context,
            dgm_problem_request_output(r.problem, output, 1, &frequency, 0, NULL, 0, NULL));
  return r;
}

static void check_refused(rig r, const char *words) {
  assert_fails(r.context, dgm_solver_create(r.problem, &options, &r.solver), DGM_ERR_INPUT, words);
  rig_destroy(&r);
}

static void what_cannot_be_right_is_refused(void **state) {
  (void)state;
  const dgm_waveform sine = {.kind = DGM_WAVEFORM_SINE, .amplitude = 1, .frequency = 4e7};
  check_refused(fed_cube(DGM_OUTPUT_FAR_FIELD, 2e8, NULL), "does not excite");
  check_refused(fed_cube(DGM_OUTPUT_FAR_FIELD, 40, NULL), "does not excite");
  check_refused(fed_cube(DGM_OUTPUT_FAR_FIELD, 4e7, &sine), "no known end");
  check_refused(fed_cube(DGM_OUTPUT_RCS, 4e7, NULL), "needs a plane wave");
  rig r = fed_cube(DGM_OUTPUT_FAR_FIELD, 4e7, NULL);
  assert_ok(r.context, dgm_problem_set_material(r.problem, "box", &(dgm_material){1, 1, 1e-3}));
  check_refused(r, "is lossy");
  r = fed_cube(DGM_OUTPUT_FAR_FIELD, 4e7, NULL);
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, "zmin", DGM_BOUNDARY_PEC));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, "xmin", DGM_BOUNDARY_PEC));
  check_refused(r, "not one flat ground plane");
  r = fed_cube(DGM_OUTPUT_FAR_FIELD, 4e7, NULL);
  assert_ok(r.context, dgm_problem_set_periodic(r.problem, "xmin", "xmax"));
  check_refused(r, "periodic");
  assert_int_equal(dgm_problem_request_output(NULL, 0, 0, NULL, 0, NULL, 0, NULL), DGM_ERR_STATE);
}

static void count_unsettled(void *count, dgm_log_level level, const char *text) {
  *(int *)count += level == DGM_LOG_WARNING && strstr(text, "have not settled");
}

static void an_early_end_is_reported(void **state) {
  (void)state;
  for (int is_early = 0; is_early < 2; is_early++) {
    rig r = fed_cube(DGM_OUTPUT_FAR_FIELD, 4e7, NULL);
    int warnings = 0;
    assert_ok(r.context, dgm_context_set_log(r.context, count_unsettled, &warnings));
    assert_ok(r.context, dgm_problem_set_end_time(r.problem, is_early ? 1.2e-7 : 4e-7));
    assert_int_equal(rig_run(&r, options), DGM_STOP_END_TIME);
    assert_int_equal(warnings, is_early);
    rig_destroy(&r);
  }
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_dipole_radiates_as_the_closed_form_says),
      cmocka_unit_test(neither_nanometres_nor_a_charge_left_behind_spoil_it),
      cmocka_unit_test(a_ground_plane_adds_the_image),
      cmocka_unit_test(what_cannot_be_right_is_refused),
      cmocka_unit_test(an_early_end_is_reported),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
