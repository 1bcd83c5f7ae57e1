#include "core/monitors/sides.h"

#include <stdlib.h>

#include "core/base/hash_map.h"
#include "core/base/numbers.h"
#include "core/mesh/cell.h"
#include "core/physics/groups.h"

/* A piece faces no way if its area vectors cancel to this part of its area. */
static const double CANCELLED = 0.01;

dgm_flat_face dgm_flatten_face(const dgm_mesh *mesh, dgm_face_link face) {
  dgm_flat_face flat = {0};
  int32_t *v = flat.vertices;
  flat.size = dgm_mesh_face_vertices(mesh, face.element, face.face, v);
  double diagonals[2][3], outward[3];
  dgm_subtract(mesh->xyz[v[2]], mesh->xyz[v[0]], diagonals[0]);
  dgm_subtract(mesh->xyz[v[flat.size - 1]], mesh->xyz[v[1]], diagonals[1]);
  dgm_cross(diagonals[0], diagonals[1], flat.area);
  dgm_mesh_centre(mesh, face.element, outward);
  for (int x = 0; x < 3; x++) {
    for (int i = 0; i < flat.size; i++) flat.centre[x] += mesh->xyz[v[i]][x] / flat.size;
    outward[x] = flat.centre[x] - outward[x] / dgm_mesh_metres(mesh);
  }
  const bool is_reversed = dgm_dot(outward, flat.area) < 0;
  for (int x = 0; x < 3; x++) flat.area[x] *= is_reversed ? -0.5 : 0.5;
  const int32_t first = v[0];
  if (is_reversed) v[0] = v[2], v[2] = first;
  return flat;
}

typedef struct member {
  dgm_flat_face flat;
  int64_t neighbours[4]; /* Across each edge, or DGM_ABSENT. */
  int8_t agreement[4];   /* 1 if that one's area points to the same side, else -1. */
} member;

typedef struct orientation {
  const dgm_mesh *mesh;
  const dgm_mesh_group *surface;
  int8_t *signs; /* Zero until known. */
  member *members;
  int64_t *piece;
  dgm_hash_map edges;
} orientation;

static dgm_status fail_one_sided(const orientation *o, int64_t face) {
  const double *at = o->members[face].flat.centre, metres = dgm_mesh_metres(o->mesh);
  return dgm_fail(o->mesh->context, DGM_ERR_INPUT,
                  "surface %s branches or twists near (%g, %g, %g) m, so it has no two sides; tag "
                  "its parts separately",
                  dgm_group_label(o->surface).text, at[0] * metres, at[1] * metres, at[2] * metres);
}

static dgm_status join_edge(orientation *o, int64_t face, int edge) {
  member *own = &o->members[face];
  const int32_t from = own->flat.vertices[edge],
                to = own->flat.vertices[(edge + 1) % own->flat.size];
  int64_t first = 4 * face + edge;
  own->neighbours[edge] = DGM_ABSENT;
  DGM_TRY(dgm_hash_map_intern(o->mesh->context, &o->edges,
                              (uint64_t)dgm_min(from, to) << 32 | dgm_max(from, to), &first));
  if (first / 4 == face) return DGM_OK;
  member *other = &o->members[first / 4];
  if (other->neighbours[first % 4] != DGM_ABSENT) return fail_one_sided(o, face);
  own->neighbours[edge] = first / 4;
  other->neighbours[first % 4] = face;
  own->agreement[edge] = other->agreement[first % 4] =
      other->flat.vertices[first % 4] == to ? 1 : -1;
  return DGM_OK;
}

/* Lists the piece that holds `start`, all of it pointing to that face's side. */
static dgm_status gather_piece(const orientation *o, int64_t start, int64_t *count) {
  o->signs[start] = 1;
  o->piece[0] = start;
  *count = 1;
  for (int64_t i = 0; i < *count; i++) {
    const member *m = &o->members[o->piece[i]];
    for (int edge = 0; edge < m->flat.size; edge++) {
      const int64_t next = m->neighbours[edge];
      const int8_t sign = (int8_t)(o->signs[o->piece[i]] * m->agreement[edge]);
      if (next == DGM_ABSENT || o->signs[next] == sign) continue;
      if (o->signs[next] != 0) return fail_one_sided(o, next);
      o->signs[next] = sign;
      o->piece[(*count)++] = next;
    }
  }
  return DGM_OK;
}

static bool points_backwards(const orientation *o, int64_t count) {
  double facing[3] = {0}, area = 0, volume = 0, offset[3];
  for (int64_t i = 0; i < count; i++) {
    const dgm_flat_face *flat = &o->members[o->piece[i]].flat;
    const double sign = o->signs[o->piece[i]];
    dgm_subtract(flat->centre, o->members[o->piece[0]].flat.centre, offset);
    for (int x = 0; x < 3; x++) facing[x] += sign * flat->area[x];
    area += dgm_norm(flat->area);
    volume += sign * dgm_dot(offset, flat->area) / 3;
  }
  if (dgm_norm(facing) < CANCELLED * area) return volume < 0;
  int axis = 0; /* The first wins a tie, whatever the rounding. */
  for (int x = 1; x < 3; x++)
    if (fabs(facing[x]) > (1 + 1e-6) * fabs(facing[axis])) axis = x;
  return facing[axis] < 0;
}

static dgm_status orient(orientation *o) {
  const int64_t faces = o->surface->count;
  DGM_TRY(DGM_NEW(o->mesh->context, o->members, faces));
  DGM_TRY(DGM_NEW(o->mesh->context, o->piece, faces));
  for (int64_t i = 0; i < faces; i++) {
    const dgm_face_link face = o->surface->faces[i];
    o->signs[i] = (int8_t)(dgm_mesh_links(o->mesh, face.element)[face.face].element < 0);
    if (o->signs[i]) continue;
    o->members[i].flat = dgm_flatten_face(o->mesh, face);
    for (int edge = 0; edge < o->members[i].flat.size; edge++) DGM_TRY(join_edge(o, i, edge));
  }
  for (int64_t start = 0, count; start < faces; start++) {
    if (o->signs[start]) continue;
    DGM_TRY(gather_piece(o, start, &count));
    if (!points_backwards(o, count)) continue;
    for (int64_t i = 0; i < count; i++) o->signs[o->piece[i]] *= -1;
  }
  return DGM_OK;
}

dgm_status dgm_orient_surface(const dgm_mesh *mesh, const dgm_mesh_group *surface, int8_t *signs) {
  orientation o = {.mesh = mesh, .surface = surface};
  o.signs = signs;
  const dgm_status status = orient(&o);
  free(o.members);
  free(o.piece);
  dgm_hash_map_release(&o.edges);
  return status;
}
