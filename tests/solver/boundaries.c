#include "core/base/numbers.h"
#include "support/column.h"

static dgm_options options;

static const dgm_material vacuum = {1, 1, 0};
static const double reflection[] = {
    [DGM_BOUNDARY_PEC] = -1, [DGM_BOUNDARY_PMC] = 1, [DGM_BOUNDARY_ABSORBING] = 0};

/* The error of interpolating the pulse. */
static const double tolerance = 5e-5;

/* A pulse that starts 4 m below a wall, and its echo. */
static plane_field echo(const column *c, double above_wall, double travel, dgm_boundary wall) {
  const double lead = 4 - travel / sqrt(c->below.eps_r * c->below.mu_r);
  const double up = plane_pulse(lead + above_wall),
               down = reflection[wall] * plane_pulse(lead - above_wall);
  return (plane_field){up + down, (up - down) * sqrt(c->below.eps_r / c->below.mu_r) / DGM_Z0};
}

static plane_field at_the_end(const column *c, double z, double travel) {
  return echo(c, z - 16, travel, c->ends);
}

static plane_field at_the_sheet(const column *c, double z, double travel) {
  return z > 8 ? (plane_field){0, 0} : echo(c, z - 8, travel, c->between);
}

static plane_field behind_the_sheet(const column *c, double z, double travel) {
  const plane_field mirrored = at_the_sheet(c, 16 - z, travel);
  return (plane_field){mirrored.ex, -mirrored.hy};
}

static void pec_inverts_the_echo_and_pmc_does_not(void **state) {
  (void)state;
  for (dgm_boundary wall = DGM_BOUNDARY_PEC; wall <= DGM_BOUNDARY_PMC; wall++)
    assert_below(
        column_error(options, (column){vacuum, vacuum, DGM_BOUNDARY_NONE, wall}, at_the_end, 6),
        tolerance);
}

static void absorbing_end_matches_its_own_material(void **state) {
  (void)state;
  const dgm_material glass = {4, 1, 0};
  const column c = {glass, glass, DGM_BOUNDARY_NONE, DGM_BOUNDARY_ABSORBING};
  assert_below(column_error(options, c, at_the_end, 18), 1e-5); /* All has left but grid noise. */
}

static void sheet_reflects_on_both_sides_and_lets_nothing_through(void **state) {
  (void)state;
  for (dgm_boundary sheet = DGM_BOUNDARY_PEC; sheet <= DGM_BOUNDARY_PMC; sheet++) {
    const column c = {vacuum, vacuum, sheet, DGM_BOUNDARY_ABSORBING};
    assert_below(column_error(options, c, at_the_sheet, 6), tolerance);
    assert_below(column_error(options, c, behind_the_sheet, 6), tolerance);
  }
}

/* In the mixed column, the sheet parts a hexahedron and prisms from pyramids and tetrahedra. The
 * tolerance is the error of order 4 in its distorted pyramids. */
static void sheet_may_lie_on_quadrilaterals_and_between_unlike_shapes(void **state) {
  (void)state;
  const layers grids[] = {{.mix = MIX_HEXES, .shuffle = 1}, {.mix = MIX_ALL, .bend = 0.1}};
  for (int g = 0; g < 2; g++)
    for (dgm_boundary sheet = DGM_BOUNDARY_PEC; sheet <= DGM_BOUNDARY_PMC; sheet++) {
      const column c = {vacuum, vacuum, sheet, DGM_BOUNDARY_ABSORBING};
      const plane_solution solution = sheet == DGM_BOUNDARY_PEC ? at_the_sheet : behind_the_sheet;
      assert_below(shaped_column_error(options, grids[g], c, solution, 6), 2e-2);
    }
}

/* The distorted column scatters a little of the pulse into fields that stay. An end that took its
 * faces for parallelograms would reflect 3e-3 and more. */
static void absorbing_end_of_distorted_faces_leaves_only_grid_noise(void **state) {
  (void)state;
  const dgm_material glass = {2.25, 1, 0};
  const column c = {glass, glass, DGM_BOUNDARY_NONE, DGM_BOUNDARY_ABSORBING};
  const layers grids[] = {{.mix = MIX_HEXES},
                          {.mix = MIX_HEXES, .bend = 0.15},
                          {.mix = MIX_PRISMS, .bend = 0.15, .geometry_order = 2}};
  for (int g = 0; g < 3; g++)
    assert_below(shaped_column_error(options, grids[g], c, at_the_end, 13), 7e-4);
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pec_inverts_the_echo_and_pmc_does_not),
      cmocka_unit_test(absorbing_end_matches_its_own_material),
      cmocka_unit_test(sheet_reflects_on_both_sides_and_lets_nothing_through),
      cmocka_unit_test(sheet_may_lie_on_quadrilaterals_and_between_unlike_shapes),
      cmocka_unit_test(absorbing_end_of_distorted_faces_leaves_only_grid_noise),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
