/* What a PML continues, what it does for static and ringing fields, and where it is refused. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "dgmaxwell/material.h"
#include "support/column.h"
#include "support/trip.h"

static dgm_options options;

static void set_boundary(scene s, const char *surface, dgm_boundary boundary) {
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, surface, boundary));
}

static plane_field pulse_at_the_top(const column *c, double z, double travel) {
  const double index = sqrt(c->below.eps_r), e = plane_pulse(z - 12 - travel / index);
  return (plane_field){e, e * index / DGM_Z0};
}

/* The distorted columns scatter a little of the pulse into fields that stay. */
static void pulse_leaves_through_faces_of_any_shape_and_geometry_order(void **state) {
  (void)state;
  const dgm_material glass = {2.25, 1, 0};
  const column c = {glass, glass, DGM_BOUNDARY_NONE, DGM_BOUNDARY_PML};
  const layers grids[] = {{.mix = MIX_HEXES, .bend = 0.15, .shuffle = 1},
                          {.mix = MIX_PRISMS, .bend = 0.05, .geometry_order = 3}};
  for (int g = 0; g < 2; g++)
    assert_below(shaped_column_error(options, grids[g], c, pulse_at_the_top, 13), 7e-4);
}

static trip run_scene(scene s, dgm_solver **solver) {
  rig r = {.context = s.context, .solver = *solver = start_solver(s, options)};
  assert_ok(s.context, dgm_solver_get_plan(r.solver, &r.plan));
  return trip_take(&r);
}

/* A slab of index 3 on metal rings when it is a quarter wave thick, and loses half of its field
 * with each round trip. Its cell is periodic, and so must the layers be. */
static void slab_that_radiates_has_its_frequency_and_q(void **state) {
  (void)state;
  const scene s =
      layered_scene((layers){.cell = 1, .cells = {1, 1, 3}, .cells_below = 1, .shuffle = 2});
  const double frequency = DGM_C0 / 12, at[3] = {0.5, 0.4, 0.6}, direction[3] = {1, 0, 0};
  assign_defaults(s, DGM_BOUNDARY_NONE);
  join_sides(s, 2);
  set_boundary(s, "zmax", DGM_BOUNDARY_PML);
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &(dgm_material){9, 1, 0}));
  assert_ok(s.context, dgm_problem_set_band(s.problem, 0.5 * frequency, 1.5 * frequency));
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", at, direction, NULL));
  assert_ok(s.context, dgm_problem_request_resonances(s.problem));
  dgm_solver *solver;
  const trip t = run_scene(s, &solver);
  assert_int_equal(t.count, 1);
  assert_near(t.modes[0].frequency / frequency, 1, 1e-3); /* An echo of -60 dB would do this. */
  assert_near(t.modes[0].q / (DGM_PI / 2 / log(2)), 1, 1e-2);
  dgm_run_destroy(t.run);
  dgm_solver_destroy(solver);
  close_scene(s);
}

/* Of a dipole of 1 C m along z and its images in the three walls through the origin. */
static void static_field(const double source[3], const double at[3], double e[3]) {
  e[0] = e[1] = e[2] = 0;
  for (int image = 0; image < 8; image++) {
    double r[3];
    for (int x = 0; x < 3; x++) r[x] = at[x] - (image >> x & 1 ? -source[x] : source[x]);
    const double length = dgm_norm(r);
    for (int x = 0; x < 3; x++)
      e[x] += (3 * r[2] * r[x] / (length * length) - (x == 2)) /
              (4 * DGM_PI * DGM_EPS0 * pow(length, 3));
  }
}

static void charge_that_stays_has_the_field_of_free_space_and_the_run_ends(void **state) {
  (void)state;
  const scene s =
      layered_scene((layers){.cell = 1, .cells = {3, 3, 3}, .cells_below = 1, .mix = MIX_HEXES});
  const double source[3] = {0.5, 0.5, 0.5}, up[3] = {0, 0, 1}, at[3] = {2.8, 2.6, 2.7},
               width = 3 / DGM_C0;
  const dgm_waveform kick = {.kind = DGM_WAVEFORM_GAUSSIAN,
                             .amplitude = 1 / (width * sqrt(DGM_PI)),
                             .delay = 4 * width,
                             .width = width};
  assign_defaults(s, DGM_BOUNDARY_NONE);
  set_boundary(s, NULL, DGM_BOUNDARY_PML);
  set_boundary(s, "xmin", DGM_BOUNDARY_PMC);
  set_boundary(s, "ymin", DGM_BOUNDARY_PMC);
  set_boundary(s, "zmin", DGM_BOUNDARY_PEC);
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "kick", source, up, &kick));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "corner", at));
  dgm_solver *solver;
  const trip t = run_scene(s, &solver);
  assert_int_equal(t.progress.stop, DGM_STOP_SETTLED);
  double row[7], last[3] = {0}, wanted[3];
  assert_ok(s.context, dgm_solver_step(solver, 1));
  for (int64_t count = 1; count > 0;) {
    assert_ok(s.context, dgm_solver_read_samples(solver, 1, row, &count));
    for (int x = 0; x < 3 && count > 0; x++) last[x] = row[1 + x];
  }
  static_field(source, at, wanted);
  assert_below(dgm_distance(last, wanted) / dgm_norm(wanted),
               0.01); /* As beyond a dipole's clearance. */
  dgm_run_destroy(t.run);
  dgm_solver_destroy(solver);
  close_scene(s);
}

/* A wave along x with E along z, as it is between two plates. */
static void set_wave_below(scene s, dgm_solver *solver, const dgm_plan *plan) {
  const int64_t nodes = plan->nodes_per_element;
  double(*xyz)[3] = calloc(3 * nodes, sizeof *xyz), (*e)[3] = xyz + nodes, (*h)[3] = e + nodes;
  for (int64_t element = 0; element < plan->elements; element++) {
    assert_ok(s.context, dgm_solver_get_nodes(solver, element, 1, *xyz));
    double top = 0;
    for (int n = 0; n < nodes; n++) top = fmax(top, xyz[n][2]);
    for (int n = 0; n < nodes; n++) {
      e[n][2] = top < 1.5 ? plane_pulse(xyz[n][0] - 4) : 0;
      h[n][1] = -e[n][2] / DGM_Z0;
    }
    assert_ok(s.context, dgm_solver_set_fields(solver, element, 1, *e, *h));
  }
  free(xyz);
}

static double energy_of(scene s, dgm_solver *solver) {
  double joules;
  assert_ok(s.context, dgm_solver_get_energy(solver, &joules));
  return joules;
}

/* Were the sheet to end with the mesh, its edge would scatter the wave. Half of the energy is left
 * when the pulse's middle is at the face, as that in the layers does not count. */
static void sheet_goes_on_through_the_layers(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {8, 1, 2}, .cells_below = 1});
  assign_defaults(s, DGM_BOUNDARY_PEC);
  set_boundary(s, "ymin", DGM_BOUNDARY_PMC);
  set_boundary(s, "ymax", DGM_BOUNDARY_PMC);
  set_boundary(s, "xmax", DGM_BOUNDARY_PML);
  dgm_options timed = options;
  timed.time_step = 0.05 / DGM_C0;
  dgm_solver *solver = start_solver(s, timed);
  dgm_plan plan;
  assert_ok(s.context, dgm_solver_get_plan(solver, &plan));
  assert_int_equal(plan.elements, 96);
  set_wave_below(s, solver, &plan);
  const double start = energy_of(s, solver);
  assert_ok(s.context, dgm_solver_step(solver, 80));
  assert_near(energy_of(s, solver) / start, 0.5, 5e-3); /* The scheme's own loss. */
  assert_ok(s.context, dgm_solver_step(solver, 160));
  assert_below(energy_of(s, solver) / start, 1e-4); /* Grid noise. */
  dgm_solver_destroy(solver);
  close_scene(s);
}

static void assert_refused(dgm_context *context, dgm_problem *problem, const char *words) {
  dgm_solver *solver;
  assert_ok(context, dgm_problem_set_boundary(problem, NULL, DGM_BOUNDARY_PML));
  assert_fails(context, dgm_solver_create(problem, &options, &solver), DGM_ERR_INPUT, words);
}

static void round_face_is_refused(void **state) {
  (void)state;
  rig r = rig_create(
      (rig_recipe){.order = 2, .cells = {2, 2, 2}, .geometry_order = 2, .is_ball = true});
  assert_refused(r.context, r.problem, "enclose the model in a box");
  rig_destroy(&r);
}

static void interior_surface_and_skew_tensor_are_refused(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 2}, .cells_below = 1});
  assert_fails(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_PML),
               DGM_ERR_INPUT, "only exterior faces can be pml");
  assign_defaults(s, DGM_BOUNDARY_NONE);
  const double skew[9] = {2, 0.5, 0, 0.5, 2, 0, 0, 0, 2};
  const dgm_material_model model = {.eps_r = 1, .mu_r = 1, .eps_r_tensor = skew};
  assert_ok(s.context, dgm_problem_set_material_model(s.problem, "below", &model));
  assert_refused(s.context, s.problem, "not diagonal");
  close_scene(s);
}

static void layers_that_would_collide_are_refused(void **state) {
  (void)state;
  double xyz[18][3];
  for (int n = 0; n < 18; n++)
    for (int x = 0, rest = n; x < 3; x++, rest /= 3) xyz[n][x] = rest % 3;
  const int32_t sizes[] = {8, 8, 8};
  const int32_t ell[] = {0,  1,  4,  3,  9, 10, 13, 12, 1,  2,  5,  4,
                         10, 11, 14, 13, 3, 4,  7,  6,  12, 13, 16, 15};
  scene s;
  assert_int_equal(dgm_context_create(&s.context), DGM_OK);
  assert_ok(s.context, dgm_mesh_create_mixed(s.context, 18, *xyz, 3, sizes, ell, NULL, 0, NULL,
                                             NULL, 0, &s.mesh));
  assert_ok(s.context, dgm_problem_create(s.mesh, &s.problem));
  assert_refused(s.context, s.problem, "runs into the mesh");
  close_scene(s);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pulse_leaves_through_faces_of_any_shape_and_geometry_order),
      cmocka_unit_test(slab_that_radiates_has_its_frequency_and_q),
      cmocka_unit_test(charge_that_stays_has_the_field_of_free_space_and_the_run_ends),
      cmocka_unit_test(sheet_goes_on_through_the_layers),
      cmocka_unit_test(round_face_is_refused),
      cmocka_unit_test(interior_surface_and_skew_tensor_are_refused),
      cmocka_unit_test(layers_that_would_collide_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
