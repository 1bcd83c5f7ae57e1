/* Small meshes of a box or a ball: of any shapes, straight or curved, in any numbering. */
#ifndef DGM_TESTS_MIXED_H
#define DGM_TESTS_MIXED_H

#include <stdbool.h>

#include "cli/cavity.h"
#include "support/check.h"

/* With two cells a side or more, MIX_ALL has every kind of face. Its octants hold hexahedra, prisms
 * along z, prisms along x, tetrahedra, and pyramids with tetrahedra that join those. Opposite walls
 * match in every mix. */
typedef enum mix_kind {
  MIX_TETS,
  MIX_PRISMS,
  MIX_HEXES,
  MIX_PYRAMIDS,
  MIX_ALL,
  MIX_COUNT
} mix_kind;

extern const char *const mix_names[MIX_COUNT];

/* Zeros give affine tetrahedra. */
typedef struct mixed_recipe {
  mix_kind mix;
  int cells[3];
  int geometry_order; /* 0 stands for 1. */
  double jitter;      /* In cells. It moves vertices, but never off a wall. */
  double warp;        /* Up to 0.5: a smooth map of the box onto itself, which bends every cell. */
  bool keeps_x;       /* The warp moves nothing along x. */
  double grading;     /* Each coordinate in the unit cube is raised to the power 1 + grading. */
  uint64_t shuffle;   /* Unless 0, the seed that renumbers, turns and mirrors the elements. */
  /* A ball about the box's centre, whose radius is MIXED_RADIUS times the box's size in x. It is a
   * cube of those cells within curved layers: of tetrahedra in MIX_TETS, and otherwise of prisms on
   * the cube's triangles and hexahedra on its quadrilaterals. */
  bool is_ball;
  /* The region of the cell at a place in the unit cube, or 0 to leave it out. With NULL, regions 1
   * and 2 are the halves in x. */
  int (*region_at)(const double place[3]);
} mixed_recipe;

#define MIXED_RADIUS 0.8

/* Surfaces 1 to 6 are the low and the high end in x, in y and in z. */
dgm_mesh *mixed_create(dgm_context *context, const mixed_recipe *recipe, const dgrun_cavity *box);

#endif
