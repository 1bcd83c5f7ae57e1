/* Runs that start from an exact solution and are compared with it at the end. */
#ifndef DGM_TESTS_SOLUTION_H
#define DGM_TESTS_SOLUTION_H

#include "support/layers.h"

/* Sets E and H at a point, after light has travelled so far in vacuum. Both start as zero. */
typedef void (*solution_fn)(const void *user, const double at[3], double travel, double e[3],
                            double h[3]);

/* The largest error of E and of Z0 H at any node, in V/m. Closes the scene. */
double solution_error(scene s, dgm_options options, solution_fn solution, const void *user,
                      double travel);

#endif
