/* What a seam does in a stage beside its flux, for every back end. */
#ifndef DGM_SCHEME_SEAM_STAGE_H
#define DGM_SCHEME_SEAM_STAGE_H

#include "core/scheme/system.h"

#ifdef __CUDACC__
#define DGM_ON_SEAMS static __device__ __forceinline__
#else
#define DGM_ON_SEAMS static inline
#endif

/* One stage's view of the table of amplitudes. What it adds of a delayed signal is what the same
 * stage added of the signal itself that much earlier. So a cubic through the amplitudes of earlier
 * steps keeps the step's fourth order. */
typedef struct dgm_history {
  const double *amplitudes; /* [row][signal]; NULL while no wave is passing. */
  int32_t signals;
  int32_t row, stride, ring; /* A step earlier lies `stride` rows back, modulo `ring`. */
  int32_t steps;             /* How far back it reaches. */
  double steps_per_second;
  double factor; /* A flux is multiplied by the stage's scale, which an amplitude already holds. */
} dgm_history;

typedef struct dgm_seam_stage {
  int vector; /* The dgm_vector that is read. */
  dgm_history history;
  /* The ladders' currents: out = keep * state + scale * their rate. */
  const double *in, *state;
  double *out;
  double keep, scale;
} dgm_seam_stage;

DGM_ON_SEAMS double dgm_history_value(const dgm_history *history, int32_t signal, double delay) {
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

/* A conductor is a resistive wall whose far side holds a voltage: minus each rung's resistance
 * times the current in its inductor, which relaxes towards the wall's. This adds that voltage to
 * the jump `e` at one point, and steps the currents, which have a flux's components. */
DGM_ON_SEAMS void dgm_step_ladder(const dgm_seam_stage *stage, const dgm_seam *seam,
                                  const double *seam_values, int point, const double metric[3],
                                  double e[2], const double h[2]) {
  const double(*rungs)[2] = (const double(*)[2])(seam_values + seam->ladder);
  const int64_t first = seam->first_current + point, stride = seam->points;
  double voltage[2] = {0, 0};
  for (int64_t k = 0; k < seam->rungs; k++)
    for (int a = 0; a < 2; a++) voltage[a] -= rungs[k][1] * stage->in[first + (2 * k + a) * stride];
  e[0] += metric[0] * voltage[0] + metric[1] * voltage[1];
  e[1] += metric[1] * voltage[0] + metric[2] * voltage[1];
  const double by_e = -seam->coupling.penalty[1], by_h = seam->coupling.central[0];
  const double current[2] = {by_e * (metric[2] * e[0] - metric[1] * e[1]) - by_h * h[1],
                             by_e * (metric[0] * e[1] - metric[1] * e[0]) + by_h * h[0]};
  for (int64_t k = 0; k < seam->rungs; k++)
    for (int a = 0; a < 2; a++) {
      const int64_t at = first + (2 * k + a) * stride;
      stage->out[at] = stage->keep * stage->state[at] +
                       stage->scale * rungs[k][0] * (current[a] - stage->in[at]);
    }
}

#endif
