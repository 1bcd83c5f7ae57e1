/* The distinct folded blocks of an operator. A zeroed store is empty. */
#ifndef DGM_OPERATOR_STORE_H
#define DGM_OPERATOR_STORE_H

#include "core/base/hash_map.h"
#include "core/base/list.h"
#include "core/operator/canonical.h"

/* The values end in this many zeros, so that a kernel may read whole SIMD vectors. */
enum { DGM_STORE_PADDING = 16 };

typedef struct dgm_stored_block {
  int64_t first_value;
  int32_t pattern;
  int32_t next_alike; /* Another block with nearly its fingerprint, or -1. */
} dgm_stored_block;

typedef struct dgm_store {
  DGM_LIST(dgm_sparsity) patterns;
  DGM_LIST(dgm_stored_block) blocks;
  DGM_LIST(double) values;
  dgm_hash_map pattern_of_hash, block_of_fingerprint;
  int64_t nonzeros;
  int64_t checked_values; /* Up to here, the values are known to fit in the memory. */
} dgm_store;

/* Finds the stored block that equals this one up to rounding, or else stores it. */
dgm_status dgm_store_intern(dgm_context *context, dgm_store *store, dgm_canonical *block,
                            int32_t *index);
void dgm_store_free(dgm_store *store);

static inline const dgm_sparsity *dgm_store_pattern(const dgm_store *store, int32_t block) {
  return &store->patterns.items[store->blocks.items[block].pattern];
}

static inline const double *dgm_store_values(const dgm_store *store, int32_t block) {
  return store->values.items + store->blocks.items[block].first_value;
}

#endif
