#include "support/layers.h"

#include <stdlib.h>
#include <string.h>

#include "core/mesh/cell.h"
#include "core/mesh/draft.h"
#include "core/physics/face.h"

/* A recipe, and its cells as cubes of a metre. */
typedef struct layout {
  layers shape;
  const dgm_mesh *grid;
} layout;

static int surface_at(layers shape, const double centre[3]) {
  for (int x = 0; x < 3; x++) {
    if (centre[x] < 0.1) return 1 + 2 * x;
    if (centre[x] > shape.cells[x] - 0.1) return 2 + 2 * x;
  }
  return fabs(centre[2] - shape.cells_below) < 0.1 && centre[0] > shape.gap ? 7 : 0;
}

static void place(layers shape, const double at[3], double point[3]) {
  double angles[3];
  for (int x = 0; x < 3; x++) angles[x] = DGM_PI * at[x] / shape.cells[x];
  for (int x = 0; x < 3; x++) {
    const double across = cos(2 * angles[(x + 1) % 3] + 0.5) + cos(2 * angles[(x + 2) % 3] + 1) / 2;
    const double freedom =
        x == 2 && shape.cells_below ? fmin(1, fabs(at[2] - shape.cells_below)) : 1;
    point[x] = shape.cell * (at[x] + shape.bend * freedom * sin(angles[x]) * across);
  }
  point[2] *= 1 - shape.thinning;
}

static dgm_status add_element(dgm_draft *draft, const layout *p, int32_t element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(p->grid, element);
  int32_t *nodes, vertices[4];
  DGM_TRY(dgm_draft_add_elements(draft, block->shape, block->order, 1, &nodes));
  memcpy(nodes, dgm_mesh_nodes(p->grid, element), block->nodes_per_element * sizeof *nodes);
  double centre[3];
  dgm_mesh_centre(p->grid, element, centre);
  DGM_TRY(dgm_draft_tag_element(draft, centre[2] < p->shape.cells_below ? 1 : 2, element));
  for (int f = 0; f < block->faces_per_element; f++) {
    dgm_face face;
    dgm_face_load(&face, p->grid, (dgm_face_link){element, (uint8_t)f, 0});
    dgm_face_middle(&face, centre);
    const int surface = surface_at(p->shape, centre);
    const int size = dgm_mesh_face_vertices(p->grid, element, f, vertices);
    if (surface) DGM_TRY(dgm_draft_tag_face(draft, surface, vertices, size));
  }
  return DGM_OK;
}

static dgm_status fill(dgm_draft *draft, const void *source) {
  const layout *p = source;
  DGM_TRY(dgm_draft_add_nodes(draft, p->grid->node_count));
  for (int32_t n = 0; n < p->grid->node_count; n++)
    place(p->shape, p->grid->xyz[n], draft->mesh->xyz[n]);
  for (int32_t e = 0; e < p->grid->element_count; e++) DGM_TRY(add_element(draft, p, e));
  return DGM_OK;
}

static void name_groups(dgm_context *context, dgm_mesh_group *groups, int count,
                        const char *const *names) {
  for (int g = 0; g < count; g++) {
    free(groups[g].name);
    groups[g].name = dgm_copy_text(context, names[groups[g].tag - 1]);
  }
}

static const char *const surfaces[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "between"};

scene layered_scene(layers shape) {
  scene s = {0};
  const int *n = shape.cells;
  const mixed_recipe recipe = {.mix = shape.mix,
                               .cells = {n[0], n[1], n[2]},
                               .geometry_order = shape.geometry_order,
                               .shuffle = shape.shuffle};
  assert_int_equal(dgm_context_create(&s.context), DGM_OK);
  dgm_mesh *grid = mixed_create(s.context, &recipe, &(dgrun_cavity){.size = {n[0], n[1], n[2]}});
  assert_ok(s.context, dgm_mesh_build(s.context, fill, &(layout){shape, grid}, &s.mesh));
  dgm_mesh_destroy(grid);
  name_groups(s.context, s.mesh->regions, s.mesh->region_count, (const char *[]){"below", "above"});
  name_groups(s.context, s.mesh->surfaces, s.mesh->surface_count, surfaces);
  assert_ok(s.context, dgm_problem_create(s.mesh, &s.problem));
  return s;
}

void join_sides(scene s, int directions) {
  for (int side = 0; side < 6 && side < 2 * directions; side += 2)
    assert_ok(s.context, dgm_problem_set_periodic(s.problem, surfaces[side], surfaces[side + 1]));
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
