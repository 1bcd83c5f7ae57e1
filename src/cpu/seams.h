/* Shortcuts for the seams. Where a seam's metric is the same at every point, its flux commutes with
 * the projection. So one matrix takes both traces straight to the projected jump, at a fifth of the
 * cost on half a quadrilateral. */
#ifndef DGM_CPU_SEAMS_H
#define DGM_CPU_SEAMS_H

#include "core/base/arena.h"
#include "core/scheme/system.h"

/* More than the pairs of matrices that a mesh's seams can have. */
enum { DGM_MAX_SHORTCUTS = 32 };

typedef struct dgm_shortcuts {
  uint8_t *kind_of; /* [seam] */
  /* [kind][own node][own node, then far node], or NULL for seams that go through their points. */
  const double *matrices[DGM_MAX_SHORTCUTS + 1];
} dgm_shortcuts;

/* Fills them too, once the arena has its memory. */
dgm_shortcuts dgm_take_shortcuts(const dgm_system *system, dgm_arena *arena);

static inline int dgm_side_nodes(const dgm_system *system, dgm_side side) {
  return system->parts[side.shape].reference->face_nodes[side.view / DGM_VIEWS_PER_FACE];
}

#endif
