/* A smooth density on a ball that acts on polynomials as a point at its centre does. */
#ifndef DGM_PHYSICS_SPREAD_H
#define DGM_PHYSICS_SPREAD_H

#include "core/element/reference.h"
#include "core/physics/ball.h"

/* Fills `moments` [element of the ball][node], which starts as zeros, with the integrals of the
 * density times each Bernstein polynomial. It reproduces polynomials up to the order at least. */
dgm_status dgm_spread(const dgm_mesh *mesh, const dgm_reference *reference, const dgm_ball *ball,
                      double *moments);

#endif
