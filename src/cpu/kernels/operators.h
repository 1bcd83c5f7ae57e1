/* The factors' derivatives and lifts, as straight code for each order. A simplex's few entries are
 * then constants, and its lift's layers and a line's values stay in registers. */
#ifndef DGM_CPU_OPERATORS_H
#define DGM_CPU_OPERATORS_H

#include "core/element/bernstein.h"
#include "cpu/kernels/faces.h"
#include "dgmaxwell/problem.h"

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

/* All of a block's lines along one axis. They count as the nodes of the faces at their ends do. */
typedef struct line_pass {
  const dgm_line_matrices *line;
  const face_flux *ends;
  int axis, count;
  int inner; /* The nodes from one on a line to the next. */
  const char *to_prefetch;
} line_pass;

typedef struct operators {
  struct {
    void (*elevate)(const dgm_pair *curl, dgm_pair *component);
    void (*lift)(const dgm_pair *flux, const int64_t *places, dgm_pair *component,
                 const char *to_prefetch);
  } simplex[2]; /* By dgm_shape. */
  void (*add_lines)(const line_pass *pass, const dgm_pair *u, dgm_pair *k);
} operators;

#define ORDER 1
#include "cpu/kernels/order.h"
#define ORDER 2
#include "cpu/kernels/order.h"
#define ORDER 3
#include "cpu/kernels/order.h"
#define ORDER 4
#include "cpu/kernels/order.h"
#define ORDER 5
#include "cpu/kernels/order.h"
#define ORDER 6
#include "cpu/kernels/order.h"
#define ORDER 7
#include "cpu/kernels/order.h"
#define ORDER 8
#include "cpu/kernels/order.h"

static const operators *const operators_by_order[DGM_MAX_ORDER + 1] = {
    NULL,         &operators_1, &operators_2, &operators_3, &operators_4,
    &operators_5, &operators_6, &operators_7, &operators_8};

#endif
