/* A metal box whose fields are known in closed form: the yardstick of the benchmark and the tests.
 * These calls return DGM_ERR_MEMORY without a message if their own arrays do not fit. */
#ifndef DGRUN_CAVITY_H
#define DGRUN_CAVITY_H

#include "dgmaxwell.h"

typedef struct dgrun_cavity {
  double min[3], size[3]; /* In metres. */
} dgrun_cavity;

/* A smooth map of the unit cube onto itself that is nowhere linear. `amount` is at most 0.5. */
void dgrun_warp(double amount, double point[3]);

/* The mode is (1, 1, 1) in vacuum, with all six components present and an amplitude of 1 V/m. */
double dgrun_cavity_frequency(const dgrun_cavity *cavity);
double dgrun_cavity_energy(const dgrun_cavity *cavity);
dgm_status dgrun_cavity_set_mode(const dgrun_cavity *cavity, dgm_solver *solver);

/* The relative L2 distance of E and Z0 H from the mode's interpolant at the solver's time. The
 * solver's fields are replaced by that difference, so that its energy does the integral. */
dgm_status dgrun_cavity_take_error(const dgrun_cavity *cavity, dgm_solver *solver, double *error);

#endif
