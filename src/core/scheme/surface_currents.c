/* Across a current the exact fields jump, by J x n in H and by n x M in E. The flux must act only
 * on what the cells' jump has beyond that. So a side takes the central flux's share of the current
 * itself, and from the penalty a current of the other kind at right angles to it. A wall is a far
 * side like any other: pec gives the cell all of M and none of J, and pmc the reverse. */
#include "core/scheme/surface_currents.h"

#include "core/base/numbers.h"
#include "core/physics/surface_current.h"
#include "core/scheme/faces.h"
#include "core/scheme/media.h"

typedef struct builder {
  dgm_discretisation *d;
  dgm_context *context;
  dgm_rule triangle, quadrilateral, half_quadrilateral;
  int source;
  const dgm_surface_current *current;
  bool radiates;
} builder;

/* A cell's face, or the half of it that meets half a pyramid. */
typedef struct patch {
  const dgm_cell *cell;
  const dgm_view *view;
  const dgm_rule *rule;
  int corners;
  bool has_true_metric; /* On a wall that absorbs. Elsewhere the flux takes that of the corners. */
  double share;         /* Of the current. */
  double crossed;       /* The current of the other kind, per unit of direction x n. */
} patch;

/* The currents of the same and of the other kind, per unit of the view's area. The penalty must use
 * the flux's own metric, or the two would not cancel for the exact fields on a curved face. */
static void find_densities(const builder *b, const patch *p, const double axes[2][3], double det,
                           double densities[2][3]) {
  const double *direction = b->current->direction;
  double normal[3], turned[3], metric[3];
  dgm_cross(axes[0], axes[1], normal);
  const double area = dgm_norm(normal);
  for (int x = 0; x < 3; x++) normal[x] *= p->view->outward * copysign(1 / area, det);
  dgm_cross(direction, normal, turned);
  if (p->has_true_metric)
    dgm_axes_metric(axes, 1, metric);
  else
    dgm_straight_face_metric(b->d->problem->mesh, p->cell, p->view, p->corners, 1, metric);
  const double trace[2] = {dgm_dot(turned, axes[0]), dgm_dot(turned, axes[1])};
  for (int x = 0; x < 3; x++) {
    densities[0][x] = p->share * area * (direction[x] - dgm_dot(direction, normal) * normal[x]);
    densities[1][x] = p->crossed * (axes[0][x] * (metric[2] * trace[0] - metric[1] * trace[1]) +
                                    axes[1][x] * (metric[0] * trace[1] - metric[1] * trace[0]));
  }
}

static dgm_status add_patch(builder *b, const patch *p) {
  const dgm_reference *r = b->d->references.of[p->cell->shape];
  dgm_cell_map map;
  dgm_cell_map_load(&map, b->d->problem->mesh, p->cell);
  double moments[2][DGM_MAX_NODES][3] = {0};
  for (int q = 0; q < p->rule->count; q++) {
    double point[3], along[2][3], axes[2][3] = {{0}}, densities[2][3], basis[DGM_MAX_NODES];
    dgm_view_place(r, p->view, p->rule->points[q], point, along);
    dgm_reference_evaluate(r, point, basis);
    const dgm_chart chart = dgm_cell_chart(&map, point);
    for (int d = 0; d < 3; d++)
      for (int k = 0; k < 6; k++) axes[k / 3][k % 3] += along[k / 3][d] * chart.edges[d][k % 3];
    find_densities(b, p, axes, chart.det, densities);
    for (int k = 0; k < 6; k++) {
      const double moment = p->rule->weights[q] * dgm_dot(densities[k / 3], chart.duals[k % 3]);
      for (int i = 0; i < r->nodes; i++) moments[k / 3][i][k % 3] += moment * basis[i];
    }
  }
  for (int other = 0; other < 2; other++) {
    const dgm_current current = {p->cell->element, p->cell->half, b->source,
                                 b->current->is_magnetic != other};
    DGM_TRY(dgm_excitation_add_current(b->context, &b->d->excitation, current, r->nodes,
                                       &moments[other][0][0]));
  }
  return DGM_OK;
}

static dgm_status check_beyond(const builder *b, const dgm_facing *facing,
                               const dgm_lossy_wall *lossy) {
  const bool is_pml = dgm_assignment_stretch(&b->d->assignment, facing->element);
  if (!is_pml && !(lossy && lossy->conductivity > 0)) return DGM_OK;
  return dgm_fail(b->context, DGM_ERR_INPUT,
                  "a current on a %s surface is not supported in this version; put it on a surface "
                  "inside the mesh, or make this one %s",
                  is_pml ? "pml" : "conductor", is_pml ? "absorbing" : "pec or resistive");
}

/* Where a surface inside the mesh acts as two walls, each has half of the current. */
static dgm_coupling couple(const dgm_assignment *assignment, const dgm_cell *cell,
                           const dgm_view *view, const dgm_facing *facing, bool is_interior) {
  const int32_t materials[2] = {assignment->material_of[cell->element],
                                assignment->material_of[facing->element]};
  if (!is_interior || facing->boundary == DGM_BOUNDARY_NONE)
    return dgm_coupling_of(assignment, materials[0], facing->beyond, view);
  dgm_coupling parts[2] = {0}; /* Through the surface, and to the wall. */
  if (facing->is_sheet)
    dgm_sheet_couplings(assignment, materials,
                        dgm_lossy_wall_of(assignment->lossy_walls, facing->boundary), view, parts);
  else
    parts[1] = dgm_coupling_of(assignment, materials[0], facing->beyond, view);
  for (int k = 0; k < 2; k++) {
    parts[0].central[k] += parts[1].central[k] / 2;
    parts[0].penalty[k] += parts[1].penalty[k] / 2;
  }
  return parts[0];
}

static dgm_status add_face(builder *b, const dgm_cell *cell, int face, const dgm_facing *facing,
                           bool is_interior) {
  const dgm_assignment *assignment = &b->d->assignment;
  const dgm_lossy_wall *lossy = dgm_lossy_wall_of(assignment->lossy_walls, facing->boundary);
  DGM_TRY(check_beyond(b, facing, lossy));
  const dgm_reference *r = b->d->references.of[cell->shape];
  const dgm_view *view = dgm_own_view(r, face);
  const dgm_coupling c = couple(assignment, cell, view, facing, is_interior);
  const bool is_magnetic = b->current->is_magnetic;
  patch p = {.cell = cell,
             .view = view,
             .corners = r->face_corners[face],
             .rule = r->face_corners[face] == 3 ? &b->triangle : &b->quadrilateral,
             .has_true_metric = lossy || facing->boundary == DGM_BOUNDARY_ABSORBING,
             .share = view->outward * c.central[!is_magnetic],
             .crossed = is_magnetic ? -c.penalty[1] / DGM_Z0 : -c.penalty[0] * DGM_Z0};
  if (p.share == 0) return DGM_OK;
  b->radiates = true;
  if (facing->boundary != DGM_BOUNDARY_NONE || p.corners <= facing->corners)
    return add_patch(b, &p);
  p.corners = 3;
  p.rule = &b->half_quadrilateral;
  dgm_side far;
  for (p.view = view; p.view < view + DGM_VIEWS_PER_FACE; p.view += 2)
    if (dgm_find_far_side(&b->d->whole, cell, facing, p.view, &far)) DGM_TRY(add_patch(b, &p));
  return DGM_OK;
}

static dgm_status add_side(builder *b, dgm_face_link side, bool is_interior) {
  const dgm_mesh *mesh = b->d->problem->mesh;
  const dgm_shape shape = dgm_cell_shape(dgm_mesh_block_of(mesh, side.element)->shape);
  for (int half = 0; half < dgm_mesh_halves(mesh, side.element); half++) {
    const dgm_cell *cell = &b->d->whole.cells[shape][b->d->whole.slot_of[side.element] + half];
    for (int face = 0; face < b->d->references.of[shape]->faces; face++) {
      const dgm_facing facing = dgm_facing_of(b->d, cell, face);
      if (facing.face == side.face) DGM_TRY(add_face(b, cell, face, &facing, is_interior));
    }
  }
  return DGM_OK;
}

static dgm_status add_surface(builder *b) {
  const dgm_problem *problem = b->d->user_problem;
  const dgm_mesh_group *surface = b->current->surface;
  b->radiates = false;
  for (const dgm_face_link *side = surface->faces; side < surface->faces + surface->count; side++) {
    const dgm_face_link far = dgm_passages_across(&problem->choices.passages, problem->mesh,
                                                  side->element, side->face, NULL);
    const bool is_interior = far.element != DGM_NO_ELEMENT;
    DGM_TRY(add_side(b, *side, is_interior));
    /* A surface that holds both faces of a periodic pair comes to the other one itself. */
    if (is_interior && dgm_surface_find(surface, far) < 0) DGM_TRY(add_side(b, far, true));
  }
  if (b->radiates) return DGM_OK;
  const bool is_magnetic = b->current->is_magnetic;
  return dgm_fail(b->context, DGM_ERR_INPUT,
                  "surface %s is %s, on which %s current radiates nothing; make the current %s, or "
                  "give the surface another boundary",
                  dgm_group_label(surface).text, is_magnetic ? "pmc" : "pec",
                  is_magnetic ? "a magnetic" : "an electric",
                  is_magnetic ? "electric" : "magnetic");
}

static dgm_status make_rules(builder *b) {
  const int order = b->d->problem->order;
  DGM_TRY(dgm_rule_on_face(b->context, order, 3, 3, &b->triangle));
  DGM_TRY(dgm_rule_on_face(b->context, order, 4, 4, &b->quadrilateral));
  return dgm_rule_on_face(b->context, order, 4, 3, &b->half_quadrilateral);
}

dgm_status dgm_add_surface_currents(dgm_discretisation *discretisation) {
  const dgm_problem *problem = discretisation->user_problem;
  builder b = {.d = discretisation, .context = problem->context};
  dgm_status status = DGM_OK;
  for (; b.source < problem->source_count && status == DGM_OK; b.source++) {
    b.current = dgm_as_surface_current(&problem->sources[b.source]);
    if (!b.current) continue;
    if (b.triangle.count == 0) status = make_rules(&b);
    if (status == DGM_OK) status = dgm_name_source(problem, b.source, add_surface(&b));
  }
  dgm_rule_free(&b.triangle);
  dgm_rule_free(&b.quadrilateral);
  dgm_rule_free(&b.half_quadrilateral);
  return status;
}
