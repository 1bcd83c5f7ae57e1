#include "core/base/numbers.h"
#include "support/layers.h"

static dgm_options path;

/* In metres of travel. */
static const double WIDTH = 2, LEAD = 8;
static const double AMPLITUDE = 3;
static const double PROBES[][3] = {{0.3, 0.4, 0.2}, {1.1, 0.9, 1.3}, {1.9, 1.6, 1.8}};
enum { PROBE_COUNT = 3, COLUMNS = 1 + 6 * PROBE_COUNT };

typedef struct wave {
  double k[3], e[3];
} wave;

static const wave OBLIQUE = {{2. / 7, 3. / 7, -6. / 7}, {6. / 7, 2. / 7, 3. / 7}};
static const wave DOWNWARDS = {{0, 0, -1}, {1, 0, 0}};

/* A cube of 2 m, full of a material of index 1.5 and impedance 0.75. */
static const dgm_material FILL = {2, 1.125, 0};
static const double INDEX = 1.5, IMPEDANCE = 0.75;

static scene cube(layers shape, int order, dgm_boundary walls, wave w) {
  shape.cell = 1;
  shape.cells_below = 1;
  for (int x = 0; x < 3; x++) shape.cells[x] = 2;
  const scene s = layered_scene(shape);
  assert_ok(s.context, dgm_problem_set_order(s.problem, order));
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &FILL));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, walls));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
  const dgm_waveform gaussian = {.kind = DGM_WAVEFORM_GAUSSIAN,
                                 .amplitude = AMPLITUDE,
                                 .delay = LEAD * INDEX / DGM_C0,
                                 .width = WIDTH * INDEX / DGM_C0};
  assert_ok(s.context, dgm_problem_add_plane_wave(s.problem, "wave", w.k, w.e, &gaussian));
  for (int p = 0; p < PROBE_COUNT; p++)
    assert_ok(s.context, dgm_problem_add_probe(s.problem, (char[]){(char)('a' + p), 0}, PROBES[p]));
  return s;
}

static void set_wall(scene s, const char *surface, dgm_boundary wall) {
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, surface, wall));
}

/* The largest error of E and of Z H in one row, in amplitudes. The floor reflects the tangential E
 * by that factor. */
static double row_error(const double *row, wave w, double reflection) {
  const wave image = {{w.k[0], w.k[1], -w.k[2]},
                      {reflection * w.e[0], reflection * w.e[1], -reflection * w.e[2]}};
  double first_corner = 0, worst = 0;
  for (int x = 0; x < 3; x++) first_corner += 2 * fmin(w.k[x], 0);
  for (ptrdiff_t p = 0; p < PROBE_COUNT; p++) {
    double wanted[6] = {0};
    for (int i = 0; i < 2; i++) {
      const wave *v = i ? &image : &w;
      const double behind =
          row[0] * DGM_C0 / INDEX - LEAD + first_corner - dgm_dot(v->k, PROBES[p]);
      double h[3];
      dgm_cross(v->k, v->e, h);
      for (int c = 0; c < 6; c++)
        wanted[c] += exp(-pow(behind / WIDTH, 2)) * (c < 3 ? v->e[c] : h[c - 3]);
    }
    for (int c = 0; c < 6; c++) {
      const double found = row[1 + 6 * p + c] * (c < 3 ? 1 : IMPEDANCE * DGM_Z0) / AMPLITUDE;
      if (!(fabs(found - wanted[c]) <= worst)) worst = fabs(found - wanted[c]);
    }
  }
  return worst;
}

/* The short buffer makes the history wrap around. This closes the scene. */
static double error_of(scene s, dgm_precision precision, wave w, double reflection, double travel) {
  dgm_options options = path;
  options.precision = precision;
  options.buffered_steps = 7;
  dgm_solver *solver = start_solver(s, options);
  double worst = 0, rows[2][COLUMNS];
  for (int64_t step = steps_for(solver, travel * INDEX / DGM_C0), count; step > 0; step--) {
    assert_ok(s.context, dgm_solver_step(solver, 1));
    assert_ok(s.context, dgm_solver_read_samples(solver, 2, rows[0], &count));
    const double error = row_error(rows[count - 1], w, reflection);
    if (!(error <= worst)) worst = error;
  }
  dgm_solver_destroy(solver);
  close_scene(s);
  return worst;
}

/* The tolerances are the errors of these orders, with two cells to the pulse's width. */
static void an_oblique_wave_crosses_an_empty_box_of_any_shapes(void **state) {
  (void)state;
  const scene straight = cube((layers){0}, 4, DGM_BOUNDARY_ABSORBING, OBLIQUE);
  assert_below(error_of(straight, DGM_SINGLE, OBLIQUE, 0, 13), 3e-5);
  const layers curved = {.mix = MIX_ALL, .bend = 0.1, .geometry_order = 2};
  assert_below(
      error_of(cube(curved, 3, DGM_BOUNDARY_ABSORBING, OBLIQUE), DGM_DOUBLE, OBLIQUE, 0, 13), 2e-3);
}

static void a_ground_plane_adds_the_image(void **state) {
  (void)state;
  for (dgm_boundary wall = DGM_BOUNDARY_PEC; wall <= DGM_BOUNDARY_PMC; wall++) {
    const scene s = cube((layers){.mix = MIX_HEXES}, 4, DGM_BOUNDARY_ABSORBING, OBLIQUE);
    set_wall(s, "zmin", wall);
    assert_below(error_of(s, DGM_DOUBLE, OBLIQUE, wall == DGM_BOUNDARY_PEC ? -1 : 1, 15), 5e-5);
  }
}

static void a_pml_lets_the_wave_in_and_holds_none_of_it(void **state) {
  (void)state;
  const scene s = cube((layers){0}, 2, DGM_BOUNDARY_PML, OBLIQUE);
  set_wall(s, "zmin", DGM_BOUNDARY_PEC);
  assert_below(error_of(s, DGM_SINGLE, OBLIQUE, -1, 12), 1e-2);
}

static void side_walls_guide_a_wave_onto_a_mirror(void **state) {
  (void)state;
  const scene s = cube((layers){.mix = MIX_PRISMS}, 4, DGM_BOUNDARY_PMC, DOWNWARDS);
  join_sides(s, 1);
  set_wall(s, "zmax", DGM_BOUNDARY_ABSORBING);
  set_wall(s, "zmin", DGM_BOUNDARY_PEC);
  assert_below(error_of(s, DGM_DOUBLE, DOWNWARDS, -1, 15), 5e-5);
}

static void steps_keep_their_fourth_order(void **state) {
  (void)state;
  const scene s = cube((layers){.mix = MIX_HEXES}, 1, DGM_BOUNDARY_ABSORBING, OBLIQUE);
  double last[3][COLUMNS], changes[2] = {0};
  for (int i = 0; i < 3; i++) {
    const int steps = 150 << i;
    dgm_options options = path;
    options.time_step = 9 * INDEX / DGM_C0 / steps;
    dgm_solver *solver = start_solver(s, options);
    assert_ok(s.context, dgm_solver_step(solver, steps));
    for (int64_t row = 0, count; row <= steps; row++)
      assert_ok(s.context, dgm_solver_read_samples(solver, 1, last[i], &count));
    for (int c = 1; c < COLUMNS && i > 0; c++)
      changes[i - 1] = hypot(changes[i - 1], last[i][c] - last[i - 1][c]);
    dgm_solver_destroy(solver);
  }
  /* The cubic's error wanders a little with the fractions of the delays. */
  assert_near(log2(changes[0] / changes[1]), 4, 0.3);
  close_scene(s);
}

static void the_hosts_amplitudes_drive_a_wave_as_its_waveform_does(void **state) {
  (void)state;
  const scene s = cube((layers){.mix = MIX_HEXES}, 3, DGM_BOUNDARY_ABSORBING, OBLIQUE);
  const double backwards[3] = {-OBLIQUE.e[0], -OBLIQUE.e[1], -OBLIQUE.e[2]};
  assert_ok(s.context, dgm_problem_add_plane_wave(s.problem, "host", OBLIQUE.k, backwards,
                                                  &(dgm_waveform){.kind = DGM_WAVEFORM_HOST}));
  dgm_solver *solver = start_solver(s, path);
  dgm_plan plan;
  assert_ok(s.context, dgm_solver_get_plan(solver, &plan));
  const double travel = plan.time_step * DGM_C0 / INDEX;
  for (int step = 0; step * travel < LEAD + 1; step++) {
    double f[3];
    for (int k = 0; k < 3; k++)
      f[k] = AMPLITUDE * exp(-pow(((step + k / 2.0) * travel - LEAD) / WIDTH, 2));
    assert_ok(s.context, dgm_solver_step_driven(solver, 1, 1, f));
  }
  double joules;
  assert_ok(s.context, dgm_solver_get_energy(solver, &joules));
  assert_below(joules, 1e-24 * DGM_EPS0); /* The two cancel to rounding. */
  dgm_solver_destroy(solver);
  close_scene(s);
}

static void assert_refused(scene s, const char *words) {
  dgm_solver *solver;
  assert_fails(s.context, dgm_solver_create(s.problem, &path, &solver), DGM_ERR_INPUT, words);
  close_scene(s);
}

static scene walled(dgm_boundary walls, const char *surface, dgm_boundary wall, wave w) {
  const scene s = cube((layers){0}, 1, walls, w);
  set_wall(s, surface, wall);
  return s;
}

static void a_wave_that_does_not_suit_its_background_is_refused(void **state) {
  (void)state;
  const dgm_boundary open = DGM_BOUNDARY_ABSORBING, pec = DGM_BOUNDARY_PEC;
  assert_refused(walled(pec, "zmax", pec, OBLIQUE), "the mesh has none");
  assert_refused(walled(pec, "zmin", open, DOWNWARDS), "enters through no open face");
  assert_refused(walled(pec, "zmax", open, DOWNWARDS), "goes on for ever");
  assert_refused(walled(open, "zmax", pec, OBLIQUE), "goes on for ever");
  scene s = walled(open, "zmin", pec, OBLIQUE);
  set_wall(s, "xmax", pec);
  assert_refused(s, "one such plane only");
  s = walled(open, "zmax", open, OBLIQUE);
  join_sides(s, 1);
  assert_refused(s, "no shift of phase");
  for (int is_lossy = 0; is_lossy < 2; is_lossy++) {
    s = walled(open, "zmax", open, OBLIQUE);
    const dgm_material soil = {9, 1, is_lossy};
    assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &soil));
    assert_fails(s.context,
                 dgm_problem_add_plane_wave(s.problem, "b", OBLIQUE.k, DOWNWARDS.e, NULL),
                 DGM_ERR_INPUT, "at 73.4 degrees");
    assert_refused(s, is_lossy ? "has loss" : "layered background");
  }
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_oblique_wave_crosses_an_empty_box_of_any_shapes),
      cmocka_unit_test(a_ground_plane_adds_the_image),
      cmocka_unit_test(a_pml_lets_the_wave_in_and_holds_none_of_it),
      cmocka_unit_test(side_walls_guide_a_wave_onto_a_mirror),
      cmocka_unit_test(steps_keep_their_fourth_order),
      cmocka_unit_test(the_hosts_amplitudes_drive_a_wave_as_its_waveform_does),
      cmocka_unit_test(a_wave_that_does_not_suit_its_background_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
