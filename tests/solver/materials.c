#include "core/base/numbers.h"
#include "support/column.h"

static dgm_options options;

static double impedance(dgm_material m) { return DGM_Z0 * sqrt(m.mu_r / m.eps_r); }
static double refraction(dgm_material m) { return sqrt(m.mu_r * m.eps_r); }

static plane_field fresnel(const column *c, double z, double travel) {
  const double z1 = impedance(c->below), z2 = impedance(c->above),
               reflection = (z2 - z1) / (z2 + z1);
  const double lead = 4 - travel / refraction(c->below); /* From the pulse to the interface. */
  if (z > 8) {
    const double e = (1 + reflection) *
                     plane_pulse(lead + (z - 8) * refraction(c->above) / refraction(c->below));
    return (plane_field){e, e / z2};
  }
  const double up = plane_pulse(lead + z - 8), down = reflection * plane_pulse(lead + 8 - z);
  return (plane_field){up + down, (up - down) / z1};
}

/* The tolerance is the error of interpolating the pulse where it is shortest. */
static void check_fresnel(dgm_material below, dgm_material above) {
  const column c = {below, above, DGM_BOUNDARY_NONE, DGM_BOUNDARY_ABSORBING};
  assert_below(column_error(options, c, fresnel, 7 * refraction(below)), 1e-3);
}

static void pulse_entering_a_dielectric_splits_as_fresnel_says(void **state) {
  (void)state;
  check_fresnel((dgm_material){1, 1, 0}, (dgm_material){2.25, 1, 0});
}

static void pulse_entering_a_magnetic_medium_splits_as_fresnel_says(void **state) {
  (void)state;
  check_fresnel((dgm_material){3, 1, 0}, (dgm_material){1, 4, 0});
}

static void matched_impedances_reflect_nothing(void **state) {
  (void)state;
  check_fresnel((dgm_material){2, 2, 0}, (dgm_material){1.5, 1.5, 0});
}

/* The interface is made of seams. The tolerance is the error of order 4 for the shortened pulse. */
static void interface_between_unlike_shapes_splits_a_pulse_as_fresnel_says(void **state) {
  (void)state;
  const column c = {{2.25, 1, 0}, {1, 1.5, 0}, DGM_BOUNDARY_NONE, DGM_BOUNDARY_ABSORBING};
  assert_below(shaped_column_error(options, (layers){.mix = MIX_ALL}, c, fresnel, 9), 1e-2);
}

/* Per metre of light travel. */
static double relaxation_rate(dgm_material m) { return m.sigma * DGM_Z0 / m.eps_r; }

static plane_field relaxing(const column *c, double z, double travel) {
  (void)z;
  return (plane_field){exp(-relaxation_rate(c->below) * travel), 0};
}

static void uniform_field_relaxes_at_sigma_over_eps(void **state) {
  (void)state;
  const dgm_material lossy = {3, 2, 0.004};
  const column c = {lossy, lossy, DGM_BOUNDARY_NONE, DGM_BOUNDARY_PMC};
  assert_below(column_error(options, c, relaxing, 2), 1e-7); /* RK4's error alone. */
}

static void good_conductor_shortens_the_step_and_stays_stable(void **state) {
  (void)state;
  const dgm_material metal = {1, 1, 1e6};
  const column c = {metal, metal, DGM_BOUNDARY_NONE, DGM_BOUNDARY_PMC};
  assert_below(column_error(options, c, relaxing, 300 / relaxation_rate(metal)), 1e-6);
}

static plane_field damped_mode(const column *c, double z, double travel) {
  const double k = DGM_PI / 4, decay = relaxation_rate(c->below) / 2;
  const double rate = sqrt(pow(k / refraction(c->below), 2) - decay * decay);
  const double sine = exp(-decay * travel) * sin(rate * travel) / rate;
  return (plane_field){sin(k * z) * (exp(-decay * travel) * cos(rate * travel) - decay * sine),
                       -k * cos(k * z) * sine / (DGM_Z0 * c->below.mu_r)};
}

static void standing_wave_decays_at_half_that_rate(void **state) {
  (void)state;
  const dgm_material lossy = {2, 1.5, 0.001};
  const column c = {lossy, lossy, DGM_BOUNDARY_NONE, DGM_BOUNDARY_PEC};
  assert_below(column_error(options, c, damped_mode, 9), 1e-7); /* Eight cells a wavelength. */
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pulse_entering_a_dielectric_splits_as_fresnel_says),
      cmocka_unit_test(pulse_entering_a_magnetic_medium_splits_as_fresnel_says),
      cmocka_unit_test(matched_impedances_reflect_nothing),
      cmocka_unit_test(interface_between_unlike_shapes_splits_a_pulse_as_fresnel_says),
      cmocka_unit_test(uniform_field_relaxes_at_sigma_over_eps),
      cmocka_unit_test(good_conductor_shortens_the_step_and_stays_stable),
      cmocka_unit_test(standing_wave_decays_at_half_that_rate),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
