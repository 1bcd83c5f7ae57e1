#include "core/physics/ball.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash_map.h"
#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/face.h"
#include "core/physics/material.h"
#include "core/physics/size.h"

/* In element sizes: a point this near to a face is on it, as one typed with seven digits may be. */
static const double on_face = 1e-6;

/* In element sizes: a shorter period would fill the ball with copies, so it cuts the ball. */
static const double shortest_period = 0.3;

/* A ball that is not round may cover a sharp edge, so it is made smaller. */
static const double cut_scale = 0.7;

/* A face that a walk may not cross. */
typedef struct barrier {
  dgm_member member;
  int face;
  dgm_foot foot; /* Of the ball's centre. */
} barrier;

typedef struct search {
  const dgm_mesh *mesh;
  const dgm_problem *problem;
  dgm_members holders; /* Of the point. */
  /* Of the latest walk. */
  double size;       /* Of its first element. */
  dgm_hash_map seen; /* The place in the walk of each copy of an element. */
  DGM_LIST(barrier) barriers;
} search;

static dgm_member member_of(const dgm_mesh *mesh, int32_t element, const double centre[3]) {
  dgm_member member = {.element = element, .centre = {centre[0], centre[1], centre[2]}};
  dgm_mesh_centre(mesh, element, member.middle);
  dgm_subtract(member.middle, centre, member.middle);
  return member;
}

static void load_face(const search *s, int32_t element, int f, dgm_face *face) {
  dgm_face_load(face, s->mesh, (dgm_face_link){element, (uint8_t)f, 0});
}

static dgm_foot foot_on(const search *s, const dgm_member *member, int f) {
  dgm_face face;
  load_face(s, member->element, f, &face);
  return dgm_face_foot(&face, member->centre);
}

static bool are_same(const search *s, const dgm_member *a, const dgm_member *b) {
  return a->element == b->element &&
         dgm_distance(a->centre, b->centre) < shortest_period / 2 * s->size;
}

/* The key that a member has in `seen`, or will have. */
static uint64_t key_of(const search *s, const dgm_members *reached, const dgm_member *member) {
  for (uint64_t key = (uint64_t)member->element;; key += (uint64_t)1 << 32) {
    const int64_t place = dgm_hash_map_get(&s->seen, key);
    if (place == DGM_ABSENT || are_same(s, &reached->items[place], member)) return key;
  }
}

static dgm_status admit(search *s, uint64_t key, dgm_member member, dgm_members *reached) {
  int64_t place = reached->count;
  DGM_TRY(dgm_hash_map_intern(s->mesh->context, &s->seen, key, &place));
  return DGM_APPEND(s->mesh->context, *reached, member);
}

/* Returns false if nothing lies across the face. */
static bool look_across(const search *s, const dgm_member *member, int f, dgm_member *far) {
  const double *translation;
  const dgm_face_link link =
      dgm_passages_across(&s->problem->choices.passages, s->mesh, member->element, f, &translation);
  if (link.element == DGM_NO_ELEMENT) return false;
  if (translation && dgm_norm(translation) < shortest_period * s->size) return false;
  double centre[3];
  for (int x = 0; x < 3; x++) centre[x] = member->centre[x] + (translation ? translation[x] : 0);
  *far = member_of(s->mesh, link.element, centre);
  return true;
}

static bool is_barrier(const search *s, int32_t element, int f, int32_t far) {
  const dgm_material own = dgm_problem_material(s->problem, element),
                     other = dgm_problem_material(s->problem, far);
  return dgm_problem_boundary(s->problem, element, f) != DGM_BOUNDARY_NONE ||
         !dgm_same_material(&own, &other) ||
         !dgm_same_details(dgm_problem_details(s->problem, element),
                           dgm_problem_details(s->problem, far));
}

/* Lists the elements that are reached from `start` through faces within `radius` of the point. */
static dgm_status walk(search *s, dgm_member start, double radius, bool crosses_barriers,
                       dgm_members *reached) {
  reached->count = s->barriers.count = 0;
  s->size = dgm_element_size(s->mesh, start.element);
  dgm_hash_map_release(&s->seen);
  DGM_TRY(admit(s, (uint64_t)start.element, start, reached));
  for (int64_t i = 0; i < reached->count; i++) {
    const dgm_member member = reached->items[i];
    for (int f = 0; f < dgm_mesh_block_of(s->mesh, member.element)->faces_per_element; f++) {
      dgm_member far;
      if (!look_across(s, &member, f, &far) ||
          (!crosses_barriers && is_barrier(s, member.element, f, far.element))) {
        DGM_TRY(DGM_APPEND(s->mesh->context, s->barriers,
                           (barrier){member, f, foot_on(s, &member, f)}));
        continue;
      }
      const uint64_t key = key_of(s, reached, &far);
      if (dgm_hash_map_get(&s->seen, key) == DGM_ABSENT && foot_on(s, &member, f).distance < radius)
        DGM_TRY(admit(s, key, far, reached));
    }
  }
  return DGM_OK;
}

static double height_above(const dgm_foot *foot, const double point[3]) {
  double offset[3];
  dgm_subtract(point, foot->point, offset);
  return dgm_dot(offset, foot->normal);
}

static bool is_flat(const search *s, const barrier *b) {
  dgm_face face;
  double points[DGM_MAX_FACE_POINTS][3];
  load_face(s, b->member.element, b->face, &face);
  const int count = dgm_face_points(&face, face.order, points);
  for (int p = 0; p < count; p++)
    if (fabs(height_above(&b->foot, points[p])) > on_face * s->size) return false;
  return true;
}

static dgm_mirror mirror_at(const search *s, const barrier *b) {
  const int sign = -dgm_element_handedness(s->mesh, b->member.element);
  dgm_mirror mirror = {.wall = dgm_problem_boundary(s->problem, b->member.element, b->face),
                       .height = sign * height_above(&b->foot, b->member.centre)};
  for (int x = 0; x < 3; x++) mirror.normal[x] = sign * b->foot.normal[x];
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

static bool find_mirrors(const search *s, dgm_ball *ball) {
  for (int64_t i = 0; i < s->barriers.count; i++) {
    const barrier *b = &s->barriers.items[i];
    if (b->foot.distance < ball->radius && !(is_flat(s, b) && admit_mirror(ball, mirror_at(s, b))))
      return false;
  }
  for (const dgm_mirror *m = ball->mirrors; m < ball->mirrors + ball->mirror_count; m++)
    for (int64_t i = 0; i < ball->members.count; i++)
      if (m->height + dgm_dot(m->normal, ball->members.items[i].middle) < 0) return false;
  return true;
}

/* Small elements on a barrier mark detail, around which the fields vary on that scale. */
static double radius_at_barriers(const search *s, double radius, double reach) {
  for (int64_t i = 0; i < s->barriers.count; i++) {
    const barrier *b = &s->barriers.items[i];
    const double allowed = cut_scale * reach * dgm_element_size(s->mesh, b->member.element);
    radius = fmin(radius, fmax(allowed, b->foot.distance));
  }
  return radius;
}

/* A walk finds its way round the edge of a sheet, to fields that are not those in front of it. */
static void drop_hidden(const search *s, const barrier *b, dgm_members *members) {
  dgm_face face;
  load_face(s, b->member.element, b->face, &face);
  for (int c = 0; c < face.size; c++)
    dgm_subtract(face.corners[c], b->member.centre, face.corners[c]);
  int64_t kept = 1;
  for (int64_t i = 1; i < members->count; i++)
    if (!dgm_face_parts(&face, members->items[0].middle, members->items[i].middle))
      members->items[kept++] = members->items[i];
  members->count = kept;
}

static double mean_size(const dgm_mesh *mesh, const dgm_members *members) {
  double sum = 0;
  for (int64_t i = 0; i < members->count; i++)
    sum += dgm_element_size(mesh, members->items[i].element);
  return sum / members->count;
}

static dgm_status list_holders(search *s, dgm_member host, bool crosses_barriers,
                               dgm_members *holders) {
  return walk(s, host, on_face * dgm_element_size(s->mesh, host.element), crosses_barriers,
              holders);
}

static dgm_status fill_ball(search *s, dgm_member host, double reach, dgm_ball *ball) {
  DGM_TRY(list_holders(s, host, false, &ball->members));
  ball->reach = reach;
  ball->radius = reach * mean_size(s->mesh, &ball->members);
  DGM_TRY(walk(s, host, ball->radius, false, &ball->members));
  ball->is_round =
      !dgm_problem_details(s->problem, host.element)->has_tensors && find_mirrors(s, ball);
  if (ball->is_round) return DGM_OK;
  ball->mirror_count = 0;
  ball->radius = radius_at_barriers(s, ball->radius, reach);
  DGM_TRY(walk(s, host, ball->radius, false, &ball->members));
  for (int64_t i = 0; i < s->barriers.count; i++)
    drop_hidden(s, &s->barriers.items[i], &ball->members);
  return DGM_OK;
}

static bool is_covered(const search *s, const dgm_balls *balls, const dgm_member *member) {
  for (int p = 0; p < balls->count; p++)
    for (int64_t i = 0; i < balls->items[p].members.count; i++)
      if (are_same(s, &balls->items[p].members.items[i], member)) return true;
  return false;
}

/* By their place, so that the mesh's numbering does not choose the host among them. */
static int compare_members(const void *a, const void *b) {
  const double first = dgm_dot(((const dgm_member *)a)->middle, dgm_oblique),
               second = dgm_dot(((const dgm_member *)b)->middle, dgm_oblique);
  return (first > second) - (first < second);
}

static dgm_status find(search *s, const dgm_site *site, double reach, dgm_balls *balls) {
  DGM_TRY(list_holders(s, member_of(s->mesh, site->element, site->at), true, &s->holders));
  qsort(s->holders.items, (size_t)s->holders.count, sizeof *s->holders.items, compare_members);
  DGM_TRY(DGM_NEW(s->mesh->context, balls->items, s->holders.count));
  for (int64_t i = 0; i < s->holders.count; i++)
    if (!is_covered(s, balls, &s->holders.items[i]))
      DGM_TRY(fill_ball(s, s->holders.items[i], reach, &balls->items[balls->count++]));
  return DGM_OK;
}

dgm_status dgm_balls_find(const dgm_problem *problem, const dgm_site *site, double reach,
                          dgm_balls *balls) {
  *balls = (dgm_balls){0};
  search s = {.mesh = problem->mesh, .problem = problem};
  const dgm_status status = find(&s, site, reach, balls);
  dgm_hash_map_release(&s.seen);
  free(s.holders.items);
  free(s.barriers.items);
  return status;
}

void dgm_balls_free(dgm_balls *balls) {
  for (int p = 0; p < balls->count; p++) free(balls->items[p].members.items);
  free(balls->items);
  *balls = (dgm_balls){0};
}
