/* A host's operator of random blocks on two fields, beside the same equations as one dense matrix.
 * A failure in any of these calls fails the test. */
#ifndef DGM_TESTS_FOREIGN_H
#define DGM_TESTS_FOREIGN_H

#include <stdbool.h>

#include "support/check.h"

enum { FOREIGN_SETS = 3, FOREIGN_RECORDED = 5 };

typedef enum foreign_mass { NO_MASS, MASS, INVERSE_MASS } foreign_mass;

typedef struct foreign_recipe {
  struct {
    int count, sizes[2];
  } sets[FOREIGN_SETS];
  int base;
  dgm_matrix_order order;
  dgm_lists lists;
  foreign_mass mass;
  int kinds;      /* Elements of a kind differ only in their scales; 0 makes all differ. */
  double zeros;   /* The share of the entries that are zero. */
  bool tangled;   /* The lists have repeats, none, and an element's own unknowns. */
  bool is_driven; /* Two of the three sources take their amplitudes from the host. */
} foreign_recipe;

/* Unknowns are numbered on from field 0 to field 1. */
typedef struct foreign {
  foreign_recipe recipe;
  dgm_context *context;
  dgm_operator *op;
  dgm_solver *solver;
  dgm_plan plan;
  int elements, unknowns, field_size[2];
  double *matrix; /* Column-major: L, then a column for each of three sources. */
  int recorded[FOREIGN_RECORDED];
} foreign;

/* With every chunk given, and no solver yet. */
foreign foreign_create(foreign_recipe recipe, dgm_options options);
void foreign_destroy(foreign *f);

/* Replaces the solver by a new one, which is allocated and holds noise. Returns those unknowns. */
double *foreign_start(foreign *f, dgm_options options);

/* Release these with free(). */
double *foreign_unknowns(const foreign *f);
double *foreign_rates(const foreign *f);

double foreign_signal(int source, double time);

/* From the dense matrix. */
void foreign_exact_rates(const foreign *f, double time, const double *u, double *rates);
void foreign_exact_step(const foreign *f, double time, double h, double *u);

/* |a - b| / |b| in the 2-norm. */
double foreign_distance(const foreign *f, const double *a, const double *b);

#endif
