/* A signal at earlier times, for every back end.
 *
 * What a stage adds of a delayed signal is what the same stage added of the signal itself that much
 * earlier. So a cubic through the amplitudes of earlier steps keeps the step's fourth order. */
#ifndef DGM_SCHEME_HISTORY_H
#define DGM_SCHEME_HISTORY_H

#include <stdint.h>

#ifdef __CUDACC__
#define DGM_ON_HISTORY static __device__ __forceinline__
#else
#define DGM_ON_HISTORY static inline
#endif

/* One stage's view of the table of amplitudes. */
typedef struct dgm_history {
  const double *amplitudes; /* [row][signal]; NULL while no wave is passing. */
  int32_t signals;
  int32_t row, stride, ring; /* A step earlier lies `stride` rows back, modulo `ring`. */
  int32_t steps;             /* How far back it reaches. */
  double steps_per_second;
  double factor; /* A flux is multiplied by the stage's scale, which an amplitude already holds. */
} dgm_history;

DGM_ON_HISTORY double dgm_history_value(const dgm_history *history, int32_t signal, double delay) {
  const double lag = delay * history->steps_per_second;
  int32_t first = (int32_t)lag - 1;
  first = first < 0 ? 0 : first > history->steps - 3 ? history->steps - 3 : first;
  double f[4];
  for (int i = 0; i < 4; i++) {
    const int32_t row = history->row - (first + i) * history->stride;
    f[i] = history->amplitudes[(int64_t)(row < 0 ? row + history->ring : row) * history->signals +
                               signal];
  }
  const double x = lag - first;
  return history->factor * (1.0 / 6) *
         ((x - 2) * (x - 3) * (3 * x * f[1] - (x - 1) * f[0]) +
          x * (x - 1) * ((x - 2) * f[3] - 3 * (x - 3) * f[2]));
}

#endif
