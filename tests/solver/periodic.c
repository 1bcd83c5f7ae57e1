/* Plane waves that travel through periodic boxes. Lengths count in cells. */
#include "core/base/numbers.h"
#include "support/solution.h"

static dgm_options options;

typedef struct wave {
  double k[3], e[3]; /* At right angles; E has unit length. */
} wave;

static void plane_wave(const void *user, const double at[3], double travel, double e[3],
                       double h[3]) {
  const wave *w = user;
  const double k = dgm_norm(w->k), value = cos(dgm_dot(w->k, at) - k * travel + 0.3);
  dgm_cross(w->k, w->e, h);
  for (int x = 0; x < 3; x++) {
    e[x] = value * w->e[x];
    h[x] *= value / (k * DGM_Z0);
  }
}

/* The box is periodic along its first `directions` axes. Otherwise its walls are magnetic in y and
 * electric in z, and E lies along z. The wave has these periods across the box. */
static double wave_error(layers grid, int directions, const int periods[3]) {
  grid.cell = 1;
  const scene s = layered_scene(grid);
  assert_ok(s.context, dgm_problem_set_order(s.problem, 5));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  join_sides(s, directions);
  for (int side = 0; side < 2 && directions == 1; side++)
    assert_ok(s.context,
              dgm_problem_set_boundary(s.problem, side ? "ymax" : "ymin", DGM_BOUNDARY_PMC));
  wave w = {.e = {0, 0, 1}};
  for (int x = 0; x < 3; x++) w.k[x] = 2 * DGM_PI * periods[x] / grid.cells[x];
  if (directions == 3) dgm_cross(w.k, (double[3]){0.2, 0.9, -0.5}, w.e);
  const double length = dgm_norm(w.e);
  for (int x = 0; x < 3; x++) w.e[x] /= length;
  return solution_error(s, options, plane_wave, &w, 2);
}

/* The tolerances are about twice the error of order 5 at these wavelengths, at the worst node of
 * the worst shape. One face that is joined wrongly gives errors near 1. */

static void wave_leaves_through_one_side_and_enters_through_the_other(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    assert_below(wave_error((layers){.cells = {4, 2, 2}, .mix = mix}, 1, (int[3]){1}), 8e-4);
}

static void oblique_wave_crosses_three_pairs_in_any_numbering(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++) {
    const layers grid = {.cells = {4, 3, 4}, .mix = mix, .shuffle = 1 + mix};
    assert_below(wave_error(grid, 3, (int[3]){1, -1, 1}), 1.2e-2);
  }
}

static void distorted_and_curved_faces_are_joined(void **state) {
  (void)state;
  for (int order = 1; order <= 2; order++) {
    const layers grid = {
        .cells = {4, 4, 2}, .mix = MIX_ALL, .shuffle = 7, .geometry_order = order, .bend = 0.1};
    assert_below(wave_error(grid, order + 1, (int[3]){1, 1}), 2.5e-2);
  }
}

static void element_may_meet_itself(void **state) {
  (void)state;
  for (mix_kind mix = 0; mix < MIX_ALL; mix++) {
    assert_below(wave_error((layers){.cells = {4, 1, 1}, .mix = mix, .shuffle = 3}, 3, (int[3]){1}),
                 7e-4);
    const layers sheet = {.cells = {4, 4, 1}, .mix = mix, .shuffle = 5, .bend = 0.1};
    assert_below(wave_error(sheet, 3, (int[3]){1, -1}), 8e-3);
  }
}

int main(int argc, char **argv) {
  options = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(wave_leaves_through_one_side_and_enters_through_the_other),
      cmocka_unit_test(oblique_wave_crosses_three_pairs_in_any_numbering),
      cmocka_unit_test(distorted_and_curved_faces_are_joined),
      cmocka_unit_test(element_may_meet_itself),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
