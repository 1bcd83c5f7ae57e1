/* A current sheet launches plane waves, which are compared at every node: next to the sheet too. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/layers.h"
#include "support/rig.h"

/* In metres of travel in vacuum, and in cells of 1 m. */
static const double WIDTH = 3, DELAY = 12, END = 11.5;

static const double DIRECTION[3] = {0.48, 0.64, 0.6}; /* Its part along z does nothing. */

static dgm_options options;

typedef struct sheet {
  dgm_current_kind kind;
  layers grid;
  dgm_precision precision;
  dgm_material below, above;
  bool is_on_floor;
  dgm_boundary wall; /* On the current's surface. */
  double resistance; /* If positive, in its place. */
} sheet;

static const sheet between_materials = {.grid = {.cell = 1, .cells = {2, 2, 2}, .cells_below = 1},
                                        .below = {2, 1, 0},
                                        .above = {1, 1.5, 0}};

static double impedance(const dgm_material *m) { return DGM_Z0 * sqrt(m->mu_r / m->eps_r); }

/* The side's part of the load: in parallel for an electric current, in series for a magnetic one.
 */
static double share_of(const sheet *c, double own, double other) {
  const double r = c->resistance;
  if (r > 0 && c->is_on_floor) return (c->kind == DGM_ELECTRIC_CURRENT ? r : own) / (own + r);
  if (r > 0) return c->kind == DGM_ELECTRIC_CURRENT ? r / (own + 2 * r) : 0.5;
  if (c->wall == DGM_BOUNDARY_NONE)
    return (c->kind == DGM_ELECTRIC_CURRENT ? other : own) / (own + other);
  return c->is_on_floor && c->wall != DGM_BOUNDARY_ABSORBING ? 1 : 0.5;
}

/* E and Z0 H, in V/m. */
static void exact_fields(const sheet *c, double z, bool is_above, double travel,
                         double fields[2][3]) {
  const dgm_material *m = is_above ? &c->above : &c->below;
  const double own = impedance(m), height = c->is_on_floor ? z : z - 1;
  const double u = (travel - DELAY - fabs(height) * sqrt(m->eps_r * m->mu_r)) / WIDTH;
  const double wave = -share_of(c, own, impedance(is_above ? &c->below : &c->above)) * exp(-u * u);
  const double along[3] = {DIRECTION[0], DIRECTION[1], 0},
               away[3] = {0, 0, is_above || c->is_on_floor ? 1 : -1};
  double across[3];
  dgm_cross(away, along, across);
  for (int x = 0; x < 3; x++) {
    const bool is_electric = c->kind == DGM_ELECTRIC_CURRENT;
    fields[0][x] = wave * (is_electric ? own / DGM_Z0 * along[x] : -across[x]);
    fields[1][x] = wave * (is_electric ? across[x] : DGM_Z0 / own * along[x]);
  }
}

static double *nodes_of(const rig *r) {
  double *xyz = calloc(3 * r->plan.elements * r->plan.nodes_per_element, sizeof *xyz);
  assert_ok(r->context, dgm_solver_get_nodes(r->solver, 0, r->plan.elements, xyz));
  return xyz;
}

static double largest_error(const sheet *c, rig *r) {
  double seconds, error = 0, *xyz = nodes_of(r);
  assert_ok(r->context, dgm_solver_get_time(r->solver, NULL, &seconds));
  const rig_values got = rig_fields(r);
  const int n = r->plan.nodes_per_element;
  for (int64_t e = 0; e < r->plan.elements; e++) {
    double middle = 0, exact[2][3];
    for (int64_t i = e * n; i < (e + 1) * n; i++) middle += (xyz[3 * i + 2] - 1) / n;
    for (int64_t i = e * n; i < (e + 1) * n; i++) {
      exact_fields(c, xyz[3 * i + 2], middle > 0, seconds * DGM_C0, exact);
      const double here = dgm_distance(exact[0], got.values + 3 * i) +
                          dgm_distance(exact[1], got.values + got.count / 2 + 3 * i);
      if (!(here <= error)) error = here;
    }
  }
  free(xyz);
  free(got.values);
  return error;
}

/* In a periodic box with absorbing ends. The waves are of about 0.5 V/m. */
static double sheet_error(sheet c, int order) {
  const scene s = layered_scene(c.grid);
  const char *on = c.is_on_floor ? "zmin" : "between";
  assert_ok(s.context, dgm_problem_set_order(s.problem, order));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &c.below));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &c.above));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_ABSORBING));
  assert_ok(s.context, c.resistance > 0 ? dgm_problem_set_resistance(s.problem, on, c.resistance)
                                        : dgm_problem_set_boundary(s.problem, on, c.wall));
  if (c.is_on_floor)
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
  join_sides(s, 2);
  const dgm_waveform gaussian = {.kind = DGM_WAVEFORM_GAUSSIAN,
                                 .amplitude = c.kind == DGM_ELECTRIC_CURRENT ? 1 / DGM_Z0 : 1,
                                 .width = WIDTH / DGM_C0,
                                 .delay = DELAY / DGM_C0};
  assert_ok(s.context,
            dgm_problem_add_surface_current(s.problem, "sheet", on, DIRECTION, c.kind, &gaussian));
  rig r = {.context = s.context, .mesh = s.mesh, .problem = s.problem};
  dgm_options chosen = options;
  chosen.precision = c.precision;
  rig_start(&r, chosen);
  rig_step(&r, steps_for(r.solver, END / DGM_C0));
  const double error = largest_error(&c, &r);
  rig_destroy(&r);
  return error;
}

/* The tolerances are a few times the error of the waves themselves on these cells. */
static void both_kinds_launch_their_waves_between_materials_on_every_shape(void **state) {
  (void)state;
  for (int i = 0; i < 2 * MIX_COUNT; i++) {
    sheet c = between_materials;
    c.kind = (dgm_current_kind)(i % 2);
    c.grid.mix = (mix_kind)(i / 2);
    c.grid.shuffle = 7;
    c.precision = i % 3 ? DGM_DOUBLE : DGM_SINGLE;
    assert_below(sheet_error(c, 3), 2e-3);
  }
}

static void error_falls_with_the_order_in_curved_cells(void **state) {
  (void)state;
  for (int kind = 0; kind < 2; kind++) {
    sheet c = between_materials;
    c.kind = (dgm_current_kind)kind;
    c.grid.mix = MIX_ALL;
    c.grid.geometry_order = 2;
    c.grid.bend = 0.1;
    const double coarse = sheet_error(c, 2);
    assert_below(sheet_error(c, 4), fmin(coarse / 10, 2e-3));
    c.is_on_floor = true;
    c.wall = DGM_BOUNDARY_ABSORBING;
    c.above = c.below;
    assert_below(sheet_error(c, 4), 2e-3);
  }
}

static void each_wall_takes_its_share(void **state) {
  (void)state;
  const sheet walls[] = {
      {DGM_ELECTRIC_CURRENT, .is_on_floor = true, .wall = DGM_BOUNDARY_PMC},
      {DGM_MAGNETIC_CURRENT, .is_on_floor = true, .wall = DGM_BOUNDARY_PEC},
      {DGM_ELECTRIC_CURRENT, .is_on_floor = true, .wall = DGM_BOUNDARY_ABSORBING},
      {DGM_MAGNETIC_CURRENT, .is_on_floor = true, .wall = DGM_BOUNDARY_ABSORBING},
      {DGM_ELECTRIC_CURRENT, .wall = DGM_BOUNDARY_PMC},
      {DGM_MAGNETIC_CURRENT, .wall = DGM_BOUNDARY_PEC},
      {DGM_ELECTRIC_CURRENT, .is_on_floor = true, .resistance = 150},
      {DGM_MAGNETIC_CURRENT, .is_on_floor = true, .resistance = 150},
      {DGM_ELECTRIC_CURRENT, .resistance = 150},
      {DGM_MAGNETIC_CURRENT, .resistance = 150}};
  for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
    sheet c = walls[i];
    c.grid = between_materials.grid;
    c.below = c.above = between_materials.below;
    assert_below(sheet_error(c, 3), 4e-3);
  }
}

/* Within a metal sphere of the radius R, a steady magnetic current along d holds E = d x r / R,
 * while H falls as -2 d t / (mu R). */
static double ball_error(mix_kind mix, int cells) {
  rig r = rig_create((rig_recipe){.order = 3,
                                  .cells = {cells, cells, cells},
                                  .mix = mix,
                                  .geometry_order = 3,
                                  .is_ball = true});
  const dgm_waveform steady = {.kind = DGM_WAVEFORM_TABLE,
                               .count = 2,
                               .times = (double[]){-1, 1},
                               .values = (double[]){1, 1}};
  for (char wall[] = "1"; wall[0] <= '6'; wall[0]++)
    assert_ok(r.context, dgm_problem_add_surface_current(r.problem, wall, wall, DIRECTION,
                                                         DGM_MAGNETIC_CURRENT, &steady));
  const double travel = 0.4;
  const int64_t steps = rig_start_for(&r, options, travel / DGM_C0);
  double *xyz = nodes_of(&r);
  const rig_values exact = rig_fields(&r);
  for (int64_t i = 0; i < exact.count / 2; i += 3) {
    double radial[3];
    for (int x = 0; x < 3; x++) {
      radial[x] = (xyz[i + x] - r.cavity.min[x] - r.cavity.size[x] / 2) / MIXED_RADIUS;
      exact.values[exact.count / 2 + i + x] = -2 * DIRECTION[x] * travel / MIXED_RADIUS;
    }
    dgm_cross(DIRECTION, radial, exact.values + i);
  }
  assert_ok(r.context, dgm_solver_set_fields(r.solver, 0, r.plan.elements, exact.values, NULL));
  rig_step(&r, steps);
  const rig_values got = rig_fields(&r);
  const double energy = rig_energy(&r);
  for (int64_t i = 0; i < got.count; i++)
    got.values[i] = (got.values[i] - exact.values[i]) / (i < got.count / 2 ? 1 : DGM_Z0);
  assert_ok(r.context, dgm_solver_set_fields(r.solver, 0, r.plan.elements, got.values,
                                             got.values + got.count / 2));
  const double error = sqrt(rig_energy(&r) / energy);
  free(got.values);
  free(exact.values);
  free(xyz);
  rig_destroy(&r);
  return error;
}

/* The current follows the faces, so the error is that of their normals. */
static void current_on_a_sphere_converges(void **state) {
  (void)state;
  for (mix_kind mix = MIX_TETS; mix <= MIX_HEXES; mix++) {
    const double coarse = ball_error(mix, 2);
    assert_below(ball_error(mix, 4), fmin(coarse / 2, 1e-2));
  }
}

static void current_that_its_wall_would_silence_is_refused(void **state) {
  (void)state;
  const struct {
    dgm_current_kind kind;
    dgm_boundary wall;
    const char *words;
  } samples[] = {{DGM_ELECTRIC_CURRENT, DGM_BOUNDARY_PEC, "make the current magnetic"},
                 {DGM_MAGNETIC_CURRENT, DGM_BOUNDARY_PMC, "make the current electric"},
                 {DGM_ELECTRIC_CURRENT, DGM_BOUNDARY_PML, "a current on a pml surface"}};
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
    const scene s = layered_scene(between_materials.grid);
    dgm_solver *solver;
    assign_defaults(s, DGM_BOUNDARY_NONE);
    assert_ok(s.context, dgm_problem_set_band(s.problem, 0, 1e8));
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmin", samples[i].wall));
    assert_fails(
        s.context,
        dgm_problem_add_surface_current(s.problem, "s", NULL, DIRECTION, samples[i].kind, NULL),
        DGM_ERR_INPUT, "the surface is null");
    assert_ok(s.context, dgm_problem_add_surface_current(s.problem, "s", "zmin", DIRECTION,
                                                         samples[i].kind, NULL));
    assert_fails(s.context, dgm_solver_create(s.problem, &options, &solver), DGM_ERR_INPUT,
                 samples[i].words);
    close_scene(s);
  }
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(both_kinds_launch_their_waves_between_materials_on_every_shape),
      cmocka_unit_test(error_falls_with_the_order_in_curved_cells),
      cmocka_unit_test(each_wall_takes_its_share),
      cmocka_unit_test(current_on_a_sphere_converges),
      cmocka_unit_test(current_that_its_wall_would_silence_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
