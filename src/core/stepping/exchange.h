/* What a host asks of an engine's vectors, with arrays that lie on the host or on the device. */
#ifndef DGM_STEPPING_EXCHANGE_H
#define DGM_STEPPING_EXCHANGE_H

#include "core/base/numbers.h"
#include "core/stepping/engine.h"

typedef enum dgm_access { DGM_GET, DGM_SET, DGM_ADD } dgm_access;

/* A host's term at the start, the middle and the end of a step, and a stage's weights of those. */
typedef struct dgm_blend {
  const double *values[3];
  double weights[3];
} dgm_blend;

DGM_ANYWHERE double dgm_blend_at(const dgm_blend *blend, int64_t index) {
  double sum = 0;
  for (int k = 0; k < 3; k++)
    if (blend->weights[k] != 0) sum += blend->weights[k] * blend->values[k][index];
  return sum;
}

/* A mesh's elements: those in a list that counts from `base`, or with no list those from `first`.
 */
typedef struct dgm_selection {
  int64_t first, count;
  const int32_t *list;
  int base;
} dgm_selection;

/* -1 stands for none. */
DGM_ANYWHERE int64_t dgm_selected(const dgm_selection *selection, int64_t k) {
  return selection->list ? (int64_t)selection->list[k] - selection->base : selection->first + k;
}

/* Cartesian values at the nodes, in arrays [element][room][3]. */
typedef struct dgm_nodal_exchange {
  dgm_access access;
  dgm_vector vector;
  dgm_selection elements;
  int room;
  double volts;      /* As in cartesian.h. */
  double *e, *h;     /* To get or to set; either may be NULL. */
  dgm_blend current; /* To add. */
} dgm_nodal_exchange;

/* Consecutive unknowns of an operator. */
typedef struct dgm_range_exchange {
  dgm_access access;
  dgm_vector vector;
  int32_t first, count;
  double *values; /* To get or to set. */
  dgm_blend term; /* To add. */
} dgm_range_exchange;

#endif
