/* The long form takes a million steps. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/layers.h"

static dgm_options options;
static bool is_long;

/* A substrate on a ground plane, under air, in the corner of two unlike walls. */
static scene lopsided_scene(void) {
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 2}, .cells_below = 1});
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &(dgm_material){4, 1, 0}));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &(dgm_material){1, 1, 0}));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "zmin", DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "xmax", DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymin", DGM_BOUNDARY_PMC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PML));
  return s;
}

/* How far one step moves E, which static fields do not hide. */
static double motion(scene s, dgm_solver *solver, const dgm_plan *plan) {
  const int64_t n = 3 * plan->elements * plan->nodes_per_element;
  double *e = calloc(2 * n, sizeof *e), sum = 0;
  assert_ok(s.context, dgm_solver_get_fields(solver, 0, plan->elements, e, NULL));
  assert_ok(s.context, dgm_solver_step(solver, 1));
  assert_ok(s.context, dgm_solver_get_fields(solver, 0, plan->elements, e + n, NULL));
  for (int64_t i = 0; i < n; i++) sum += pow(e[n + i] - e[i], 2);
  free(e);
  return sqrt(sum);
}

static void set_noise(scene s, dgm_solver *solver, const dgm_plan *plan) {
  const int64_t n = 3 * plan->elements * plan->nodes_per_element;
  double *fields = calloc(2 * n, sizeof *fields);
  for (int64_t i = 0; i < 2 * n; i++) fields[i] = dgm_noise(i) / (i < n ? 1 : DGM_Z0);
  assert_ok(s.context, dgm_solver_set_fields(solver, 0, plan->elements, fields, fields + n));
  free(fields);
}

/* Noise holds every mode. The waves leave, and the static fields creep ever more slowly, down to
 * the rounding of fields of 1 V/m. */
static void noise_comes_to_rest(void **state) {
  (void)state;
  const scene s = lopsided_scene();
  dgm_solver *solver = start_solver(s, options);
  dgm_plan plan;
  assert_ok(s.context, dgm_solver_get_plan(solver, &plan));
  set_noise(s, solver, &plan);
  const double first = motion(s, solver, &plan);
  double latest = first;
  for (int i = 1; i <= (is_long ? 10 : 4); i++) {
    assert_ok(s.context, dgm_solver_step(solver, is_long ? 100000 : 750));
    const double now = motion(s, solver, &plan);
    if (is_long) printf("after %d00000 steps, one more moves E by %.2g\n", i, now / first);
    assert_below(now, fmax(latest, 1e-13));
    latest = now;
  }
  assert_below(latest, 1e-5 * first);
  dgm_solver_destroy(solver);
  close_scene(s);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  is_long = wants_long_tests(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(noise_comes_to_rest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
