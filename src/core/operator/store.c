#include "core/operator/store.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

enum {
  /* Each pattern costs padding and launches, so blocks of yet more outlines keep their zeros. */
  MOST_SPARSE_PATTERNS = 128,
  MOST_COMPARISONS = 32,
  VALUES_BETWEEN_CHECKS = 1 << 23,
};

/* Far wider than rounding, so that equal blocks fall into the same cell or the nearest other. */
static const double FINGERPRINT_CELL = 0x1p-34;

/* Returns the pattern or DGM_ABSENT, and leaves in `key` where it is or would be filed. */
static int64_t find_pattern(const dgm_store *store, const dgm_outline *outline, uint64_t *key) {
  for (;; *key = dgm_mix(*key)) {
    const int64_t found = dgm_hash_map_get(&store->pattern_of_hash, *key);
    if (found == DGM_ABSENT || dgm_outlines_equal(&store->patterns.items[found].outline, outline))
      return found;
  }
}

static dgm_status intern_pattern(dgm_context *context, dgm_store *store, dgm_canonical *block,
                                 int64_t *index) {
  dgm_outline *outline = &block->outline;
  uint64_t key = block->outline_hash;
  *index = find_pattern(store, outline, &key);
  if (*index == DGM_ABSENT && store->patterns.count >= MOST_SPARSE_PATTERNS) {
    memset(outline->filled, 1, dgm_outline_entries(outline));
    key = dgm_outline_hash(outline);
    *index = find_pattern(store, outline, &key);
  }
  if (*index != DGM_ABSENT) return DGM_OK;
  *index = store->patterns.count;
  DGM_TRY(DGM_APPEND(context, store->patterns, (dgm_sparsity){0}));
  DGM_TRY(dgm_sparsity_build(context, outline, &store->patterns.items[*index]));
  return dgm_hash_map_intern(context, &store->pattern_of_hash, key, index);
}

static bool is_equal(const dgm_store *store, int32_t stored, int64_t pattern_index,
                     const dgm_canonical *block) {
  if (store->blocks.items[stored].pattern != pattern_index) return false;
  const dgm_sparsity *pattern = dgm_store_pattern(store, stored);
  const double *values = dgm_store_values(store, stored);
  for (int i = 0; i < pattern->wide.value_count; i++) {
    const int32_t place = pattern->wide.places[i];
    if (fabs(values[i] - block->values[place]) > block->slack[place]) return false;
  }
  return true;
}

static uint64_t cell_key(int64_t pattern, double cell) {
  return dgm_mix(dgm_mix(pattern) + (uint64_t)(int64_t)cell);
}

static int32_t find_block(const dgm_store *store, int64_t pattern, double cell,
                          const dgm_canonical *block) {
  int32_t stored = (int32_t)dgm_hash_map_get(&store->block_of_fingerprint, cell_key(pattern, cell));
  for (int i = 0; i < MOST_COMPARISONS && stored != DGM_ABSENT; i++) {
    if (is_equal(store, stored, pattern, block)) return stored;
    stored = store->blocks.items[stored].next_alike;
  }
  return DGM_ABSENT;
}

/* Linux promises more memory than it has and kills the program that uses it, so ask now and then.
 */
static dgm_status make_room(dgm_context *context, dgm_store *store, int64_t count) {
  if (count > store->checked_values + VALUES_BETWEEN_CHECKS) {
    if (dgm_available_memory() < 2 * (int64_t)sizeof(double) * VALUES_BETWEEN_CHECKS)
      return dgm_fail(context, DGM_ERR_MEMORY,
                      "the host's memory is used up with %.3g GB of distinct blocks; free your own "
                      "arrays chunk by chunk, or use a smaller mesh",
                      8e-9 * (double)count);
    store->checked_values = count;
  }
  return DGM_GROW(context, store->values.items, store->values.capacity, count);
}

static dgm_status add_block(dgm_context *context, dgm_store *store, int64_t pattern_index,
                            double cell, const dgm_canonical *block) {
  const dgm_sparsity *pattern = &store->patterns.items[pattern_index];
  const int64_t first = store->values.count, index = store->blocks.count;
  DGM_TRY(make_room(context, store, first + pattern->wide.value_count + DGM_STORE_PADDING));
  DGM_TRY(DGM_APPEND(context, store->blocks,
                     (dgm_stored_block){first, (int32_t)pattern_index, DGM_ABSENT}));
  double *values = store->values.items + first;
  for (int i = 0; i < pattern->wide.value_count; i++)
    values[i] = block->values[pattern->wide.places[i]];
  memset(values + pattern->wide.value_count, 0, DGM_STORE_PADDING * sizeof *values);
  store->values.count += pattern->wide.value_count;
  store->nonzeros += pattern->tight.value_count;

  int64_t head = index;
  DGM_TRY(dgm_hash_map_intern(context, &store->block_of_fingerprint, cell_key(pattern_index, cell),
                              &head));
  if (head == index) return DGM_OK;
  store->blocks.items[index].next_alike = store->blocks.items[head].next_alike;
  store->blocks.items[head].next_alike = (int32_t)index;
  return DGM_OK;
}

dgm_status dgm_store_intern(dgm_context *context, dgm_store *store, dgm_canonical *block,
                            int32_t *index) {
  int64_t pattern;
  DGM_TRY(intern_pattern(context, store, block, &pattern));
  const double place = block->fingerprint / FINGERPRINT_CELL, cell = round(place);
  *index = find_block(store, pattern, cell, block);
  if (*index == DGM_ABSENT)
    *index = find_block(store, pattern, place < cell ? cell - 1 : cell + 1, block);
  if (*index != DGM_ABSENT) return DGM_OK;
  *index = (int32_t)store->blocks.count;
  return add_block(context, store, pattern, cell, block);
}

void dgm_store_free(dgm_store *store) {
  for (int64_t p = 0; p < store->patterns.count; p++) dgm_sparsity_free(&store->patterns.items[p]);
  free(store->patterns.items);
  free(store->blocks.items);
  free(store->values.items);
  dgm_hash_map_release(&store->pattern_of_hash);
  dgm_hash_map_release(&store->block_of_fingerprint);
}
