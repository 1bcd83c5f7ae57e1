/* A column whose walls keep a plane wave along z exact, with E along x and H along y. */
#ifndef DGM_TESTS_COLUMN_H
#define DGM_TESTS_COLUMN_H

#include "support/layers.h"

/* It is 16 m long, and its layers meet at z = 8 m. */
typedef struct column {
  dgm_material below, above;
  dgm_boundary between, ends;
} column;

typedef struct plane_field {
  double ex, hy;
} plane_field;

/* The exact field at a height, after light has travelled so far in vacuum. */
typedef plane_field (*plane_solution)(const column *, double z, double travel);

/* A pulse of 1 V/m that is negligible 4 m from its middle. */
double plane_pulse(double from_middle);

/* Starts from the solution, and returns the largest error of E and of Z0 H at the end, in V/m. The
 * column is one cell of tetrahedra wide, at order 7. */
double column_error(dgm_options options, column c, plane_solution solution, double travel);

/* The same at order 4, in a column two cells wide that has the grid's shapes and distortion. */
double shaped_column_error(dgm_options options, layers grid, column c, plane_solution solution,
                           double travel);

#endif
