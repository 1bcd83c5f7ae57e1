/* The energy, the time step and the resonances of materials with poles or tensors. */
#include <complex.h>

#include "core/base/numbers.h"
#include "support/blocks.h"

static dgm_options path;

static const double CRYSTAL[9] = {3, 0.5, -0.4, 0.5, 2, 0.3, -0.4, 0.3, 1.5};

static void fill(rig *r, const char *region, dgm_material_model model) {
  if (model.eps_r == 0) model.eps_r = 1;
  model.mu_r = 1;
  assert_ok(r->context, dgm_problem_set_material_model(r->problem, region, &model));
}

static void set_uniform(rig *r, const double field[3]) {
  double e[27][3];
  for (int i = 0; i < 81; i++) e[i / 3][i % 3] = field[i % 3];
  for (int64_t element = 0; element < r->plan.elements; element++)
    assert_ok(r->context, dgm_solver_set_fields(r->solver, element, 1, (double *)e, NULL));
}

/* A uniform E between magnetic walls has no curl, and only swaps energy with the poles. */
static void check_energy(dgm_material_model model, double metres, double first, double last) {
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 1, 1}, .metres = metres});
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_PMC));
  fill(&r, NULL, model);
  rig_start(&r, path);
  set_uniform(&r, (double[]){1, 2, 0});
  const double unit = DGM_EPS0 * 0.72 * pow(metres, 3) / 2;
  assert_near(rig_energy(&r) / unit, first, 1e-12);
  rig_step(&r, 100);
  assert_near(rig_energy(&r) / unit, last, 1e-4); /* RK4's damping. */
  rig_destroy(&r);
}

static void the_energy_includes_what_poles_and_tensors_store(void **state) {
  (void)state;
  for (int i = 0; i < 2; i++) {
    const double metres = i ? 1e-7 : 1, f = 0.1 * DGM_C0 / metres;
    check_energy((dgm_material_model){.eps_r = 2, .drude_count = 1, .drude = &(dgm_drude){f, 0}},
                 metres, 10, 10);
    check_energy(
        (dgm_material_model){
            .eps_r_tensor = CRYSTAL, .lorentz_count = 1, .lorentz = &(dgm_lorentz){1, f, 0}},
        metres, 13, 13);
    /* D stays, and is shared with the pole once that has relaxed. */
    check_energy(
        (dgm_material_model){.eps_r = 2, .debye_count = 1, .debye = &(dgm_debye){3, 0.05 / f}},
        metres, 10, 4);
  }
}

static int one_cell(const double place[3]) { return dgm_norm(place) < 0.4 ? 2 : 1; }

static void check_stable(dgm_material_model model, mix_kind mix) {
  rig r = rig_create_in((dgrun_cavity){.size = {1, 1, 1}}, 2,
                        &(mixed_recipe){.mix = mix, .cells = {3, 3, 2}, .region_at = one_cell});
  fill(&r, "2", model);
  rig_start(&r, path);
  rig_set_noise(&r);
  const double first = rig_energy(&r);
  rig_step(&r, 200);
  assert_below(rig_energy(&r), first);
  rig_destroy(&r);
}

/* From rates like those of the mesh's own fastest modes to far above. */
static void the_automatic_step_is_stable_with_fast_poles_and_extreme_tensors(void **state) {
  (void)state;
  for (int i = 0; i < 3; i++) {
    const double ratio = pow(10, i), f = 3e9 * ratio;
    const mix_kind mix = (mix_kind)i;
    check_stable((dgm_material_model){.debye_count = 1, .debye = &(dgm_debye){5, 1 / f}}, mix);
    check_stable((dgm_material_model){.drude_count = 1, .drude = &(dgm_drude){f, 0}}, mix);
    check_stable((dgm_material_model){.drude_count = 1, .drude = &(dgm_drude){f, f}}, mix);
    check_stable((dgm_material_model){.lorentz_count = 1, .lorentz = &(dgm_lorentz){2, f, f / 9}},
                 mix);
    check_stable(
        (dgm_material_model){.eps_r_tensor = (double[9]){[0] = 0.5, [4] = 1, [8] = 9 * ratio},
                             .sigma_tensor = (double[9]){[0] = 0.1 * ratio}},
        mix);
  }
}

/* Ez at a probe, every tenth of a nanosecond, in a box that is `stretch` times as long in x. */
static void record_dipole(double stretch, const double *tensor, double ez[60]) {
  rig r = rig_create_in((dgrun_cavity){.size = {0.8 * stretch, 0.4, 0.4}}, 3,
                        &(mixed_recipe){.cells = {7, 3, 3}});
  const dgm_material_model model = {
      .eps_r = 1, .mu_r = 1, .eps_r_tensor = tensor, .mu_r_tensor = tensor};
  const dgm_waveform pulse = {
      .kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 1, .delay = 3e-9, .width = 1e-9};
  assert_ok(r.context, dgm_problem_set_material_model(r.problem, NULL, &model));
  assert_ok(r.context,
            dgm_problem_add_dipole(r.problem, "d", (double[]){0.25 * stretch, 0.21, 0.19},
                                   (double[]){0, 0, 1}, &pulse));
  assert_ok(r.context,
            dgm_problem_add_probe(r.problem, "p", (double[]){0.65 * stretch, 0.17, 0.22}));
  const int64_t steps = rig_start_for(&r, path, 1e-10);
  for (int i = 0; i < 60; i++) {
    double rows[64][7];
    int64_t count;
    rig_step(&r, steps);
    assert_ok(r.context, dgm_solver_read_samples(r.solver, 64, (double *)rows, &count));
    ez[i] = rows[count - 1][3];
  }
  rig_destroy(&r);
}

/* Stretching x by s is the same as filling with eps_r = mu_r = (1 / s, s, s). */
static void a_dipole_in_a_tensor_radiates_as_in_the_stretched_vacuum(void **state) {
  (void)state;
  double in_tensor[60], in_vacuum[60];
  record_dipole(1, (double[9]){[0] = 1 / 1.5, [4] = 1.5, [8] = 1.5}, in_tensor);
  record_dipole(1.5, NULL, in_vacuum);
  const double distance = rig_distance((rig_values){60, in_tensor}, (rig_values){60, in_vacuum});
  print_message("  %.1e\n", distance);
  assert_below(distance, 0.01); /* A dipole's accuracy beyond its clearance. */
}

/* In this flat box the lowest mode is Ez = sin(pi x) sin(pi y / 0.7). */
static dgm_resonance lowest_mode(const char *region, dgm_material_model model,
                                 int (*region_at)(const double place[3]), double low, double high) {
  rig r = blocks_create((blocks){.order = 3,
                                 .cells = {3, 2, 1},
                                 .size = {1, 0.7, 0.3},
                                 .mix = MIX_PRISMS,
                                 .region_at = region_at});
  assert_ok(r.context, dgm_problem_set_band(r.problem, low, high));
  fill(&r, region, model);
  rig_start(&r, path);
  const trip t = trip_take(&r);
  assert_int_equal(t.count, 1);
  const dgm_resonance mode = t.modes[0];
  dgm_run_destroy(t.run);
  rig_destroy(&r);
  return mode;
}

static double empty_frequency(void) { return DGM_C0 / 2 * hypot(1, 1 / 0.7); }

/* The complex frequency solves f^2 eps(f) = f0^2. The tolerances are the mesh's error. */
static void check_filled(dgm_material_model model, double complex (*eps)(double complex f)) {
  double complex f = empty_frequency();
  for (int i = 0; i < 200; i++) f = (f + empty_frequency() / csqrt(eps(f))) / 2;
  const dgm_resonance mode = lowest_mode(NULL, model, NULL, 0.85 * creal(f), 1.1 * creal(f));
  assert_near(mode.frequency / creal(f), 1, 2e-4);
  assert_near(mode.q * 2 * cimag(f) / creal(f), 1, 1e-3);
}

static double complex debye(double complex f) { return 1 + 0.5 / (1 + I * 2 * DGM_PI * f * 1e-9); }
static double complex drude(double complex f) { return 1 - 4e16 / (f * f - I * f * 1e4); }
static double complex lorentz(double complex f) {
  return 1 + 0.5 * 16e16 / (16e16 - f * f + I * f * 2e7);
}
static double complex crystal(double complex f) {
  return 2 - I * 1e-5 / (2 * DGM_PI * f * DGM_EPS0);
}

static void a_filled_cavity_has_the_q_of_each_pole_and_of_a_tensor(void **state) {
  (void)state;
  check_filled((dgm_material_model){.debye_count = 1, .debye = &(dgm_debye){0.5, 1e-9}}, debye);
  check_filled((dgm_material_model){.drude_count = 1, .drude = &(dgm_drude){2e8, 1e4}}, drude);
  check_filled((dgm_material_model){.lorentz_count = 1, .lorentz = &(dgm_lorentz){0.5, 4e8, 2e7}},
               lorentz);
  check_filled((dgm_material_model){.eps_r_tensor = (double[9]){1.5, 0.4, 0, 0.4, 1, 0, 0, 0, 2},
                                    .sigma_tensor = (double[9]){[0] = 1e-3, [8] = 1e-5}},
               crystal);
}

static int lossy_third(const double place[3]) { return place[0] < 1.0 / 3 ? 2 : 1; }

/* To first order, 1 / Q is the loss tangent times the part of E^2 that meets it. */
static void a_local_loss_tangent_gives_its_q(void **state) {
  (void)state;
  const double part = 1.0 / 3 - sin(2 * DGM_PI / 3) / (2 * DGM_PI);
  const dgm_resonance mode =
      lowest_mode("2", (dgm_material_model){.loss_tangent = 1e-4}, lossy_third, 150e6, 320e6);
  assert_near(mode.q * 1e-4 * part, 1, 0.01); /* The fit's and the gauges' half a per cent. */
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_energy_includes_what_poles_and_tensors_store),
      cmocka_unit_test(the_automatic_step_is_stable_with_fast_poles_and_extreme_tensors),
      cmocka_unit_test(a_dipole_in_a_tensor_radiates_as_in_the_stretched_vacuum),
      cmocka_unit_test(a_filled_cavity_has_the_q_of_each_pole_and_of_a_tensor),
      cmocka_unit_test(a_local_loss_tangent_gives_its_q),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
