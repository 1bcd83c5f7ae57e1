#include "core/physics/periodic.h"

#include <stdlib.h>

#include "core/physics/groups.h"
#include "core/physics/periodic_match.h"

static dgm_status fill_pair(const dgm_mesh *mesh, dgm_passage pair[2]) {
  for (int p = 0; p < 2; p++)
    DGM_TRY(DGM_NEW(mesh->context, pair[p].partners, pair[p].from->count));
  return dgm_periodic_match(mesh, pair);
}

dgm_status dgm_passages_add_pair(const dgm_mesh *mesh, const dgm_mesh_group *surface,
                                 const dgm_mesh_group *other, dgm_passages *passages) {
  DGM_TRY(DGM_GROW(mesh->context, passages->items, passages->capacity, passages->count + 2));
  dgm_passage *pair = passages->items + passages->count;
  const bool is_smaller = surface->count < other->count;
  pair[is_smaller] = (dgm_passage){.from = surface, .to = other};
  pair[!is_smaller] = (dgm_passage){.from = other, .to = surface};
  const dgm_status status = fill_pair(mesh, pair);
  if (status == DGM_OK)
    passages->count += 2;
  else
    for (int p = 0; p < 2; p++) free(pair[p].partners);
  return status;
}

void dgm_passages_free(dgm_passages *passages) {
  for (int64_t p = 0; p < passages->count; p++) free(passages->items[p].partners);
  free(passages->items);
}

const dgm_passage *dgm_passage_from(const dgm_passages *passages, const dgm_mesh_group *surface) {
  for (int64_t p = 0; p < passages->count; p++)
    if (passages->items[p].from == surface) return &passages->items[p];
  return NULL;
}

dgm_face_link dgm_passages_across(const dgm_passages *passages, const dgm_mesh *mesh,
                                  int32_t element, int face, const double **translation) {
  const dgm_face_link link = dgm_mesh_links(mesh, element)[face];
  if (translation) *translation = NULL;
  for (int64_t p = 0; p < passages->count && link.element == DGM_NO_ELEMENT; p++) {
    const dgm_passage *passage = &passages->items[p];
    const int64_t member =
        dgm_surface_find(passage->from, (dgm_face_link){element, (uint8_t)face, 0});
    if (member < 0) continue;
    if (translation) *translation = passage->translation;
    return passage->partners[member];
  }
  return link;
}

/* Moves by one translation or two, as a skew lattice needs, if that is shorter. */
static bool shorten(const dgm_passages *passages, double gap[3]) {
  for (int64_t p = 0; p < passages->count; p++)
    for (int64_t q = 0; q <= p; q++) {
      double moved[3];
      dgm_subtract(gap, passages->items[p].translation, moved);
      if (q < p) dgm_subtract(moved, passages->items[q].translation, moved);
      if (dgm_dot(moved, moved) >= 0.999999 * dgm_dot(gap, gap)) continue;
      for (int x = 0; x < 3; x++) gap[x] = moved[x];
      return true;
    }
  return false;
}

void dgm_periodic_offset(const dgm_passages *passages, const double a[3], const double b[3],
                         double offset[3]) {
  dgm_subtract(a, b, offset);
  while (shorten(passages, offset)) continue;
}

double dgm_periodic_distance(const dgm_passages *passages, const double a[3], const double b[3]) {
  double offset[3];
  dgm_periodic_offset(passages, a, b, offset);
  return dgm_norm(offset);
}
