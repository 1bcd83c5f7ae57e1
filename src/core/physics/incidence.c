/* Walls that meet an open face go on for ever, so they belong to the background, and the waves must
 * already satisfy them. All other walls are scatterers. */
#include "core/physics/incidence.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/hash_map.h"
#include "core/mesh/cell.h"
#include "core/physics/face.h"

/* Of a sine or cosine: above the rounding in mesh files, and below the scheme's usual error. */
static const double TOLERANCE = 1e-4;

typedef DGM_LIST(dgm_face_link) face_list;

typedef struct surroundings {
  const dgm_problem *problem;
  const dgm_assignment *assignment;
  dgm_incidence *incidence;
  face_list open, walls;
  dgm_hash_map open_edges;
  int32_t *shell_of; /* [node]: leads to one node for each connected set of exterior faces. */
} surroundings;

/* A face as a few points, and the plane through its first corner. */
typedef struct facet {
  int count;
  double points[DGM_MAX_FACE_POINTS][3];
  double normal[3], offset; /* Into its element. */
  double size, bulge;
} facet;

static facet facet_of(const dgm_mesh *mesh, dgm_face_link side) {
  dgm_face face;
  dgm_face_load(&face, mesh, side);
  facet f;
  f.count = dgm_face_points(&face, face.order > 1 ? DGM_MAX_GEOMETRY_ORDER : 1, f.points);
  double axes[2][3];
  dgm_subtract(face.corners[1], face.corners[0], axes[0]);
  dgm_subtract(face.corners[face.size - 1], face.corners[0], axes[1]);
  dgm_cross(axes[0], axes[1], f.normal);
  const double length = -dgm_element_handedness(mesh, side.element) * dgm_norm(f.normal);
  for (int x = 0; x < 3; x++) f.normal[x] = f.normal[x] / length + 0; /* Never -0. */
  f.offset = dgm_dot(f.normal, face.corners[0]);
  f.size = fmax(dgm_norm(axes[0]), dgm_norm(axes[1]));
  f.bulge = 0;
  for (int p = 0; p < f.count; p++)
    f.bulge = fmax(f.bulge, fabs(dgm_dot(f.normal, f.points[p]) - f.offset));
  return f;
}

static dgm_boundary wall_at(const surroundings *s, dgm_face_link side) {
  return s->assignment->boundary_of[side.element][side.face];
}

static dgm_status fail_at(const surroundings *s, dgm_face_link side, const char *fault) {
  double centre[3];
  dgm_mesh_centre(s->problem->mesh, side.element, centre);
  return dgm_fail(s->problem->context, DGM_ERR_INPUT,
                  "no plane wave can come in near element %" PRId64 ", at (%g, %g, %g) m: %s",
                  dgm_mesh_number(s->problem->mesh, side.element), centre[0], centre[1], centre[2],
                  fault);
}

/* Returns their number. */
static int edges_of(const dgm_mesh *mesh, dgm_face_link side, uint64_t edges[4]) {
  int32_t v[4];
  const int size = dgm_mesh_face_vertices(mesh, side.element, side.face, v);
  for (int i = 0; i < size; i++)
    edges[i] = (uint64_t)dgm_min(v[i], v[(i + 1) % size]) << 32 |
               (uint64_t)dgm_max(v[i], v[(i + 1) % size]);
  return size;
}

static int32_t find_shell(const surroundings *s, int32_t node) {
  while (s->shell_of[node] != node) node = s->shell_of[node] = s->shell_of[s->shell_of[node]];
  return node;
}

static dgm_status sort_face(surroundings *s, dgm_face_link side) {
  const dgm_mesh *mesh = s->problem->mesh;
  if (dgm_mesh_links(mesh, side.element)[side.face].element == DGM_NO_ELEMENT) {
    int32_t v[4];
    for (int i = dgm_mesh_face_vertices(mesh, side.element, side.face, v) - 1; i > 0; i--)
      s->shell_of[find_shell(s, v[i])] = find_shell(s, v[0]);
  }
  const dgm_boundary wall = wall_at(s, side);
  if (wall == DGM_BOUNDARY_NONE) return DGM_OK;
  if (wall != DGM_BOUNDARY_ABSORBING && wall != DGM_BOUNDARY_PML)
    return DGM_APPEND(mesh->context, s->walls, side);
  uint64_t edges[4] = {0};
  for (int i = edges_of(mesh, side, edges) - 1; i >= 0; i--)
    DGM_TRY(dgm_hash_map_intern(mesh->context, &s->open_edges, edges[i], &(int64_t){0}));
  return DGM_APPEND(mesh->context, s->open, side);
}

static bool meets_open_face(const surroundings *s, dgm_face_link side) {
  uint64_t edges[4] = {0};
  for (int i = edges_of(s->problem->mesh, side, edges) - 1; i >= 0; i--)
    if (dgm_hash_map_get(&s->open_edges, edges[i]) != DGM_ABSENT) return true;
  return false;
}

/* Keeps only the walls of the background. */
static dgm_status find_faces(surroundings *s) {
  const dgm_mesh *mesh = s->problem->mesh;
  DGM_TRY(DGM_NEW(mesh->context, s->shell_of, mesh->node_count));
  for (int32_t n = 0; n < mesh->node_count; n++) s->shell_of[n] = n;
  for (int32_t e = 0; e < mesh->element_count; e++)
    for (int f = 0; f < dgm_mesh_block_of(mesh, e)->faces_per_element; f++)
      DGM_TRY(sort_face(s, (dgm_face_link){.element = e, .face = (uint8_t)f}));
  if (s->open.count == 0)
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "a plane wave comes in through open faces, and the mesh has none; give its "
                    "outer faces pml or absorbing");
  int64_t kept = 0;
  for (int64_t i = 0; i < s->walls.count; i++)
    if (meets_open_face(s, s->walls.items[i])) s->walls.items[kept++] = s->walls.items[i];
  s->walls.count = kept;
  return DGM_OK;
}

/* The wave would come in through the faces of a hole too, which would then cast no shadow. */
static dgm_status check_one_shell(const surroundings *s) {
  const dgm_mesh *mesh = s->problem->mesh;
  int32_t outermost = dgm_mesh_nodes(mesh, 0)[0], v[4];
  for (int32_t e = 0; e < mesh->element_count; e++)
    for (int i = 0; i < dgm_topologies[dgm_mesh_block_of(mesh, e)->shape].vertex_count; i++) {
      const int32_t node = dgm_mesh_nodes(mesh, e)[i];
      if (dgm_dot(mesh->xyz[node], dgm_oblique) > dgm_dot(mesh->xyz[outermost], dgm_oblique))
        outermost = node;
    }
  for (const dgm_face_link *side = s->open.items; side < s->open.items + s->open.count; side++) {
    dgm_mesh_face_vertices(mesh, side->element, side->face, v);
    if (find_shell(s, v[0]) != find_shell(s, outermost))
      return fail_at(s, *side,
                     "an open face there is not on the outside of the mesh; give an absorbing body "
                     "{resistance: 377} instead");
  }
  return DGM_OK;
}

static dgm_status find_background(const surroundings *s) {
  const dgm_assignment *a = s->assignment;
  const dgm_material *first = &a->materials[a->material_of[s->open.items[0].element]];
  for (const dgm_face_link *side = s->open.items; side < s->open.items + s->open.count; side++) {
    const int32_t m = a->material_of[side->element];
    const bool has_details = a->details && (a->details[m].pole_count || a->details[m].has_tensors);
    if (has_details || a->materials[m].sigma > 0)
      return fail_at(s, *side,
                     "the material at an open face has loss, dispersion or a tensor; surround it "
                     "with one that has none, such as vacuum");
    if (!dgm_same_material(&a->materials[m], first))
      return fail_at(s, *side,
                     "the open faces have different materials, and a layered background is not "
                     "supported in this version; surround them with one material");
  }
  s->incidence->background = *first;
  s->incidence->slowness = sqrt(first->eps_r * first->mu_r) / DGM_C0;
  s->incidence->impedance = sqrt(first->mu_r / first->eps_r) * DGM_Z0;
  return DGM_OK;
}

/* A wave that runs along a wall, with E across a pec one or H across a pmc one, is not disturbed.
 */
static bool slips_along(const dgm_wave *wave, dgm_boundary wall, const double normal[3]) {
  double h[3], tangential[3];
  dgm_cross(wave->direction, wave->e, h);
  dgm_cross(normal, wall == DGM_BOUNDARY_PEC ? wave->e : h, tangential);
  return dgm_norm(tangential) <= TOLERANCE;
}

static dgm_wave image_of(const dgm_incidence *incidence, const dgm_wave *wave) {
  const dgm_ground *ground = &incidence->ground;
  const double rise = dgm_dot(wave->direction, ground->normal),
               upright = dgm_dot(wave->e, ground->normal);
  dgm_wave image = {.delay = wave->delay + 2 * incidence->slowness * rise * ground->offset,
                    .signal = wave->signal,
                    .is_image = true};
  for (int x = 0; x < 3; x++) {
    image.direction[x] = wave->direction[x] - 2 * rise * ground->normal[x];
    image.e[x] = (ground->wall == DGM_BOUNDARY_PEC ? -1 : 1) *
                 (wave->e[x] - 2 * upright * ground->normal[x]);
  }
  return image;
}

static bool is_ground(const dgm_ground *ground, dgm_boundary wall, const facet *f) {
  return wall == ground->wall && dgm_distance(f->normal, ground->normal) <= TOLERANCE &&
         fabs(dgm_dot(ground->normal, f->points[0]) - ground->offset) <= 0.01 * f->size;
}

/* The first wall that the wave falls on becomes the ground plane. */
static dgm_status check_walls(const surroundings *s, const dgm_wave *wave, bool *is_reflected) {
  dgm_ground *ground = &s->incidence->ground;
  for (int64_t i = 0; i < s->walls.count; i++) {
    const dgm_face_link side = s->walls.items[i];
    const dgm_boundary wall = wall_at(s, side);
    const facet f = facet_of(s->problem->mesh, side);
    if ((wall != DGM_BOUNDARY_PEC && wall != DGM_BOUNDARY_PMC) || f.bulge > TOLERANCE * f.size)
      return fail_at(s, side,
                     "a curved or lossy wall meets an open face, and so goes on for ever; end it "
                     "inside the mesh, or make it flat and pec");
    if (slips_along(wave, wall, f.normal)) continue;
    const bool falls = dgm_dot(wave->direction, f.normal) < -TOLERANCE;
    if (falls && ground->wall == DGM_BOUNDARY_NONE)
      *ground = (dgm_ground){wall, {f.normal[0], f.normal[1], f.normal[2]}, f.offset};
    if (!is_ground(ground, wall, &f) || !(falls || wave->is_image))
      return fail_at(s, side,
                     "a wall meets an open face, and so goes on for ever; let the wave fall on one "
                     "such plane only, and run along the others with E across pec or H across pmc");
    *is_reflected = true;
  }
  return DGM_OK;
}

static dgm_status check_periods(const surroundings *s, const dgm_wave *wave) {
  const dgm_passages *passages = s->assignment->passages;
  for (int64_t p = 0; p < passages->count; p++) {
    const double *translation = passages->items[p].translation;
    if (fabs(dgm_dot(wave->direction, translation)) > TOLERANCE * dgm_norm(translation))
      return fail_at(s, passages->items[p].from->faces[0],
                     "a periodic pair has no shift of phase; let the wave travel at right angles "
                     "to its translation");
  }
  return DGM_OK;
}

/* Starts the wave where it first touches an open face. A curved one may reach a little beyond its
 * points. */
static dgm_status choose_delay(const surroundings *s, dgm_wave *wave) {
  double nearest = INFINITY;
  bool enters = false;
  for (int64_t i = 0; i < s->open.count; i++) {
    const facet f = facet_of(s->problem->mesh, s->open.items[i]);
    enters |= dgm_dot(wave->direction, f.normal) > TOLERANCE;
    for (int p = 0; p < f.count; p++)
      nearest = fmin(nearest, dgm_dot(wave->direction, f.points[p]) - f.bulge / 2);
  }
  wave->delay = -s->incidence->slowness * nearest;
  if (enters) return DGM_OK;
  return dgm_fail(s->problem->context, DGM_ERR_INPUT,
                  "the plane wave enters through no open face; give the direction in which it "
                  "travels, not the one from which it comes");
}

static dgm_status add_wave(const surroundings *s, dgm_wave wave) {
  dgm_incidence *incidence = s->incidence;
  bool is_reflected = false;
  DGM_TRY(check_periods(s, &wave));
  DGM_TRY(choose_delay(s, &wave));
  DGM_TRY(check_walls(s, &wave, &is_reflected));
  DGM_TRY(DGM_APPEND(s->problem->context, incidence->waves, wave));
  if (!is_reflected) return DGM_OK;
  const dgm_wave image = image_of(incidence, &wave);
  DGM_TRY(check_periods(s, &image));
  DGM_TRY(check_walls(s, &image, &is_reflected));
  return DGM_APPEND(s->problem->context, incidence->waves, image);
}

static dgm_status measure_crossing(const surroundings *s) {
  dgm_incidence *incidence = s->incidence;
  const dgm_ground *ground = &incidence->ground;
  for (int64_t i = 0; i < s->open.count; i++) {
    const facet f = facet_of(s->problem->mesh, s->open.items[i]);
    for (int p = 0; p < f.count; p++) {
      if (dgm_dot(ground->normal, f.points[p]) - ground->offset < -0.01 * f.size)
        return fail_at(
            s, s->open.items[i],
            "an open face lies below the ground plane; close the mesh there with a wall");
      for (int64_t w = 0; w < incidence->waves.count; w++)
        incidence->crossing =
            fmax(incidence->crossing,
                 dgm_wave_delay(incidence, &incidence->waves.items[w], f.points[p]) +
                     incidence->slowness * f.bulge / 2);
    }
  }
  return DGM_OK;
}

static dgm_status complete(surroundings *s, int64_t count, const dgm_wave *given) {
  DGM_TRY(find_faces(s));
  DGM_TRY(check_one_shell(s));
  DGM_TRY(find_background(s));
  for (const dgm_wave *wave = given; wave < given + count; wave++) {
    const dgm_status status = add_wave(s, *wave);
    if (status == DGM_OK) continue;
    dgm_prefix_message(s->problem->context, "source \"%.100s\"",
                       s->problem->sources[wave->signal].name);
    return status;
  }
  return measure_crossing(s);
}

dgm_status dgm_incidence_complete(const dgm_problem *problem, const dgm_assignment *assignment,
                                  dgm_incidence *incidence) {
  if (incidence->waves.count == 0) return DGM_OK;
  const dgm_incidence given = *incidence;
  *incidence = (dgm_incidence){0};
  surroundings s = {.problem = problem, .assignment = assignment, .incidence = incidence};
  const dgm_status status = complete(&s, given.waves.count, given.waves.items);
  free(given.waves.items);
  free(s.open.items);
  free(s.walls.items);
  free(s.shell_of);
  dgm_hash_map_release(&s.open_edges);
  return status;
}
