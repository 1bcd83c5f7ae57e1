/* Smooth current densities on a ball that stand for a dipole at its centre. */
#ifndef DGM_PHYSICS_SPREAD_H
#define DGM_PHYSICS_SPREAD_H

#include "core/element/reference.h"
#include "core/physics/ball.h"

enum {
  DGM_BELL_POWER = 8, /* The densities fall off as (1 - r^2) to this power. */
  DGM_MAX_LINE_POINTS = DGM_MAX_ORDER + 3,
};

/* A quadrature point. Lengths count in radii. */
typedef struct dgm_sample {
  double barycentric[4];
  double offset[3]; /* From the centre. */
  double volume;
} dgm_sample;

/* The quadrature of a ball, an element at a time, and the moments that it adds up. */
typedef struct dgm_spread {
  const dgm_mesh *mesh;
  const dgm_reference *reference;
  const dgm_ball *ball;
  int line_count; /* Of the Gauss-Legendre rule on [0, 1]. */
  double points[DGM_MAX_LINE_POINTS], weights[DGM_MAX_LINE_POINTS];
  int capacity;
  dgm_sample *samples; /* [capacity] */
  double *moments;     /* [element of the ball][x, y, z][node], as in dgm_excitation. */
} dgm_spread;

/* Release the result with dgm_spread_free(), on failure too. */
dgm_status dgm_spread_start(const dgm_mesh *mesh, const dgm_reference *reference,
                            const dgm_ball *ball, dgm_spread *spread);
void dgm_spread_free(dgm_spread *spread);

/* Fills `samples` with one element's points inside the ball, and returns their number. */
int dgm_spread_sample(dgm_spread *spread, int64_t member);

/* Adds a current moment at one point of an element. */
void dgm_spread_add(dgm_spread *spread, int64_t member, const double barycentric[4],
                    const double moment[3]);

/* For a ball that is whole, or would be with its mirror images. It returns false, and adds
 * nothing, if some elements are too large for the quadrature to catch the density. */
bool dgm_spread_round(dgm_spread *spread, const double moment[3]);

/* For a ball of any shape. */
dgm_status dgm_spread_fitted(dgm_spread *spread, const double moment[3]);

#endif
