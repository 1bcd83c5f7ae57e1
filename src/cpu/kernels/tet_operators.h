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

/* Unrolls over the powers aq and ar of a triangle of an order up to `most`. Its bounds are
 * constant, since Clang does not unroll a loop whose length depends on another's counter. */
#define FOR_TRIANGLE(aq, ar, order, most)             \
  UNROLLED_FOR (int ar = 0; (ar) <= (most); (ar)++)   \
    UNROLLED_FOR (int aq = 0; (aq) <= (most); (aq)++) \
      if ((aq) + (ar) <= (order))

/* Sets one component from the same component of the curl. */
SIMD_INLINE void elevate(int order, const dgm_pair *restrict curl, dgm_pair *restrict component) {
  UNROLLED_FOR (int a3 = 0; a3 <= order; a3++)
    FOR_TRIANGLE (a1, a2, order - a3, order) {
      const int a0 = order - a1 - a2 - a3;
      dgm_pair sum = empty_sum();
      if (a0 > 0) sum += (real)a0 * curl[3 * dgm_tet_index(order - 1, a1, a2, a3)];
      if (a1 > 0) sum += (real)a1 * curl[3 * dgm_tet_index(order - 1, a1 - 1, a2, a3)];
      if (a2 > 0) sum += (real)a2 * curl[3 * dgm_tet_index(order - 1, a1, a2 - 1, a3)];
      if (a3 > 0) sum += (real)a3 * curl[3 * dgm_tet_index(order - 1, a1, a2, a3 - 1)];
      component[3 * dgm_tet_index(order, a1, a2, a3)] = sum;
    }
}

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

/* Adds the lifted flux to one component. This is the recursion that fills the reference's lift;
 * scaled by factorials, each of its reductions is a plain sum of three. */
SIMD_INLINE void lift(int order, const dgm_pair *flux, const int64_t *places, dgm_pair *component,
                      const char *to_prefetch) {
  dgm_pair layer[DGM_MAX_ORDER + 2][DGM_MAX_ORDER + 2]; /* [ar][aq] */
  FOR_TRIANGLE (aq, ar, order + 1, order + 1) layer[ar][aq] = elevated_flux(order, flux, aq, ar);
  UNROLLED_FOR (int depth = 0; depth <= order; depth++)
    FOR_TRIANGLE (aq, ar, order - depth, order) {
      const double scale =
          factorials[depth + 1] * factorial_product(order - depth - aq - ar, aq, ar);
      layer[ar][aq] += layer[ar][aq + 1] + layer[ar + 1][aq];
      const int node = dgm_tet_index(order, aq, ar, depth);
      prefetch_at_lifted_node(to_prefetch, node);
      *node_at(component, places[node]) += (real)((depth % 2 ? -1 : 1) / scale) * layer[ar][aq];
    }
}

typedef struct tet_operators {
  void (*elevate)(const dgm_pair *curl, dgm_pair *component);
  void (*lift)(const dgm_pair *flux, const int64_t *places, dgm_pair *component,
               const char *to_prefetch);
} tet_operators;

#define FOR_EACH_ORDER(apply) \
  apply(1) apply(2) apply(3) apply(4) apply(5) apply(6) apply(7) apply(8)
#define DEFINE_OPERATORS(order)                                                              \
  static void elevate_##order(const dgm_pair *curl, dgm_pair *component) {                   \
    elevate(order, curl, component);                                                         \
  }                                                                                          \
  static void lift_##order(const dgm_pair *flux, const int64_t *places, dgm_pair *component, \
                           const char *to_prefetch) {                                        \
    lift(order, flux, places, component, to_prefetch);                                       \
  }
#define LIST_OPERATORS(order) [order] = {elevate_##order, lift_##order},

FOR_EACH_ORDER(DEFINE_OPERATORS)

static const tet_operators operators_by_order[DGM_MAX_ORDER + 1] = {FOR_EACH_ORDER(LIST_OPERATORS)};

#endif
