/* One block of memory, laid out by running the same code twice: with no base to count the bytes,
 * then with the block to hand out pointers. So the plan cannot differ from the use. */
#ifndef DGM_BASE_ARENA_H
#define DGM_BASE_ARENA_H

#include <stddef.h>

#include "core/base/numbers.h"

enum { DGM_ARENA_ALIGNMENT = 256 };

typedef struct dgm_arena {
  char *base;
  int64_t used;
} dgm_arena;

static inline void *dgm_arena_take(dgm_arena *arena, int64_t count, size_t size) {
  const int64_t start = arena->used;
  arena->used += dgm_round_up(count * (int64_t)size, DGM_ARENA_ALIGNMENT);
  return arena->base ? arena->base + start : NULL;
}

#define DGM_TAKE(arena, pointer, count) \
  ((pointer) = (__typeof__(pointer))dgm_arena_take(arena, count, sizeof *(pointer)))

#endif
