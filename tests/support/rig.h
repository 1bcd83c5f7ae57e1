/* A solver on a small metal box, for the tests that run on every back end. A failure in any of
 * these calls fails the test. */
#ifndef DGM_TESTS_RIG_H
#define DGM_TESTS_RIG_H

#include "support/mixed.h"

enum { RIG_PROBES = 12, RIG_COLUMNS = 1 + 6 * RIG_PROBES };

/* Members that mixed_recipe has too mean the same. */
typedef struct rig_recipe {
  int order, cells[3];
  double metres; /* The longest side; 0 stands for 1. */
  double jitter, grading;
  uint64_t shuffle;
  mix_kind mix;
  int geometry_order;
  double warp;
  bool is_ball;
} rig_recipe;

typedef struct rig {
  dgrun_cavity cavity;
  dgm_context *context;
  dgm_mesh *mesh; /* Regions 1 and 2 are the halves in x; surfaces 1 and 2 are the ends in x. */
  dgm_problem *problem;
  dgm_solver *solver;
  dgm_plan plan;
} rig;

/* Vacuum inside PEC walls, with no solver yet. */
rig rig_create(rig_recipe recipe);
rig rig_create_in(dgrun_cavity box, int order, const mixed_recipe *recipe);
void rig_destroy(rig *r);

/* Two materials, one of them lossy, and a wall of each kind. */
void rig_add_media(rig *r);

/* Two dipoles that are smooth in time, and on from the first step. */
void rig_add_sources(rig *r);

/* Probe i lies at rig_scatter_point() of the seed i. */
void rig_add_probes(rig *r);
void rig_scatter_point(const rig *r, int seed, double point[3]);

/* Replaces the solver by a new one that is planned, and for rig_start() allocated too. */
void rig_plan(rig *r, dgm_options options);
void rig_start(rig *r, dgm_options options);

/* Starts with the step shortened so that a whole number of them, which it returns, take that long.
 */
int64_t rig_start_for(rig *r, dgm_options options, double seconds);

void rig_set_mode(rig *r);

/* The error after so many periods of the box's mode. */
double rig_mode_error(rig_recipe recipe, dgm_options options, double periods);

/* Fields that are random at each node, and so hold every mode of the scheme. */
void rig_set_noise(rig *r);

void rig_step(rig *r, int64_t steps);
double rig_energy(rig *r);

/* Values in V/m, H being multiplied by Z0. */
typedef struct rig_values {
  int64_t count;
  double *values;
} rig_values;

/* All fields, or all unread samples. Release the values with free(). */
rig_values rig_fields(rig *r);
rig_values rig_samples(rig *r);

/* |a - b| / |b| in the 2-norm; NaN, which fails every check, if both are zero. */
double rig_distance(rig_values a, rig_values b);

#endif
