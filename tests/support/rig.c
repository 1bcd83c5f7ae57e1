#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"

static void *zeroed(int64_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) abort();
  return block;
}

rig rig_create_in(dgrun_cavity box, int order, const mixed_recipe *recipe) {
  rig r = {.cavity = box};
  assert_int_equal(dgm_context_create(&r.context), DGM_OK);
  r.mesh = mixed_create(r.context, recipe, &box);
  const dgm_material vacuum = {.eps_r = 1, .mu_r = 1};
  assert_ok(r.context, dgm_problem_create(r.mesh, &r.problem));
  assert_ok(r.context, dgm_problem_set_order(r.problem, order));
  assert_ok(r.context, dgm_problem_set_material(r.problem, NULL, &vacuum));
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_PEC));
  return r;
}

rig rig_create(rig_recipe recipe) {
  const double m = recipe.metres > 0 ? recipe.metres : 1;
  const dgrun_cavity box = {.min = {-0.3 * m, 0.2 * m, 0}, .size = {m, 0.9 * m, 0.8 * m}};
  const mixed_recipe mesh = {.mix = recipe.mix,
                             .cells = {recipe.cells[0], recipe.cells[1], recipe.cells[2]},
                             .geometry_order = recipe.geometry_order,
                             .jitter = recipe.jitter,
                             .warp = recipe.warp,
                             .grading = recipe.grading,
                             .shuffle = recipe.shuffle,
                             .is_ball = recipe.is_ball};
  return rig_create_in(box, recipe.order, &mesh);
}

void rig_destroy(rig *r) {
  dgm_solver_destroy(r->solver);
  dgm_problem_destroy(r->problem);
  dgm_mesh_destroy(r->mesh);
  dgm_context_destroy(r->context);
}

void rig_add_media(rig *r) {
  const dgm_material magnetic = {.eps_r = 1.2, .mu_r = 2};
  const dgm_material lossy = {.eps_r = 4, .mu_r = 1, .sigma = 0.01 / r->cavity.size[0]};
  assert_ok(r->context, dgm_problem_set_material(r->problem, "1", &magnetic));
  assert_ok(r->context, dgm_problem_set_material(r->problem, "2", &lossy));
  assert_ok(r->context, dgm_problem_set_boundary(r->problem, "1", DGM_BOUNDARY_PMC));
  assert_ok(r->context, dgm_problem_set_boundary(r->problem, "2", DGM_BOUNDARY_ABSORBING));
}

void rig_scatter_point(const rig *r, int seed, double point[3]) {
  for (int c = 0; c < 3; c++)
    point[c] = r->cavity.min[c] + r->cavity.size[c] * (0.5 + 0.45 * dgm_noise(3 * seed + c));
}

void rig_add_sources(rig *r) {
  const double frequency = dgrun_cavity_frequency(&r->cavity);
  for (int i = 0; i < 2; i++) {
    /* This moment makes fields about as strong as the mode's. */
    const dgm_waveform waveform = {.kind = DGM_WAVEFORM_GAUSSIAN,
                                   .amplitude = 1e-4 * pow(r->cavity.size[0], 2),
                                   .delay = 0.1 * i / frequency,
                                   .width = 0.5 / frequency,
                                   .frequency = (1 + i) * frequency};
    const double direction[3] = {1, i - 0.5, 2};
    double at[3];
    rig_scatter_point(r, RIG_PROBES + i, at);
    assert_ok(r->context,
              dgm_problem_add_dipole(r->problem, i ? "late" : "early", at, direction, &waveform));
  }
}

void rig_add_probes(rig *r) {
  for (int i = 0; i < RIG_PROBES; i++) {
    char name[16];
    double at[3];
    snprintf(name, sizeof name, "p%d", i);
    rig_scatter_point(r, i, at);
    assert_ok(r->context, dgm_problem_add_probe(r->problem, name, at));
  }
}

void rig_plan(rig *r, dgm_options options) {
  dgm_solver_destroy(r->solver);
  assert_ok(r->context, dgm_solver_create(r->problem, &options, &r->solver));
  assert_ok(r->context, dgm_solver_get_plan(r->solver, &r->plan));
}

void rig_start(rig *r, dgm_options options) {
  rig_plan(r, options);
  assert_ok(r->context, dgm_solver_allocate(r->solver));
}

int64_t rig_start_for(rig *r, dgm_options options, double seconds) {
  rig_start(r, options);
  const int64_t steps = (int64_t)ceil(seconds / r->plan.time_step);
  /* Planning again would cost more than most tests' steps. */
  r->solver->plan.time_step = r->plan.time_step = seconds / (double)steps;
  return steps;
}

double rig_mode_error(rig_recipe recipe, dgm_options options, double periods) {
  rig r = rig_create(recipe);
  const int64_t steps = rig_start_for(&r, options, periods / dgrun_cavity_frequency(&r.cavity));
  rig_set_mode(&r);
  rig_step(&r, steps);
  double error;
  assert_ok(r.context, dgrun_cavity_take_error(&r.cavity, r.solver, &error));
  rig_destroy(&r);
  return error;
}

void rig_set_mode(rig *r) { assert_ok(r->context, dgrun_cavity_set_mode(&r->cavity, r->solver)); }

void rig_set_noise(rig *r) {
  const int64_t half = 3 * r->plan.elements * r->plan.nodes_per_element;
  double *values = zeroed(2 * half, sizeof *values);
  for (int64_t i = 0; i < 2 * half; i++) values[i] = dgm_noise(i) / (i < half ? 1 : DGM_Z0);
  assert_ok(r->context,
            dgm_solver_set_fields(r->solver, 0, r->plan.elements, values, values + half));
  free(values);
}

void rig_step(rig *r, int64_t steps) { assert_ok(r->context, dgm_solver_step(r->solver, steps)); }

double rig_energy(rig *r) {
  double joules;
  assert_ok(r->context, dgm_solver_get_energy(r->solver, &joules));
  return joules;
}

rig_values rig_fields(rig *r) {
  const int64_t half = 3 * r->plan.elements * r->plan.nodes_per_element;
  double *values = zeroed(2 * half, sizeof *values);
  assert_ok(r->context,
            dgm_solver_get_fields(r->solver, 0, r->plan.elements, values, values + half));
  for (int64_t i = half; i < 2 * half; i++) values[i] *= DGM_Z0;
  return (rig_values){2 * half, values};
}

rig_values rig_samples(rig *r) {
  const int64_t capacity = r->plan.buffered_steps + 1;
  double *values = zeroed(capacity * RIG_COLUMNS, sizeof *values);
  int64_t rows;
  assert_ok(r->context, dgm_solver_read_samples(r->solver, capacity, values, &rows));
  for (int64_t i = 0; i < rows * RIG_COLUMNS; i++)
    if ((i % RIG_COLUMNS - 1) % 6 >= 3) values[i] *= DGM_Z0;
  return (rig_values){rows * RIG_COLUMNS, values};
}

double rig_distance(rig_values a, rig_values b) {
  assert_int_equal(a.count, b.count);
  double difference = 0, size = 0;
  for (int64_t i = 0; i < a.count; i++) {
    difference += (a.values[i] - b.values[i]) * (a.values[i] - b.values[i]);
    size += b.values[i] * b.values[i];
  }
  return sqrt(difference / size);
}
