/* A host with a model of its own: a charged capacitor, which the library solves, rings through an
 * inductor and a resistor, which the host solves. Each step, the host reads the gap's voltage from
 * a probe and hands back its current, spread evenly over the gap. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <dgmaxwell.h>

static const double EPS0 = 8.8541878188e-12, EPS_R = 4;
static const double LOW[3] = {0, 0, 0}, HIGH[3] = {0.01, 0.01, 0.002}; /* Metres. */
static const double HENRIES = 5e-9, OHMS = 10, START_VOLTS = 1, SECONDS = 1.5e-9;

static dgm_context *context;

static void check(dgm_status status) {
  if (status == DGM_OK) return;
  fprintf(stderr, "%s: %s\n", dgm_status_text(status), dgm_context_message(context));
  exit(EXIT_FAILURE);
}

typedef struct circuit {
  double volts, volts_per_second, amperes;
} circuit;

/* From L dI/dt = V - R I, to second order. */
static double amperes_after(const circuit *c, double seconds) {
  const double slope = (c->volts - OHMS * c->amperes) / HENRIES;
  const double bend = (c->volts_per_second - OHMS * slope) / HENRIES;
  return c->amperes + seconds * (slope + seconds / 2 * bend);
}

/* The trapezoidal rule, now that the voltage at the step's end is known. */
static void advance(circuit *c, double h, double volts) {
  const double loss = h * OHMS / (2 * HENRIES);
  c->amperes = ((1 - loss) * c->amperes + h * (c->volts + volts) / (2 * HENRIES)) / (1 + loss);
  c->volts_per_second = (volts - c->volts) / h;
  c->volts = volts;
}

static double exact_volts(double time) {
  const double farads = EPS_R * EPS0 * HIGH[0] * HIGH[1] / HIGH[2], decay = OHMS / (2 * HENRIES);
  const double omega = sqrt(1 / (HENRIES * farads) - decay * decay);
  return START_VOLTS * exp(-decay * time) * (cos(omega * time) + decay / omega * sin(omega * time));
}

static double read_volts(dgm_solver *solver) {
  double row[7]; /* The time, then Ex, Ey, Ez, Hx, Hy, Hz. */
  int64_t count;
  check(dgm_solver_read_samples(solver, 1, row, &count));
  return row[3] * HIGH[2];
}

static void fill_z(int64_t nodes, double (*field)[3], double value) {
  for (int64_t i = 0; i < nodes; i++) field[i][2] = value;
}

/* Returns the voltage's largest error. */
static double discharge(dgm_solver *solver) {
  dgm_plan plan;
  check(dgm_solver_get_plan(solver, &plan));
  const int64_t nodes = plan.elements * plan.nodes_per_element;
  double(*j)[3] = calloc(3 * nodes, sizeof *j), worst = 0; /* At a step's start, middle and end. */
  if (!j) abort();
  fill_z(nodes, j, START_VOLTS / HIGH[2]);
  check(dgm_solver_set_fields(solver, 0, plan.elements, *j, NULL));

  circuit c = {.volts = read_volts(solver)};
  for (double time = 0; time < SECONDS;) {
    for (int k = 0; k < 3; k++)
      fill_z(nodes, j + k * nodes, amperes_after(&c, k * plan.time_step / 2) / (HIGH[0] * HIGH[1]));
    check(dgm_solver_step_with_current(solver, plan.elements, NULL, 0, j[0], j[nodes], j[2 * nodes],
                                       0, NULL));
    advance(&c, plan.time_step, read_volts(solver));
    check(dgm_solver_get_time(solver, NULL, &time));
    const double error = fabs(c.volts - exact_volts(time));
    if (isnan(error) || error > worst) worst = error;
  }
  free(j);
  return worst;
}

int main(void) {
  dgm_mesh *mesh;
  dgm_problem *problem;
  dgm_solver *solver;
  check(dgm_context_create(&context));
  check(dgm_mesh_create_box(context, LOW, HIGH, (const int[]){2, 2, 1}, DGM_HEX, &mesh));
  check(dgm_problem_create(mesh, &problem));
  check(dgm_problem_set_order(problem, 2));
  check(dgm_problem_set_material(problem, NULL, &(dgm_material){.eps_r = EPS_R, .mu_r = 1}));
  check(dgm_problem_set_boundary(problem, "zmin", DGM_BOUNDARY_PEC));
  check(dgm_problem_set_boundary(problem, "zmax", DGM_BOUNDARY_PEC));
  check(dgm_problem_set_boundary(problem, NULL, DGM_BOUNDARY_PMC));
  check(dgm_problem_add_probe(problem, "gap", (const double[]){0.004, 0.003, 0.001}));
  check(dgm_solver_create(problem, NULL, &solver));
  check(dgm_solver_allocate(solver));

  const double worst = discharge(solver);
  printf("The voltage stays within %.1e V of the exact ringing\n", worst);

  dgm_solver_destroy(solver);
  dgm_problem_destroy(problem);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
  return worst < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE; /* The circuit's own (omega h)^2. */
}
