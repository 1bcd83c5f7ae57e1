#include "core/physics/face.h"

#include <string.h>

#include "core/base/numbers.h"

const double dgm_oblique[3] = {0.4537426064865151, 0.5773502691896258, 0.6788109557131376};

/* A face near one of its points. */
typedef struct patch {
  double st[2], point[3], axes[2][3];
} patch;

void dgm_face_load(dgm_face *face, const dgm_mesh *mesh, dgm_face_link side) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, side.element);
  const dgm_topology *topology = &dgm_topologies[block->shape];
  const int32_t *nodes = dgm_mesh_nodes(mesh, side.element);
  face->size = topology->face_sizes[side.face];
  face->order = block->order;
  face->metres = dgm_mesh_metres(mesh);
  for (int c = 0; c < face->size; c++) {
    const int vertex = topology->faces[side.face][dgm_face_link_vertex(side, face->size, c)];
    for (int x = 0; x < 3; x++) {
      face->corners[c][x] = face->metres * mesh->xyz[nodes[vertex]][x];
      face->places[c][x] = topology->corners[vertex][x];
    }
  }
  if (face->order > 1) dgm_element_map_load(&face->map, mesh, side.element);
}

int dgm_element_handedness(const dgm_mesh *mesh, int32_t element) {
  const dgm_frame frame =
      dgm_mesh_frame(mesh, element, dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].centre);
  return dgm_frame_det(&frame) > 0 ? 1 : -1;
}

void dgm_face_middle(const dgm_face *face, double middle[3]) {
  for (int x = 0; x < 3; x++) {
    middle[x] = 0;
    for (int c = 0; c < face->size; c++) middle[x] += face->corners[c][x] / face->size;
  }
}

static patch between(int size, const double corners[4][3], double s, double t) {
  patch p = {.st = {s, t}};
  for (int x = 0; x < 3; x++) {
    const double first = corners[1][x] - corners[0][x], last = corners[size - 1][x] - corners[0][x];
    const double twist = size == 4 ? corners[2][x] - corners[1][x] - last : 0;
    p.axes[0][x] = first + t * twist;
    p.axes[1][x] = last + s * twist;
    p.point[x] = corners[0][x] + s * first + t * p.axes[1][x];
  }
  return p;
}

static patch patch_at(const dgm_face *face, double s, double t) {
  if (face->order == 1) return between(face->size, face->corners, s, t);
  const patch place = between(face->size, face->places, s, t);
  const dgm_frame frame = dgm_element_map_at(&face->map, place.point);
  patch p = {.st = {s, t}};
  for (int x = 0; x < 3; x++) {
    p.point[x] = face->metres * frame.point[x];
    for (int a = 0; a < 2; a++)
      for (int d = 0; d < 3; d++)
        p.axes[a][x] += face->metres * place.axes[a][d] * frame.tangents[d][x];
  }
  return p;
}

int dgm_face_points(const dgm_face *face, int order, double points[DGM_MAX_FACE_POINTS][3]) {
  int count = 0;
  for (int j = 0; j <= order; j++)
    for (int i = 0; i <= order - (face->size == 3 ? j : 0); i++) {
      const patch p = patch_at(face, (double)i / order, (double)j / order);
      memcpy(points[count++], p.point, sizeof p.point);
    }
  return count;
}

/* The coordinates of the point of the patch's plane that lies under `point`. */
static void project(const patch *p, const double point[3], double st[2]) {
  double offset[3], normal[3], turn[3];
  dgm_subtract(point, p->point, offset);
  dgm_cross(p->axes[0], p->axes[1], normal);
  for (int a = 0; a < 2; a++) {
    dgm_cross(offset, p->axes[1 - a], turn);
    st[a] = p->st[a] + (a ? -1 : 1) * dgm_dot(turn, normal) / dgm_dot(normal, normal);
  }
}

static bool lies_within(int size, const double st[2], double margin) {
  return fmin(st[0], st[1]) >= -margin &&
         (size == 3 ? st[0] + st[1] : fmax(st[0], st[1])) <= 1 + margin;
}

/* The coordinates of the nearest point, if the face were as flat everywhere as its patch. */
static void find_nearest(int size, const patch *p, const double point[3], double st[2]) {
  project(p, point, st);
  if (lies_within(size, st, 0)) return;
  const double rim[5][2] = {{0, 0}, {1, 0}, {size - 3, 1}, {0, size - 3}, {0, 0}};
  double least = INFINITY;
  for (int c = 0; c < size; c++) {
    double edge[3] = {0}, offset[3];
    dgm_subtract(point, p->point, offset);
    for (int a = 0; a < 2; a++)
      for (int x = 0; x < 3; x++) {
        edge[x] += (rim[c + 1][a] - rim[c][a]) * p->axes[a][x];
        offset[x] -= (rim[c][a] - p->st[a]) * p->axes[a][x];
      }
    const double along = fmin(fmax(dgm_dot(offset, edge) / dgm_dot(edge, edge), 0), 1);
    for (int x = 0; x < 3; x++) offset[x] -= along * edge[x];
    if (dgm_dot(offset, offset) >= least) continue;
    least = dgm_dot(offset, offset);
    for (int a = 0; a < 2; a++) st[a] = rim[c][a] + along * (rim[c + 1][a] - rim[c][a]);
  }
}

/* Gauss-Newton, with shorter steps once one has overshot. Each step is the same in space however
 * the corners are numbered. */
dgm_foot dgm_face_foot(const dgm_face *face, const double point[3]) {
  const double middle = face->size == 3 ? 1.0 / 3 : 0.5;
  patch best = patch_at(face, middle, middle);
  dgm_foot foot = {.distance = dgm_distance(best.point, point)};
  double share = 1;
  for (int step = 0; step < 20; step++) {
    double st[2];
    find_nearest(face->size, &best, point, st);
    for (int a = 0; a < 2; a++) st[a] = best.st[a] + share * (st[a] - best.st[a]);
    const patch next = patch_at(face, st[0], st[1]);
    const double gain = foot.distance - dgm_distance(next.point, point);
    if (gain > 0) {
      best = next;
      foot.distance = dgm_distance(next.point, point);
    } else {
      share /= 2;
    }
    if (fabs(gain) <= 1e-6 * foot.distance) break;
  }
  memcpy(foot.point, best.point, sizeof foot.point);
  dgm_cross(best.axes[0], best.axes[1], foot.normal);
  const double length = dgm_norm(foot.normal);
  for (int x = 0; x < 3; x++) foot.normal[x] /= length;
  return foot;
}

/* With room for rounding, so that no path slips between two triangles. */
static bool triangle_parts(const patch *triangle, const double from[3], const double to[3]) {
  double normal[3], offset[3], path[3], crossing[3], st[2];
  dgm_cross(triangle->axes[0], triangle->axes[1], normal);
  dgm_subtract(triangle->point, from, offset);
  dgm_subtract(to, from, path);
  const double gap = dgm_dot(offset, normal), travel = dgm_dot(path, normal);
  if (gap * travel <= 0 || fabs(gap) > fabs(travel)) return false;
  for (int x = 0; x < 3; x++) crossing[x] = from[x] + gap / travel * path[x];
  project(triangle, crossing, st);
  return lies_within(3, st, 1e-9);
}

/* A fan around the middle favours neither diagonal of a twisted face. */
bool dgm_face_parts(const dgm_face *face, const double from[3], const double to[3]) {
  patch triangle = {0};
  dgm_face_middle(face, triangle.point);
  for (int c = 0; c < face->size; c++) {
    for (int a = 0; a < 2; a++)
      dgm_subtract(face->corners[(c + a) % face->size], triangle.point, triangle.axes[a]);
    if (triangle_parts(&triangle, from, to)) return true;
  }
  return false;
}
