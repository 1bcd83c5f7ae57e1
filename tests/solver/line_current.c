/* Line currents in a metal box, against the sum of many exact dipoles. Lengths count in cells. */
#include <string.h>

#include "core/base/numbers.h"
#include "core/element/quadrature.h"
#include "support/images.h"
#include "support/layers.h"

enum { ORDER = 4, PROBES = 2, COMPARED_ROWS = 20, DIPOLES_PER_SEGMENT = 12 };

static const double DURATION = 9, TRAVEL = 10, CELL = 25;

static dgm_options options;

typedef struct trial {
  layers grid;
  dgm_precision precision;
  dgm_boundary between; /* A sheet hides all that lies above it. */
  int count;
  double path[4][3];
  double speed, decay; /* The speed is a share of that of light. */
  double probes[PROBES][3];
} trial;

static const trial stroke = {.grid = {.cell = CELL, .cells = {5, 2, 3}},
                             .count = 2,
                             .path = {{0.8, 0.7, 0}, {0.8, 0.7, 2.3}},
                             .speed = 0.5,
                             .probes = {{3.7, 0.7, 0}, {3.9, 1.6, 1.4}}};

static void add_exact_fields(const trial *t, const double probe[3], double travel,
                             double fields[2][3]) {
  const double top = t->between ? t->grid.cells_below : t->grid.cells[2];
  const image_box box = {{t->grid.cells[0], t->grid.cells[1], top}, DGM_BOUNDARY_PEC, 0};
  double points[DIPOLES_PER_SEGMENT], weights[DIPOLES_PER_SEGMENT], before = 0;
  dgm_gauss(DIPOLES_PER_SEGMENT, points, weights);
  for (int i = 0; i + 1 < t->count; i++) {
    double step[3];
    dgm_subtract(t->path[i + 1], t->path[i], step);
    const double part = t->path[i + 1][2] > top ? (top - t->path[i][2]) / step[2] : 1;
    for (int k = 0; k < DIPOLES_PER_SEGMENT; k++) {
      const double arc = before + part * points[k] * dgm_norm(step);
      const double moment = part * weights[k] * (t->decay > 0 ? exp(-arc / t->decay) : 1);
      point_source dipole = {.duration = DURATION};
      for (int x = 0; x < 3; x++) {
        dipole.at[x] = t->path[i][x] + part * points[k] * step[x];
        dipole.direction[x] = moment * step[x];
      }
      add_images(&box, &dipole, probe, travel - (t->speed > 0 ? arc / t->speed : 0), fields);
    }
    before += dgm_norm(step);
  }
}

static scene open_trial(const trial *t) {
  const scene s = layered_scene(t->grid);
  assert_ok(s.context, dgm_problem_set_order(s.problem, ORDER));
  assign_defaults(s, t->between);
  double path[4][3], at[3];
  for (int i = 0; i < 12; i++) path[i / 3][i % 3] = CELL * t->path[i / 3][i % 3];
  pulse_samples samples;
  const dgm_waveform table = tabulate_pulse(DURATION, CELL / DGM_C0, &samples);
  assert_ok(s.context, dgm_problem_add_line_current(s.problem, "line", t->count, &path[0][0],
                                                    t->speed * DGM_C0, t->decay * CELL, &table));
  for (int p = 0; p < PROBES; p++) {
    for (int x = 0; x < 3; x++) at[x] = CELL * t->probes[p][x];
    assert_ok(s.context, dgm_problem_add_probe(s.problem, (char[]){(char)('a' + p), 0}, at));
  }
  return s;
}

/* The probes are near the clearance, and the pulse is long enough to leave only its error. */
static void check_trial(trial t) {
  if (t.grid.cells_below == 0) t.grid.cells_below = 1;
  const scene s = open_trial(&t);
  dgm_options chosen = options;
  chosen.precision = t.precision;
  dgm_solver *solver = start_solver(s, chosen);
  const int64_t steps = steps_for(solver, TRAVEL * CELL / DGM_C0);
  double error[2] = {0}, peak[2] = {0}, row[1 + 6 * PROBES];
  for (int compared = 0; compared < COMPARED_ROWS; compared++) {
    assert_ok(s.context, dgm_solver_step(solver, steps / COMPARED_ROWS + 1));
    for (int64_t count = 1; count > 0;)
      assert_ok(s.context, dgm_solver_read_samples(solver, 1, row, &count));
    for (int p = 0; p < PROBES; p++) {
      double exact[2][3] = {{0}};
      add_exact_fields(&t, t.probes[p], row[0] * DGM_C0 / CELL, exact);
      for (int f = 0; f < 2; f++) {
        for (int x = 0; x < 3; x++) exact[f][x] *= (f ? 1 : DGM_Z0) / CELL;
        assert_true(isfinite(dgm_norm(row + 1 + 6 * p + 3 * f)));
        error[f] = fmax(error[f], dgm_distance(exact[f], row + 1 + 6 * p + 3 * f));
        peak[f] = fmax(peak[f], dgm_norm(exact[f]));
      }
    }
  }
  assert_below(error[0] / peak[0], 2e-3);
  assert_below(error[1] / peak[1], 2e-3);
  dgm_solver_destroy(solver);
  close_scene(s);
}

static void stroke_from_a_metal_floor_is_right_in_both_precisions(void **state) {
  (void)state;
  trial t = stroke;
  check_trial(t);
  t.precision = DGM_SINGLE;
  t.decay = 1.5;
  check_trial(t);
}

static void bent_line_carries_its_delay_and_decay_round_the_corners(void **state) {
  (void)state;
  trial t = stroke;
  t.count = 4;
  memcpy(t.path, (double[4][3]){{0.3, 0.4, 0.6}, {1, 1, 1}, {1, 1, 2}, {0.9, 1.1, 2.1}},
         sizeof t.path);
  t.speed = 1;
  t.decay = 4;
  check_trial(t);
}

/* Its own charges cancel, so any that the quadrature left would show. */
static void closed_loop_without_delay_is_right(void **state) {
  (void)state;
  trial t = stroke;
  t.count = 4;
  memcpy(t.path, (double[4][3]){{0.2, 0.7, 0.6}, {1, 1.5, 1.2}, {0.9, 0.4, 2.2}, {0.2, 0.7, 0.6}},
         sizeof t.path);
  t.speed = 0;
  check_trial(t);
}

static void fast_line_shares_its_signals_among_mixed_shapes(void **state) {
  (void)state;
  trial t = stroke;
  t.grid.mix = MIX_ALL;
  t.grid.cells[0] = 6;
  t.path[1][2] = 3;
  t.speed = 20;
  for (int p = 0; p < PROBES; p++) t.probes[p][0] += 1.5;
  check_trial(t);
}

static void sheet_hides_the_part_of_a_line_beyond_it(void **state) {
  (void)state;
  trial t = stroke;
  t.grid.cells_below = 2;
  t.between = DGM_BOUNDARY_PEC;
  t.path[0][2] = 0.9;
  t.path[1][2] = 2.4;
  check_trial(t);
}

static void probes_know_their_distance_from_the_line_and_its_periodic_copies(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {6, 2, 3}, .cells_below = 1});
  const double path[] = {0.5, 1, 0, 0.5, 1, 2}, at[] = {5, 1, 1.3}, above[] = {0.5, 1, 2.5};
  assert_ok(s.context, dgm_problem_add_line_current(s.problem, "line", 2, path, 0, 0, NULL));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "beside", at));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "above", above));
  const double distances[2][2] = {{4.5, 0.5}, {1.5, 0.5}};
  for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
    join_sides(s, is_periodic);
    for (int p = 0; p < 2; p++) {
      dgm_resolution r;
      assert_ok(s.context, dgm_problem_get_probe_resolution(s.problem, p, &r));
      assert_near(r.source_distance, distances[is_periodic][p], 1e-12);
      assert_between(r.source_clearance / r.element_size, 2.6, 3.1); /* The table's, at order 3. */
    }
  }
  close_scene(s);
}

static int with_a_notch(const double place[3]) {
  return place[2] < 0.5 || fabs(place[0] - 0.5) > 0.1;
}

static void wrong_lines_are_refused(void **state) {
  (void)state;
  dgm_context *context;
  dgm_problem *problem;
  dgm_solver *solver;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  dgm_mesh *mesh =
      mixed_create(context, &(mixed_recipe){.cells = {5, 1, 2}, .region_at = with_a_notch},
                   &(dgrun_cavity){.size = {5, 1, 2}});
  assert_ok(context, dgm_problem_create(mesh, &problem));
  assert_ok(context, dgm_problem_set_boundary(problem, NULL, DGM_BOUNDARY_PEC));
  const double grazing[] = {0.5, 0.5, 1.016, 4.5, 0.5, 0.976}, low[] = {1, 0.5, 0.5, 4, 0.5, 0.5};
  assert_fails(context, dgm_problem_add_line_current(problem, "a", 2, grazing, 0, 0, NULL),
               DGM_ERR_INPUT, "leaves the mesh at (2, 0.5, 1.001) m");
  assert_fails(context, dgm_problem_add_line_current(problem, "a", 2, NULL, 0, 0, NULL),
               DGM_ERR_INPUT, "has 0 points");
  assert_fails(context, dgm_problem_add_line_current(problem, "a", 2, low, NAN, 0, NULL),
               DGM_ERR_INPUT, "the speed is nan");
  assert_int_equal(dgm_problem_add_line_current(NULL, "a", 2, low, 0, 0, NULL), DGM_ERR_STATE);
  assert_ok(context, dgm_problem_add_line_current(problem, "a", 2, low, 1e8, 0,
                                                  &(dgm_waveform){.kind = DGM_WAVEFORM_HOST}));
  assert_fails(context, dgm_solver_create(problem, &options, &solver), DGM_ERR_INPUT,
               "cannot be DGM_WAVEFORM_HOST");
  dgm_problem_destroy(problem);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(stroke_from_a_metal_floor_is_right_in_both_precisions),
      cmocka_unit_test(bent_line_carries_its_delay_and_decay_round_the_corners),
      cmocka_unit_test(closed_loop_without_delay_is_right),
      cmocka_unit_test(fast_line_shares_its_signals_among_mixed_shapes),
      cmocka_unit_test(sheet_hides_the_part_of_a_line_beyond_it),
      cmocka_unit_test(probes_know_their_distance_from_the_line_and_its_periodic_copies),
      cmocka_unit_test(wrong_lines_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
