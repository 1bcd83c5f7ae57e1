#include "core/scheme/ordering.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/base/sort.h"

enum { AXIS_BITS = 18, CURVE_BITS = 3 * AXIS_BITS, MAX_SLOTS = 1 << 30 };

/* Skilling, "Programming the Hilbert curve" (2004). */
static uint64_t hilbert_index(uint32_t cell[3]) {
  for (uint32_t bit = 1U << (AXIS_BITS - 1); bit > 1; bit >>= 1)
    for (int x = 0; x < 3; x++) {
      const uint32_t invert = cell[x] & bit ? bit - 1 : 0;
      const uint32_t exchange = (cell[0] ^ cell[x]) & (bit - 1) & ~invert;
      cell[0] ^= invert | exchange;
      cell[x] ^= exchange;
    }
  uint64_t index = 0;
  for (int bit = AXIS_BITS - 1; bit >= 0; bit--)
    for (int x = 0; x < 3; x++) index = index << 1 | ((cell[x] >> bit ^ index) & 1);
  return index;
}

/* The group in the high bits, and the place on the curve below. */
static uint64_t sort_key(const dgm_mesh *mesh, const dgm_mesh_info *info, int32_t element) {
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  double extent = 0;
  for (int x = 0; x < 3; x++) extent = fmax(extent, info->max[x] - info->min[x]);
  uint32_t cell[3];
  for (int x = 0; x < 3; x++) {
    double offset = 0;
    for (int v = 0; v < 4; v++) offset += (mesh->xyz[nodes[v]][x] - info->min[x]) / 4;
    cell[x] = (uint32_t)(offset / extent * ((1 << AXIS_BITS) - 1));
  }
  return (uint64_t)dgm_mesh_block_of(mesh, element)->shape << CURVE_BITS | hilbert_index(cell);
}

static bool starts_group(const dgm_keyed *sorted, int32_t i) {
  return i == 0 || sorted[i].key >> CURVE_BITS != sorted[i - 1].key >> CURVE_BITS;
}

static dgm_status assign_slots(dgm_discretisation *d, const dgm_keyed *sorted) {
  const dgm_mesh *mesh = d->problem->mesh;
  dgm_system *system = &d->system;
  int groups = 0;
  for (int32_t i = 0; i < mesh->element_count; i++) groups += starts_group(sorted, i);
  if (mesh->element_count + (groups + 1) * (int64_t)DGM_SLOT_ALIGNMENT > MAX_SLOTS)
    return dgm_fail(mesh->context, DGM_ERR_MEMORY,
                    "%" PRId32
                    " elements are more than one solver can number; use fewer, "
                    "at a higher order",
                    mesh->element_count);
  DGM_TRY(DGM_NEW(mesh->context, system->groups, groups));
  DGM_TRY(DGM_NEW(mesh->context, d->slot_of, mesh->element_count));
  int32_t slot = 0;
  for (int32_t i = 0; i < mesh->element_count; i++) {
    if (starts_group(sorted, i)) {
      slot = (int32_t)dgm_round_up(slot, DGM_SLOT_ALIGNMENT);
      system->groups[system->group_count++] =
          (dgm_group){.shape = (dgm_shape)(sorted[i].key >> CURVE_BITS), .first = slot};
    }
    system->groups[system->group_count - 1].count++;
    d->slot_of[sorted[i].item] = slot++;
  }
  system->slot_count = dgm_system_slots_with_ghosts(slot);
  DGM_TRY(DGM_NEW(mesh->context, d->element_of, system->slot_count));
  for (slot = 0; slot < system->slot_count; slot++) d->element_of[slot] = DGM_NO_ELEMENT;
  for (int32_t e = 0; e < mesh->element_count; e++) d->element_of[d->slot_of[e]] = e;
  return DGM_OK;
}

dgm_status dgm_order_elements(dgm_discretisation *discretisation, const dgm_mesh_info *info) {
  const dgm_mesh *mesh = discretisation->problem->mesh;
  dgm_keyed *keys;
  DGM_TRY(DGM_NEW(mesh->context, keys, mesh->element_count));
#pragma omp parallel for if (mesh->element_count > DGM_WORTH_THREADS)
  for (int32_t e = 0; e < mesh->element_count; e++)
    keys[e] = (dgm_keyed){sort_key(mesh, info, e), e};
  dgm_status status = dgm_sort(mesh->context, mesh->element_count, keys);
  if (status == DGM_OK) status = assign_slots(discretisation, keys);
  free(keys);
  return status;
}
