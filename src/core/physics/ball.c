#include "core/physics/ball.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/triangle.h"

/* In element sizes: a point this near to a face is on it, as one typed with seven digits may be. */
static const double on_face = 1e-6;

/* A ball that is not round may cover a sharp edge, so it is made smaller. */
static const double cut_scale = 0.7;

typedef struct search {
  const dgm_mesh *mesh;
  const dgm_problem *problem;
  const double *point;
  bool *seen;           /* [element]: all false between walks. */
  dgm_elements holders; /* Of the point. */
  dgm_elements shore;   /* The elements of the latest walk that have a barrier within its reach. */
} search;

double dgm_element_size(const dgm_mesh *mesh, int32_t element) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  double sum = 0;
  for (int a = 1; a < 4; a++)
    for (int b = 0; b < a; b++) sum += dgm_distance(mesh->xyz[nodes[a]], mesh->xyz[nodes[b]]);
  return dgm_mesh_metres(mesh) * sum / 6;
}

static bool is_barrier(const search *s, int32_t element, int face) {
  if (dgm_problem_boundary(s->problem, element, face) != DGM_BOUNDARY_NONE) return true;
  const int32_t far = dgm_mesh_links(s->mesh, element)[face].element;
  if (far == DGM_NO_ELEMENT) return true;
  const dgm_material own = dgm_problem_material(s->problem, element),
                     other = dgm_problem_material(s->problem, far);
  return !dgm_same_material(&own, &other);
}

static double face_distance(const search *s, int32_t element, int face) {
  const dgm_triangle triangle = dgm_triangle_of(s->mesh, element, face);
  return dgm_triangle_distance(&triangle, s->point);
}

/* Lists the elements that are reached from `start` through faces within `radius` of the point. */
static dgm_status walk(search *s, int32_t start, double radius, bool crosses_barriers,
                       dgm_elements *reached) {
  reached->count = s->shore.count = 0;
  DGM_TRY(DGM_APPEND(s->mesh->context, *reached, start));
  s->seen[start] = true;
  for (int64_t i = 0; i < reached->count; i++) {
    const int32_t element = reached->items[i];
    bool stopped = false;
    for (int f = 0; f < 4; f++) {
      if (face_distance(s, element, f) >= radius) continue;
      const int32_t far = dgm_mesh_links(s->mesh, element)[f].element;
      if (far == DGM_NO_ELEMENT || (!crosses_barriers && is_barrier(s, element, f))) {
        stopped = true;
      } else if (!s->seen[far]) {
        DGM_TRY(DGM_APPEND(s->mesh->context, *reached, far));
        s->seen[far] = true;
      }
    }
    if (stopped) DGM_TRY(DGM_APPEND(s->mesh->context, s->shore, element));
  }
  for (int64_t i = 0; i < reached->count; i++) s->seen[reached->items[i]] = false;
  return DGM_OK;
}

static dgm_mirror mirror_at(const search *s, int32_t element, int face) {
  const dgm_triangle triangle = dgm_triangle_of(s->mesh, element, face);
  double centre[3];
  dgm_mesh_centre(s->mesh, element, centre);
  const double sign = dgm_triangle_height(&triangle, centre) > 0 ? 1 : -1;
  dgm_mirror mirror = {.wall = dgm_problem_boundary(s->problem, element, face),
                       .height = sign * dgm_triangle_height(&triangle, s->point)};
  for (int x = 0; x < 3; x++) mirror.normal[x] = sign * triangle.normal[x];
  return mirror;
}

/* Returns false for one that is neither a known mirror nor at right angles to them all. */
static bool admit_mirror(dgm_ball *ball, dgm_mirror mirror) {
  if (mirror.wall != DGM_BOUNDARY_PEC && mirror.wall != DGM_BOUNDARY_PMC) return false;
  for (const dgm_mirror *m = ball->mirrors; m < ball->mirrors + ball->mirror_count; m++) {
    if (dgm_distance(m->normal, mirror.normal) < on_face)
      return m->wall == mirror.wall && fabs(m->height - mirror.height) < on_face * ball->radius;
    if (fabs(dgm_dot(m->normal, mirror.normal)) > on_face) return false;
  }
  ball->mirrors[ball->mirror_count++] = mirror;
  return true;
}

static bool lies_behind_a_mirror(const search *s, const dgm_ball *ball, int32_t element) {
  double centre[3];
  dgm_mesh_centre(s->mesh, element, centre);
  dgm_subtract(centre, s->point, centre);
  for (const dgm_mirror *m = ball->mirrors; m < ball->mirrors + ball->mirror_count; m++)
    if (m->height + dgm_dot(m->normal, centre) < 0) return true;
  return false;
}

static bool find_mirrors(const search *s, dgm_ball *ball) {
  for (int64_t i = 0; i < s->shore.count; i++)
    for (int f = 0; f < 4; f++) {
      const int32_t element = s->shore.items[i];
      if (!is_barrier(s, element, f) || face_distance(s, element, f) >= ball->radius) continue;
      if (!admit_mirror(ball, mirror_at(s, element, f))) return false;
    }
  for (int64_t i = 0; i < ball->elements.count; i++)
    if (lies_behind_a_mirror(s, ball, ball->elements.items[i])) return false;
  return true;
}

/* Small elements on a barrier mark detail, around which the fields vary on that scale. */
static double radius_at_barriers(const search *s, double radius, double reach) {
  for (int64_t i = 0; i < s->shore.count; i++) {
    const int32_t element = s->shore.items[i];
    const double allowed = cut_scale * reach * dgm_element_size(s->mesh, element);
    for (int f = 0; f < 4; f++)
      if (is_barrier(s, element, f))
        radius = fmin(radius, fmax(allowed, face_distance(s, element, f)));
  }
  return radius;
}

static bool is_hidden(const search *s, const double eye[3], int32_t element) {
  double centre[3];
  dgm_mesh_centre(s->mesh, element, centre);
  for (int64_t i = 0; i < s->shore.count; i++)
    for (int f = 0; f < 4; f++) {
      if (!is_barrier(s, s->shore.items[i], f)) continue;
      const dgm_triangle barrier = dgm_triangle_of(s->mesh, s->shore.items[i], f);
      if (dgm_triangle_parts(&barrier, eye, centre)) return true;
    }
  return false;
}

/* A walk finds its way round the edge of a sheet, to fields that are not those in front of it. */
static void drop_hidden(const search *s, dgm_elements *elements) {
  double eye[3];
  dgm_mesh_centre(s->mesh, elements->items[0], eye);
  int64_t kept = 1;
  for (int64_t i = 1; i < elements->count; i++)
    if (!is_hidden(s, eye, elements->items[i])) elements->items[kept++] = elements->items[i];
  elements->count = kept;
}

static double mean_size(const dgm_mesh *mesh, const dgm_elements *elements) {
  double sum = 0;
  for (int64_t i = 0; i < elements->count; i++) sum += dgm_element_size(mesh, elements->items[i]);
  return sum / elements->count;
}

static dgm_status fill_ball(search *s, int32_t host, double reach, dgm_ball *ball) {
  memcpy(ball->centre, s->point, sizeof ball->centre);
  DGM_TRY(walk(s, host, on_face * dgm_element_size(s->mesh, host), false, &ball->elements));
  ball->radius = reach * mean_size(s->mesh, &ball->elements);
  DGM_TRY(walk(s, host, ball->radius, false, &ball->elements));
  ball->is_round = find_mirrors(s, ball);
  if (ball->is_round) return DGM_OK;
  ball->mirror_count = 0;
  ball->radius = radius_at_barriers(s, ball->radius, reach);
  DGM_TRY(walk(s, host, ball->radius, false, &ball->elements));
  drop_hidden(s, &ball->elements);
  return DGM_OK;
}

static bool is_covered(const dgm_balls *balls, int32_t element) {
  for (int p = 0; p < balls->count; p++)
    for (int64_t i = 0; i < balls->items[p].elements.count; i++)
      if (balls->items[p].elements.items[i] == element) return true;
  return false;
}

static dgm_status find(search *s, int32_t host, double reach, dgm_balls *balls) {
  DGM_TRY(DGM_NEW(s->mesh->context, s->seen, s->mesh->element_count));
  DGM_TRY(walk(s, host, on_face * dgm_element_size(s->mesh, host), true, &s->holders));
  DGM_TRY(DGM_NEW(s->mesh->context, balls->items, s->holders.count));
  for (int64_t i = 0; i < s->holders.count; i++)
    if (!is_covered(balls, s->holders.items[i]))
      DGM_TRY(fill_ball(s, s->holders.items[i], reach, &balls->items[balls->count++]));
  return DGM_OK;
}

dgm_status dgm_balls_find(const dgm_problem *problem, const dgm_site *site, double reach,
                          dgm_balls *balls) {
  *balls = (dgm_balls){0};
  search s = {.mesh = problem->mesh, .problem = problem, .point = site->at};
  const dgm_status status = find(&s, site->element, reach, balls);
  free(s.seen);
  free(s.holders.items);
  free(s.shore.items);
  return status;
}

void dgm_balls_free(dgm_balls *balls) {
  for (int p = 0; p < balls->count; p++) free(balls->items[p].elements.items);
  free(balls->items);
  *balls = (dgm_balls){0};
}
