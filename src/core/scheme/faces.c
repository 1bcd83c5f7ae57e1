#include "core/scheme/faces.h"

#include "core/base/numbers.h"
#include "core/scheme/scalar.h"

/* The element's face that holds the cell's, or -1 for the cut of a pyramid. */
static int element_face(const dgm_topology *topology, const dgm_cell *cell, const dgm_view *view) {
  unsigned wanted = 0;
  for (int c = 0; c < 3; c++) wanted |= 1U << cell->vertices[view->corners[c]];
  for (int f = 0; f < topology->face_count; f++) {
    unsigned held = 0;
    for (int v = 0; v < topology->face_sizes[f]; v++) held |= 1U << topology->faces[f][v];
    if ((held & wanted) == wanted) return f;
  }
  return -1;
}

dgm_facing dgm_facing_of(const dgm_discretisation *discretisation, const dgm_cell *cell, int face) {
  const dgm_mesh *mesh = discretisation->problem->mesh;
  const dgm_assignment *assignment = &discretisation->assignment;
  const dgm_topology *own = &dgm_topologies[dgm_mesh_block_of(mesh, cell->element)->shape];
  const int f =
      element_face(own, cell, dgm_own_view(discretisation->references.of[cell->shape], face));
  dgm_facing facing = {DGM_BOUNDARY_NONE,
                       assignment->material_of[cell->element],
                       cell->element,
                       3,
                       {0, 1, 2, 3, 4},
                       f,
                       false};
  if (f < 0) return facing;
  facing.boundary = assignment->boundary_of[cell->element][f];
  facing.beyond = -(int32_t)facing.boundary;
  facing.is_sheet = dgm_lossy_wall_of(assignment->lossy_walls, facing.boundary) &&
                    dgm_mesh_links(mesh, cell->element)[f].element != DGM_NO_ELEMENT;
  if (facing.boundary != DGM_BOUNDARY_NONE && !facing.is_sheet) return facing;
  const dgm_face_link link = dgm_assignment_across(assignment, mesh, cell->element, f);
  const dgm_shape shape = dgm_mesh_block_of(mesh, link.element)->shape;
  const int size = own->face_sizes[f];
  facing.element = link.element;
  if (!facing.is_sheet) facing.beyond = assignment->material_of[link.element];
  facing.corners = shape == DGM_PYRAMID ? 3 : size;
  for (int v = 0; v < size; v++)
    facing.far_vertex[own->faces[f][v]] =
        dgm_topologies[shape].faces[link.face][dgm_face_link_vertex(link, size, v)];
  return facing;
}

static uint8_t place_of(const dgm_cell *cell, int element_vertex) {
  uint8_t v = 0;
  while (v < dgm_topologies[cell->shape].vertex_count && cell->vertices[v] != element_vertex) v++;
  return v;
}

bool dgm_find_far_side(const dgm_assembly *assembly, const dgm_cell *cell, const dgm_facing *facing,
                       const dgm_view *view, dgm_side *far) {
  const dgm_mesh *mesh = assembly->discretisation->problem->mesh;
  const dgm_shape shape = dgm_cell_shape(dgm_mesh_block_of(mesh, facing->element)->shape);
  for (int half = 0; half < dgm_mesh_halves(mesh, facing->element); half++) {
    const int32_t slot = assembly->slot_of[facing->element] + half;
    const dgm_cell *other = &assembly->cells[shape][slot];
    uint8_t corners[3];
    bool is_same_face = other == cell;
    for (int c = 0; c < 3; c++) {
      corners[c] = place_of(other, facing->far_vertex[cell->vertices[view->corners[c]]]);
      is_same_face &= corners[c] == view->corners[c];
    }
    const int found = dgm_reference_find_view(assembly->system.parts[shape].reference, corners);
    if (found < 0 || is_same_face) continue;
    *far = (dgm_side){slot, (uint8_t)shape, (uint8_t)found};
    return true;
  }
  return false;
}

void dgm_axes_metric(const double axes[2][3], double det, double metric[3]) {
  const double sign = det > 0 ? 1 : -1;
  const double g[6] = {[0] = sign * dgm_dot(axes[0], axes[0]),
                       [1] = sign * dgm_dot(axes[0], axes[1]),
                       [3] = sign * dgm_dot(axes[1], axes[1])};
  dgm_face_metric(3, g, metric); /* The tetrahedron's face along its first two axes. */
}

void dgm_straight_face_metric(const dgm_mesh *mesh, const dgm_cell *cell, const dgm_view *view,
                              int corners, double det, double metric[3]) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, cell->element);
  const double *at[4];
  for (int c = 0; c < 4; c++) at[c] = mesh->xyz[nodes[cell->vertices[view->corners[c]]]];
  double axes[2][3];
  for (int a = 0; a < 2; a++)
    for (int x = 0; x < 3; x++)
      axes[a][x] = at[1 + a][x] - at[0][x] + (corners == 4 ? at[3][x] - at[2 - a][x] : 0);
  dgm_axes_metric(axes, det, metric);
}

dgm_status dgm_rule_on_face(dgm_context *context, int order, int corners, int far_corners,
                            dgm_rule *rule) {
  /* A quadrilateral's polynomials have twice their order along the cut. */
  if (corners != far_corners) return dgm_rule_on_simplex(context, 2, 2 * order, rule);
  if (corners == 3) return dgm_rule_on_simplex(context, 2, order, rule);
  dgm_rule line;
  dgm_status status = dgm_rule_on_simplex(context, 1, order, &line);
  if (status == DGM_OK) status = dgm_rule_product(context, &line, 1, &line, rule);
  dgm_rule_free(&line);
  return status;
}

void dgm_evaluate_trace(const dgm_reference *r, int view, const dgm_rule *rule, double *values) {
  double point[3], axes[2][3], basis[DGM_MAX_NODES];
  for (int q = 0; q < rule->count; q++) {
    dgm_view_place(r, &r->views[view], rule->points[q], point, axes);
    dgm_reference_evaluate(r, point, basis);
    for (int k = 0; k < r->face_nodes[view / DGM_VIEWS_PER_FACE]; k++)
      *values++ = basis[r->views[view].nodes[k]];
  }
}
