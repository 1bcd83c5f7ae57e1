#include "core/base/sort.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(int64_t count, const dgm_keyed *from, int shift, dgm_keyed *to) {
  int64_t starts[DIGITS + 1] = {0};
  for (int64_t i = 0; i < count; i++) starts[(from[i].key >> shift) % DIGITS + 1]++;
  for (int digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
  for (int64_t i = 0; i < count; i++) to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

dgm_status dgm_sort(dgm_context *context, int64_t count, dgm_keyed *items) {
  dgm_keyed *spare;
  DGM_TRY(DGM_NEW(context, spare, count));
  uint64_t varying = 0;
  for (int64_t i = 0; i < count; i++) varying |= items[i].key ^ items[0].key;
  dgm_keyed *from = items, *to = spare;
  for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
    if ((varying >> shift) % DIGITS == 0) continue;
    sort_by_digit(count, from, shift, to);
    dgm_keyed *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != items) memcpy(items, from, count * sizeof *items);
  free(spare);
  return DGM_OK;
}
