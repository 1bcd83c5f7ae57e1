/* The polynomials of one order on a line, a triangle or a tetrahedron. Every shape's basis is a
 * product of these.
 *
 * A line has the Lagrange basis on Gauss-Lobatto points. The simplices have the Bernstein basis
 * (see bernstein.h), where a derivative is a difference of two coefficients and a lift a short
 * recursion (Chan and Warburton, 2017). In both, a side's trace is a subset of the coefficients. */
#ifndef DGM_ELEMENT_FACTOR_H
#define DGM_ELEMENT_FACTOR_H

#include "core/element/bernstein.h"
#include "core/element/quadrature.h"

/* Each has a row for every output and a column for every input, and is stored by rows. */
typedef enum dgm_matrix {
  DGM_MASS,
  DGM_INVERSE_MASS,
  DGM_TO_NODES,    /* Coefficients to values at the nodes. */
  DGM_FROM_NODES,  /* Interpolation. */
  DGM_TO_POINTS,   /* Coefficients to values at the quadrature points. */
  DGM_FROM_POINTS, /* Least-squares projection. */
  DGM_MATRIX_COUNT,
} dgm_matrix;

typedef struct dgm_factor {
  int dimension, order, nodes;
  /* Side s of a simplex lies opposite its vertex s, and counts as a unit simplex whatever its
   * slant. A line's sides are its start and its end. */
  int side_nodes;
  int on_side[4][DGM_MAX_TRIANGLE_NODES];
  int powers[DGM_MAX_TET_NODES][4]; /* Of each vertex; on a line, the node's distances in steps. */
  double positions[DGM_MAX_TET_NODES][3]; /* Of the nodes. */
  dgm_rule rule;
  double *matrices[DGM_MATRIX_COUNT];
  double *derivatives; /* [axis][nodes][nodes] */
  double *lift;        /* [side][nodes][side_nodes]: the inverse mass times the side's mass. */

  /* On a simplex, the derivative along axis x is the elevation of the differences between the
   * coefficients raised[k][x + 1] and raised[k][0]. */
  int lower_nodes;
  int raised[DGM_MAX_TET_NODES][4];
  double *elevation; /* [nodes][lower_nodes] */
} dgm_factor;

/* Release the factor on failure too. */
dgm_status dgm_factor_build(dgm_context *context, int dimension, int order, dgm_factor *factor);
void dgm_factor_free(dgm_factor *factor);

/* The node whose powers of the vertices 1 to `dimension` are these. */
int dgm_factor_index(const dgm_factor *factor, const int *steps);

/* The value of each basis function at a point. */
void dgm_factor_evaluate(const dgm_factor *factor, const double *point, double *values);

static inline int dgm_factor_rows(const dgm_factor *factor, dgm_matrix matrix) {
  return matrix == DGM_TO_POINTS ? factor->rule.count : factor->nodes;
}

static inline int dgm_factor_columns(const dgm_factor *factor, dgm_matrix matrix) {
  return matrix == DGM_FROM_POINTS ? factor->rule.count : factor->nodes;
}

#endif
