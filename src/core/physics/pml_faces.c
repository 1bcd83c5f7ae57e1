#include "core/physics/pml_faces.h"

#include <inttypes.h>

#include "core/mesh/extrusion.h"

/* Of a face's width: room for coordinates that were saved with few digits. */
static const double FLATNESS = 1e-5;

static dgm_status refuse(const dgm_mesh *mesh, dgm_face_link side, const char *fault,
                         const char *remedy) {
  double r[3];
  dgm_shape_face_centre(dgm_mesh_block_of(mesh, side.element)->shape, side.face, r);
  const dgm_frame centre = dgm_mesh_frame(mesh, side.element, r);
  const double metres = dgm_mesh_metres(mesh);
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "the face of element %" PRId64 " at (%g, %g, %g) m is given pml, but %s; %s",
                  dgm_mesh_number(mesh, side.element), metres * centre.point[0],
                  metres * centre.point[1], metres * centre.point[2], fault, remedy);
}

static void measure_spans(const dgm_mesh *mesh, dgm_face_link side, double spans[3]) {
  const int order = dgm_mesh_block_of(mesh, side.element)->order;
  const int size =
      dgm_topologies[dgm_mesh_block_of(mesh, side.element)->shape].face_sizes[side.face];
  double min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (int i = 0; i <= order; i++)
    for (int j = 0; j <= (size == 3 ? order - i : order); j++)
      dgm_include_point(min, max, dgm_mesh_face_node(mesh, side, i, j));
  dgm_subtract(max, min, spans);
}

static dgm_status orient(const dgm_mesh *mesh, dgm_pml_face *face) {
  double spans[3];
  measure_spans(mesh, face->side, spans);
  for (uint8_t x = 1; x < 3; x++)
    if (spans[x] < spans[face->axis]) face->axis = x;
  if (spans[face->axis] > FLATNESS * dgm_norm(spans))
    return refuse(mesh, face->side, "it is not flat and at right angles to the x, y or z axis",
                  "enclose the model in a box along the axes, or give that surface absorbing");
  const dgm_shape shape = dgm_mesh_block_of(mesh, face->side.element)->shape;
  const dgm_frame inside = dgm_mesh_frame(mesh, face->side.element, dgm_topologies[shape].centre);
  face->is_high = dgm_mesh_face_node(mesh, face->side, 0, 0)[face->axis] > inside.point[face->axis];
  return DGM_OK;
}

static bool has_skew_tensor(const dgm_assignment *assignment, int32_t element) {
  if (!assignment->details) return false;
  const dgm_details *m = &assignment->details[assignment->material_of[element]];
  for (int i = 0; i < 3 && m->has_tensors; i++)
    for (int j = 0; j < i; j++)
      if (m->eps_r[i][j] != 0 || m->mu_r[i][j] != 0 || m->sigma[i][j] != 0) return true;
  return false;
}

dgm_status dgm_pml_find_faces(const dgm_mesh *mesh, const dgm_assignment *assignment,
                              dgm_pml_faces *faces) {
  *faces = (dgm_pml_faces){0};
  for (int32_t e = 0; e < mesh->element_count; e++)
    for (int f = 0; f < DGM_MAX_FACES; f++) {
      if (assignment->boundary_of[e][f] != DGM_BOUNDARY_PML) continue;
      dgm_pml_face face = {.side = {.element = e, .face = (uint8_t)f}};
      DGM_TRY(orient(mesh, &face));
      if (has_skew_tensor(assignment, e))
        return refuse(mesh, face.side,
                      "its material has a tensor that is not diagonal, in which a PML is unstable",
                      "end that material before the face, or give the face absorbing");
      DGM_TRY(DGM_APPEND(mesh->context, *faces, face));
    }
  return DGM_OK;
}

/* The element's other face along the edge between two nodes. */
static uint8_t other_face(const dgm_mesh *mesh, dgm_face_link side, int32_t from, int32_t to) {
  for (uint8_t f = 0;; f++) {
    int32_t vertices[4];
    const int size = dgm_mesh_face_vertices(mesh, side.element, f, vertices);
    int held = 0;
    for (int v = 0; v < size; v++) held += vertices[v] == from || vertices[v] == to;
    if (held == 2 && f != side.face) return f;
  }
}

dgm_face_link dgm_pml_beside(const dgm_mesh *mesh, const dgm_assignment *assignment,
                             dgm_face_link side, int edge) {
  int32_t vertices[4];
  const int size = dgm_mesh_face_vertices(mesh, side.element, side.face, vertices);
  for (;;) {
    side.face = other_face(mesh, side, vertices[edge], vertices[(edge + 1) % size]);
    const dgm_face_link next = dgm_mesh_links(mesh, side.element)[side.face];
    if (next.element == DGM_NO_ELEMENT ||
        assignment->boundary_of[side.element][side.face] != DGM_BOUNDARY_NONE)
      return side;
    side = next;
  }
}
