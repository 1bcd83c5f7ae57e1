/* Dipoles in a closed box, where their images give the exact fields. Lengths count in cells. */

#include "core/base/numbers.h"
#include "support/images.h"
#include "support/layers.h"

enum { ORDER = 4, PROBES = 3, COMPARED_ROWS = 60 };

static dgm_options options;

typedef struct trial {
  layers grid;
  dgm_precision precision;
  dgm_material medium;
  dgm_boundary walls;
  int periodic_axes; /* From x on; the others have those walls. */
  point_source sources[2];
  double probes[PROBES][3];
} trial;

static const trial plain = {.grid = {.cell = 1, .cells = {3, 3, 5}},
                            .medium = {1, 1, 0},
                            .walls = DGM_BOUNDARY_PEC,
                            .sources = {{{1.43, 1.29, 1.16}, {0.48, 0.6, 0.64}, 9}},
                            .probes = {{0.3, 2.6, 4.5}, {2.7, 0.5, 4.4}, {2.5, 2.8, 4.3}}};

static double seconds_per_cell(const trial *t) {
  return t->grid.cell * sqrt(t->medium.eps_r * t->medium.mu_r) / DGM_C0;
}

static void add_source(scene s, const trial *t, const point_source *dipole, const char *name) {
  double at[3];
  for (int x = 0; x < 3; x++) at[x] = t->grid.cell * dipole->at[x];
  pulse_samples samples;
  const dgm_waveform table = tabulate_pulse(dipole->duration, seconds_per_cell(t), &samples);
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, name, at, dipole->direction, &table));
}

static scene open_trial(const trial *t) {
  const scene s = layered_scene(t->grid);
  assert_ok(s.context, dgm_problem_set_order(s.problem, ORDER));
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &t->medium));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, t->walls));
  join_sides(s, t->periodic_axes);
  for (int d = 0; d < 2 && t->sources[d].duration > 0; d++)
    add_source(s, t, &t->sources[d], d ? "second" : "first");
  for (int p = 0; p < PROBES; p++) {
    const double at[3] = {t->grid.cell * t->probes[p][0], t->grid.cell * t->probes[p][1],
                          t->grid.cell * t->probes[p][2]};
    dgm_resolution resolution;
    assert_ok(s.context, dgm_problem_add_probe(s.problem, (char[]){(char)('a' + p), 0}, at));
    assert_ok(s.context, dgm_problem_get_probe_resolution(s.problem, p, &resolution));
    assert_between(resolution.source_distance / resolution.source_clearance, 1, 2);
  }
  return s;
}

typedef struct tally {
  double error[2], peak[2]; /* Of E and of H. */
} tally;

static void compare_row(const trial *t, const double *row, tally *worst) {
  const double area = t->grid.cell * t->grid.cell;
  const double units[2] = {DGM_Z0 * sqrt(t->medium.mu_r / t->medium.eps_r) / area, 1 / area};
  const image_box box = {
      {t->grid.cells[0], t->grid.cells[1], t->grid.cells[2] * (1 - t->grid.thinning)},
      t->walls,
      t->periodic_axes};
  for (int p = 0; p < PROBES; p++) {
    double exact[2][3] = {{0}};
    for (int d = 0; d < 2 && t->sources[d].duration > 0; d++)
      add_images(&box, &t->sources[d], t->probes[p], row[0] / seconds_per_cell(t), exact);
    for (int f = 0; f < 2; f++) {
      for (int x = 0; x < 3; x++) exact[f][x] *= units[f];
      const double error = dgm_distance(exact[f], row + 1 + 6 * p + 3 * f);
      assert_true(isfinite(error));
      worst->error[f] = fmax(worst->error[f], error);
      worst->peak[f] = fmax(worst->peak[f], dgm_norm(exact[f]));
    }
  }
}

/* The probes are a little beyond the stated clearance, so they must hold to the 1% that it
 * promises. */
static void check_trial(trial t) {
  const scene s = open_trial(&t);
  dgm_options chosen = options;
  chosen.precision = t.precision;
  dgm_solver *solver = start_solver(s, chosen);
  const double travel = 5.5 + dgm_distance(t.probes[0], t.sources[0].at); /* Past the crest. */
  const int64_t steps = steps_for(solver, travel * seconds_per_cell(&t));
  tally worst = {0};
  for (int compared = 0; compared < COMPARED_ROWS; compared++) {
    double row[1 + 6 * PROBES];
    assert_ok(s.context, dgm_solver_step(solver, steps / COMPARED_ROWS + 1));
    for (int64_t count = 1; count > 0;)
      assert_ok(s.context, dgm_solver_read_samples(solver, 1, row, &count));
    compare_row(&t, row, &worst);
  }
  assert_below(worst.error[0] / worst.peak[0], 0.01);
  assert_below(worst.error[1] / worst.peak[1], 0.01);
  dgm_solver_destroy(solver);
  close_scene(s);
}

static trial placed(double x, double y, double z) {
  trial t = plain;
  t.sources[0].at[0] = x;
  t.sources[0].at[1] = y;
  t.sources[0].at[2] = z;
  return t;
}

static void fields_are_right_in_metres_and_nanometres_in_both_precisions(void **state) {
  (void)state;
  for (int variant = 0; variant < 4; variant++) {
    trial t = plain;
    t.grid.cell = variant % 2 ? 1e-9 : 1;
    t.precision = variant / 2 ? DGM_SINGLE : DGM_DOUBLE;
    check_trial(t);
  }
}

static void fields_are_right_in_a_dielectric_and_magnetic_medium(void **state) {
  (void)state;
  trial t = plain;
  t.medium = (dgm_material){6, 1.5, 0};
  check_trial(t);
}

static void dipole_may_lie_on_a_face_an_edge_or_a_vertex(void **state) {
  (void)state;
  check_trial(placed(1.43, 1.29, 1));
  check_trial(placed(1.43, 1, 1));
  check_trial(placed(1, 1, 1));
}

static void dipole_on_or_near_a_wall_has_its_image(void **state) {
  (void)state;
  for (int variant = 0; variant < 4; variant++) {
    trial t = placed(1.43, 1.29, variant % 2 ? 0.35 : 0);
    t.walls = variant / 2 ? DGM_BOUNDARY_PMC : DGM_BOUNDARY_PEC;
    check_trial(t);
  }
}

static void dipole_near_a_corner_has_all_seven_images(void **state) {
  (void)state;
  check_trial(placed(0.7, 0.9, 0.8));
}

static void overlapping_sources_add_up(void **state) {
  (void)state;
  trial t = plain;
  t.sources[1] = (point_source){{1.7, 1.5, 0.9}, {0, -0.8, 0.6}, 11};
  check_trial(t);
}

/* Prisms and hexahedra need a wider ball and more clearance, so they get a larger box. */
static trial in_cells(mix_kind mix, trial t) {
  t.grid.mix = mix;
  if (mix == MIX_TETS || mix == MIX_PYRAMIDS) return t;
  t.grid.cells[0] = t.grid.cells[1] = 4;
  t.grid.cells[2] = 8;
  for (int p = 0; p < PROBES; p++) t.probes[p][2] += 3.3;
  return t;
}

static void fields_are_right_on_prisms_hexahedra_and_pyramids(void **state) {
  (void)state;
  check_trial(in_cells(MIX_PRISMS, placed(0.7, 0.9, 1.6)));
  check_trial(in_cells(MIX_HEXES, placed(1, 1, 2)));
  check_trial(in_cells(MIX_PYRAMIDS, plain));
  check_trial(in_cells(MIX_ALL, placed(1.43, 1.29, 0.4)));
}

static void fields_are_right_in_distorted_and_curved_cells(void **state) {
  (void)state;
  for (int order = 1; order <= 2; order++) {
    trial t = in_cells(order == 1 ? MIX_HEXES : MIX_TETS, plain);
    t.grid.geometry_order = order;
    t.grid.bend = 0.1;
    check_trial(t);
  }
}

static void dipole_near_or_on_a_periodic_face_reaches_through_it(void **state) {
  (void)state;
  for (int is_on = 0; is_on < 2; is_on++) {
    trial t = is_on ? in_cells(MIX_HEXES, placed(0, 4, 1.6)) : placed(0.2, 2.7, 0.9);
    t.periodic_axes = 2;
    check_trial(t);
  }
}

static void fields_are_right_in_a_board_of_one_thin_layer(void **state) {
  (void)state;
  trial t = plain;
  t.sources[0] = (point_source){{1.43, 1.29, 0.03}, {0.48, 0.6, 0.64}, 9};
  for (int p = 0; p < PROBES; p++) {
    t.probes[p][0] = 0.3 + 1.2 * p;
    t.probes[p][1] = 7.9 - 0.1 * p;
    t.probes[p][2] = 0.05 * p;
  }
  for (mix_kind mix = MIX_PRISMS; mix <= MIX_HEXES; mix++) {
    t.grid = (layers){.cell = 1, .cells = {3, 8, 1}, .mix = mix, .thinning = 0.9};
    check_trial(t);
  }
}

/* Between plates, with magnetic side walls, the integral of eps E over the volume is minus the
 * charge moment that has flowed. At order 1 that integral is a sum over the nodes. */
static double charge_moment(dgm_waveform waveform, double seconds) {
  enum { ELEMENTS = 6, NODES = 4 * ELEMENTS, STEPS = 400 };
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 1}});
  assert_ok(s.context, dgm_problem_set_order(s.problem, 1));
  assert_ok(s.context, dgm_problem_set_band(s.problem, 0, 2e8));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmin", DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmax", DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", (double[]){0.3, 0.4, 0.6},
                                              (double[]){0, 0, 5}, &waveform));
  dgm_options chosen = options;
  chosen.time_step = seconds / STEPS;
  dgm_solver *solver = start_solver(s, chosen);
  double e[NODES][3], sum = 0;
  assert_ok(s.context, dgm_solver_step(solver, STEPS));
  assert_ok(s.context, dgm_solver_get_fields(solver, 0, ELEMENTS, e[0], NULL));
  for (int i = 0; i < NODES; i++) sum += e[i][2];
  dgm_solver_destroy(solver);
  close_scene(s);
  return -DGM_EPS0 * sum / NODES;
}

/* RK4 integrates a signal by Simpson's rule, here to 1e-8 of the charge or better. */
static void each_waveform_moves_the_charge_that_its_formula_gives(void **state) {
  (void)state;
  const dgm_waveform gaussian = {.kind = DGM_WAVEFORM_GAUSSIAN,
                                 .amplitude = 2e9,
                                 .delay = 6e-9,
                                 .width = 1e-9,
                                 .frequency = 1e9 / DGM_PI};
  assert_near(charge_moment(gaussian, 12e-9), 2 * sqrt(DGM_PI) / exp(1), 1e-8);
  const dgm_waveform sine = {.kind = DGM_WAVEFORM_SINE, .amplitude = 1e8, .frequency = 1e8};
  assert_near(charge_moment(sine, 15e-9), 1 / DGM_PI, 1e-8);
  const dgm_waveform table = {.kind = DGM_WAVEFORM_TABLE,
                              .count = 3,
                              .times = (double[]){0, 1e-8, 3e-8},
                              .values = (double[]){0, 1e8, 3e8}};
  assert_near(charge_moment(table, 2e-8), 2, 1e-8);
}

static void default_pulse_leaves_no_charge(void **state) {
  (void)state;
  const dgm_waveform waveform = {.kind = DGM_WAVEFORM_PULSE, .amplitude = 1e9};
  assert_between(fabs(charge_moment(waveform, 19e-9)), 1, 3); /* At its middle. */
  assert_near(charge_moment(waveform, 40e-9), 0, 1e-12);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fields_are_right_in_metres_and_nanometres_in_both_precisions),
      cmocka_unit_test(fields_are_right_in_a_dielectric_and_magnetic_medium),
      cmocka_unit_test(dipole_may_lie_on_a_face_an_edge_or_a_vertex),
      cmocka_unit_test(dipole_on_or_near_a_wall_has_its_image),
      cmocka_unit_test(dipole_near_a_corner_has_all_seven_images),
      cmocka_unit_test(overlapping_sources_add_up),
      cmocka_unit_test(fields_are_right_on_prisms_hexahedra_and_pyramids),
      cmocka_unit_test(fields_are_right_in_distorted_and_curved_cells),
      cmocka_unit_test(dipole_near_or_on_a_periodic_face_reaches_through_it),
      cmocka_unit_test(fields_are_right_in_a_board_of_one_thin_layer),
      cmocka_unit_test(each_waveform_moves_the_charge_that_its_formula_gives),
      cmocka_unit_test(default_pulse_leaves_no_charge),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
