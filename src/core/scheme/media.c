#include "core/scheme/media.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

/* Full upwinding is 1. This much allows a step 1.6 times as long and still damps grid noise. */
static const double UPWINDING = 0.7;

/* All that sets an element's medium. */
typedef struct surroundings {
  int32_t material;
  int32_t beyond[4]; /* The material across each sorted face, or minus its dgm_boundary. */
} surroundings;

/* The distinct surroundings, found through an open-addressed hash table of twice their capacity. */
typedef struct catalogue {
  int64_t count, capacity;
  surroundings *entries;
  int32_t *table; /* An entry's index plus 1. */
} catalogue;

static surroundings surroundings_of(const dgm_discretisation *d, int32_t element) {
  const dgm_mesh *mesh = d->problem->mesh;
  const dgm_face_link *links = dgm_mesh_links(mesh, element);
  surroundings s = {.material = d->assignment.material_of[element]};
  for (int f = 0; f < 4; f++) {
    const int boundary = d->assignment.boundary_of[element][f];
    s.beyond[dgm_tet_sorted_face(mesh, element, f)] =
        boundary == DGM_BOUNDARY_NONE ? d->assignment.material_of[links[f].element] : -boundary;
  }
  return s;
}

static int32_t *find(const catalogue *c, const surroundings *s) {
  uint64_t hash = (uint64_t)s->material;
  for (int f = 0; f < 4; f++) hash = dgm_mix(hash) + (uint64_t)s->beyond[f];
  for (hash = dgm_mix(hash);; hash++) {
    int32_t *cell = &c->table[hash & (2 * c->capacity - 1)];
    if (*cell == 0 || memcmp(&c->entries[*cell - 1], s, sizeof *s) == 0) return cell;
  }
}

static dgm_status grow(dgm_context *context, catalogue *c) {
  c->capacity = dgm_max(64, 2 * c->capacity);
  surroundings *entries = dgm_reallocate(context, c->entries, c->capacity, sizeof *entries);
  if (!entries) return DGM_ERR_MEMORY;
  c->entries = entries;
  free(c->table);
  DGM_TRY(DGM_NEW(context, c->table, 2 * c->capacity));
  for (int32_t i = 0; i < c->count; i++) *find(c, &c->entries[i]) = i + 1;
  return DGM_OK;
}

static double impedance(const dgm_material *material) {
  return sqrt(material->mu_r / material->eps_r);
}

/* Every face is the Riemann problem between two impedances. A wall is a far side with no field:
 * of zero impedance if electric, infinite if magnetic, and matched if absorbing.
 * This returns the far side's share of the two in series. */
static double far_share(const dgm_assignment *assignment, double own, int32_t beyond) {
  if (beyond == -DGM_BOUNDARY_PEC) return 0;
  if (beyond == -DGM_BOUNDARY_PMC) return 1;
  if (beyond == -DGM_BOUNDARY_ABSORBING) return 0.5;
  const double far = impedance(&assignment->materials[beyond]);
  return far / (far + own);
}

static dgm_medium medium_in(const dgm_discretisation *d, const surroundings *s) {
  const dgm_material *material = &d->assignment.materials[s->material];
  const double own = impedance(material);
  dgm_medium medium = {.response = {1 / material->eps_r, -1 / material->mu_r},
                       .loss = {material->sigma * DGM_Z0 * d->metres / material->eps_r, 0}};
  for (int f = 0; f < 4; f++) {
    const double share = far_share(&d->assignment, own, s->beyond[f]);
    const double upwinding = s->beyond[f] == -DGM_BOUNDARY_ABSORBING ? 1 : UPWINDING;
    const double outward = f % 2 ? -1 : 1; /* Of the cross product of the face's two edges. */
    medium.faces[f].central[0] = outward * (1 - share);
    medium.faces[f].central[1] = outward * share;
    medium.faces[f].penalty[0] = -upwinding * share * own;
    medium.faces[f].penalty[1] = upwinding * (1 - share) / own;
  }
  return medium;
}

static dgm_status collect(dgm_discretisation *d, catalogue *c) {
  dgm_context *context = d->problem->context;
  for (int32_t e = 0; e < d->problem->mesh->element_count; e++) {
    if (c->count == c->capacity) DGM_TRY(grow(context, c));
    const surroundings s = surroundings_of(d, e);
    int32_t *cell = find(c, &s);
    if (*cell == 0) {
      c->entries[c->count++] = s;
      *cell = (int32_t)c->count;
    }
    d->system.medium_of[d->slot_of[e]] = *cell - 1;
  }
  DGM_TRY(DGM_NEW(context, d->system.media, c->count));
  d->system.medium_count = (int32_t)c->count;
  for (int32_t i = 0; i < c->count; i++) d->system.media[i] = medium_in(d, &c->entries[i]);
  return DGM_OK;
}

dgm_status dgm_collect_media(dgm_discretisation *discretisation) {
  catalogue c = {0};
  const dgm_status status = collect(discretisation, &c);
  free(c.entries);
  free(c.table);
  return status;
}
