/* Each side integrates the same flux exactly against its own polynomials, so a seam conserves
 * energy as a link does. Where a quadrilateral meets the halves of a pyramid, each half is a seam.
 */
#include "core/scheme/seams.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/list.h"
#include "core/scheme/rays.h"

typedef enum extent { TRIANGLE, QUADRILATERAL, HALF_QUADRILATERAL, EXTENTS } extent;

typedef struct builder {
  dgm_context *context;
  dgm_assembly *assembly;
  dgm_seam_store *store;
  dgm_rule rules[EXTENTS];
} builder;

static dgm_status make_rules(builder *b) {
  const int order = b->assembly->system.order;
  DGM_TRY(dgm_rule_on_face(b->context, order, 3, 3, &b->rules[TRIANGLE]));
  DGM_TRY(dgm_rule_on_face(b->context, order, 4, 3, &b->rules[HALF_QUADRILATERAL]));
  return dgm_rule_on_face(b->context, order, 4, 4, &b->rules[QUADRILATERAL]);
}

static dgm_status take_values(builder *b, int64_t count, int64_t *offset) {
  dgm_system *system = &b->assembly->system;
  DGM_TRY(DGM_GROW(b->context, system->seam_values, b->store->value_capacity,
                   system->seam_value_count + count));
  *offset = system->seam_value_count;
  system->seam_value_count += count;
  return DGM_OK;
}

/* A view lists its nodes along its own axes, so all views with the same basis share their matrices.
 * A triangle has one basis, a hexahedron's face another, and a prism's side one for each axis that
 * its line may lie along. */
static int basis_of(const dgm_reference *r, int view) {
  if (r->face_corners[view / DGM_VIEWS_PER_FACE] == 3) return 0;
  if (r->shape == DGM_HEX) return 1;
  return r->views[view].plus[0] == 2 || r->views[view].minus[0] == 2 ? 2 : 3;
}

/* Finds or makes a side's values at the points, and the projection that follows them. */
static dgm_status find_matrices(builder *b, dgm_side side, extent on, int64_t *values,
                                int64_t *projection) {
  dgm_system *system = &b->assembly->system;
  const dgm_reference *r = system->parts[side.shape].reference;
  const int face = side.view / DGM_VIEWS_PER_FACE;
  const dgm_rule *rule = &b->rules[on],
                 *whole = &b->rules[r->face_corners[face] == 3 ? TRIANGLE : QUADRILATERAL];
  const int64_t n = r->face_nodes[face];
  *values = system->seam_value_count;
  DGM_TRY(dgm_hash_map_intern(b->context, &b->store->matrices,
                              basis_of(r, side.view) * EXTENTS + on, values));
  *projection = *values + n * rule->count;
  if (*values < system->seam_value_count) return DGM_OK;
  DGM_TRY(take_values(b, 2 * n * rule->count, values));
  double *scratch;
  DGM_TRY(DGM_NEW(b->context, scratch, n * (n + whole->count)));
  dgm_evaluate_trace(r, side.view, whole, scratch + n * n);
  dgm_evaluate_trace(r, side.view, rule, system->seam_values + *values);
  const dgm_status status =
      dgm_projection(b->context, (int)n, whole, scratch + n * n, rule,
                     system->seam_values + *values, scratch, system->seam_values + *projection);
  free(scratch);
  return status;
}

/* The central flux of a jump j is n x j. The vectors in the face with a unit projection on one axis
 * and none on the other are axis 1 x n and n x axis 0, over n . n; each gives a flux along the
 * other. */
static void fill_turns(const dgm_reference *r, const dgm_view *view, double turns[2][3]) {
  double point[3], axes[2][3], normal[3];
  dgm_view_place(r, view, (const double[2]){0}, point, axes);
  dgm_cross(axes[0], axes[1], normal);
  for (int a = 0; a < 2; a++) {
    dgm_cross(axes[a], normal, turns[a]);
    for (int c = 0; c < 3; c++) turns[a][c] *= view->outward / dgm_dot(normal, normal);
  }
}

/* A wall absorbs only with its true metric. Between cells, the two sides must agree on one. */
static void fill_metrics(const builder *b, const dgm_seam *seam, extent on, bool is_wall) {
  const dgm_mesh *mesh = b->assembly->discretisation->problem->mesh;
  const dgm_reference *r = b->assembly->system.parts[seam->own.shape].reference;
  const dgm_cell *cell = &b->assembly->cells[seam->own.shape][seam->own.slot];
  const dgm_view *view = &r->views[seam->own.view];
  const double sign = b->assembly->system.parts[seam->own.shape].metrics[seam->own.slot][0];
  double(*metrics)[3] = (double(*)[3])(b->assembly->system.seam_values + seam->metrics);
  if (!is_wall) {
    for (int q = 0; q < seam->points; q++)
      dgm_straight_face_metric(mesh, cell, view, on == QUADRILATERAL ? 4 : 3, sign, metrics[q]);
    return;
  }
  dgm_cell_map map;
  dgm_cell_map_load(&map, mesh, cell);
  for (int q = 0; q < seam->points; q++) {
    double point[3], along[2][3], axes[2][3] = {{0}};
    dgm_view_place(r, view, b->rules[on].points[q], point, along);
    const dgm_chart chart = dgm_cell_chart(&map, point);
    for (int d = 0; d < 3; d++)
      for (int k = 0; k < 6; k++) axes[k / 3][k % 3] += along[k / 3][d] * chart.edges[d][k % 3];
    dgm_axes_metric(axes, sign, metrics[q]);
  }
}

/* A part of the mesh has no sources. */
static dgm_status add_rays(builder *b, dgm_seam *seam, extent on, const dgm_facing *facing) {
  dgm_assembly *a = b->assembly;
  const dgm_discretisation *d = a->discretisation;
  const int share = dgm_incident_share(d, &a->cells[seam->own.shape][seam->own.slot], facing);
  if (share == 0 || a != &d->whole) return DGM_OK;
  seam->waves = (int32_t)d->excitation.incidence.waves.count;
  seam->first_ray = a->system.ray_count;
  a->system.ray_count += (int64_t)seam->points * seam->waves;
  DGM_TRY(DGM_GROW(b->context, a->system.rays, b->store->ray_capacity, a->system.ray_count));
  dgm_fill_rays(a, seam, &b->rules[on], share, a->system.rays + seam->first_ray);
  return DGM_OK;
}

static dgm_status add_ladder(builder *b, dgm_seam *seam, const dgm_lossy_wall *conductor) {
  const dgm_discretisation *d = b->assembly->discretisation;
  const dgm_ladder *ladder = &d->assignment.ladder;
  dgm_system *system = &b->assembly->system;
  seam->rungs = ladder->rungs;
  seam->first_current = system->ladder_current_count;
  system->ladder_current_count += 2L * seam->rungs * seam->points;
  DGM_TRY(take_values(b, 2L * seam->rungs, &seam->ladder));
  double *values = system->seam_values + seam->ladder;
  for (int k = 0; k < seam->rungs; k++) {
    *values++ = ladder->rates[k] * d->seconds;
    *values++ = ladder->drops[k] * dgm_skin_factor(conductor) / DGM_Z0;
  }
  return DGM_OK;
}

static dgm_side wall_behind(const dgm_system *system, dgm_side own) {
  return (dgm_side){system->parts[own.shape].slot_count, own.shape, own.view};
}

static dgm_status append_seam(builder *b, dgm_side own, dgm_side far, extent on,
                              const dgm_facing *facing, dgm_coupling coupling) {
  dgm_system *system = &b->assembly->system;
  const dgm_reference *r = system->parts[own.shape].reference;
  dgm_seam seam = {.own = own, .far = far, .points = b->rules[on].count, .coupling = coupling};
  int64_t unused;
  DGM_TRY(find_matrices(b, own, on, &seam.own_values, &seam.projection));
  DGM_TRY(find_matrices(b, far, on, &seam.far_values, &unused));
  DGM_TRY(take_values(b, 3L * seam.points, &seam.metrics));
  const bool is_wall = facing->boundary != DGM_BOUNDARY_NONE;
  fill_metrics(b, &seam, on, is_wall);
  seam.is_direct = seam.own_values == seam.far_values && on != HALF_QUADRILATERAL &&
                   (!is_wall || b->assembly->cells[own.shape][own.slot].is_affine);
  fill_turns(r, &r->views[own.view], seam.turns);
  DGM_TRY(add_rays(b, &seam, on, facing));
  const dgm_lossy_wall *wall =
      dgm_lossy_wall_of(b->assembly->discretisation->assignment.lossy_walls, facing->boundary);
  if (wall && wall->conductivity > 0) DGM_TRY(add_ladder(b, &seam, wall));
  DGM_TRY(DGM_GROW(b->context, system->seams, b->store->seam_capacity, system->seam_count + 1));
  system->seams[system->seam_count++] = seam;
  return DGM_OK;
}

/* A sheet takes two. */
static dgm_status add_seam(builder *b, dgm_side own, dgm_side far, extent on,
                           const dgm_facing *facing) {
  const dgm_assembly *a = b->assembly;
  const dgm_assignment *assignment = &a->discretisation->assignment;
  const dgm_view *view = &a->system.parts[own.shape].reference->views[own.view];
  const int32_t materials[2] = {assignment->material_of[a->cells[own.shape][own.slot].element],
                                assignment->material_of[facing->element]};
  if (!facing->is_sheet)
    return append_seam(b, own, far, on, facing,
                       dgm_coupling_of(assignment, materials[0], facing->beyond, view));
  dgm_coupling couplings[2];
  dgm_sheet_couplings(assignment, materials,
                      dgm_lossy_wall_of(assignment->lossy_walls, facing->boundary), view,
                      couplings);
  DGM_TRY(append_seam(b, own, far, on, facing, couplings[0]));
  return append_seam(b, own, wall_behind(&a->system, own), on, facing, couplings[1]);
}

static dgm_status add_face(builder *b, dgm_side own) {
  const dgm_assembly *a = b->assembly;
  const dgm_part *part = &a->system.parts[own.shape];
  const dgm_cell *cell = &a->cells[own.shape][own.slot];
  const int face = own.view / DGM_VIEWS_PER_FACE, corners = part->reference->face_corners[face];
  const dgm_facing facing = dgm_facing_of(a->discretisation, cell, face);
  const extent whole = corners == 3 ? TRIANGLE : QUADRILATERAL;
  dgm_side far = wall_behind(&a->system, own);
  const bool has_far_side = facing.is_sheet ? a->slot_of[facing.element] != DGM_LEFT_OUT
                                            : facing.boundary == DGM_BOUNDARY_NONE;
  if (!has_far_side) return add_seam(b, own, far, whole, &facing);
  /* Both sides view half a quadrilateral from the corner that the cut misses: try each corner. */
  const bool is_cut = facing.corners != corners;
  const int32_t before = a->system.seam_count;
  for (int corner = 0; corner < (is_cut ? corners : 1); corner++, own.view += 2)
    if (dgm_find_far_side(a, cell, &facing, &part->reference->views[own.view], &far))
      DGM_TRY(add_seam(b, own, far, is_cut ? HALF_QUADRILATERAL : whole, &facing));
  if (a->system.seam_count > before) return DGM_OK;
  const dgm_mesh *mesh = a->discretisation->problem->mesh;
  return dgm_fail(b->context, DGM_ERR_INPUT,
                  "the pyramids %" PRId64 " and %" PRId64
                  " meet base to base across a periodic pair, "
                  "turned against each other; mesh that face with triangles",
                  dgm_mesh_number(mesh, cell->element), dgm_mesh_number(mesh, facing.element));
}

static dgm_status add_part(builder *b, dgm_shape shape, const dgm_surroundings *surroundings) {
  dgm_system *system = &b->assembly->system;
  dgm_part *part = &system->parts[shape];
  const int faces = part->reference->faces;
  DGM_TRY(make_rules(b));
  int32_t ghosts = 1;
  for (int32_t slot = 0; slot < part->slot_count; slot++)
    for (int f = 0; f < faces; f++) {
      if (surroundings[slot].beyond[f] != DGM_BEYOND_SEAM) continue;
      dgm_ghost ghost = {part->slot_count + ghosts++, system->seam_count, 0};
      DGM_TRY(add_face(b, (dgm_side){slot, (uint8_t)shape, (uint8_t)(DGM_VIEWS_PER_FACE * f)}));
      ghost.seam_count = system->seam_count - ghost.first_seam;
      DGM_TRY(
          DGM_GROW(b->context, system->ghosts, b->store->ghost_capacity, system->ghost_count + 1));
      system->ghosts[system->ghost_count++] = ghost;
      part->links[(int64_t)slot * faces + f] = dgm_link(shape, ghost.slot, DGM_VIEWS_PER_FACE * f);
    }
  part->ghost_count = (int32_t)dgm_round_up(ghosts, DGM_SLOT_ALIGNMENT);
  return dgm_part_check_size(b->context, shape, (int64_t)part->slot_count + part->ghost_count);
}

dgm_status dgm_add_seams(dgm_assembly *assembly, dgm_shape shape,
                         const dgm_surroundings *surroundings, dgm_seam_store *store) {
  builder b = {assembly->discretisation->problem->context, assembly, store, {{0}}};
  const dgm_status status = add_part(&b, shape, surroundings);
  for (int k = 0; k < EXTENTS; k++) dgm_rule_free(&b.rules[k]);
  return status;
}
