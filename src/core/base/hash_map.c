#include "core/base/hash_map.h"

#include <stdlib.h>

#include "core/base/numbers.h"

struct dgm_hash_slot {
  uint64_t key;
  int64_t successor; /* The value plus one, so that a zeroed slot is free. */
};

static struct dgm_hash_slot *slot_of(const dgm_hash_map *map, uint64_t key) {
  const uint64_t mask = (uint64_t)map->capacity - 1;
  uint64_t at = dgm_mix(key) & mask;
  while (map->slots[at].successor && map->slots[at].key != key) at = (at + 1) & mask;
  return &map->slots[at];
}

static dgm_status enlarge(dgm_context *context, dgm_hash_map *map) {
  dgm_hash_map larger = {.count = map->count, .capacity = dgm_max(16, 2 * map->capacity)};
  DGM_TRY(DGM_NEW(context, larger.slots, larger.capacity));
  for (int64_t i = 0; i < map->capacity; i++)
    if (map->slots[i].successor) *slot_of(&larger, map->slots[i].key) = map->slots[i];
  free(map->slots);
  *map = larger;
  return DGM_OK;
}

int64_t dgm_hash_map_get(const dgm_hash_map *map, uint64_t key) {
  return map->count ? slot_of(map, key)->successor - 1 : DGM_ABSENT;
}

dgm_status dgm_hash_map_intern(dgm_context *context, dgm_hash_map *map, uint64_t key,
                               int64_t *value) {
  if (4 * map->count >= 3 * map->capacity) DGM_TRY(enlarge(context, map));
  struct dgm_hash_slot *slot = slot_of(map, key);
  if (!slot->successor) {
    *slot = (struct dgm_hash_slot){key, *value + 1};
    map->count++;
  }
  *value = slot->successor - 1;
  return DGM_OK;
}

void dgm_hash_map_release(dgm_hash_map *map) {
  free(map->slots);
  *map = (dgm_hash_map){0};
}
