/* Smooth current densities on a ball that stand for a dipole at its centre. */
#ifndef DGM_PHYSICS_SPREAD_H
#define DGM_PHYSICS_SPREAD_H

#include "core/element/reference.h"
#include "core/mesh/cell.h"
#include "core/physics/ball.h"

enum { DGM_BELL_POWER = 8 }; /* The densities fall off as (1 - r^2) to this power. */

/* A quadrature point. Lengths count in radii. */
typedef struct dgm_sample {
  const double *basis; /* The value of each function of the cell. */
  double duals[3][3];  /* As in dgm_chart. */
  double offset[3];    /* From the centre. */
  double volume;
} dgm_sample;

/* A cell, as the ball or one of its periodic copies covers it. */
typedef struct dgm_piece {
  int64_t cell;
  const double *centre;
} dgm_piece;

/* The quadrature of a ball, a piece at a time, and the moments that it adds up. Start with only
 * the first two members set; the rules are then kept from one ball to the next. */
typedef struct dgm_spread {
  const dgm_mesh *mesh;
  const dgm_references *references;
  const dgm_ball *ball;
  int order;
  DGM_LIST(dgm_cell) cells;
  DGM_LIST(dgm_piece) pieces;
  dgm_rule rules[DGM_CELL_SHAPES];
  dgm_tabulation at_points[DGM_CELL_SHAPES];
  double *bases[DGM_CELL_SHAPES]; /* [point][node] */
  int capacity;
  dgm_sample *samples; /* [capacity] */
  double *moments;     /* [cell], as in dgm_excitation. */
} dgm_spread;

/* Turns to a ball, with no moments yet. Call dgm_spread_free() after the last, or a failure. */
dgm_status dgm_spread_start(dgm_spread *spread, const dgm_ball *ball);
void dgm_spread_free(dgm_spread *spread);

/* Fills `samples` with one piece's points inside the ball, and returns their number. */
int dgm_spread_sample(dgm_spread *spread, int64_t piece);

/* Adds a current moment at one point of a piece. */
void dgm_spread_add(dgm_spread *spread, int64_t piece, const dgm_sample *at,
                    const double moment[3]);

/* Adds it at the centre of the ball. */
void dgm_spread_add_point(dgm_spread *spread, const double moment[3]);

/* For a ball that is whole, or would be with its mirror images. It returns false, and adds
 * nothing, if some elements are too large for the quadrature to catch the density. */
bool dgm_spread_round(dgm_spread *spread, const double moment[3]);

/* For a ball of any shape. */
dgm_status dgm_spread_fitted(dgm_spread *spread, const double moment[3]);

#endif
