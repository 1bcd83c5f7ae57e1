/* A box of cubic cells in two layers, with every group that a problem can refer to. */
#ifndef DGM_TESTS_LAYERS_H
#define DGM_TESTS_LAYERS_H

#include "support/mixed.h"

/* The box starts at the origin. Its regions are "below" (1) and "above" (2). Its surfaces are
 * "xmin" (1) to "zmax" (6), and the interior surface "between" (7). */
typedef struct layers {
  double cell; /* In metres. */
  int cells[3];
  int cells_below; /* Along z. */
  int gap;         /* The cells along x, from 0, over which "between" is missing. */
  mix_kind mix;    /* These three are as in mixed_recipe. */
  int geometry_order;
  uint64_t shuffle;
  double
      bend; /* About how many cells the nodes move. Surfaces stay flat, and opposite ones alike. */
  double thinning; /* The share of their height that the cells lose. */
} layers;

/* A problem with the mesh and the context that it lives in. */
typedef struct scene {
  dgm_context *context;
  dgm_mesh *mesh;
  dgm_problem *problem;
} scene;

/* Nothing is assigned yet. */
scene layered_scene(layers shape);

/* Vacuum in metal walls, with `between` on the interior surface. */
void assign_defaults(scene s, dgm_boundary between);

/* Makes the box periodic along so many of its axes, from x on. */
void join_sides(scene s, int directions);

/* An allocated solver of the problem. */
dgm_solver *start_solver(scene s, dgm_options options);

int64_t steps_for(const dgm_solver *solver, double seconds);

void close_scene(scene s);

#endif
