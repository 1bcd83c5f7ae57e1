/* The first mode between two metal plates is a plane wave that meets their ends at a known angle.
 * Moving one end changes only the phase of its echo, so the difference of two runs gives the echo
 * free of the mesh's own errors. The long form prints the table of docs/open-space.md. */
#include <complex.h>
#include <stdio.h>

#include "core/base/numbers.h"
#include "dgmaxwell/material.h"
#include "support/layers.h"

static dgm_options options;
static bool is_long;

typedef struct guide {
  int order;
  double degrees;
  int across; /* Cells between the plates. At 0 degrees, cells to a wavelength. */
  bool is_tm;
  mix_kind mix;
  const dgm_material_model *filling; /* Or NULL. */
} guide;

/* The wavelength is 1 m. */
static const double frequency = DGM_C0;

static double sine_of(guide g) { return sin(g.degrees * DGM_PI / 180); }
static double cell_of(guide g) { return (g.degrees > 0 ? 0.5 / sine_of(g) : 1) / g.across; }

/* Narrow enough in frequency to keep clear of the cut-off, where the guide would ring. */
static dgm_waveform pulse_for(guide g) {
  const double width = 2.8 / (DGM_PI * frequency * fmin(1 - sine_of(g), 0.4));
  return (dgm_waveform){.kind = DGM_WAVEFORM_GAUSSIAN,
                        .amplitude = 1,
                        .delay = 3.5 * width,
                        .width = width,
                        .frequency = frequency};
}

static int component_of(guide g) { return g.degrees == 0 ? 0 : g.is_tm ? 2 : 1; }

static scene guide_scene(guide g, int start, int length) {
  const double h = cell_of(g);
  const int across = g.degrees > 0 ? g.across : 1;
  const scene s = layered_scene(
      (layers){.cell = h, .cells = {across, 1, length}, .cells_below = 1, .mix = g.mix});
  assign_defaults(s, DGM_BOUNDARY_NONE);
  assert_ok(s.context, dgm_problem_set_order(s.problem, g.order));
  assert_ok(s.context, dgm_problem_set_band(s.problem, 0.95 * frequency, frequency));
  if (g.filling) assert_ok(s.context, dgm_problem_set_material_model(s.problem, NULL, g.filling));
  const char *ends[] = {"zmin", "zmax"}, *flanks[] = {"ymin", "ymax"};
  for (int i = 0; i < 2; i++) {
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, ends[i], DGM_BOUNDARY_PML));
    if (component_of(g) != 1)
      assert_ok(s.context, dgm_problem_set_boundary(s.problem, flanks[i], DGM_BOUNDARY_PMC));
  }
  double at[3] = {0.48 * across * h, 0.45 * h, 0.7 * h}, direction[3] = {0};
  direction[component_of(g)] = 1;
  const dgm_waveform pulse = pulse_for(g);
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", at, direction, &pulse));
  at[2] = (start - 0.6) * h;
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "probe", at));
  return s;
}

/* The probe's spectrum at the carrier. */
static double complex response(guide g, int start, int length) {
  const scene s = guide_scene(g, start, length);
  dgm_solver *solver = start_solver(s, options);
  dgm_plan plan;
  assert_ok(s.context, dgm_solver_get_plan(solver, &plan));
  double complex sum = 0;
  for (int64_t left = steps_for(solver, 2 * pulse_for(g).delay + 8 / frequency); left > 0; left--) {
    double row[7];
    int64_t count;
    assert_ok(s.context, dgm_solver_read_samples(solver, 1, row, &count));
    sum += row[1 + component_of(g)] * cexp(-2 * I * DGM_PI * frequency * row[0]);
    assert_ok(s.context, dgm_solver_step(solver, 1));
  }
  dgm_solver_destroy(solver);
  close_scene(s);
  return sum * plan.time_step;
}

static double reflection_in_db(guide g) {
  const double phase_per_cell = 2 * DGM_PI * cos(g.degrees * DGM_PI / 180) * cell_of(g);
  const int start = (int)ceil(1 / cell_of(g)), moved = (int)round(DGM_PI / 2 / phase_per_cell);
  const double complex near = response(g, start, start), far = response(g, start, start + moved);
  return 20 * log10(cabs(near / far - 1) / (2 * sin(moved * phase_per_cell)));
}

static void echo_is_below_60_db_at_60_degrees(void **state) {
  (void)state;
  assert_below(reflection_in_db((guide){3, 60, 2, true, MIX_TETS, NULL}), -60);
  assert_below(reflection_in_db((guide){3, 60, 2, false, MIX_HEXES, NULL}), -60);
}

/* Each has an index near 1.3, which changes the phase of the echo too little to matter. Layers of
 * vacuum would reflect -18 dB, and layers without the loss -38 dB. */
static void material_goes_on_through_the_layers(void **state) {
  (void)state;
  const dgm_lorentz pole = {.delta = 0.6, .resonance = 3 * frequency, .damping = 0.1 * frequency};
  const double crystal[9] = {1.7, 0, 0, 0, 1.2, 0, 0, 0, 1};
  const dgm_material_model fillings[] = {
      {.eps_r = 1.7, .mu_r = 1, .sigma = 0.085 * 2 * DGM_PI * frequency * DGM_EPS0},
      {.eps_r = 1, .mu_r = 1, .lorentz_count = 1, .lorentz = &pole},
      {.eps_r = 1, .mu_r = 1, .eps_r_tensor = crystal}};
  for (int m = 0; m < 3; m++)
    assert_below(reflection_in_db((guide){3, 0, 5, false, MIX_TETS, &fillings[m]}), -60);
}

static void echo_is_below_60_db_at_every_order(void **state) {
  (void)state;
  if (!is_long) skip();
  /* The order, the angle and the cells across. */
  const int rows[][3] = {{1, 0, 28}, {1, 45, 20}, {1, 60, 16}, {2, 0, 7},  {2, 45, 5},
                         {2, 60, 4}, {3, 0, 4},   {3, 45, 3},  {3, 60, 2}, {4, 0, 3},
                         {4, 45, 2}, {4, 60, 2},  {5, 0, 3},   {5, 45, 2}, {5, 60, 1}};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    guide g = {.order = rows[i][0], .degrees = rows[i][1], .across = rows[i][2]};
    double worst = -INFINITY;
    for (int k = 0; k < 4; k += g.degrees == 0 ? 2 : 1) {
      g.is_tm = k % 2;
      g.mix = k / 2 ? MIX_HEXES : MIX_TETS;
      worst = fmax(worst, reflection_in_db(g));
    }
    printf("order %d, %2.0f degrees, %4.1f cells to a wavelength: %.0f dB\n", g.order, g.degrees,
           1 / cell_of(g), worst);
    assert_below(worst, -60);
  }
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  is_long = wants_long_tests(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(echo_is_below_60_db_at_60_degrees),
      cmocka_unit_test(material_goes_on_through_the_layers),
      cmocka_unit_test(echo_is_below_60_db_at_every_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
