/* Where a dipole's current goes, and that it keeps the moments of a point. */
#include <string.h>

#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/excitation.h"
#include "support/layers.h"

static const layers cube = {.cell = 1, .cells = {4, 4, 4}, .cells_below = 2};
static const double up[3] = {0, 0, 1};

typedef struct currents {
  dgm_mesh *mesh;
  int order;
  dgm_references references;
  dgm_excitation excitation;
} currents;

static dgm_status try_build(scene s, currents *c) {
  dgm_assignment assignment;
  c->mesh = s.mesh;
  c->order = s.problem->order;
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    assert_ok(s.context,
              dgm_reference_create(s.context, shape, c->order, &c->references.of[shape]));
  c->references.most_nodes = c->references.of[DGM_HEX]->nodes;
  assert_ok(s.context, dgm_problem_assign(s.problem, &assignment));
  const dgm_status status =
      dgm_excitation_build(s.problem, &assignment, &c->references, &c->excitation);
  dgm_assignment_free(&assignment);
  return status;
}

static currents build(scene s, const double at[3], const double direction[3]) {
  currents c;
  assert_ok(s.context, dgm_problem_set_band(s.problem, 0, 1e8));
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", at, direction, NULL));
  assert_ok(s.context, try_build(s, &c));
  return c;
}

static void release(scene s, currents c) {
  dgm_excitation_free(&c.excitation);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    dgm_reference_destroy(c.references.of[shape]);
  close_scene(s);
}

/* A function of a + b . x: a power of it, or with power 0 its cosine. */
typedef struct field {
  double a, b[3];
  int power;
} field;

/* The integral of Jz times the field as one cell interpolates it. */
static double cell_integral(const currents *c, int64_t k, field f) {
  const dgm_current current = c->excitation.currents[k];
  const dgm_cell cell = dgm_cell_of(c->mesh, current.element, current.half);
  const dgm_reference *reference = c->references.of[cell.shape];
  dgm_cell_map map;
  dgm_cell_map_load(&map, c->mesh, &cell);
  double values[DGM_MAX_NODES][3], sum = 0;
  for (int i = 0; i < reference->nodes; i++) {
    const dgm_chart chart = dgm_cell_chart(&map, reference->positions[i]);
    const double u = f.a + dgm_dot(f.b, chart.point), value = f.power ? pow(u, f.power) : cos(u);
    for (int d = 0; d < 3; d++) values[i][d] = value * chart.edges[d][2];
  }
  dgm_reference_apply(reference, DGM_FROM_NODES, 3, (double *)values);
  for (int64_t i = 0; i < reference->nodes; i++)
    sum += dgm_dot(values[i], c->excitation.moments + 3 * (k * c->excitation.most_nodes + i));
  return sum;
}

/* Over the elements whose centres are above `floor`. */
static double field_integral(const currents *c, field f, double floor) {
  double sum = 0;
  for (int64_t k = 0; k < c->excitation.current_count; k++) {
    double centre[3];
    dgm_mesh_centre(c->mesh, c->excitation.currents[k].element, centre);
    if (centre[2] > floor) sum += cell_integral(c, k, f);
  }
  return sum;
}

static double integral(const currents *c, double a, const double b[3], double floor) {
  return field_integral(c, (field){.a = a, .b = {b[0], b[1], b[2]}, .power = c->order}, floor);
}

static double wave_integral(const currents *c, double k, double crest) {
  return field_integral(c, (field){-k * crest, {k}, 0}, -INFINITY);
}

static double share_above(const currents *c, double floor) {
  return integral(c, 1, (double[3]){0}, floor);
}

/* A fit holds to round-off, even where it must reach a corner of its samples. A round density is a
 * point to the error of its quadrature, and only to fields without divergence. */
static void check_moments(const currents *c, const double at[3], bool is_fitted) {
  const double b[3] = {0.3, -0.5, is_fitted ? 0.4 : 0}, tolerance = is_fitted ? 1e-8 : 5e-5;
  assert_true(c->excitation.current_count > 1);
  assert_near(share_above(c, -INFINITY), 1, tolerance);
  assert_near(integral(c, 0.9 - dgm_dot(b, at), b, -INFINITY), pow(0.9, c->order), tolerance);
}

static scene walled_scene(dgm_boundary walls) {
  const scene s = layered_scene(cube);
  assign_defaults(s, DGM_BOUNDARY_NONE);
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, walls));
  return s;
}

static void moments_are_a_points_at_every_order_inside_on_a_wall_and_in_a_corner(void **state) {
  (void)state;
  const struct {
    double at[3];
    dgm_boundary walls;
  } places[] = {{{2.1, 1.9, 2.05}, DGM_BOUNDARY_PEC},
                {{2, 2.1, 0.2}, DGM_BOUNDARY_PEC},
                {{2, 1.5, 0}, DGM_BOUNDARY_ABSORBING},
                {{4, 0, 0}, DGM_BOUNDARY_ABSORBING}};
  for (int order = 1; order <= DGM_MAX_ORDER; order++)
    for (int p = 0; p < 4; p++) {
      const scene s = walled_scene(places[p].walls);
      assert_ok(s.context, dgm_problem_set_order(s.problem, order));
      const currents c = build(s, places[p].at, up);
      check_moments(&c, places[p].at, places[p].walls == DGM_BOUNDARY_ABSORBING);
      release(s, c);
    }
}

static void moments_hold_next_to_much_larger_elements(void **state) {
  (void)state;
  const scene s = walled_scene(DGM_BOUNDARY_PEC);
  for (int32_t n = 0; n < s.mesh->node_count; n++)
    for (int x = 0; x < 3; x++) s.mesh->xyz[n][x] += s.mesh->xyz[n][x] > 2.5 ? 10 : 0;
  const double at[3] = {1.9, 1.95, 1.92};
  const currents c = build(s, at, up);
  check_moments(&c, at, true);
  release(s, c);
}

static void moments_hold_in_a_thin_slanted_layer(void **state) {
  (void)state;
  const scene s = layered_scene((layers){.cell = 1, .cells = {4, 4, 1}});
  for (int32_t n = 0; n < s.mesh->node_count; n++)
    s.mesh->xyz[n][2] = 1e-4 * s.mesh->xyz[n][2] + 0.5 * s.mesh->xyz[n][0];
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_order(s.problem, 6));
  const double at[3] = {2.2, 1.9, 1.10003};
  const currents c = build(s, at, up);
  check_moments(&c, at, true);
  release(s, c);
}

static scene parted_scene(bool by_sheet) {
  const scene s = layered_scene(cube);
  assign_defaults(s, by_sheet ? DGM_BOUNDARY_PEC : DGM_BOUNDARY_NONE);
  assert_ok(s.context,
            dgm_problem_set_material(s.problem, "above", &(dgm_material){by_sheet ? 1 : 4, 1, 0}));
  return s;
}

static void current_keeps_to_its_side_of_a_sheet_or_interface_and_on_one_is_halved(void **state) {
  (void)state;
  const double heights[] = {1.999, 2, 2.001};
  for (int by_sheet = 0; by_sheet < 2; by_sheet++)
    for (int h = 0; h < 3; h++) {
      const scene s = parted_scene(by_sheet);
      const double at[3] = {2, 2.05, heights[h]};
      const currents c = build(s, at, up);
      check_moments(&c, at, !by_sheet);
      assert_near(share_above(&c, 2), 0.5 * h, 5e-5);
      release(s, c);
    }
}

static void current_does_not_creep_round_the_edge_of_a_sheet(void **state) {
  (void)state;
  layers slotted = cube;
  slotted.gap = 2;
  const scene s = layered_scene(slotted);
  assign_defaults(s, DGM_BOUNDARY_PEC);
  const double at[3] = {2.2, 1.7, 1.9};
  const currents c = build(s, at, up);
  check_moments(&c, at, true);
  for (int64_t k = 0; k < c.excitation.current_count; k++) {
    double centre[3];
    dgm_mesh_centre(s.mesh, c.excitation.currents[k].element, centre);
    assert_false(centre[0] > 2 && centre[2] > 2);
  }
  release(s, c);
}

static void ball_shrinks_to_a_point_next_to_fine_detail(void **state) {
  (void)state;
  const scene s = walled_scene(DGM_BOUNDARY_ABSORBING);
  for (int32_t n = 0; n < s.mesh->node_count; n++)
    for (int x = 0; x < 3; x++)
      if (s.mesh->xyz[n][x] == 0) s.mesh->xyz[n][x] = 0.99;
  const currents c = build(s, (double[]){1.05, 1.08, 1.02}, up);
  assert_int_equal(c.excitation.current_count, 1);
  assert_near(integral(&c, 0, up, -INFINITY), pow(1.02, 3), 1e-13);
  release(s, c);
}

static void moments_are_a_points_on_every_shape(void **state) {
  (void)state;
  for (mix_kind mix = MIX_PRISMS; mix < MIX_COUNT; mix++)
    for (int variant = 0; variant < 2; variant++) {
      const bool is_fitted = variant % 2;
      const scene s =
          layered_scene((layers){.cell = 1, .cells = {6, 6, 6}, .mix = mix, .shuffle = 1});
      assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_ABSORBING));
      assert_ok(s.context, dgm_problem_set_order(s.problem, mix == MIX_HEXES ? 5 : 4));
      const double at[3] = {is_fitted ? 0 : 3.1, is_fitted ? 0.2 : 2.9, 3.05};
      const currents c = build(s, at, up);
      check_moments(&c, at, is_fitted);
      release(s, c);
    }
}

/* Its geometry has order 2, so that cells of order 3 hold a field that grows linearly with z, in
 * which the dipole's height shows. The sheet is the parabola z = 2 + (x - 2)^2 / 10. */
static scene curved_scene(mix_kind mix) {
  layers grid = cube;
  grid.mix = mix;
  grid.geometry_order = 2;
  const scene s = layered_scene(grid);
  for (int32_t n = 0; n < s.mesh->node_count; n++)
    s.mesh->xyz[n][2] += pow(s.mesh->xyz[n][0] - 2, 2) / 10;
  assign_defaults(s, DGM_BOUNDARY_PEC);
  return s;
}

static double share_in(const currents *c, const dgm_mesh_group *region) {
  double sum = 0;
  for (int64_t k = 0; k < c->excitation.current_count; k++)
    for (int64_t i = 0; i < region->count; i++)
      if (region->elements[i] == c->excitation.currents[k].element)
        sum += cell_integral(c, k, (field){.a = 1, .power = 1});
  return sum;
}

/* The parabola is 0.021 below its chord there, and 2.049 high. */
static void curved_sheet_parts_the_current_at_its_true_place(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    for (int h = 0; h < 3; h++) {
      const scene s = curved_scene(mix);
      const double at[3] = {2.7, 1.8, 2.049 + 1e-4 * (h - 1)};
      const currents c = build(s, at, up);
      assert_near(share_in(&c, &s.mesh->regions[1]), 0.5 * h, 1e-8);
      assert_near(field_integral(&c, (field){.b = {0, 0, 1}, .power = 1}, -INFINITY), at[2], 1e-8);
      release(s, c);
    }
}

typedef struct listener {
  const char *words;
  int heard;
} listener;

static void listen_for(void *user, dgm_log_level level, const char *text) {
  listener *l = user;
  l->heard += level == DGM_LOG_WARNING && strstr(text, l->words);
}

static void dipole_along_a_curved_wall_is_warned_of(void **state) {
  (void)state;
  for (int is_along = 0; is_along < 2; is_along++) {
    const scene s = curved_scene(MIX_HEXES);
    listener l = {"radiates nothing", 0};
    assert_ok(s.context, dgm_context_set_log(s.context, listen_for, &l));
    release(s, build(s, (double[]){2.7, 1.8, 0.049}, (double[]){1, 0, is_along ? 0.14 : 0.1}));
    assert_int_equal(l.heard, is_along);
  }
}

/* It acts as a point on a periodic wave, here of ten points per wavelength. */
static void ball_wraps_round_a_periodic_layer_however_thin(void **state) {
  (void)state;
  for (int is_thin = 0; is_thin < 2; is_thin++) {
    const scene s = layered_scene((layers){
        .cell = 1, .cells = {4, 4, 1}, .mix = MIX_PRISMS, .thinning = is_thin ? 0.9999 : 0.5});
    join_sides(s, 3);
    const currents c = build(s, (double[]){0.1, 3.8, 0}, up);
    assert_true(c.excitation.current_count <= s.mesh->element_count);
    assert_near(share_above(&c, -INFINITY), 1, 5e-5);
    assert_near(wave_integral(&c, DGM_PI / 2, 0.1), 1, 5e-3);
    /* What has passed x = 0 is back near x = 4. */
    assert_true(field_integral(&c, (field){.b = {1}, .power = 1}, -INFINITY) > 0.3);
    release(s, c);
  }
}

static void dipole_that_its_wall_cancels_is_warned_of(void **state) {
  (void)state;
  for (int variant = 0; variant < 4; variant++) {
    const bool is_pec = variant / 2, lies_flat = variant % 2;
    const scene s = layered_scene(cube);
    listener l = {"radiates nothing", 0};
    assign_defaults(s, is_pec ? DGM_BOUNDARY_PEC : DGM_BOUNDARY_PMC);
    assert_ok(s.context, dgm_context_set_log(s.context, listen_for, &l));
    release(s, build(s, (double[]){2, 2, 2}, lies_flat ? (double[]){1, 2, 0} : up));
    assert_int_equal(l.heard, is_pec == lies_flat);
  }
}

static void waveform_that_starts_with_a_jump_is_warned_of(void **state) {
  (void)state;
  for (int delay = 0; delay <= 4; delay += 4) {
    const scene s = parted_scene(false);
    const dgm_waveform gaussian = {
        .kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 1, .delay = delay, .width = 1};
    listener l = {"starts with a jump to 100%", 0};
    currents c;
    assert_ok(s.context, dgm_context_set_log(s.context, listen_for, &l));
    assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", up, up, &gaussian));
    assert_ok(s.context, try_build(s, &c));
    assert_int_equal(l.heard, delay == 0);
    release(s, c);
  }
}

/* Below order 3 the interpolation of the wave would hide the answer. In hexahedra of order 3, where
 * the elements are largest against the wave, a little more is left. */
static void spread_costs_a_thousandth_at_ten_points_per_wavelength(void **state) {
  (void)state;
  for (int variant = 0; variant < 12; variant++) {
    const int order = 3 + variant / 2, side = variant % 2 ? 6 : 4;
    const double at[3] = {side / 2.0 + 0.01, side / 2.0 - 0.02, side / 2.0 + 0.03};
    const double size = variant % 2 ? 1 : (3 + 2 * sqrt(2) + sqrt(3)) / 6;
    const scene s = layered_scene((layers){
        .cell = 1, .cells = {side, side, side}, .mix = variant % 2 ? MIX_HEXES : MIX_TETS});
    assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
    assert_ok(s.context, dgm_problem_set_order(s.problem, order));
    const currents c = build(s, at, up);
    assert_near(wave_integral(&c, 2 * DGM_PI * order / (10 * size), at[0]), 1,
                variant == 1 ? 1.5e-3 : 1e-3);
    release(s, c);
  }
}

static void pulse_without_a_band_is_refused(void **state) {
  (void)state;
  const scene s = parted_scene(false);
  currents c;
  assert_ok(s.context, dgm_problem_add_dipole(s.problem, "feed", up, up, NULL));
  assert_fails(s.context, try_build(s, &c), DGM_ERR_INPUT,
               "source \"feed\": the default pulse covers the band");
  release(s, c);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(moments_are_a_points_at_every_order_inside_on_a_wall_and_in_a_corner),
      cmocka_unit_test(moments_hold_next_to_much_larger_elements),
      cmocka_unit_test(moments_hold_in_a_thin_slanted_layer),
      cmocka_unit_test(current_keeps_to_its_side_of_a_sheet_or_interface_and_on_one_is_halved),
      cmocka_unit_test(current_does_not_creep_round_the_edge_of_a_sheet),
      cmocka_unit_test(ball_shrinks_to_a_point_next_to_fine_detail),
      cmocka_unit_test(moments_are_a_points_on_every_shape),
      cmocka_unit_test(curved_sheet_parts_the_current_at_its_true_place),
      cmocka_unit_test(dipole_along_a_curved_wall_is_warned_of),
      cmocka_unit_test(ball_wraps_round_a_periodic_layer_however_thin),
      cmocka_unit_test(dipole_that_its_wall_cancels_is_warned_of),
      cmocka_unit_test(waveform_that_starts_with_a_jump_is_warned_of),
      cmocka_unit_test(spread_costs_a_thousandth_at_ten_points_per_wavelength),
      cmocka_unit_test(pulse_without_a_band_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
