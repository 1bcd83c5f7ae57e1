/* The reference's elevation and lift on one component of a block, as straight code for each order:
 * their few entries are then constants, and the lift's layers stay in registers. */
#ifndef DGM_CPU_TET_OPERATORS_H
#define DGM_CPU_TET_OPERATORS_H

#include "core/element/bernstein.h"
#include "cpu/kernels/tet_lookahead.h"
#include "dgmaxwell/problem.h"

/* The three components of the node at a place in a block. */
SIMD_INLINE dgm_pair *node_at(const dgm_pair *block, int64_t place) {
  return (dgm_pair *)((const char *)block + place);
}

/* Adding -0 changes no number, so the compiler drops it from a sum. */
SIMD_INLINE dgm_pair empty_sum(void) { return -(dgm_pair){0}; }

static const double factorials[DGM_MAX_ORDER + 2] = {1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880};

SIMD_INLINE double factorial_product(int ap, int aq, int ar) {
  return factorials[ap] * factorials[aq] * factorials[ar];
}

/* The face polynomial at one order more, each coefficient times the factorials of its powers. */
SIMD_INLINE dgm_pair elevated_flux(int order, const dgm_pair *flux, int aq, int ar) {
  const int ap = order + 1 - aq - ar;
  const double scale = factorial_product(ap, aq, ar);
  dgm_pair sum = empty_sum();
  if (ap > 0) sum += (real)(scale * ap) * flux[dgm_triangle_index(order, aq, ar)];
  if (aq > 0) sum += (real)(scale * aq) * flux[dgm_triangle_index(order, aq - 1, ar)];
  if (ar > 0) sum += (real)(scale * ar) * flux[dgm_triangle_index(order, aq, ar - 1)];
  return sum;
}

typedef struct tet_operators {
  void (*elevate)(const dgm_pair *curl, dgm_pair *component);
  void (*lift)(const dgm_pair *flux, const int64_t *places, dgm_pair *component,
               const char *to_prefetch);
} tet_operators;

#define ORDER 1
#include "cpu/kernels/tet_order.h"
#define ORDER 2
#include "cpu/kernels/tet_order.h"
#define ORDER 3
#include "cpu/kernels/tet_order.h"
#define ORDER 4
#include "cpu/kernels/tet_order.h"
#define ORDER 5
#include "cpu/kernels/tet_order.h"
#define ORDER 6
#include "cpu/kernels/tet_order.h"
#define ORDER 7
#include "cpu/kernels/tet_order.h"
#define ORDER 8
#include "cpu/kernels/tet_order.h"

static const tet_operators operators_by_order[DGM_MAX_ORDER + 1] = {
    [1] = {elevate_1, lift_1}, {elevate_2, lift_2}, {elevate_3, lift_3}, {elevate_4, lift_4},
    {elevate_5, lift_5},       {elevate_6, lift_6}, {elevate_7, lift_7}, {elevate_8, lift_8}};

#endif
