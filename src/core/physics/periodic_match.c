/* The translation takes one surface's bounding box into the other's. Faces are sorted by how far
 * their middles lie along one line, so that each is compared with only a few. */
#include "core/physics/periodic_match.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/physics/face.h"
#include "core/physics/groups.h"

/* Of a face's shortest edge. It leaves room for files that keep six digits. */
static const double tolerance = 1e-3;

#define REMEDY "mesh one surface as a copy of the other, as Gmsh's Periodic Surface does"

typedef struct outline {
  double min[3], max[3];
  double area, outward[3]; /* The sums of the faces' areas, and of those times their normals. */
} outline;

typedef struct candidate {
  double along;
  int64_t member;
} candidate;

typedef struct matching {
  const dgm_mesh *mesh;
  dgm_passage *pair;
  outline outlines[2];
  candidate *candidates; /* The second surface's faces, in order. */
} matching;

static outline outline_of(const dgm_mesh *mesh, const dgm_mesh_group *surface) {
  outline o = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
  for (int64_t i = 0; i < surface->count; i++) {
    dgm_face face;
    dgm_face_load(&face, mesh, surface->faces[i]);
    for (int c = 0; c < face.size; c++) dgm_include_point(o.min, o.max, face.corners[c]);
    double diagonals[2][3], normal[3];
    dgm_subtract(face.corners[2], face.corners[0], diagonals[0]);
    dgm_subtract(face.corners[face.size - 1], face.corners[1], diagonals[1]);
    dgm_cross(diagonals[0], diagonals[1], normal);
    const int sign = dgm_element_handedness(mesh, surface->faces[i].element);
    o.area += dgm_norm(normal) / 2;
    for (int x = 0; x < 3; x++) o.outward[x] += sign * normal[x] / 2;
  }
  return o;
}

static int compare_candidates(const void *a, const void *b) {
  const double first = ((const candidate *)a)->along, second = ((const candidate *)b)->along;
  return (first > second) - (first < second);
}

static void list_candidates(matching *m) {
  const dgm_mesh_group *surface = m->pair[1].from;
  for (int64_t i = 0; i < surface->count; i++) {
    dgm_face face;
    double middle[3];
    dgm_face_load(&face, m->mesh, surface->faces[i]);
    dgm_face_middle(&face, middle);
    m->candidates[i] = (candidate){dgm_dot(middle, dgm_oblique), i};
    m->pair[1].partners[i].element = DGM_NO_ELEMENT;
  }
  qsort(m->candidates, (size_t)surface->count, sizeof *m->candidates, compare_candidates);
}

static int64_t first_beyond(const matching *m, double along) {
  int64_t low = 0, high = m->pair[1].from->count;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (m->candidates[middle].along < along)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static double shortest_edge(const dgm_face *face) {
  double least = INFINITY;
  for (int c = 0; c < face->size; c++)
    least = fmin(least, dgm_distance(face->corners[c], face->corners[(c + 1) % face->size]));
  return least;
}

/* The largest distance from a translated point of `face` to its like on `far`. */
static double misfit(const matching *m, const dgm_face *face, const dgm_face *far, int order) {
  double own[DGM_MAX_FACE_POINTS][3], other[DGM_MAX_FACE_POINTS][3], largest = 0;
  const int count = dgm_face_points(face, order, own);
  dgm_face_points(far, order, other);
  for (int p = 0; p < count; p++) {
    dgm_subtract(other[p], m->pair->translation, other[p]);
    largest = fmax(largest, dgm_distance(own[p], other[p]));
  }
  return largest;
}

/* Turns `side` until its corners are those of `face`, translated. */
static bool align(const matching *m, const dgm_face *face, double limit, dgm_face_link *side,
                  dgm_face *far) {
  for (side->orientation = 0; side->orientation < 2 * face->size; side->orientation++) {
    dgm_face_load(far, m->mesh, *side);
    if (far->size != face->size) return false;
    if (misfit(m, face, far, 1) <= limit) return true;
  }
  return false;
}

/* Says so if the surfaces differ as a whole, which explains more than a single face does. */
static dgm_status check_outlines(const matching *m) {
  dgm_context *context = m->mesh->context;
  const outline *a = &m->outlines[0], *b = &m->outlines[1];
  double turn[3], spans[2][3];
  dgm_cross(a->outward, b->outward, turn);
  const double degrees = atan2(dgm_norm(turn), -dgm_dot(a->outward, b->outward)) * 180 / DGM_PI;
  if (degrees > 0.1 && dgm_norm(a->outward) > 0.1 * a->area && dgm_norm(b->outward) > 0.1 * b->area)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "they are %.3g degrees from facing opposite ways, and only a translation is "
                    "supported, not a rotation; pair opposite sides, or put pec or pmc on planes "
                    "of symmetry",
                    degrees);
  dgm_subtract(a->max, a->min, spans[0]);
  dgm_subtract(b->max, b->min, spans[1]);
  if (dgm_distance(spans[0], spans[1]) > 0.05 * dgm_norm(spans[0]))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "they span %g x %g x %g m and %g x %g x %g m, so no translation takes one into "
                    "the other; pair opposite sides of equal shape",
                    spans[0][0], spans[0][1], spans[0][2], spans[1][0], spans[1][1], spans[1][2]);
  return DGM_OK;
}

static dgm_status fail_unmatched(const matching *m, dgm_face_link side, const dgm_face *face) {
  DGM_TRY(check_outlines(m));
  double at[3];
  dgm_face_middle(face, at);
  const double *by = m->pair->translation;
  return dgm_fail(m->mesh->context, DGM_ERR_INPUT,
                  "they have %" PRId64 " and %" PRId64 " faces; element %" PRId64
                  " has a %s at (%g, %g, %g) m, but there is none with the same "
                  "corners at (%g, %g, %g) m; " REMEDY,
                  m->pair[0].from->count, m->pair[1].from->count,
                  dgm_mesh_number(m->mesh, side.element),
                  face->size == 3 ? "triangle" : "quadrilateral", at[0], at[1], at[2],
                  at[0] + by[0], at[1] + by[1], at[2] + by[2]);
}

/* Two faces with the same corners must also be bent alike, and have their elements on opposite
 * sides. */
static dgm_status check_partners(const matching *m, const dgm_face_link sides[2],
                                 const dgm_face faces[2], double limit) {
  const dgm_mesh *mesh = m->mesh;
  const int64_t own = dgm_mesh_number(mesh, sides[0].element),
                far = dgm_mesh_number(mesh, sides[1].element);
  const bool are_handed_alike = dgm_element_handedness(mesh, sides[0].element) ==
                                dgm_element_handedness(mesh, sides[1].element);
  double at[3];
  dgm_face_middle(&faces[0], at);
  if (are_handed_alike != sides[1].orientation % 2)
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "the faces of element %" PRId64 ", at (%g, %g, %g) m, and of element %" PRId64
                    " look the same way; pair opposite sides",
                    own, at[0], at[1], at[2], far);
  const double gap = misfit(m, &faces[0], &faces[1], (int)dgm_max(faces[0].order, faces[1].order));
  if (gap > limit)
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "the faces of element %" PRId64 ", at (%g, %g, %g) m, and of element %" PRId64
                    " have the same corners, but their other nodes are up to %.3g m apart; " REMEDY,
                    own, at[0], at[1], at[2], far, gap);
  return DGM_OK;
}

static dgm_status match_face(const matching *m, int64_t member) {
  const dgm_mesh_group *other = m->pair[1].from;
  dgm_face_link sides[2] = {m->pair[0].from->faces[member]};
  dgm_face faces[2];
  double middle[3];
  dgm_face_load(&faces[0], m->mesh, sides[0]);
  dgm_face_middle(&faces[0], middle);
  const double limit = tolerance * shortest_edge(&faces[0]),
               along = dgm_dot(middle, dgm_oblique) + dgm_dot(m->pair->translation, dgm_oblique);
  for (int64_t c = first_beyond(m, along - limit);
       c < other->count && m->candidates[c].along <= along + limit; c++) {
    dgm_face_link *back = &m->pair[1].partners[m->candidates[c].member];
    sides[1] = other->faces[m->candidates[c].member];
    if (back->element != DGM_NO_ELEMENT || !align(m, &faces[0], limit, &sides[1], &faces[1]))
      continue;
    DGM_TRY(check_partners(m, sides, faces, limit));
    m->pair[0].partners[member] = sides[1];
    /* A reflection undoes itself, and a turn is undone by the opposite one. */
    const int turn = sides[1].orientation, turns = 2 * faces[0].size;
    *back = (dgm_face_link){sides[0].element, sides[0].face,
                            (uint8_t)(turn % 2 ? turn : (turns - turn) % turns)};
    return DGM_OK;
  }
  return fail_unmatched(m, sides[0], &faces[0]);
}

static dgm_status match_faces(matching *m) {
  for (int p = 0; p < 2; p++) m->outlines[p] = outline_of(m->mesh, m->pair[p].from);
  const outline *o = m->outlines;
  for (int x = 0; x < 3; x++) {
    m->pair[0].translation[x] = ((o[1].min[x] - o[0].min[x]) + (o[1].max[x] - o[0].max[x])) / 2;
    m->pair[1].translation[x] = 0 - m->pair[0].translation[x]; /* Never a negative zero. */
  }
  list_candidates(m);
  for (int64_t i = 0; i < m->pair[0].from->count; i++) DGM_TRY(match_face(m, i));
  return DGM_OK;
}

dgm_status dgm_periodic_match(const dgm_mesh *mesh, dgm_passage pair[2]) {
  matching m = {.mesh = mesh, .pair = pair};
  DGM_TRY(DGM_NEW(mesh->context, m.candidates, pair[1].from->count));
  const dgm_status status = match_faces(&m);
  free(m.candidates);
  if (status != DGM_OK)
    dgm_prefix_message(mesh->context, "surfaces %s and %s are no periodic pair",
                       dgm_group_label(pair[0].from).text, dgm_group_label(pair[1].from).text);
  return status;
}
