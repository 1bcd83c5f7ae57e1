/* Which faces a periodic pair joins, and which surfaces are refused. */
#include "core/base/numbers.h"
#include "core/physics/problem.h"
#include "support/layers.h"

#define assert_refused(s, surface, other, words)                                                  \
  assert_fails((s).context, dgm_problem_set_periodic((s).problem, surface, other), DGM_ERR_INPUT, \
               words)

static const layers small = {.cell = 1, .cells = {2, 2, 2}, .cells_below = 1};

/* Each vertex meets its own copy, one side of the box away, and the far face links back. */
static void check_face(scene s, const dgm_assignment *assignment, dgm_face_link side,
                       double tolerance) {
  const dgm_face_link far = dgm_assignment_across(assignment, s.mesh, side.element, side.face);
  const dgm_face_link back = dgm_assignment_across(assignment, s.mesh, far.element, far.face);
  assert_int_equal(assignment->boundary_of[side.element][side.face], DGM_BOUNDARY_NONE);
  assert_int_equal(dgm_compare_faces(&back, &side), 0);
  int32_t own[4], other[4];
  const int size = dgm_mesh_face_vertices(s.mesh, side.element, side.face, own);
  assert_int_equal(dgm_mesh_face_vertices(s.mesh, far.element, far.face, other), size);
  for (int v = 0; v < size; v++) {
    const double *copy = s.mesh->xyz[other[dgm_face_link_vertex(far, size, v)]];
    assert_near(dgm_distance(s.mesh->xyz[own[v]], copy), 3, tolerance);
  }
}

static void check_joined(scene s, double tolerance) {
  dgm_assignment assignment;
  join_sides(s, 3);
  assert_ok(s.context, dgm_problem_assign(s.problem, &assignment));
  for (int g = 0; g < 6; g++)
    for (int64_t i = 0; i < s.mesh->surfaces[g].count; i++)
      check_face(s, &assignment, s.mesh->surfaces[g].faces[i], tolerance);
  dgm_assignment_free(&assignment);
  close_scene(s);
}

static void every_vertex_meets_its_copy_in_any_shape_and_numbering(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    for (int order = 1; order <= 4; order++) {
      const layers grid = {.cell = 1,
                           .cells = {3, 3, 3},
                           .mix = mix,
                           .shuffle = order,
                           .geometry_order = order,
                           .bend = 0.1};
      check_joined(layered_scene(grid), 1e-14);
    }
}

static void mesh_may_be_turned_in_space_and_rounded_to_six_digits(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {3, 3, 3}, .mix = MIX_ALL});
  for (int32_t n = 0; n < s.mesh->node_count; n++) {
    double *p = s.mesh->xyz[n];
    const double turned[3] = {cos(1) * p[0] - sin(1) * p[1], sin(1) * p[0] + cos(1) * p[1], p[2]};
    for (int x = 0; x < 3; x++) p[x] = round(1e4 * (turned[x] + 50)) / 1e4;
  }
  check_joined(s, 2e-4); /* Two roundings. */
}

static void pair_may_be_named_from_both_sides_but_takes_nothing_else(void **state) {
  (void)state;
  const scene s = layered_scene(small);
  assert_ok(s.context, dgm_problem_set_periodic(s.problem, "xmin", "xmax"));
  assert_ok(s.context, dgm_problem_set_periodic(s.problem, "2", "xmin"));
  assert_int_equal(s.problem->choices.passages.count, 2);
  assert_fails(s.context, dgm_problem_set_boundary(s.problem, "xmax", DGM_BOUNDARY_PEC),
               DGM_ERR_INPUT, "\"xmax\" (2) is already periodic");
  assert_refused(s, "ymin", "xmax", "\"xmax\" (2) is already periodic");
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "ymax", DGM_BOUNDARY_PMC));
  assert_refused(s, "ymin", "ymax", "\"ymax\" (4) is already pmc");
  close_scene(s);
}

static void wrong_surfaces_are_refused_and_stay_unassigned(void **state) {
  (void)state;
  const scene s = layered_scene(small);
  assert_int_equal(dgm_problem_set_periodic(NULL, "xmin", "xmax"), DGM_ERR_STATE);
  assert_refused(s, NULL, "xmax", "name both surfaces");
  assert_refused(s, "xmin", NULL, "name both surfaces");
  assert_refused(s, "xmin", "xmx", "did you mean");
  assert_refused(s, "xmin", "1", "is paired with itself");
  assert_refused(s, "zmin", "between", "has 8 faces in the interior");
  assert_refused(s, "xmin", "ymax", "90 degrees from facing opposite ways");
  assert_ok(s.context, dgm_problem_set_periodic(s.problem, "xmin", "xmax"));
  assert_ok(s.context, dgm_problem_set_periodic(s.problem, "ymin", "ymax"));
  close_scene(s);
}

static void surfaces_of_other_counts_or_shapes_are_refused(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {3, 3, 3}});
  s.mesh->surfaces[1].count--;
  assert_refused(s, "xmin", "xmax", "they have 18 and 17 faces; element ");
  assert_refused(s, "xmax", "xmin", "as Gmsh's Periodic Surface does");
  for (int32_t n = 0; n < s.mesh->node_count; n++) s.mesh->xyz[n][0] *= 1 + s.mesh->xyz[n][2] / 3;
  assert_refused(s, "zmin", "zmax", "they span 3 x 3 x 0 m and 6 x 3 x 0 m");
  close_scene(s);
}

static void check_moved_node(const double at[3], const char *words) {
  const scene s =
      layered_scene((layers){.cell = 1, .cells = {2, 2, 2}, .mix = MIX_HEXES, .geometry_order = 2});
  for (int32_t n = 0; n < s.mesh->node_count; n++)
    if (dgm_distance(s.mesh->xyz[n], at) < 1e-9) s.mesh->xyz[n][1] += 0.01;
  assert_refused(s, "xmin", "xmax", words);
  close_scene(s);
}

static void face_that_differs_is_named_with_its_place(void **state) {
  (void)state;
  check_moved_node((double[]){2, 1, 2},
                   "element 4 has a quadrilateral at (0, 0.5, 1.5) m, but there is none with the "
                   "same corners at (2, 0.5, 1.5) m");
  check_moved_node((double[]){2, 0.5, 0.5},
                   "element 0, at (0, 0.5, 0.5) m, and of element 1 have the same corners, but "
                   "their other nodes are up to 0.01 m apart");
}

static void faces_that_look_the_same_way_are_refused(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 2, 1}, .mix = MIX_HEXES});
  dgm_mesh_group *low = &s.mesh->surfaces[0], *high = &s.mesh->surfaces[1];
  high->faces[0] = low->faces[1];
  high->count = 1;
  assert_refused(s, "xmin", "xmax", "overlap, as on element 1");
  low->count = 1;
  assert_refused(s, "xmin", "xmax", "look the same way");
  close_scene(s);
}

static void probe_is_as_near_to_a_source_as_to_its_nearest_copy(void **state) {
  (void)state;
  const scene s = layered_scene(small);
  dgm_resolution resolution;
  join_sides(s, 2);
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", (double[]){0.1, 1.8, 0.1},
                                              (double[]){0, 0, 1}, NULL));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "p", (double[]){1.8, 0.2, 1.3}));
  assert_ok(s.context, dgm_problem_get_probe_resolution(s.problem, 0, &resolution));
  assert_near(resolution.source_distance, 1.3, 1e-14); /* Of (0.3, 0.4, 1.2). */
  close_scene(s);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_vertex_meets_its_copy_in_any_shape_and_numbering),
      cmocka_unit_test(mesh_may_be_turned_in_space_and_rounded_to_six_digits),
      cmocka_unit_test(pair_may_be_named_from_both_sides_but_takes_nothing_else),
      cmocka_unit_test(wrong_surfaces_are_refused_and_stay_unassigned),
      cmocka_unit_test(surfaces_of_other_counts_or_shapes_are_refused),
      cmocka_unit_test(face_that_differs_is_named_with_its_place),
      cmocka_unit_test(faces_that_look_the_same_way_are_refused),
      cmocka_unit_test(probe_is_as_near_to_a_source_as_to_its_nearest_copy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
