/* The direction in which a flux counts. */
#include "core/monitors/sides.h"
#include "support/check.h"

/* A tetrahedron, which is element 2, with another on each of its faces. */
static const double xyz[8][3] = {{0, 0, 0}, {1, 0, 0},      {0, 1, 0},      {0, 0, 1},
                                 {1, 1, 1}, {-1, 0.3, 0.3}, {0.3, -1, 0.3}, {0.3, 0.3, -1}};
static const int32_t tets[5][4] = {
    {1, 2, 3, 4}, {0, 2, 3, 5}, {0, 1, 2, 3}, {0, 1, 3, 6}, {1, 0, 2, 7}};

/* How many of the tagged faces point out of the middle element. */
static int count_outwards(int count, const int32_t (*faces)[3]) {
  dgm_context *context;
  dgm_mesh *mesh;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  assert_ok(context,
            dgm_mesh_create(context, 8, (const double *)xyz, 5, (const int32_t *)tets, NULL, count,
                            (const int32_t *)faces, (int32_t[]){1, 1, 1, 1}, 0, &mesh));
  int8_t signs[4];
  assert_ok(context, dgm_orient_surface(mesh, &mesh->surfaces[0], signs));
  int outwards = 0;
  for (int i = 0; i < count; i++)
    outwards += (signs[i] > 0) == (mesh->surfaces[0].faces[i].element == 2);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
  return outwards;
}

static void a_closed_surface_points_outwards_and_an_open_one_along_an_axis(void **state) {
  (void)state;
  static const int32_t faces[4][3] = {{1, 2, 3}, {0, 2, 3}, {3, 1, 0}, {0, 1, 2}};
  assert_int_equal(count_outwards(4, faces), 4);
  assert_int_equal(count_outwards(1, faces), 1);
  assert_int_equal(count_outwards(3, faces + 1), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_closed_surface_points_outwards_and_an_open_one_along_an_axis),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
