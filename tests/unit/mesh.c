/* Straight meshes: the box, arrays, links, points and diagnosis. */
#include <string.h>

#include "core/mesh/draft.h"
#include "core/mesh/geometry.h"
#include "support/mesh_files.h"

static const double low[3] = {-1, 0, 2}, high[3] = {1, 3, 6};
static const int cells[3] = {2, 3, 4};

static void make_box(mesh_fixture *f, dgm_shape shape) {
  dgm_mesh_destroy(f->mesh);
  assert_ok(f->context, dgm_mesh_create_box(f->context, low, high, cells, shape, &f->mesh));
}

static void assert_links_agree(const dgm_mesh *mesh) {
  for (int32_t e = 0; e < mesh->element_count; e++)
    for (int face = 0; face < dgm_mesh_block_of(mesh, e)->faces_per_element; face++) {
      const dgm_face_link link = dgm_mesh_links(mesh, e)[face];
      if (link.element == DGM_NO_ELEMENT) continue;
      int32_t own[4], other[4];
      const int size = dgm_mesh_face_vertices(mesh, e, face, own);
      assert_int_equal(dgm_mesh_face_vertices(mesh, link.element, link.face, other), size);
      assert_int_equal(dgm_mesh_links(mesh, link.element)[link.face].element, e);
      for (int v = 0; v < size; v++)
        assert_int_equal(own[v], other[dgm_face_link_vertex(link, size, v)]);
    }
}

static void a_box_has_its_volume_and_walls(void **state) {
  mesh_fixture *f = *state;
  const int64_t per_cell[3] = {6, 2, 1}, per_side[3] = {2, 1, 1}, per_lid[3] = {2, 2, 1};
  for (int shape = DGM_TET; shape <= DGM_HEX; shape++) {
    make_box(f, (dgm_shape)shape);
    const dgm_mesh_info info = mesh_info(f);
    assert_int_equal(info.elements[shape], 24 * per_cell[shape]);
    assert_int_equal(info.exterior_faces, 40 * per_side[shape] + 12 * per_lid[shape]);
    assert_near(info.volume, 24, 1e-13); /* Rounding. */
    assert_memory_equal(info.min, low, sizeof low);
    assert_memory_equal(info.max, high, sizeof high);
    assert_group(f, DGM_REGION, 0, (dgm_group_info){1, "box", info.elements[shape], 0});
    assert_group(f, DGM_SURFACE, 1, (dgm_group_info){2, "xmax", 12 * per_side[shape], 0});
    assert_group(f, DGM_SURFACE, 4, (dgm_group_info){5, "zmin", 6 * per_lid[shape], 0});
    int32_t wall[4];
    const dgm_face_link xmax = f->mesh->surfaces[1].faces[0];
    for (int v = dgm_mesh_face_vertices(f->mesh, xmax.element, xmax.face, wall); v-- > 0;)
      assert_true(f->mesh->xyz[wall[v]][0] == high[0]);
    assert_true(dgm_mesh_is_affine(f->mesh, 5));
    assert_links_agree(f->mesh);
    assert_survives_hdf5(f);
  }
}

static void a_mesh_large_enough_for_threads_is_linked_alike(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context,
            dgm_mesh_create_box(f->context, low, high, (int[]){16, 16, 16}, DGM_TET, &f->mesh));
  assert_true(f->mesh->element_count > DGM_MESH_THREAD_THRESHOLD);
  assert_int_equal(mesh_info(f).exterior_faces, 12 * 16 * 16);
  assert_links_agree(f->mesh);
}

static void hundreds_of_elements_may_share_a_vertex(void **state) {
  mesh_fixture *f = *state;
  enum { BLADES = 300 };
  double xyz[BLADES + 2][3] = {{0, 0, 0}, {0, 0, 1}};
  int32_t tets[BLADES][4];
  for (int i = 0; i < BLADES; i++) {
    xyz[2 + i][0] = cos(2 * DGM_PI * i / BLADES);
    xyz[2 + i][1] = sin(2 * DGM_PI * i / BLADES);
    memcpy(tets[i], (int32_t[]){0, 1, 2 + i, 2 + (i + 1) % BLADES}, sizeof *tets);
  }
  assert_ok(f->context,
            dgm_mesh_create(f->context, BLADES + 2, (double *)xyz, BLADES, (int32_t *)tets, NULL, 1,
                            (int32_t[]){1, 77, 0}, (int32_t[]){4}, 0, &f->mesh));
  assert_int_equal(mesh_info(f).exterior_faces, 2 * BLADES);
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){4, "", 1, 1});
  assert_links_agree(f->mesh);
}

/* Another vertex order of the same element, mirrored or not. */
static int turned_vertex(dgm_shape shape, int v, uint64_t seed) {
  if (shape == DGM_TET)
    return (int)((v < 3 ? (v + seed / 8 % 3) % 3 : 3) * (1 + (seed & 2)) + seed / 32 % 4) % 4;
  const int ring = dgm_topologies[shape].vertex_count / 2;
  const int around = (seed & 1 ? ring - v % ring : v % ring) + (int)(seed / 4 % 12);
  return around % ring + ring * (v / ring ^ (int)(seed >> 1 & 1));
}

static dgm_status fill_turned(dgm_draft *draft, const void *source) {
  const dgm_mesh *box = source;
  DGM_TRY(dgm_draft_add_nodes(draft, box->node_count));
  for (int32_t n = 0; n < box->node_count; n++) /* 7 is prime to the 60 nodes. */
    memcpy(draft->mesh->xyz[7 * n % 60], box->xyz[n], sizeof *box->xyz);
  for (int32_t e = 0; e < box->element_count; e++) {
    int32_t *nodes = NULL;
    DGM_TRY(dgm_draft_add_elements(draft, box->blocks->shape, 1, 1, &nodes));
    for (int v = 0; v < box->blocks->nodes_per_element; v++)
      nodes[v] = 7 * dgm_mesh_nodes(box, e)[turned_vertex(box->blocks->shape, v, dgm_mix(e))] % 60;
  }
  return DGM_OK;
}

static void any_vertex_order_gives_the_same_mesh(void **state) {
  mesh_fixture *f = *state;
  for (int shape = DGM_TET; shape <= DGM_HEX; shape++) {
    make_box(f, (dgm_shape)shape);
    dgm_mesh *turned = NULL;
    dgm_mesh_info info;
    assert_ok(f->context, dgm_mesh_build(f->context, fill_turned, f->mesh, &turned));
    assert_ok(f->context, dgm_mesh_get_info(turned, &info));
    assert_int_equal(info.exterior_faces, mesh_info(f).exterior_faces);
    assert_near(info.volume, 24, 1e-13); /* Rounding. */
    assert_links_agree(turned);
    dgm_mesh_destroy(turned);
  }
}

static void a_vertex_lies_in_its_lowest_element_at_any_scale(void **state) {
  mesh_fixture *f = *state;
  for (int shape = DGM_TET; shape <= DGM_HEX; shape++) {
    make_box(f, (dgm_shape)shape);
    const double unit = shape == DGM_TET ? 1e-9 : 0.0254;
    assert_ok(f->context, dgm_mesh_set_unit(f->mesh, unit));
    const dgm_mesh_block *block = f->mesh->blocks;
    int32_t found = 0;
    for (int32_t n = 0; n < f->mesh->node_count; n++) {
      const double *xyz = f->mesh->xyz[n], point[3] = {xyz[0] * unit, xyz[1] * unit, xyz[2] * unit};
      int first_use = 0;
      while (block->nodes[first_use] != n) first_use++;
      assert_ok(f->context, dgm_mesh_locate(f->mesh, point, &found));
      assert_int_equal(found, first_use / block->nodes_per_element);
    }
    assert_fails(f->context,
                 dgm_mesh_locate(f->mesh, (double[]){1.00000001 * unit, unit, 3 * unit}, &found),
                 DGM_ERR_INPUT, "outside the mesh, which spans");
    assert_fails(f->context, dgm_mesh_locate(f->mesh, (double[]){NAN, unit, 3 * unit}, &found),
                 DGM_ERR_INPUT, "outside the mesh");
  }
}

/* Counted from 1: a corner of the unit cube, then points for the faults. */
static const double points[][3] = {
    {0, 0, 0},       {1, 0, 0},       {0, 1, 0},       {0, 0, 1},      {0, 0, -1},
    {0.1, 0.1, 2},   {0.6, 0.4, 0},   {0, 0, 0},       {1, 0, 0},      {0, 1, 0},
    {0.1, 0.1, 0.1}, {0.2, 0.1, 0.1}, {0.1, 0.2, 0.1}, {0.1, 0.1, 0.2}};

static dgm_status create(mesh_fixture *f, int count, const int32_t *tets) {
  dgm_mesh_destroy(f->mesh);
  return dgm_mesh_create(f->context, 14, *points, count, tets, NULL, 0, NULL, NULL, 1, &f->mesh);
}

static void arrays_give_regions_and_surfaces(void **state) {
  mesh_fixture *f = *state;
  const int32_t tets[] = {1, 2, 3, 4, 1, 2, 3, 5}, tet_tags[] = {7, 3};
  const int32_t triangles[] = {3, 1, 2, 1, 2, 3, 2, 3, 4, 4, 5, 6}, triangle_tags[] = {5, 5, 5, 9};
  assert_ok(f->context, dgm_mesh_create(f->context, 14, *points, 2, tets, tet_tags, 4, triangles,
                                        triangle_tags, 1, &f->mesh));
  assert_group(f, DGM_REGION, 0, (dgm_group_info){3, "", 1, 0});
  assert_int_equal(f->mesh->regions[0].elements[0], 1);
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){5, "", 2, 1});
  assert_group(f, DGM_SURFACE, 1, (dgm_group_info){9, "", 0, 0});
  assert_non_null(strstr(f->notes, "1 of its 1 faces lie on no element"));
  assert_true(mesh_info(f).max[2] == 1); /* Unused nodes do not count. */
  assert_ok(f->context, dgm_mesh_set_case(f->mesh, "order: 2 # \xc2\xb5m  "));
  assert_survives_hdf5(f);
}

static void each_fault_is_named_with_its_elements(void **state) {
  mesh_fixture *f = *state;
  const struct {
    int count;
    int32_t tets[12];
    const char *words;
  } faults[] = {
      {2, {1, 2, 3, 4, 1, 2, 3, 7}, "element 2, a tetrahedron, is flat"},
      {1, {1, 2, 4, 4}, "element 1, a tetrahedron, is flat"},
      {2, {1, 2, 3, 4, 2, 1, 3, 4}, "elements 1 and 2 are one element doubled"},
      {3, {1, 2, 3, 4, 1, 2, 3, 5, 5, 2, 3, 1}, "elements 2 and 3 are one element doubled"},
      {2, {1, 2, 3, 4, 2, 1, 3, 6}, "elements 1 and 2 are folded"},
      {3, {1, 2, 3, 4, 1, 2, 3, 5, 1, 2, 3, 6}, "(0.333333, 0.333333, 0) has three owners"},
      {2, {1, 2, 3, 4, 8, 9, 10, 5}, "do not share their nodes at (0.333333, 0.333333, 0)"},
      {3, {1, 2, 3, 4, 1, 2, 7, 5, 1, 7, 3, 5}, "hanging nodes"},
      {2, {1, 2, 3, 4, 11, 12, 13, 14}, "elements 2 and 1 touch or overlap"},
      {1, {0, 1, 2, 3}, "tetrahedron 1 holds the index 0, which is not in the range 1 to 14"},
      {0, {0}, "at least 4 nodes and 1 tetrahedron"},
  };
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    assert_fails(f->context, create(f, faults[i].count, faults[i].tets), DGM_ERR_INPUT,
                 faults[i].words);
    assert_null(f->mesh);
  }
  assert_ok(f->context, create(f, 2, (int32_t[]){1, 2, 7, 4, 1, 7, 3, 5})); /* One common edge. */
}

static void a_thin_layer_far_from_the_origin_is_sound(void **state) {
  mesh_fixture *f = *state;
  for (int shape = DGM_TET; shape <= DGM_HEX; shape++) {
    dgm_mesh_destroy(f->mesh);
    assert_ok(f->context, dgm_mesh_create_box(f->context, (double[]){5e5, 4e6, 100},
                                              (double[]){5e5 + 10, 4e6 + 10, 100.0001}, cells,
                                              (dgm_shape)shape, &f->mesh));
    assert_true(dgm_mesh_is_affine(f->mesh, 7));
  }
}

static void bad_arguments_are_refused(void **state) {
  mesh_fixture *f = *state;
  dgm_context *c = f->context;
  const int huge[3] = {INT32_MAX, INT32_MAX, 5};
  const double nan_nodes[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}, {0, 0, 1}};
  const int32_t tet[4] = {0, 1, 2, 3};
  assert_fails(c, dgm_mesh_create_box(c, low, high, huge, DGM_TET, &f->mesh), DGM_ERR_MEMORY, "GB");
  assert_fails(c, dgm_mesh_create_box(c, high, low, cells, DGM_TET, &f->mesh), DGM_ERR_INPUT,
               "greater than min");
  assert_fails(c, dgm_mesh_create_box(c, low, high, (int[]){1, 0, 1}, DGM_TET, &f->mesh),
               DGM_ERR_INPUT, "0 cells in y");
  assert_fails(c, dgm_mesh_create_box(c, low, high, cells, DGM_PYRAMID, &f->mesh), DGM_ERR_INPUT,
               "shape");
  assert_fails(c, dgm_mesh_create_box(c, low, high, NULL, DGM_TET, &f->mesh), DGM_ERR_INPUT,
               "null");
  assert_fails(c, dgm_mesh_create_box(c, low, high, cells, DGM_TET, NULL), DGM_ERR_INPUT, "null");
  assert_fails(c, dgm_mesh_create(c, 4, *nan_nodes, 1, tet, NULL, 0, NULL, NULL, 0, &f->mesh),
               DGM_ERR_INPUT, "node 2 is at");
  assert_fails(c, dgm_mesh_create(c, 4, *points, 1, tet, NULL, 0, NULL, NULL, 2, &f->mesh),
               DGM_ERR_INPUT, "first_index is 2");
  assert_fails(c, dgm_mesh_create(c, 4, *points, 1, tet, NULL, 1, NULL, NULL, 0, &f->mesh),
               DGM_ERR_INPUT, "null");
  assert_fails(c, dgm_mesh_read(c, NULL, &f->mesh), DGM_ERR_INPUT, "null");
  assert_int_equal(dgm_mesh_read(NULL, "a", &f->mesh), DGM_ERR_STATE);
  assert_int_equal(dgm_mesh_write(NULL, "a"), DGM_ERR_STATE);
  assert_int_equal(dgm_mesh_get_info(NULL, NULL), DGM_ERR_STATE);
  make_box(f, DGM_HEX);
  assert_fails(c, dgm_mesh_set_unit(f->mesh, -1), DGM_ERR_INPUT, "unit is -1");
  assert_fails(c, dgm_mesh_get_group(f->mesh, DGM_SURFACE, 6, &(dgm_group_info){0}), DGM_ERR_INPUT,
               "the mesh has 6");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      MESH_TEST(a_box_has_its_volume_and_walls),
      MESH_TEST(a_mesh_large_enough_for_threads_is_linked_alike),
      MESH_TEST(hundreds_of_elements_may_share_a_vertex),
      MESH_TEST(any_vertex_order_gives_the_same_mesh),
      MESH_TEST(a_vertex_lies_in_its_lowest_element_at_any_scale),
      MESH_TEST(arrays_give_regions_and_surfaces),
      MESH_TEST(each_fault_is_named_with_its_elements),
      MESH_TEST(a_thin_layer_far_from_the_origin_is_sound),
      MESH_TEST(bad_arguments_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
