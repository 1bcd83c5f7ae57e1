/* Sorting millions of items by an integer key, in linear time. */
#ifndef DGM_BASE_SORT_H
#define DGM_BASE_SORT_H

#include "core/base/context.h"

typedef struct dgm_keyed {
  uint64_t key;
  int64_t item;
} dgm_keyed;

/* Stable, by increasing key. */
dgm_status dgm_sort(dgm_context *context, int64_t count, dgm_keyed *items);

#endif
