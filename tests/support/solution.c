#include "support/solution.h"

#include "core/base/numbers.h"
#include "core/element/reference.h"
#include "core/mesh/cell.h"

typedef struct nodal {
  double e[DGM_MAX_NODES][3], h[DGM_MAX_NODES][3];
} nodal;

/* Nodes move a hair into their element, so that each side of a sheet gets its own field. */
static nodal exact_in(scene s, dgm_solver *solver, int32_t element, int nodes, solution_fn solution,
                      const void *user) {
  double xyz[DGM_MAX_NODES][3], middle[3], seconds;
  assert_ok(s.context, dgm_solver_get_nodes(solver, element, 1, xyz[0]));
  assert_ok(s.context, dgm_solver_get_time(solver, NULL, &seconds));
  dgm_mesh_centre(s.mesh, element, middle);
  nodal exact = {0};
  for (int i = 0; i < nodes; i++) {
    for (int x = 0; x < 3; x++) xyz[i][x] += 1e-9 * (middle[x] - xyz[i][x]);
    solution(user, xyz[i], DGM_C0 * seconds, exact.e[i], exact.h[i]);
  }
  return exact;
}

double solution_error(scene s, dgm_options options, solution_fn solution, const void *user,
                      double travel) {
  dgm_solver *solver = start_solver(s, options);
  dgm_plan plan;
  assert_ok(s.context, dgm_solver_get_plan(solver, &plan));
  const int nodes = plan.nodes_per_element;
  assert_true(nodes <= DGM_MAX_NODES);
  for (int32_t k = 0; k < plan.elements; k++) {
    const nodal exact = exact_in(s, solver, k, nodes, solution, user);
    assert_ok(s.context, dgm_solver_set_fields(solver, k, 1, exact.e[0], exact.h[0]));
  }
  assert_ok(s.context, dgm_solver_step(solver, steps_for(solver, travel / DGM_C0)));
  double error = 0;
  for (int32_t k = 0; k < plan.elements; k++) {
    const nodal exact = exact_in(s, solver, k, nodes, solution, user);
    nodal got;
    assert_ok(s.context, dgm_solver_get_fields(solver, k, 1, got.e[0], got.h[0]));
    for (int i = 0; i < nodes; i++) {
      assert_true(isfinite(dgm_norm(got.e[i]) + dgm_norm(got.h[i])));
      error = fmax(error, fmax(dgm_distance(got.e[i], exact.e[i]),
                               DGM_Z0 * dgm_distance(got.h[i], exact.h[i])));
    }
  }
  dgm_solver_destroy(solver);
  close_scene(s);
  return error;
}
