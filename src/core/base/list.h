/* Arrays that grow. A zeroed list is empty; release one with free(list.items). */
#ifndef DGM_BASE_LIST_H
#define DGM_BASE_LIST_H

#include "core/base/context.h"
#include "core/base/numbers.h"

#define DGM_LIST(type)       \
  struct {                   \
    __typeof__(type) *items; \
    int64_t count, capacity; \
  }

/* Returns the block, perhaps moved. On failure it and `capacity` are as they were. */
static inline void *dgm_grow(dgm_context *context, void *block, int64_t *capacity, int64_t wanted,
                             size_t size) {
  if (wanted <= *capacity) return block;
  const int64_t larger = dgm_max(wanted, 2 * *capacity);
  void *moved = dgm_reallocate(context, block, larger, size);
  if (!moved) return block;
  *capacity = larger;
  return moved;
}

/* Makes room for `wanted` items in all, and yields a status. */
#define DGM_GROW(context, pointer, capacity, wanted)                                            \
  ((pointer) =                                                                                  \
       (__typeof__(pointer))dgm_grow(context, pointer, &(capacity), wanted, sizeof *(pointer)), \
   (pointer) && (capacity) >= (wanted) ? DGM_OK : DGM_ERR_MEMORY)

/* Appends a value and yields a status. */
#define DGM_APPEND(context, list, ...)                                          \
  (DGM_GROW(context, (list).items, (list).capacity, (list).count + 1) == DGM_OK \
       ? ((list).items[(list).count++] = __VA_ARGS__, DGM_OK)                   \
       : DGM_ERR_MEMORY)

#endif
