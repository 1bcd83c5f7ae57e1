#include "support/layers.h"

#include <stdlib.h>

#include "core/mesh/mesh.h"

/* The mean of an element's vertices but `skipped`, in cells. */
static void mean_vertex(const dgm_mesh *box, int32_t element, int skipped, double cell,
                        double mean[3]) {
  for (int x = 0; x < 3; x++) {
    mean[x] = 0;
    for (int v = 0; v < 4; v++)
      if (v != skipped) mean[x] += box->xyz[dgm_mesh_nodes(box, element)[v]][x];
    mean[x] /= cell * (skipped < 0 ? 4 : 3);
  }
}

static int surface_at(layers shape, const double centre[3]) {
  for (int x = 0; x < 3; x++) {
    if (centre[x] < 0.1) return 1 + 2 * x;
    if (centre[x] > shape.cells[x] - 0.1) return 2 + 2 * x;
  }
  return fabs(centre[2] - shape.cells_below) < 0.1 && centre[0] > shape.gap ? 7 : 0;
}

static dgm_mesh *retag(const dgm_mesh *box, layers shape) {
  const size_t count = (size_t)box->element_count;
  int32_t *regions = calloc(count, sizeof *regions),
          *surfaces = calloc(4 * count, sizeof *surfaces);
  int32_t *triangles = calloc(12 * count, sizeof *triangles);
  int64_t tagged = 0;
  for (int32_t e = 0; e < box->element_count; e++) {
    double centre[3];
    mean_vertex(box, e, -1, shape.cell, centre);
    regions[e] = centre[2] < shape.cells_below ? 1 : 2;
    for (int f = 0; f < 4; f++) {
      mean_vertex(box, e, f, shape.cell, centre);
      surfaces[tagged] = surface_at(shape, centre);
      if (surfaces[tagged] == 0 || dgm_mesh_links(box, e)[f].element > e) continue;
      for (int c = 0; c < 3; c++)
        triangles[3 * tagged + c] = dgm_mesh_nodes(box, e)[(f + 1 + c) % 4];
      tagged++;
    }
  }
  dgm_mesh *mesh;
  assert_ok(box->context, dgm_mesh_create(box->context, box->node_count, box->xyz[0],
                                          box->element_count, dgm_mesh_nodes(box, 0), regions,
                                          tagged, triangles, surfaces, 0, &mesh));
  free(regions);
  free(surfaces);
  free(triangles);
  return mesh;
}

static void name_groups(dgm_context *context, dgm_mesh_group *groups, int count,
                        const char *const *names) {
  for (int g = 0; g < count; g++) {
    free(groups[g].name);
    groups[g].name = dgm_copy_text(context, names[groups[g].tag - 1]);
  }
}

scene layered_scene(layers shape) {
  scene s;
  dgm_mesh *box;
  double far[3];
  for (int x = 0; x < 3; x++) far[x] = shape.cell * shape.cells[x];
  assert_int_equal(dgm_context_create(&s.context), DGM_OK);
  assert_ok(s.context,
            dgm_mesh_create_box(s.context, (double[3]){0}, far, shape.cells, DGM_TET, &box));
  s.mesh = retag(box, shape);
  dgm_mesh_destroy(box);
  name_groups(s.context, s.mesh->regions, s.mesh->region_count, (const char *[]){"below", "above"});
  name_groups(s.context, s.mesh->surfaces, s.mesh->surface_count,
              (const char *[]){"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "between"});
  assert_ok(s.context, dgm_problem_create(s.mesh, &s.problem));
  return s;
}

void assign_defaults(scene s, dgm_boundary between) {
  assert_ok(s.context, dgm_problem_set_material(s.problem, NULL, &(dgm_material){1, 1, 0}));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, NULL, DGM_BOUNDARY_PEC));
  assert_ok(s.context, dgm_problem_set_boundary(s.problem, "between", between));
}

void close_scene(scene s) {
  dgm_problem_destroy(s.problem);
  dgm_mesh_destroy(s.mesh);
  dgm_context_destroy(s.context);
}

dgm_solver *start_solver(scene s, dgm_options options) {
  dgm_solver *solver;
  assert_ok(s.context, dgm_solver_create(s.problem, &options, &solver));
  assert_ok(s.context, dgm_solver_allocate(solver));
  return solver;
}

int64_t steps_for(const dgm_solver *solver, double seconds) {
  dgm_plan plan;
  assert_int_equal(dgm_solver_get_plan(solver, &plan), DGM_OK);
  return (int64_t)ceil(seconds / plan.time_step);
}
