/* A map from integers to integers that are not negative. A zeroed map is empty. */
#ifndef DGM_BASE_HASH_MAP_H
#define DGM_BASE_HASH_MAP_H

#include "core/base/context.h"

enum { DGM_ABSENT = -1 };

typedef struct dgm_hash_map {
  struct dgm_hash_slot *slots;
  int64_t count, capacity;
} dgm_hash_map;

/* The key's value, or DGM_ABSENT. */
int64_t dgm_hash_map_get(const dgm_hash_map *map, uint64_t key);

/* Stores `*value` if the key is new, and otherwise replaces `*value` by the one stored. */
dgm_status dgm_hash_map_intern(dgm_context *context, dgm_hash_map *map, uint64_t key,
                               int64_t *value);

void dgm_hash_map_release(dgm_hash_map *map);

#endif
