#include "support/column.h"

#include "support/solution.h"

enum { CELLS = 16 };

double plane_pulse(double from_middle) { return exp(-from_middle * from_middle / 1.21); }

static scene open_column(layers grid, int width, int order, column c) {
  grid.cell = 1;
  grid.cells[0] = grid.cells[1] = width;
  grid.cells[2] = CELLS;
  grid.cells_below = CELLS / 2;
  const scene s = layered_scene(grid);
  assign_defaults(s, c.between);
  assert_ok(s.context, dgm_problem_set_order(s.problem, order));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &c.below));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &c.above));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymin", DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymax", DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmin", c.ends));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmax", c.ends));
  return s;
}

typedef struct plane {
  column c;
  plane_solution solution;
} plane;

static void fill_plane(const void *user, const double at[3], double travel, double e[3],
                       double h[3]) {
  const plane *p = user;
  const plane_field field = p->solution(&p->c, at[2], travel);
  e[0] = field.ex;
  h[1] = field.hy;
}

double column_error(dgm_options options, column c, plane_solution solution, double travel) {
  return solution_error(open_column((layers){0}, 1, 7, c), options, fill_plane,
                        &(plane){c, solution}, travel);
}

double shaped_column_error(dgm_options options, layers grid, column c, plane_solution solution,
                           double travel) {
  return solution_error(open_column(grid, 2, 4, c), options, fill_plane, &(plane){c, solution},
                        travel);
}
