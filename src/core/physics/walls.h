/* Walls and sheets with loss, in SI units. */
#ifndef DGM_PHYSICS_WALLS_H
#define DGM_PHYSICS_WALLS_H

#include "core/base/list.h"
#include "dgmaxwell/walls.h"

struct dgm_assignment;

/* A choice beside those of dgm_boundary. Its faces end up with DGM_BOUNDARY_NONE. */
enum { DGM_PERIODIC = DGM_BOUNDARY_PML + 1 };

/* Each distinct lossy wall is a further kind of boundary, and all kinds fit in a byte. */
enum { DGM_FIRST_LOSSY = DGM_PERIODIC + 1, DGM_MOST_LOSSY = UINT8_MAX - DGM_FIRST_LOSSY };

/* One of the two is zero. */
typedef struct dgm_lossy_wall {
  double resistance, conductivity;
} dgm_lossy_wall;

typedef DGM_LIST(dgm_lossy_wall) dgm_lossy_walls;

enum { DGM_MOST_RUNGS = 12 };

/* Within the band, sqrt(s) = limit - the sum of drop / (1 + s / rate), with s = j w. That is a
 * resistor in series with pairs of a resistor and an inductor, so it is passive at any frequency.
 */
typedef struct dgm_ladder {
  int rungs;                                                  /* None if there is no conductor. */
  double limit, drops[DGM_MOST_RUNGS], rates[DGM_MOST_RUNGS]; /* By rising rate. */
} dgm_ladder;

/* NULL for the other kinds of boundary. */
static inline const dgm_lossy_wall *dgm_lossy_wall_of(const dgm_lossy_walls *walls, int boundary) {
  return boundary >= DGM_FIRST_LOSSY ? &walls->items[boundary - DGM_FIRST_LOSSY] : NULL;
}

/* A conductor's surface impedance over sqrt(s). */
static inline double dgm_skin_factor(const dgm_lossy_wall *wall) {
  return sqrt(DGM_MU0 / wall->conductivity);
}

typedef struct dgm_boundary_name {
  char text[64];
} dgm_boundary_name;

dgm_boundary_name dgm_name_boundary(const dgm_lossy_walls *walls, int boundary);

/* Fits the assignment's ladder to the band, and checks the walls of its absorbing layers. */
dgm_status dgm_walls_complete(const dgm_problem *problem, const double band[2],
                              struct dgm_assignment *assignment);

#endif
