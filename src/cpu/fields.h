/* How the CPU stores (E, H) pairs. Consecutive slots form a block, one to each lane of a SIMD
 * vector, and an array is laid out as [block][item][lane][E, H]. */
#ifndef DGM_CPU_FIELDS_H
#define DGM_CPU_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

typedef struct dgm_pairs {
  void *data;
  bool single; /* Of floats, not doubles. */
  int lanes;
  int items; /* Pairs in a slot. In a state vector, the item is 3 * node + component. */
} dgm_pairs;

static inline int64_t dgm_pairs_slot_bytes(const dgm_pairs *pairs) {
  return (int64_t)pairs->items * 2 * (int64_t)(pairs->single ? sizeof(float) : sizeof(double));
}

static inline dgm_pairs dgm_pairs_take(dgm_arena *arena, bool single, int lanes, int items,
                                       int64_t slots) {
  dgm_pairs pairs = {NULL, single, lanes, items};
  pairs.data = dgm_arena_take(arena, slots, dgm_pairs_slot_bytes(&pairs));
  return pairs;
}

/* Where a slot's first number lies in the array. Its items are 2 * lanes apart. */
static inline int64_t dgm_pairs_start(const dgm_pairs *pairs, int64_t slot) {
  const int64_t lane = slot & (pairs->lanes - 1);
  return 2 * ((slot - lane) * pairs->items + lane);
}

static inline void dgm_pairs_store(const dgm_pairs *pairs, int64_t at, double value) {
  if (pairs->single)
    ((float *)pairs->data)[at] = (float)value;
  else
    ((double *)pairs->data)[at] = value;
}

double dgm_pairs_get(const dgm_pairs *pairs, int32_t slot, int item, int h);

/* Sets a slot from [item][2]. */
void dgm_pairs_set(const dgm_pairs *pairs, int32_t slot, const double *values);

/* These exchange a slot of a state vector as [component][node][E, H]. */
void dgm_fields_get(const dgm_pairs *fields, int32_t slot, double *values);
void dgm_fields_set(const dgm_pairs *fields, int32_t slot, const double *values);
void dgm_fields_add(const dgm_pairs *fields, int32_t slot, double factor, const double *values);

/* The sum over a slot's nodes with these weights, as [component][E, H]. */
void dgm_fields_evaluate(const dgm_pairs *fields, int32_t slot, const double *weights,
                         double sums[6]);

#endif
