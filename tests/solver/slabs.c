/* A pulse through a slab, against Fresnel's and Airy's formulas. Lengths count cells, and
 * frequencies are wavenumbers in vacuum, in radians per cell. */
#include <complex.h>

#include "core/base/numbers.h"
#include "support/rig.h"

enum { CELLS = 10, START = 4, SLAB = 8, TRAVEL = 48, WAVES = 4, COLUMNS = 13 };

static const double WAVENUMBERS[WAVES] = {0.5, 0.8, 1.1, 1.4}, PROBES[2] = {0.3, 9.5};

/* The tensors' first axis is turned so far from x, about z. */
static const double TURN = 0.5;

static dgm_options path;

typedef struct medium {
  double complex eps, mu;
} medium;

/* One fills region 2 for a cell of that size in metres. The other is what E meets along an axis. */
typedef void (*fill_fn)(rig *r, double cell);
typedef medium (*medium_fn)(double k, int axis);

static double hertz(double k, double cell) { return k * DGM_C0 / (2 * DGM_PI * cell); }

static int slab_at(const double place[3]) { return (int)(place[2] * CELLS) == SLAB ? 2 : 1; }

static rig open_column(mix_kind mix, double cell) {
  rig r = rig_create_in((dgrun_cavity){.size = {cell, cell, CELLS * cell}}, 4,
                        &(mixed_recipe){.mix = mix, .cells = {1, 1, CELLS}, .region_at = slab_at});
  assert_ok(r.context, dgm_problem_set_periodic(r.problem, "1", "2"));
  assert_ok(r.context, dgm_problem_set_periodic(r.problem, "3", "4"));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_ABSORBING));
  assert_ok(r.context, dgm_problem_set_band(r.problem, hertz(0.5, cell), hertz(1.4, cell)));
  for (int p = 0; p < 2; p++)
    assert_ok(r.context,
              dgm_problem_add_probe(r.problem, p ? "behind" : "before",
                                    (double[]){0.3 * cell, 0.6 * cell, PROBES[p] * cell}));
  return r;
}

static void launch_pulse(rig *r, double cell) {
  double xyz[125][3], e[125][3] = {{0}}, h[125][3] = {{0}};
  for (int64_t element = 0; element < r->plan.elements; element++) {
    assert_ok(r->context, dgm_solver_get_nodes(r->solver, element, 1, (double *)xyz));
    for (int i = 0; i < r->plan.nodes_per_element; i++) {
      e[i][0] = exp(-pow(xyz[i][2] / cell - START, 2));
      h[i][1] = e[i][0] / DGM_Z0;
    }
    assert_ok(r->context, dgm_solver_set_fields(r->solver, element, 1, (double *)e, (double *)h));
  }
}

/* Ex and Ey at each probe, over the pulse's spectrum. */
static void measure(rig *r, double cell, double complex got[WAVES][2][2]) {
  const double step = r->plan.time_step * DGM_C0 / cell;
  for (int64_t done = 0, count; done < (int64_t)(TRAVEL / step); done += 32) {
    double rows[33][COLUMNS];
    rig_step(r, 32);
    assert_ok(r->context, dgm_solver_read_samples(r->solver, 33, (double *)rows, &count));
    for (int i = 0; i < count; i++)
      for (int w = 0; w < WAVES; w++) {
        const double k = WAVENUMBERS[w];
        const double complex weight =
            step * cexp(k * k / 4 - I * k * rows[i][0] * DGM_C0 / cell) / sqrt(DGM_PI);
        for (int c = 0; c < 4; c++) got[w][c / 2][c % 2] += weight * rows[i][1 + c / 2 * 6 + c % 2];
      }
  }
}

static double complex airy(medium m, double k, int probe) {
  const double complex n = csqrt(m.eps * m.mu), face = (m.mu - n) / (m.mu + n);
  const double complex pass = cexp(-I * k * n), echoes = 1 - face * face * pass * pass;
  return probe == 0
             ? face * (1 - pass * pass) / echoes * cexp(-I * k * (2 * SLAB - START - PROBES[0]))
             : (1 - face * face) * pass / echoes * cexp(-I * k * (PROBES[1] - START - 1));
}

static double slab_error(fill_fn fill, medium_fn exact, mix_kind mix, double cell,
                         dgm_precision precision) {
  rig r = open_column(mix, cell);
  fill(&r, cell);
  dgm_options options = path;
  options.precision = precision;
  rig_start(&r, options);
  launch_pulse(&r, cell);
  double complex got[WAVES][2][2] = {0};
  measure(&r, cell, got);
  rig_destroy(&r);
  double sum = 0;
  for (int w = 0; w < WAVES; w++)
    for (int p = 0; p < 2; p++) {
      const double k = WAVENUMBERS[w], c = cos(TURN), s = sin(TURN);
      const double complex u = airy(exact(k, 0), k, p), v = airy(exact(k, 1), k, p);
      sum += pow(cabs(got[w][p][0] - c * c * u - s * s * v), 2) +
             pow(cabs(got[w][p][1] - c * s * (u - v)), 2);
    }
  print_message("  %s of %g m: %.1e\n", mix_names[mix], cell, sqrt(sum));
  return sqrt(sum);
}

/* The tolerance is order 4's error at about three cells a wavelength, summed over the waves. */
static void check_slab(fill_fn fill, medium_fn exact, mix_kind mix, double tolerance) {
  assert_below(slab_error(fill, exact, MIX_HEXES, 1, DGM_DOUBLE), tolerance);
  assert_below(slab_error(fill, exact, mix, 30e-9, DGM_SINGLE), tolerance);
}

static void fill_with(rig *r, dgm_material_model model) {
  if (model.eps_r == 0) model.eps_r = 1;
  model.mu_r = 1;
  assert_ok(r->context, dgm_problem_set_material_model(r->problem, "2", &model));
}

static void fill_debye(rig *r, double cell) {
  const dgm_debye pole = {2, 0.8 * cell / DGM_C0};
  fill_with(r, (dgm_material_model){.eps_r = 1.5, .debye_count = 1, .debye = &pole});
}

static medium debye(double k, int axis) {
  (void)axis;
  return (medium){1.5 + 2 / (1 + I * k * 0.8), 1};
}

static void a_debye_slab_reflects_and_transmits_as_fresnel_says(void **state) {
  (void)state;
  check_slab(fill_debye, debye, MIX_TETS, 2e-4);
}

static void fill_drude(rig *r, double cell) {
  const dgm_drude pole = {hertz(1.6, cell), hertz(0.5, cell)};
  fill_with(r, (dgm_material_model){.eps_r = 2, .drude_count = 1, .drude = &pole});
}

static medium drude(double k, int axis) {
  (void)axis;
  return (medium){2 - 1.6 * 1.6 / (k * k - I * k * 0.5), 1};
}

static void a_drude_slab_reflects_and_transmits_as_fresnel_says(void **state) {
  (void)state;
  check_slab(fill_drude, drude, MIX_PRISMS, 2e-4);
}

static void fill_lorentz(rig *r, double cell) {
  const dgm_lorentz pole = {1.2, hertz(0.9, cell), hertz(0.6, cell)};
  fill_with(r, (dgm_material_model){.eps_r = 1.3, .lorentz_count = 1, .lorentz = &pole});
}

static medium lorentz(double k, int axis) {
  (void)axis;
  return (medium){1.3 + 1.2 * 0.81 / (0.81 - k * k + I * k * 0.6), 1};
}

static void a_lorentz_slab_reflects_and_transmits_as_fresnel_says(void **state) {
  (void)state;
  check_slab(fill_lorentz, lorentz, MIX_HEXES, 2e-4);
}

static void turn(double u, double v, double z, double tensor[9]) {
  const double c = cos(TURN), s = sin(TURN);
  tensor[0] = c * c * u + s * s * v;
  tensor[1] = tensor[3] = c * s * (u - v);
  tensor[4] = s * s * u + c * c * v;
  tensor[8] = z;
}

static void fill_tensors(rig *r, double cell) {
  double eps[9] = {0}, mu[9] = {0}, sigma[9] = {0};
  turn(3, 1.2, 2, eps);
  turn(2, 1.1, 1, mu);
  turn(0, 0.4 / (DGM_Z0 * cell), 0, sigma);
  const dgm_debye pole = {0.5, cell / DGM_C0};
  fill_with(r, (dgm_material_model){.eps_r_tensor = eps,
                                    .mu_r_tensor = mu,
                                    .sigma_tensor = sigma,
                                    .debye_count = 1,
                                    .debye = &pole});
}

/* H lies along the other axis. */
static medium crystal(double k, int axis) {
  return (medium){(axis ? 1.2 - I * 0.4 / k : 3) + 0.5 / (1 + I * k), axis ? 2 : 1.1};
}

static void a_slab_of_turned_tensors_splits_the_polarisations_as_fresnel_says(void **state) {
  (void)state;
  check_slab(fill_tensors, crystal, MIX_TETS, 2e-4);
}

static void fill_table(rig *r, double cell) {
  dgm_measured_index rows[60];
  for (int i = 0; i < 60; i++) {
    const double k = 0.4 + 0.02 * i;
    const double complex n = csqrt(lorentz(k, 0).eps);
    rows[i] = (dgm_measured_index){hertz(k, cell), creal(n), -cimag(n)};
  }
  fill_with(r, (dgm_material_model){.table_count = 60, .table = rows});
}

static void a_slab_from_a_table_reflects_and_transmits_as_fresnel_says(void **state) {
  (void)state;
  check_slab(fill_table, lorentz, MIX_HEXES, 1e-3); /* Interpolation between the rows. */
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_debye_slab_reflects_and_transmits_as_fresnel_says),
      cmocka_unit_test(a_drude_slab_reflects_and_transmits_as_fresnel_says),
      cmocka_unit_test(a_lorentz_slab_reflects_and_transmits_as_fresnel_says),
      cmocka_unit_test(a_slab_of_turned_tensors_splits_the_polarisations_as_fresnel_says),
      cmocka_unit_test(a_slab_from_a_table_reflects_and_transmits_as_fresnel_says),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
