/* A host that owns the time loop: it sets the TM110 mode in a metal box, steps, watches a probe and
 * measures the mode's period from the probe's zero crossings. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <dgmaxwell.h>

static const double PI = 3.14159265358979323846, C0 = 299792458;
static const double LOW[3] = {0, 0, 0}, HIGH[3] = {0.10, 0.07, 0.02}; /* Metres. */

static dgm_context *context;

static void check(dgm_status status) {
  if (status == DGM_OK) return;
  fprintf(stderr, "%s: %s\n", dgm_status_text(status), dgm_context_message(context));
  exit(EXIT_FAILURE);
}

static void set_mode(dgm_solver *solver) {
  dgm_plan plan;
  check(dgm_solver_get_plan(solver, &plan));
  const int64_t nodes = plan.elements * plan.nodes_per_element;
  double(*xyz)[3] = calloc(nodes, sizeof *xyz), (*e)[3] = calloc(nodes, sizeof *e);
  if (!xyz || !e) abort();
  check(dgm_solver_get_nodes(solver, 0, plan.elements, *xyz));
  for (int64_t i = 0; i < nodes; i++)
    e[i][2] = sin(PI * xyz[i][0] / HIGH[0]) * sin(PI * xyz[i][1] / HIGH[1]);
  check(dgm_solver_set_fields(solver, 0, plan.elements, *e, NULL));
  free(xyz);
  free(e);
}

/* Steps until Ez at the probe next changes sign, and returns the time at which it did. */
static double step_to_crossing(dgm_solver *solver, double *time, double *ez) {
  for (;;) {
    double row[7]; /* The time, then Ex, Ey, Ez, Hx, Hy, Hz. */
    int64_t count;
    check(dgm_solver_read_samples(solver, 1, row, &count));
    check(dgm_solver_step(solver, 1));
    const double earlier_time = *time, earlier_ez = *ez;
    *time = row[0];
    *ez = row[3];
    if (*ez * earlier_ez < 0) return *time - (*time - earlier_time) * *ez / (*ez - earlier_ez);
  }
}

int main(void) {
  dgm_mesh *mesh;
  dgm_problem *problem;
  dgm_solver *solver;
  check(dgm_context_create(&context));
  check(dgm_mesh_create_box(context, LOW, HIGH, (const int[]){4, 3, 1}, DGM_TET, &mesh));
  check(dgm_problem_create(mesh, &problem));
  check(dgm_problem_set_boundary(problem, NULL, DGM_BOUNDARY_PEC));
  check(dgm_problem_add_probe(problem, "probe", (const double[]){0.04, 0.03, 0.01}));
  check(dgm_solver_create(problem, NULL, &solver));
  check(dgm_solver_allocate(solver));
  set_mode(solver);

  double time = 0, ez = 0;
  const double first = step_to_crossing(solver, &time, &ez);
  step_to_crossing(solver, &time, &ez);
  const double found = 1 / (step_to_crossing(solver, &time, &ez) - first);
  const double exact = C0 / 2 * hypot(1 / HIGH[0], 1 / HIGH[1]);
  printf("TM110 rings at %.5f GHz; the exact value is %.5f GHz\n", found / 1e9, exact / 1e9);

  dgm_solver_destroy(solver);
  dgm_problem_destroy(problem);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
  return fabs(found / exact - 1) < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
