/* The coefficients of a rich cell's law, as (E, H) pairs for pointwise.h. */
#ifndef DGM_SCHEME_LAW_H
#define DGM_SCHEME_LAW_H

/* An extra variable a is a pair for each component, beside the field u and its rate r:
 *
 *     da/dt = decay a + turn swap(a) + by_field u + by_rate r,     r += gain a + direct u,
 *
 * and it stores the energy weight a^2. Decay and gain have an entry for each component.
 * A negative weight on its first variable leaves the whole cell out of the energy. */
typedef enum dgm_extra_entry {
  DGM_DECAY = 0,
  DGM_GAIN = 3,
  DGM_TURN = 6,
  DGM_BY_FIELD,
  DGM_BY_RATE,
  DGM_DIRECT,
  DGM_WEIGHT,
  DGM_EXTRA_PAIRS,
} dgm_extra_entry;

/* Matrices by rows. The rate of a cell with tensors is mix (r - conduction u), and its energy is
 * that of u with unmix u. */
typedef enum dgm_tensor_entry {
  DGM_MIX,
  DGM_CONDUCTION,
  DGM_UNMIX,
  DGM_TENSOR_MATRICES
} dgm_tensor_entry;

typedef double dgm_extra[DGM_EXTRA_PAIRS][2];
typedef double dgm_tensor[DGM_TENSOR_MATRICES][9][2];

#endif
