#include "support/column.h"

#include "core/base/numbers.h"

enum { CELLS = 16, ELEMENTS = 6 * CELLS, ORDER = 7, NODES = 120 };

double plane_pulse(double from_middle) { return exp(-from_middle * from_middle / 1.21); }

static scene open_column(column c) {
  const scene s =
      layered_scene((layers){.cell = 1, .cells = {1, 1, CELLS}, .cells_below = CELLS / 2});
  assign_defaults(s, c.between);
  assert_ok(s.context, dgm_problem_set_order(s.problem, ORDER));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &c.below));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &c.above));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymin", DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymax", DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmin", c.ends));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmax", c.ends));
  return s;
}

/* Nodes move a hair into their element, so that each side of a sheet gets its own field. */
static void fill_exact(dgm_solver *solver, int element, const column *c, plane_solution solution,
                       double e[NODES][3], double h[NODES][3]) {
  double xyz[NODES][3], seconds, middle = 0;
  assert_int_equal(dgm_solver_get_nodes(solver, element, 1, xyz[0]), DGM_OK);
  assert_int_equal(dgm_solver_get_time(solver, NULL, &seconds), DGM_OK);
  for (int i = 0; i < NODES; i++) middle += xyz[i][2] / NODES;
  for (int i = 0; i < NODES; i++) {
    const plane_field field =
        solution(c, xyz[i][2] + 1e-9 * (middle - xyz[i][2]), DGM_C0 * seconds);
    e[i][0] = field.ex;
    h[i][1] = field.hy;
  }
}

double column_error(dgm_options options, column c, plane_solution solution, double travel) {
  const scene s = open_column(c);
  dgm_solver *solver = start_solver(s, options);
  double e[NODES][3] = {{0}}, h[NODES][3] = {{0}}, got_e[NODES][3], got_h[NODES][3], error = 0;
  for (int k = 0; k < ELEMENTS; k++) {
    fill_exact(solver, k, &c, solution, e, h);
    assert_ok(s.context, dgm_solver_set_fields(solver, k, 1, e[0], h[0]));
  }
  assert_ok(s.context, dgm_solver_step(solver, steps_for(solver, travel / DGM_C0)));
  for (int k = 0; k < ELEMENTS; k++) {
    fill_exact(solver, k, &c, solution, e, h);
    assert_ok(s.context, dgm_solver_get_fields(solver, k, 1, got_e[0], got_h[0]));
    for (int i = 0; i < NODES; i++) {
      assert_true(isfinite(dgm_norm(got_e[i]) + dgm_norm(got_h[i])));
      error =
          fmax(error, fmax(dgm_distance(got_e[i], e[i]), DGM_Z0 * dgm_distance(got_h[i], h[i])));
    }
  }
  dgm_solver_destroy(solver);
  close_scene(s);
  return error;
}
