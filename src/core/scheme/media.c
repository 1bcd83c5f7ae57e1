#include "core/scheme/media.h"

#include <string.h>

#include "core/base/hash_map.h"
#include "core/base/list.h"

/* Full upwinding is 1. This much allows a step 1.6 times as long and still damps grid noise. */
static const double UPWINDING = 0.7;

double dgm_impedance(const dgm_material *material) {
  return sqrt(material->mu_r / material->eps_r);
}

/* A conductor's is that of its ladder before any current has built up in the inductors. */
static double resistance_of(const dgm_assignment *assignment, const dgm_lossy_wall *wall) {
  return (wall->conductivity > 0 ? dgm_skin_factor(wall) * assignment->ladder.limit
                                 : wall->resistance) /
         DGM_Z0;
}

/* Every face is the Riemann problem between two impedances. A wall is a far side with no field:
 * of zero impedance if electric, infinite if magnetic, and matched if absorbing.
 * This returns the far side's share of the two in series. */
static double far_share(const dgm_assignment *assignment, double own, int32_t beyond) {
  if (beyond == -DGM_BOUNDARY_PEC) return 0;
  if (beyond == -DGM_BOUNDARY_PMC) return 1;
  if (beyond == -DGM_BOUNDARY_ABSORBING) return 0.5;
  const dgm_lossy_wall *wall = dgm_lossy_wall_of(assignment->lossy_walls, -beyond);
  const double far =
      wall ? resistance_of(assignment, wall) : dgm_impedance(&assignment->materials[beyond]);
  return far / (far + own);
}

static dgm_coupling couple(double own, double share, double central, double penalty) {
  return (dgm_coupling){.central = {central * (1 - share), central * share},
                        .penalty = {-penalty * share * own, penalty * (1 - share) / own}};
}

dgm_coupling dgm_coupling_of(const dgm_assignment *assignment, int32_t material, int32_t beyond,
                             const dgm_view *view) {
  if (beyond == DGM_BEYOND_SEAM) return (dgm_coupling){.central = {view->outward, view->outward}};
  const double own = dgm_impedance(&assignment->materials[material]);
  /* Where a wall takes power, its penalty is part of the physics. */
  const bool absorbs = beyond == -DGM_BOUNDARY_ABSORBING || -beyond >= DGM_FIRST_LOSSY;
  return couple(own, far_share(assignment, own, beyond), view->outward, absorbs ? 1 : UPWINDING);
}

void dgm_sheet_couplings(const dgm_assignment *assignment, const int32_t materials[2],
                         const dgm_lossy_wall *sheet, const dgm_view *view,
                         dgm_coupling couplings[2]) {
  const double own = dgm_impedance(&assignment->materials[materials[0]]),
               share = far_share(assignment, own, materials[1]);
  const double resistance = resistance_of(assignment, sheet), both_sides = share * own;
  const double open = resistance / (resistance + both_sides),
               shorted = both_sides / (resistance + both_sides);
  couplings[0] = couple(own, share, view->outward * open, open);
  couplings[1] = couple(own, 0, view->outward * shorted, shorted);
}

static dgm_medium medium_in(const dgm_discretisation *d, const dgm_reference *r,
                            const dgm_surroundings *s) {
  const dgm_material *material = &d->assignment.materials[s->material];
  dgm_medium medium = {.response = {1 / material->eps_r, -1 / material->mu_r},
                       .loss = {material->sigma * DGM_Z0 * d->metres / material->eps_r, 0}};
  for (int f = 0; f < r->faces; f++)
    medium.faces[f] =
        dgm_coupling_of(&d->assignment, s->material, s->beyond[f], dgm_own_view(r, f));
  return medium;
}

/* The first slot whose surroundings are the same. */
static dgm_status find_first(dgm_context *context, dgm_hash_map *seen, const dgm_surroundings *all,
                             int32_t slot, int64_t *first) {
  uint64_t key = (uint64_t)all[slot].material;
  for (int f = 0; f < DGM_MAX_FACES; f++)
    key = key * 0x9e3779b97f4a7c15U + (uint64_t)all[slot].beyond[f];
  do {
    *first = slot;
    DGM_TRY(dgm_hash_map_intern(context, seen, key++, first));
  } while (memcmp(&all[*first], &all[slot], sizeof *all) != 0);
  return DGM_OK;
}

static dgm_status add_media(dgm_assembly *a, dgm_shape shape, const dgm_surroundings *surroundings,
                            dgm_hash_map *seen) {
  dgm_context *context = a->discretisation->problem->context;
  dgm_system *system = &a->system;
  dgm_part *part = &system->parts[shape];
  int64_t capacity = system->medium_count, first;
  for (int32_t slot = 0; slot < part->slot_count; slot++) {
    if (a->cells[shape][slot].element == DGM_NO_ELEMENT) continue;
    DGM_TRY(find_first(context, seen, surroundings, slot, &first));
    part->medium_of[slot] = first < slot ? part->medium_of[first] : system->medium_count;
    if (first < slot) continue;
    DGM_TRY(DGM_GROW(context, system->media, capacity, system->medium_count + 1));
    system->media[system->medium_count++] =
        medium_in(a->discretisation, part->reference, &surroundings[slot]);
  }
  return DGM_OK;
}

dgm_status dgm_add_media(dgm_assembly *assembly, dgm_shape shape,
                         const dgm_surroundings *surroundings) {
  dgm_hash_map seen = {0};
  const dgm_status status = add_media(assembly, shape, surroundings, &seen);
  dgm_hash_map_release(&seen);
  return status;
}
