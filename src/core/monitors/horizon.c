#include "core/monitors/horizon.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/monitors/sides.h"

/* How far a vertex may lie off the ground plane, as a part of its distance along it. */
static const double FLATNESS = 1e-5;

typedef struct search {
  dgm_discretisation *d;
  const dgm_mesh *mesh; /* The user's. */
  dgm_horizon *horizon;
  dgm_facets *facets;
  int32_t *joined; /* [node]: 1 + another of its piece of open faces, itself at last; else 0. */
  int32_t pieces, first_open;
  double ground_size, volume; /* Like all lengths here, in the mesh's coordinates. */
} search;

typedef dgm_status face_fn(search *s, dgm_face_link face);

static dgm_status visit_faces(search *s, bool open, face_fn *visit) {
  for (int32_t e = 0; e < s->mesh->element_count; e++)
    for (int f = 0; f < dgm_mesh_block_of(s->mesh, e)->faces_per_element; f++) {
      const bool is_open = dgm_face_is_open(s->d, e, f);
      const bool is_wall = !is_open && s->d->assignment.boundary_of[e][f] != DGM_BOUNDARY_NONE;
      if (open ? is_open : is_wall) DGM_TRY(visit(s, (dgm_face_link){e, (uint8_t)f, 0}));
    }
  return DGM_OK;
}

static int32_t piece_of(search *s, int32_t node) {
  if (!s->joined[node]) s->joined[node] = 1 + node, s->pieces++;
  while (s->joined[node] != 1 + node) {
    s->joined[node] = s->joined[s->joined[node] - 1];
    node = s->joined[node] - 1;
  }
  return node;
}

static bool is_plain(const dgm_assignment *assignment, int32_t element) {
  const int32_t material = assignment->material_of[element];
  const dgm_details *details = assignment->details ? &assignment->details[material] : NULL;
  return assignment->materials[material].sigma == 0 &&
         !(details && (details->pole_count > 0 || details->has_tensors));
}

static dgm_status check_background(const search *s, int32_t element) {
  const dgm_assignment *assignment = &s->d->assignment;
  const dgm_material *own = &assignment->materials[assignment->material_of[element]];
  const dgm_material *first = &assignment->materials[assignment->material_of[s->first_open]];
  if (is_plain(assignment, element) && own->eps_r == first->eps_r && own->mu_r == first->mu_r)
    return DGM_OK;
  double at[3];
  dgm_mesh_centre(s->mesh, element, at);
  return dgm_fail(s->mesh->context, DGM_ERR_INPUT,
                  "element %" PRId64
                  " at (%g, %g, %g) m, on the open boundary, %s, and the far field of such a "
                  "background is not supported in this version; surround everything with one "
                  "lossless material, or ask for a flux",
                  dgm_mesh_number(s->mesh, element), at[0], at[1], at[2],
                  is_plain(assignment, element) ? "differs in material from others there"
                                                : "is lossy, dispersive or anisotropic");
}

static dgm_status add_open_face(search *s, dgm_face_link face) {
  if (s->facets->count == 0) s->first_open = face.element;
  DGM_TRY(check_background(s, face.element));
  int32_t vertices[4];
  const int size = dgm_mesh_face_vertices(s->mesh, face.element, face.face, vertices);
  const int32_t piece = piece_of(s, vertices[0]);
  for (int v = 1; v < size; v++) {
    const int32_t other = piece_of(s, vertices[v]);
    s->pieces -= other != piece;
    s->joined[other] = 1 + piece;
  }
  return dgm_facets_add(s->d, face, 1, s->facets);
}

/* Above the ground, in units of the tolerance. */
static double height(const search *s, int32_t node) {
  double offset[3];
  dgm_subtract(s->mesh->xyz[node], s->horizon->origin, offset);
  return dgm_dot(offset, s->horizon->up) / (FLATNESS * (s->ground_size + dgm_norm(offset)));
}

static dgm_status fail_ground(const search *s, const dgm_flat_face *face) {
  const double metres = dgm_mesh_metres(s->mesh), *at = face->centre;
  return dgm_fail(
      s->mesh->context, DGM_ERR_INPUT,
      "the walls that meet the open boundary are not one flat ground plane of pec or "
      "pmc, as the face at (%g, %g, %g) m shows, so there is no far field to take; make "
      "the other walls open too, or ask for a flux",
      at[0] * metres, at[1] * metres, at[2] * metres);
}

static bool is_perfect(dgm_boundary wall) {
  return wall == DGM_BOUNDARY_PEC || wall == DGM_BOUNDARY_PMC;
}

static dgm_status add_wall(search *s, dgm_face_link face) {
  dgm_horizon *horizon = s->horizon;
  const dgm_boundary wall = s->d->assignment.boundary_of[face.element][face.face];
  const dgm_flat_face flat = dgm_flatten_face(s->mesh, face);
  bool touches = false;
  for (int v = 0; v < flat.size; v++) touches |= s->joined[flat.vertices[v]] != 0;
  if (!touches) return DGM_OK;
  if (horizon->ground == DGM_BOUNDARY_NONE) {
    horizon->ground = wall;
    s->ground_size = sqrt(dgm_norm(flat.area));
    for (int x = 0; x < 3; x++) {
      horizon->origin[x] = flat.centre[x];
      horizon->up[x] = 0 - flat.area[x] / dgm_norm(flat.area); /* Never -0, which is printed. */
    }
  }
  bool is_ground =
      is_perfect(wall) && wall == horizon->ground && dgm_dot(flat.area, horizon->up) < 0;
  for (int v = 0; v < flat.size; v++) is_ground &= fabs(height(s, flat.vertices[v])) <= 1;
  return is_ground ? DGM_OK : fail_ground(s, &flat);
}

static dgm_status measure_open_face(search *s, dgm_face_link face) {
  const dgm_flat_face flat = dgm_flatten_face(s->mesh, face);
  for (int v = 0; v < flat.size && s->horizon->ground != DGM_BOUNDARY_NONE; v++)
    if (height(s, flat.vertices[v]) < -1) return fail_ground(s, &flat);
  double offset[3];
  dgm_subtract(flat.centre, s->horizon->origin, offset);
  s->volume += dgm_dot(offset, flat.area) / 3;
  return DGM_OK;
}

static double bounding_radius(const search *s) {
  const double *min = s->mesh->min, *max = s->mesh->max;
  double middle[3];
  for (int x = 0; x < 3; x++) middle[x] = (min[x] + max[x]) / 2 - s->horizon->origin[x];
  return dgm_distance(min, max) / 2 + fabs(dgm_dot(middle, s->horizon->up));
}

static dgm_status find(search *s) {
  dgm_context *context = s->mesh->context;
  const dgm_assignment *assignment = &s->d->assignment;
  if (assignment->passages->count > 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a periodic structure is endless and has no far field; ask for a flux");
  DGM_TRY(DGM_NEW(context, s->joined, s->mesh->node_count));
  DGM_TRY(visit_faces(s, true, add_open_face));
  if (s->facets->count == 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "no wave can leave the mesh; make its outer faces pml or absorbing");
  DGM_TRY(visit_faces(s, false, add_wall));
  DGM_TRY(visit_faces(s, true, measure_open_face));
  if (s->pieces > 1 || s->volume <= 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the pml and absorbing faces are not one surface around the mesh; give the "
                    "objects within it other walls, or ask for a flux");
  const dgm_material *background = &assignment->materials[assignment->material_of[s->first_open]];
  s->horizon->index = sqrt(background->eps_r * background->mu_r);
  s->horizon->impedance = sqrt(background->mu_r / background->eps_r);
  s->horizon->radius = bounding_radius(s) * dgm_mesh_metres(s->mesh);
  for (int x = 0; x < 3; x++) s->horizon->origin[x] *= dgm_mesh_metres(s->mesh);
  return DGM_OK;
}

dgm_status dgm_horizon_find(dgm_discretisation *discretisation, dgm_horizon *horizon,
                            dgm_facets *facets) {
  search s = {.d = discretisation,
              .mesh = discretisation->user_problem->mesh,
              .horizon = horizon,
              .facets = facets};
  const dgm_status status = find(&s);
  free(s.joined);
  return status;
}

/* A thin current's loss in a conductor has no limit as the mesh is refined. */
static void mark_absorbers(const dgm_discretisation *d, bool *absorbs) {
  const dgm_mesh *mesh = d->user_problem->mesh;
  for (int32_t e = 0; e < mesh->element_count; e++) absorbs[e] = !is_plain(&d->assignment, e);
  int32_t driven = DGM_NO_ELEMENT;
  for (int64_t i = 0; i < d->excitation.current_count; i++) {
    const int32_t e = d->excitation.currents[i].element;
    if (absorbs[e]) driven = e;
    absorbs[e] = false;
  }
  if (driven != DGM_NO_ELEMENT)
    dgm_log(mesh->context, DGM_LOG_WARNING,
            "a source lies in material that may be lossy, at element %" PRId64
            "; the gain leaves out any loss in the elements that carry its current",
            dgm_mesh_number(mesh, driven));
}

static dgm_status enclose(dgm_discretisation *d, const bool *absorbs, dgm_facets *facets) {
  const dgm_mesh *mesh = d->user_problem->mesh;
  for (int32_t e = 0; e < mesh->element_count; e++)
    for (int f = 0; !absorbs[e] && f < dgm_mesh_block_of(mesh, e)->faces_per_element; f++) {
      if (dgm_face_is_open(d, e, f)) continue;
      const dgm_boundary wall = d->assignment.boundary_of[e][f];
      if (wall == DGM_BOUNDARY_NONE ? absorbs[dgm_mesh_links(mesh, e)[f].element]
                                    : !is_perfect(wall))
        DGM_TRY(dgm_facets_add(d, (dgm_face_link){e, (uint8_t)f, 0}, 1, facets));
    }
  return DGM_OK;
}

dgm_status dgm_enclose_losses(dgm_discretisation *discretisation, dgm_facets *facets) {
  const dgm_mesh *mesh = discretisation->user_problem->mesh;
  bool *absorbs;
  DGM_TRY(DGM_NEW(mesh->context, absorbs, mesh->element_count));
  mark_absorbers(discretisation, absorbs);
  const dgm_status status = enclose(discretisation, absorbs, facets);
  free(absorbs);
  return status;
}
