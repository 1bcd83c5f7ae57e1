/* Curved elements of every shape and order. */
#include <string.h>

#include "core/io/gmsh_types.h"
#include "core/io/import.h"
#include "core/mesh/geometry.h"
#include "support/mesh_files.h"

#define FOR_EACH_LATTICE(lattice, lowest_order)                                                  \
  for (int shape_ = 0; shape_ < DGM_SHAPE_COUNT; shape_++)                                       \
    for (dgm_lattice lattice = dgm_lattice_of((dgm_shape)shape_, lowest_order); (lattice).count; \
         (lattice) = next_order(&(lattice)))

static dgm_lattice next_order(const dgm_lattice *lattice) {
  if (lattice->order == DGM_MAX_GEOMETRY_ORDER) return (dgm_lattice){0};
  return dgm_lattice_of(lattice->shape, lattice->order + 1);
}

static void random_point(dgm_shape shape, int seed, double r[3]) {
  for (int d = 0; d < 3; d++) r[d] = (1 + dgm_noise(3 * seed + d)) / 2;
  dgm_shape_collapse(shape, r);
}

/* (x, y, z) goes to (x + bend y^2, y, z + stretch z^2), with determinant 1 + 2 stretch z. */
typedef struct warp {
  const dgm_lattice *lattice;
  double bend, stretch;
  bool is_serendipity;
} warp;

static void apply(const warp *w, const double r[3], double xyz[3]) {
  xyz[0] = r[0] + w->bend * r[1] * r[1];
  xyz[1] = r[1];
  xyz[2] = r[2] + w->stretch * r[2] * r[2];
}

static dgm_status fill_warped(dgm_draft *draft, const void *source) {
  const warp *w = source;
  int order[DGM_MAX_GEOMETRY_NODES];
  int32_t listed[DGM_MAX_GEOMETRY_NODES], count = 0;
  dgm_gmsh_node_order(w->lattice, order);
  for (int i = 0; i < w->lattice->count; i++) {
    if (w->is_serendipity && !dgm_lattice_on_edge(w->lattice, order[i])) continue;
    double r[3];
    DGM_TRY(dgm_draft_add_nodes(draft, 1));
    dgm_lattice_point(w->lattice, order[i], r);
    apply(w, r, draft->mesh->xyz[count]);
    listed[count] = count;
    count++;
  }
  const char *no_text = "";
  dgm_import import = dgm_import_begin(draft, (dgm_span){no_text, no_text}, dgm_gmsh_node_order);
  const dgm_element_type type = {w->lattice->shape, w->lattice->order, count};
  const dgm_status status = dgm_import_element(&import, type, listed, 42);
  dgm_import_release(&import);
  return status;
}

static dgm_status build(mesh_fixture *f, warp w) {
  dgm_mesh_destroy(f->mesh);
  return dgm_mesh_build(f->context, fill_warped, &w, &f->mesh);
}

static void each_function_is_one_at_its_node_and_zero_at_the_rest(void **state) {
  (void)state;
  FOR_EACH_LATTICE(lattice, 1) {
    assert_int_equal(lattice.count, dgm_shape_node_count(lattice.shape, lattice.order));
    for (int n = 0; n < lattice.count; n++) {
      double r[3];
      dgm_jet basis[DGM_MAX_GEOMETRY_NODES];
      dgm_lattice_point(&lattice, n, r);
      dgm_lattice_basis(&lattice, r, basis);
      for (int m = 0; m < lattice.count; m++)
        assert_near(basis[m].value, m == n, 1e-13); /* Rounding. */
    }
  }
}

static void a_quadratic_map_its_jacobian_and_its_volume_are_exact(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 2) {
    const warp w = {&lattice, 0.4, 0.3, false};
    assert_ok(f->context, build(f, w));
    assert_false(dgm_mesh_is_affine(f->mesh, 0));
    const dgm_topology *shape = &dgm_topologies[lattice.shape];
    assert_near(mesh_info(f).volume, shape->volume * (1 + 0.6 * shape->centre[2]),
                1e-13); /* Rounding. */
    double r[3], wanted[3];
    random_point(lattice.shape, lattice.count, r);
    apply(&w, r, wanted);
    const dgm_frame frame = dgm_mesh_frame(f->mesh, 0, r);
    for (int c = 0; c < 3; c++) assert_near(frame.point[c], wanted[c], 1e-13);
    assert_near(frame.tangents[1][0], 0.8 * r[1], 1e-13);
    assert_near(dgm_frame_det(&frame), 1 + 0.6 * r[2], 1e-13);
    assert_survives_hdf5(f);
  }
}

static void serendipity_elements_are_completed_on_their_quadratic_map(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 2) {
    const warp w = {&lattice, 0.4, 0.3, true};
    assert_ok(f->context, build(f, w));
    assert_int_equal(f->mesh->node_count, lattice.count);
    for (int n = 0; n < lattice.count; n++) {
      double r[3], wanted[3], weights[DGM_MAX_VERTICES];
      dgm_lattice_vertex_weights(&lattice, n, weights);
      const bool is_inner = weights[0] * weights[2] * weights[4] > 0;
      if (lattice.shape == DGM_PYRAMID && is_inner) continue; /* They do not change its outline. */
      dgm_lattice_point(&lattice, n, r);
      apply(&w, r, wanted);
      for (int c = 0; c < 3; c++) /* Rounding. */
        assert_near(f->mesh->xyz[dgm_mesh_nodes(f->mesh, 0)[n]][c], wanted[c], 1e-13);
    }
  }
}

static void a_straight_element_of_high_order_is_affine(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 1) {
    assert_ok(f->context, build(f, (warp){&lattice, 0, 0, true}));
    assert_true(dgm_mesh_is_affine(f->mesh, 0));
  }
}

static void points_are_located_up_to_the_curved_surface(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 2) {
    const warp w = {&lattice, -0.9, 0.3, false};
    assert_ok(f->context, build(f, w));
    const dgm_topology *shape = &dgm_topologies[lattice.shape];
    double r[3], point[3], found[3];
    int32_t element = 0;
    for (int i = 0; i < lattice.count + 10; i++) {
      if (i < lattice.count)
        dgm_lattice_point(&lattice, i, r);
      else
        random_point(lattice.shape, i, r);
      apply(&w, r, point);
      assert_ok(f->context, dgm_mesh_locate(f->mesh, point, &element));
      assert_true(dgm_mesh_invert(f->mesh, 0, point, found));
      for (int d = 0; d < 3; d++) assert_near(found[d], r[d], 1e-10); /* Newton's tolerance. */
    }
    for (int face = 0; face < shape->face_count; face++) {
      dgm_shape_face_centre(lattice.shape, face, r);
      for (int d = 0; d < 3; d++) r[d] += 1e-7 * (r[d] - shape->centre[d]);
      apply(&w, r, point);
      assert_fails(f->context, dgm_mesh_locate(f->mesh, point, &element), DGM_ERR_INPUT, "outside");
    }
  }
}

static void the_bounding_box_holds_the_worst_bulge(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 2) {
    assert_ok(f->context, build(f, (warp){&lattice, 0, 0, false}));
    const int32_t *nodes = dgm_mesh_nodes(f->mesh, 0);
    for (int seed = 0; seed < 10; seed++) {
      double r[3], min[3], max[3];
      dgm_jet basis[DGM_MAX_GEOMETRY_NODES];
      random_point(lattice.shape, seed, r);
      dgm_lattice_basis(&lattice, r, basis);
      for (int n = 0; n < lattice.count; n++) /* Every node pushes this point the same way. */
        f->mesh->xyz[nodes[n]][0] =
            n < dgm_topologies[lattice.shape].vertex_count ? 0 : copysign(1, basis[n].value);
      dgm_mesh_bound(f->mesh, 0, min, max);
      assert_below(dgm_mesh_frame(f->mesh, 0, r).point[0], max[0]);
    }
  }
}

static void a_jacobian_that_changes_sign_is_found(void **state) {
  mesh_fixture *f = *state;
  FOR_EACH_LATTICE(lattice, 2) {
    assert_ok(f->context, build(f, (warp){&lattice, 0, -0.49, false}));
    assert_fails(f->context, build(f, (warp){&lattice, 0, -0.51, false}), DGM_ERR_INPUT,
                 "is tangled");
    assert_non_null(strstr(dgm_context_message(f->context), "element 42"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      MESH_TEST(each_function_is_one_at_its_node_and_zero_at_the_rest),
      MESH_TEST(a_quadratic_map_its_jacobian_and_its_volume_are_exact),
      MESH_TEST(serendipity_elements_are_completed_on_their_quadratic_map),
      MESH_TEST(a_straight_element_of_high_order_is_affine),
      MESH_TEST(points_are_located_up_to_the_curved_surface),
      MESH_TEST(the_bounding_box_holds_the_worst_bulge),
      MESH_TEST(a_jacobian_that_changes_sign_is_found),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
