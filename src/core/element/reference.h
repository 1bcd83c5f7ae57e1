/* The reference tetrahedron of one order.
 *
 * Callers see values at nodes. The solver stores the same polynomials by their Bernstein
 * coefficients, where a derivative is a difference of two of them (Chan and Warburton, 2017).
 * Matrices are row-major. The reference volume is 1/6, and each face counts as an area of 1/2. */
#ifndef DGM_ELEMENT_REFERENCE_H
#define DGM_ELEMENT_REFERENCE_H

#include "core/base/context.h"
#include "core/element/bernstein.h"

typedef struct dgm_reference {
  int order, nodes, face_nodes;
  int curl_nodes; /* A derivative has one order less. */
  int powers[DGM_MAX_NODES][4];
  int on_face[4][DGM_MAX_FACE_NODES]; /* The coefficients that make up the trace on each face. */
  int raised[DGM_MAX_NODES][4];       /* [curl_nodes]: where one more power of a vertex leads. */
  double points[DGM_MAX_NODES][4];    /* The nodes, in barycentric coordinates. */
  double *elevation;    /* [nodes][curl_nodes]: differences of coefficients to the derivative. */
  double *lift;         /* [4][nodes][face_nodes]: the inverse mass times a face's mass. */
  double *mass;         /* [nodes][nodes] */
  double *inverse_mass; /* [nodes][nodes] */
  double *face_mass;    /* [face_nodes][face_nodes] */
  double *to_nodal;     /* [nodes][nodes]: coefficients to values. */
  double *from_nodal;   /* [nodes][nodes] */
} dgm_reference;

dgm_status dgm_reference_create(dgm_context *context, int order, dgm_reference **reference);
void dgm_reference_destroy(dgm_reference *reference);

/* The value of each Bernstein polynomial at a point. */
void dgm_reference_evaluate(const dgm_reference *reference, const double barycentric[4],
                            double *values);

#endif
