/* Material models and tables: their permittivity, their fits and their refusals. */
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/io/case/index_table.h"
#include "core/physics/material.h"
#include "support/layers.h"

static scene open_scene(double low, double high) {
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 2}, .cells_below = 1});
  assign_defaults(s, DGM_BOUNDARY_NONE);
  if (high > 0) assert_ok(s.context, dgm_problem_set_band(s.problem, low, high));
  return s;
}

static dgm_status fill(scene s, const char *region, dgm_material_model model) {
  if (model.eps_r == 0) model.eps_r = 1;
  model.mu_r = 1;
  return dgm_problem_set_material_model(s.problem, region, &model);
}

static double complex eps_at(scene s, double frequency) {
  double eps[2];
  assert_ok(s.context, dgm_problem_get_permittivity(s.problem, "below", frequency, eps));
  return eps[0] + I * eps[1];
}

static const dgm_details *details_below(scene s) { return &s.problem->choices.details[1]; }

static void check_tangent(double tangent, double ratio, int most_poles) {
  const scene s = open_scene(1e9, ratio * 1e9);
  assert_ok(s.context, fill(s, "below", (dgm_material_model){.eps_r = 4, .loss_tangent = tangent}));
  for (int i = 0; i <= 50; i++) {
    const double complex eps = eps_at(s, 1e9 * pow(ratio, i / 50.0));
    assert_near(-cimag(eps) / creal(eps) / tangent, 1, 0.0051);
  }
  assert_near(creal(eps_at(s, 1e9 * sqrt(ratio))), 4, 1e-12);
  print_message("  %g over %g: %d poles\n", tangent, ratio, details_below(s)->pole_count);
  assert_between(details_below(s)->pole_count, 1, most_poles);
  assert_fails(s.context, dgm_problem_set_band(s.problem, 1, 2), DGM_ERR_INPUT, "has been fitted");
  close_scene(s);
}

static void a_loss_tangent_holds_across_the_band_with_few_poles(void **state) {
  (void)state;
  check_tangent(4e-4, 1.3, 1);
  check_tangent(1e-7, 2.5, 2);
  check_tangent(0.02, 10, 3);
  check_tangent(0.5, 10, 4);
  check_tangent(0.02, 1000, 7);
  check_tangent(0.02, 1e6, 12);
}

static double complex metal(double f) {
  return 4 - 4e30 / (f * f - I * f * 2e13) + 1.5 * 49e28 / (49e28 - f * f + I * f * 1.5e14);
}

static double complex glass(double f) { return 1.2 + 1.1 * 9e30 / (9e30 - f * f); }
static double complex liquid(double f) { return 5 + 73 / (1 + I * f / 4e14); }

static void check_table(double complex (*exact)(double), int most_poles) {
  enum { ROWS = 200 };
  dgm_measured_index rows[ROWS];
  for (int i = 0; i < ROWS; i++) {
    const double f = 2e14 + 4e12 * i;
    rows[i] = (dgm_measured_index){f, creal(csqrt(exact(f))), fabs(cimag(csqrt(exact(f))))};
  }
  const scene s = open_scene(3e14, 9e14);
  assert_ok(s.context, fill(s, "below", (dgm_material_model){.table_count = ROWS, .table = rows}));
  double worst = 0;
  for (int i = 25; i <= 175; i++) {
    const double complex wanted = exact(rows[i].frequency);
    worst = fmax(worst, cabs(eps_at(s, rows[i].frequency) - wanted) / fmax(1, cabs(wanted)));
  }
  print_message("  %.1e with %d poles\n", worst, details_below(s)->pole_count);
  assert_between(details_below(s)->fit.error, 0.999 * worst, 0.01);
  assert_below(details_below(s)->pole_count, most_poles);
  for (int i = 0; i < 100; i++) assert_below(cimag(eps_at(s, 1e12 * pow(1.1, i))), 0);
  close_scene(s);
}

static void a_table_is_fitted_with_passive_poles_and_an_honest_error(void **state) {
  (void)state;
  check_table(metal, 2);
  check_table(glass, 1);
  check_table(liquid, 1);
}

static void models_that_are_not_passive_or_not_complete_are_refused(void **state) {
  (void)state;
  const dgm_measured_index gain[] = {{1e8, 2, -0.1}, {3e9, 2, 0}}, low[] = {{1, 2, 0}, {9, 2, 0}};
  const struct {
    dgm_material_model model;
    const char *words;
  } cases[] = {
      {{.debye_count = 1, .debye = &(dgm_debye){-1, 1e-9}}, "delta -1, which no passive"},
      {{.debye_count = 1, .debye = &(dgm_debye){1, 0}}, "tau 0"},
      {{.drude_count = 1, .drude = &(dgm_drude){1e9, -2}}, "damping -2"},
      {{.lorentz_count = 1, .lorentz = &(dgm_lorentz){1, NAN, 0}}, "resonance nan"},
      {{.lorentz_count = 1}, "the list is null"},
      {{.eps_r_tensor = (double[9]){1, 2, 0, 2, 1, 0, 0, 0, 1}}, "principal value -1"},
      {{.mu_r_tensor = (double[9]){1, 0.1, 0, 0, 1, 0, 0, 0, 1}}, "make it symmetric"},
      {{.sigma_tensor = (double[9]){-1}}, "not passive"},
      {{.loss_tangent = -0.1}, "not passive"},
      {{.loss_tangent = 0.1, .eps_r_tensor = (double[9]){[0] = 1, [4] = 1, [8] = 2}},
       "not supported"},
      {{.table_count = 2, .table = gain}, "no passive material"},
      {{.table_count = 2, .table = low}, "covers 1 to 9 Hz"},
      {{.table_count = 2, .table = low, .eps_r = 2}, "the whole permittivity"},
  };
  scene s = open_scene(1e9, 2e9);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_fails(s.context, fill(s, "below", cases[i].model), DGM_ERR_INPUT, cases[i].words);
  assert_fails(s.context, dgm_problem_set_material_model(s.problem, NULL, NULL), DGM_ERR_INPUT,
               "null");
  close_scene(s);
  s = open_scene(0, 0);
  assert_fails(s.context, fill(s, NULL, (dgm_material_model){.loss_tangent = 0.1}), DGM_ERR_INPUT,
               "first give a band");
  close_scene(s);
}

static void the_resolution_counts_a_resonance_inside_the_band(void **state) {
  (void)state;
  const scene s = open_scene(1e7, 1e8);
  const dgm_lorentz pole = {2, 3e7, 1e5};
  assert_ok(s.context,
            fill(s, "below", (dgm_material_model){.lorentz_count = 1, .lorentz = &pole}));
  dgm_resolution r;
  assert_ok(s.context, dgm_problem_get_resolution(s.problem, &r));
  assert_near(r.frequency, 3e7, 1);
  assert_near(r.points_per_wavelength * r.element_size, 3 * DGM_C0 / 3e7 / sqrt(hypot(1, 600)),
              1e-6);
  close_scene(s);
}

static dgm_status parse(dgm_context *context, const char *text, dgm_table *table) {
  const dgm_text copy = {.bytes = dgm_copy_text(context, text), .size = strlen(text)};
  const dgm_status status =
      dgm_index_table_parse(context, "nk.csv", copy, dgm_index_columns, table);
  free(copy.bytes);
  return status;
}

static void an_index_table_reads_the_same_in_every_form(void **state) {
  (void)state;
  static const char *const forms[] = {"wavelength (nm),n,k\n500,1.5,0.25\n1000,2,3\n",
                                      "wl,n\r\n0.5,1.5\r\n1,2\r\n\r\nwl,k\r\n0.5,0.25\r\n1,3\r\n",
                                      "Wavelength, µm\tn\tk\n1\t2\t3\n0.5\t1.5\t0.25\n",
                                      "k;n;f [THz]\n3;2;299,792458\n0,25;1,5;599,584916\n",
                                      "# lambda_nm n k\n500 1.5 0.25\n1000 2 3\n"};
  static const char *const refusals[][2] = {
      {"500,1.5,0.25\n1000,2,3\n", "nk.csv:1: the columns or the first one's unit are not named"},
      {"wavelength,n,k\n500,1.5,0.25\n", "not named"},
      {"wavelength (nm),eps1,eps2\n500,1.5,0.25\n", "not named"},
      {"wl,n\n0.5,1.5\n1,2\n", "the column k is missing"},
      {"wl,k\n0.5,1.5\n1,2\n", "the column n is missing"},
      {"energy (eV),n,k\n2,1.5,0.25\n", "no unit of frequency or wavelength"},
      {"wl,n\n0.5,1.5\n1,2\nwl,k\n0.5,0.25\n0.9,3\n", "different wavelengths"},
      {"wl,n\n0.5,1.5\n1,2\nwl,k\n0.5,0.25\n1,x\n", "nk.csv:6: the k is"},
      {"wl,n,k\n0.5,1,1\n0.4,1,1\n0.6,1,1\n", "must keep falling"}};
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  dgm_table t;
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
    assert_ok(context, parse(context, forms[i], &t));
    assert_int_equal(t.rows, 2);
    assert_near(t.columns[0][1], DGM_C0 / 500e-9, 1);
    assert_true(t.columns[1][0] == 2 && t.columns[2][0] == 3 && t.columns[2][1] == 0.25);
    dgm_table_free(&t);
  }
  for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
    assert_fails(context, parse(context, refusals[i][0], &t), DGM_ERR_INPUT, refusals[i][1]);
    dgm_table_free(&t);
  }
  dgm_context_destroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loss_tangent_holds_across_the_band_with_few_poles),
      cmocka_unit_test(a_table_is_fitted_with_passive_poles_and_an_honest_error),
      cmocka_unit_test(models_that_are_not_passive_or_not_complete_are_refused),
      cmocka_unit_test(the_resolution_counts_a_resonance_inside_the_band),
      cmocka_unit_test(an_index_table_reads_the_same_in_every_form),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
