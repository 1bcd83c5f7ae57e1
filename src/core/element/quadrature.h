/* Points and positive weights on the unit line, triangle and tetrahedron. */
#ifndef DGM_ELEMENT_QUADRATURE_H
#define DGM_ELEMENT_QUADRATURE_H

#include "core/base/context.h"
#include "core/element/bernstein.h"

/* Coordinates beyond the rule's dimension are zero. */
typedef struct dgm_rule {
  int count;
  double (*points)[3];
  double *weights;
} dgm_rule;

/* The n Gauss points on [0, 1]. */
void dgm_gauss(int n, double *points, double *weights);

/* Point k of the n + 1 Gauss-Lobatto points on [0, 1]. */
double dgm_lobatto_point(int n, int k);

/* A rule that is exact for products of two polynomials of the order. These calls may leave a rule
 * to release when they fail. */
dgm_status dgm_rule_on_simplex(dgm_context *context, int dimension, int order, dgm_rule *rule);

/* The points of that rule on a triangle or a tetrahedron, for kernels that need it as a constant.
 */
DGM_CONSTEXPR int dgm_simplex_points(int dimension, int order) {
  const int triangle[] = {1, 3, 6, 12, 16, 36, 49, 64, 81},
            tet[] = {1, 4, 14, 24, 46, 81, 168, 204, 304};
  return (dimension == 2 ? triangle : tet)[order];
}

/* Every point of `fast`, of that dimension, with every point of `slow` in the next coordinates. */
dgm_status dgm_rule_product(dgm_context *context, const dgm_rule *fast, int dimension,
                            const dgm_rule *slow, dgm_rule *rule);

void dgm_rule_free(dgm_rule *rule);

/* Given the values [point][function] of `n` functions on a rule that integrates their products and
 * on any other, adds their products to `mass` [n][n] and fills the `projection` [n][point] from the
 * other's points. */
dgm_status dgm_projection(dgm_context *context, int n, const dgm_rule *exact,
                          const double *on_exact, const dgm_rule *rule, const double *on_rule,
                          double *mass, double *projection);

#endif
