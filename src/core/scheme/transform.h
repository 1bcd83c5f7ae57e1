/* A running Fourier transform of chosen coefficients of the state, as a back end sees it.
 *
 * What is summed is the change of each coefficient from one sample to the next, so a field that has
 * come to rest adds nothing more. Horner's rule, sum = turn * sum + change, needs no clock: the
 * phases count back from the latest sample. All of it is in double precision. */
#ifndef DGM_SCHEME_TRANSFORM_H
#define DGM_SCHEME_TRANSFORM_H

#include <stdint.h>

#include "core/base/arena.h"

/* Samples are added so many at a time, since the sums are far larger than one of them. */
enum { DGM_TRANSFORM_ROWS = 8 };

/* An (E, H) pair along an axis of a dgm_view, at one node: component `plus` less `minus`. */
typedef struct dgm_tap {
  int32_t slot;
  uint16_t node;
  uint8_t shape, plus, minus;
} dgm_tap;

typedef struct dgm_transform {
  int64_t tap_count, tap_capacity;
  int32_t frequency_count;
  dgm_tap *taps;
  double (*turns)[2]; /* [frequency]: exp(j w interval). Filled in once the time step is known. */
} dgm_transform;

/* In an engine's memory. */
typedef struct dgm_transform_buffers {
  double (*latest)[2];  /* [tap][E, H] */
  double (*changes)[2]; /* [row][tap][E, H] */
  double (*sums)[2][2]; /* [tap][frequency][real, imaginary][E, H] */
} dgm_transform_buffers;

static inline void dgm_transform_lay_out(const dgm_transform *transform,
                                         dgm_transform_buffers *buffers, dgm_arena *arena) {
  DGM_TAKE(arena, buffers->latest, transform->tap_count);
  DGM_TAKE(arena, buffers->changes, DGM_TRANSFORM_ROWS * transform->tap_count);
  DGM_TAKE(arena, buffers->sums, transform->tap_count * transform->frequency_count);
}

#endif
