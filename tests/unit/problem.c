#include "core/physics/problem.h"
#include "core/physics/dipole.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/base/suggest.h"
#include "support/layers.h"

#define assert_refused(s, call, words) assert_fails((s).context, call, DGM_ERR_INPUT, words)

static const dgm_material glass = {4, 1, 0}, ferrite = {9, 4, 0};
static const double inside[3] = {0.3, 0.4, 0.5}, up[3] = {0, 0, 1};

static scene small_scene(void) {
  return layered_scene((layers){.cell = 1, .cells = {2, 1, 2}, .cells_below = 1});
}

static dgm_status try_assignment(scene s) {
  dgm_assignment assignment;
  const dgm_status status = dgm_problem_assign(s.problem, &assignment);
  dgm_assignment_free(&assignment);
  return status;
}

static void rename_group(scene s, dgm_mesh_group *group, const char *name) {
  free(group->name);
  group->name = dgm_copy_text(s.context, name);
}

static void nearest_name_allows_for_slips_but_not_for_anything(void **state) {
  (void)state;
  const char *const names[] = {"pec", "pmc", "absorbing", "eps_r", "", NULL};
  assert_string_equal(dgm_suggest("PEC", names), "pec");
  assert_string_equal(dgm_suggest("absrobing", names), "absorbing");
  assert_string_equal(dgm_suggest("abs", names), "absorbing");
  assert_null(dgm_suggest("copper", names));
  assert_null(dgm_suggest("", names));
}

static void bad_values_are_refused_and_change_nothing(void **state) {
  (void)state;
  const scene s = small_scene();
  dgm_problem *p = s.problem;
  assert_refused(s, dgm_problem_set_order(p, 9), "order is 9");
  assert_refused(s, dgm_problem_set_order(p, 0), "from 1 to 8");
  assert_refused(s, dgm_problem_set_band(p, 2, 1), "[2, 1] Hz");
  assert_refused(s, dgm_problem_set_band(p, NAN, 1), "finite");
  assert_refused(s, dgm_problem_set_end_time(p, INFINITY), "end time is inf");
  assert_refused(s, dgm_problem_set_material(p, "below", &(dgm_material){-2, 1, 0}), "eps_r is -2");
  assert_refused(s, dgm_problem_set_material(p, "below", &(dgm_material){1, 0, 0}), "mu_r is 0");
  assert_refused(s, dgm_problem_set_material(p, NULL, &(dgm_material){1, 1, NAN}), "sigma is nan");
  assert_refused(s, dgm_problem_add_dipole(p, "a", inside, (double[3]){0}, NULL),
                 "direction is zero");
  assert_refused(s, dgm_problem_add_dipole(p, "a", (double[3]){0, NAN, 0}, up, NULL),
                 "(0, nan, 0)");
  assert_refused(s, dgm_problem_add_dipole(p, "a", (double[3]){0, 7, 0}, up, NULL), "source \"a\"");
  assert_refused(
      s, dgm_problem_add_dipole(p, "a", inside, up, &(dgm_waveform){.kind = DGM_WAVEFORM_SINE}),
      "frequency is 0");
  assert_refused(s, dgm_problem_add_probe(p, "a", (double[3]){0, 7, 0}), "outside");
  assert_refused(s, dgm_problem_add_probe(p, "", inside), "no name");
  assert_true(p->order == 3 && p->band[1] == 0 && p->end_time == 0);
  assert_true(p->source_count == 0 && p->probe_count == 0);
  assert_ok(s.context, dgm_problem_set_material(p, "below", &glass));
  close_scene(s);
}

static void null_handles_and_arguments_are_survived(void **state) {
  (void)state;
  const scene s = small_scene();
  dgm_problem *none = s.problem;
  dgm_resolution resolution;
  assert_int_equal(dgm_problem_create(NULL, &none), DGM_ERR_STATE);
  assert_null(none);
  const dgm_status statuses[] = {dgm_problem_set_order(none, 1),
                                 dgm_problem_set_band(none, 0, 1),
                                 dgm_problem_set_end_time(none, 1),
                                 dgm_problem_set_material(none, NULL, &glass),
                                 dgm_problem_set_boundary(none, NULL, DGM_BOUNDARY_PEC),
                                 dgm_problem_add_dipole(none, "a", inside, up, NULL),
                                 dgm_problem_add_probe(none, "a", inside),
                                 dgm_problem_request_resonances(none),
                                 dgm_problem_get_resolution(none, &resolution),
                                 dgm_problem_get_probe_resolution(none, 0, &resolution)};
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    assert_int_equal(statuses[i], DGM_ERR_STATE);
  dgm_problem_destroy(none);
  assert_refused(s, dgm_problem_create(s.mesh, NULL), "null");
  assert_refused(s, dgm_problem_set_material(s.problem, NULL, NULL), "null");
  assert_refused(s, dgm_problem_add_dipole(s.problem, NULL, inside, up, NULL), "no name");
  assert_refused(s, dgm_problem_add_dipole(s.problem, "a", inside, NULL, NULL), "null");
  assert_refused(s, dgm_problem_add_probe(s.problem, "a", NULL), "null");
  assert_refused(s, dgm_problem_get_resolution(s.problem, NULL), "null");
  assert_refused(s, dgm_problem_get_probe_resolution(s.problem, 0, &resolution), "no probe 0");
  close_scene(s);
}

static void directions_of_any_length_are_normalised_and_tables_copied(void **state) {
  (void)state;
  const scene s = small_scene();
  double times[] = {0, 1}, values[] = {2, 3};
  const dgm_waveform table = {
      .kind = DGM_WAVEFORM_TABLE, .count = 2, .times = times, .values = values};
  assert_ok(s.context,
            dgm_problem_add_dipole(s.problem, "a", inside, (double[]){3e-200, 0, -4e-200}, &table));
  values[1] = 0;
  assert_near(((const dgm_dipole *)s.problem->sources[0].layout)->direction[2], -0.8, 1e-15);
  assert_near(s.problem->sources[0].waveform.values[1], 3, 0);
  close_scene(s);
}

static void repeated_names_and_groups_are_refused(void **state) {
  (void)state;
  const scene s = small_scene();
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "a", inside, up, NULL));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "a", inside));
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &glass));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "xmax", DGM_BOUNDARY_PMC));
  assert_refused(s, dgm_problem_add_dipole(s.problem, "a", inside, up, NULL), "already taken");
  assert_refused(s, dgm_problem_add_probe(s.problem, "a", inside), "already taken");
  assert_refused(s, dgm_problem_set_material(s.problem, "2", &glass), "\"above\" (2) already has");
  assert_refused(s, dgm_problem_set_boundary(s.problem, "2", DGM_BOUNDARY_PEC), "already pmc");
  close_scene(s);
}

static void unknown_ambiguous_and_empty_groups_are_explained(void **state) {
  (void)state;
  const scene s = small_scene();
  assert_refused(s, dgm_problem_set_material(s.problem, "Abvoe", &glass),
                 "did you mean \"above\"? Its regions are \"below\" (1), \"above\" (2)");
  assert_refused(s, dgm_problem_set_material(s.problem, "xmin", &glass), "that is a surface");
  rename_group(s, &s.mesh->surfaces[1], "xmin");
  rename_group(s, &s.mesh->surfaces[2], "4");
  assert_refused(s, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_PEC),
                 "\"xmin\" (1), \"xmin\" (2)");
  assert_refused(s, dgm_problem_set_boundary(s.problem, "4", DGM_BOUNDARY_PEC), "ambiguous");
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "2", DGM_BOUNDARY_PEC));
  s.mesh->surfaces[4].count = 0;
  assert_refused(s, dgm_problem_set_boundary(s.problem, "zmin", DGM_BOUNDARY_PEC), "has no faces");
  close_scene(s);
}

static void overlapping_groups_must_agree(void **state) {
  (void)state;
  const scene s = small_scene();
  s.mesh->regions[1].elements[3] = s.mesh->regions[0].elements[0];
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &glass));
  assert_refused(s, dgm_problem_set_material(s.problem, "above", &ferrite),
                 "\"below\" (1) and \"above\" (2) overlap");
  assert_near(dgm_problem_material(s.problem, s.mesh->regions[1].elements[0]).eps_r, 1, 0);
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &glass));

  const dgm_face_link side = s.mesh->surfaces[6].faces[0];
  s.mesh->surfaces[0].faces[1] = dgm_mesh_links(s.mesh, side.element)[side.face]; /* From behind. */
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_PEC));
  assert_refused(s, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_PMC),
                 "\"between\" (7) and \"xmin\" (1) overlap");
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_PEC));
  close_scene(s);
}

static void none_is_for_the_interior_and_absorbing_for_the_outside(void **state) {
  (void)state;
  const scene s = small_scene();
  assert_refused(s, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_NONE), "outside");
  assert_refused(s, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_NONE), "default");
  assert_refused(s, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_ABSORBING),
                 "4 faces in the interior");
  close_scene(s);
}

static void whatever_is_left_uncovered_is_named(void **state) {
  (void)state;
  const scene s = small_scene();
  assert_refused(s, try_assignment(s), "regions \"below\" (1), \"above\" (2)");
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &glass));
  assert_refused(s, try_assignment(s), "region \"above\" (2);");
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &ferrite));
  assert_refused(s, try_assignment(s), "interior surface \"between\" (7)");
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", DGM_BOUNDARY_NONE));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_PMC));
  assert_refused(s, try_assignment(s), "surfaces \"xmax\" (2), \"ymin\" (3)");
  for (int surface = 1; surface < 6; surface++) s.mesh->surfaces[surface].count = 0;
  assert_refused(s, try_assignment(s), "in no surface");
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  assert_ok(s.context, try_assignment(s));
  close_scene(s);
}

static void one_region_is_vacuum_until_told(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {1, 1, 1}});
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  dgm_assignment a;
  assert_ok(s.context, dgm_problem_assign(s.problem, &a));
  assert_true(dgm_same_material(&a.materials[a.material_of[5]], &(dgm_material){1, 1, 0}));
  dgm_assignment_free(&a);
  close_scene(s);
}

static void names_win_over_the_default_and_a_sheet_has_two_sides(void **state) {
  (void)state;
  const scene s = small_scene();
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &glass));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "xmin", DGM_BOUNDARY_ABSORBING));
  assign_defaults(s, DGM_BOUNDARY_PMC);
  dgm_assignment a;
  assert_ok(s.context, dgm_problem_assign(s.problem, &a));
  int sides[4] = {0};
  for (int32_t e = 0; e < s.mesh->element_count; e++)
    for (int f = 0; f < 4; f++) sides[a.boundary_of[e][f]]++;
  assert_int_equal(sides[DGM_BOUNDARY_PMC], 2 * 4);
  assert_int_equal(sides[DGM_BOUNDARY_ABSORBING], 4);
  assert_int_equal(sides[DGM_BOUNDARY_PEC], 28);
  for (int r = 0; r < 2; r++)
    assert_near(a.materials[a.material_of[s.mesh->regions[r].elements[0]]].eps_r, r ? 4 : 1, 0);
  dgm_assignment_free(&a);
  close_scene(s);
}

static void resolution_follows_the_local_wavelength_and_nearest_source(void **state) {
  (void)state;
  const scene s = small_scene();
  const double size = (3 + 2 * sqrt(2) + sqrt(3)) / 6; /* The mean edge of a sixth of a cube. */
  dgm_resolution r;
  assert_ok(s.context, dgm_problem_set_material(s.problem, "above", &ferrite));
  assert_ok(s.context, dgm_problem_add_probe(s.problem, "p", inside));
  assert_ok(s.context, dgm_problem_get_probe_resolution(s.problem, 0, &r));
  assert_true(r.frequency == 0 && isinf(r.points_per_wavelength) && isinf(r.source_distance));

  const dgm_waveform sine = {.kind = DGM_WAVEFORM_SINE, .amplitude = 1, .frequency = DGM_C0 / 30};
  assert_ok(s.context,
            dgm_problem_add_dipole(s.problem, "near", (double[]){0.3, 0.4, 0.9}, up, &sine));
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "far", (double[]){2, 1, 2}, up, &sine));
  assert_ok(s.context, dgm_problem_get_probe_resolution(s.problem, 0, &r));
  assert_near(r.element_size, size, 1e-14);
  assert_near(r.points_per_wavelength, 3 * 30 / size, 1e-12);
  assert_near(r.source_distance, 0.4, 1e-14);
  assert_between(r.source_clearance, size, 4 * size);

  assert_ok(s.context, dgm_problem_set_band(s.problem, 0, DGM_C0 / 60));
  assert_ok(s.context, dgm_problem_get_resolution(s.problem, &r));
  assert_near(r.points_per_wavelength, 3 * 5 / size, 1e-12); /* The sine's, at an index of 6. */

  const double sigma = 1, skin_depth = 1 / sqrt(DGM_PI * r.frequency * DGM_MU0 * sigma);
  assert_ok(s.context, dgm_problem_set_material(s.problem, "below", &(dgm_material){1, 1, sigma}));
  assert_ok(s.context, dgm_problem_get_resolution(s.problem, &r));
  assert_near(r.points_per_wavelength, 3 * sqrt(2) * DGM_PI * skin_depth / size,
              1e-6); /* A good conductor. */
  close_scene(s);
}

static void thin_element_is_as_coarse_as_its_longest_direction(void **state) {
  (void)state;
  for (mix_kind mix = MIX_PRISMS; mix <= MIX_HEXES; mix++)
    for (int is_tall = 0; is_tall < 2; is_tall++) {
      const scene s = layered_scene((layers){.cell = 1,
                                             .cells = {1, 1, 1},
                                             .mix = mix,
                                             .shuffle = 2,
                                             .thinning = is_tall ? -4 : 0.99});
      dgm_resolution resolution;
      assert_ok(s.context, dgm_problem_get_resolution(s.problem, &resolution));
      assert_near(resolution.element_size,
                  is_tall            ? 5
                  : mix == MIX_HEXES ? 1
                                     : (2 + sqrt(2)) / 3,
                  1e-14);
      close_scene(s);
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nearest_name_allows_for_slips_but_not_for_anything),
      cmocka_unit_test(bad_values_are_refused_and_change_nothing),
      cmocka_unit_test(null_handles_and_arguments_are_survived),
      cmocka_unit_test(directions_of_any_length_are_normalised_and_tables_copied),
      cmocka_unit_test(repeated_names_and_groups_are_refused),
      cmocka_unit_test(unknown_ambiguous_and_empty_groups_are_explained),
      cmocka_unit_test(overlapping_groups_must_agree),
      cmocka_unit_test(none_is_for_the_interior_and_absorbing_for_the_outside),
      cmocka_unit_test(whatever_is_left_uncovered_is_named),
      cmocka_unit_test(one_region_is_vacuum_until_told),
      cmocka_unit_test(names_win_over_the_default_and_a_sheet_has_two_sides),
      cmocka_unit_test(resolution_follows_the_local_wavelength_and_nearest_source),
      cmocka_unit_test(thin_element_is_as_coarse_as_its_longest_direction),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
