/* Meshes of any shapes from arrays. */
#include "support/mesh_files.h"
#include "support/mixed.h"

/* A unit cube with a pyramid on top, counted from 1. */
static const double POINTS[9][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},    {0, 0, 1},
                                    {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0.5, 0.5, 2}};

typedef struct house {
  int32_t sizes[2], elements[13], regions[2], faces[8], surfaces[2];
} house;

static const house HOUSE = {
    {8, 5}, {1, 2, 3, 4, 5, 6, 7, 8, 5, 6, 7, 8, 9}, {3, 4}, {5, 6, 7, 8, 5, 6, 9, 9}, {1, 2}};

static dgm_status create(mesh_fixture *f, const house *h) {
  return dgm_mesh_create_mixed(f->context, 9, *POINTS, 2, h->sizes, h->elements, h->regions, 2,
                               h->faces, h->surfaces, 1, &f->mesh);
}

static void triangles_and_quadrilaterals_are_tagged(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context, create(f, &HOUSE));
  const dgm_mesh_info info = mesh_info(f);
  assert_near(info.volume, 4.0 / 3, 1e-15); /* Round-off. */
  assert_int_equal(info.exterior_faces, 9);
  assert_group(f, DGM_REGION, 1, (dgm_group_info){4, "", 1, 0});
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){1, "", 1, 1});
  assert_group(f, DGM_SURFACE, 1, (dgm_group_info){2, "", 1, 0});
}

static void a_fault_names_its_element_or_face(void **state) {
  mesh_fixture *f = *state;
  house h = HOUSE;
  h.sizes[1] = 13;
  assert_fails(f->context, create(f, &h), DGM_ERR_INPUT, "element 2 has the size 13");
  h = HOUSE;
  h.elements[12] = 10;
  assert_fails(f->context, create(f, &h), DGM_ERR_INPUT, "element 2 holds the index 10");
  h = HOUSE;
  h.faces[7] = 0;
  assert_fails(f->context, create(f, &h), DGM_ERR_INPUT, "face 2 holds the index 0");
  assert_fails(f->context,
               dgm_mesh_create_mixed(f->context, 9, *POINTS, 2, NULL, h.elements, NULL, 0, NULL,
                                     NULL, 1, &f->mesh),
               DGM_ERR_INPUT, "sizes or elements is null");
  assert_null(f->mesh);
}

static void every_shape_fills_a_warped_box_at_every_geometry_order(void **state) {
  mesh_fixture *f = *state;
  const dgrun_cavity box = {.size = {1, 2, 3}};
  for (int order = 1; order <= 4; order++) {
    const mixed_recipe recipe = {
        .mix = MIX_ALL, .cells = {2, 2, 2}, .geometry_order = order, .warp = 0.3, .shuffle = 1};
    dgm_mesh_destroy(f->mesh);
    f->mesh = mixed_create(f->context, &recipe, &box);
    const dgm_mesh_info info = mesh_info(f);
    assert_int_equal(info.geometry_order, order);
    for (int shape = 0; shape < 4; shape++) assert_true(info.elements[shape] > 0);
    assert_near(info.volume, 6, 1e-12); /* The walls stay flat, which leaves round-off. */
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      MESH_TEST(triangles_and_quadrilaterals_are_tagged),
      MESH_TEST(a_fault_names_its_element_or_face),
      MESH_TEST(every_shape_fills_a_warped_box_at_every_geometry_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
