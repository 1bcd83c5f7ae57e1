/* The factors' dense matrices in the engine's precision. Each is copied once the arena has its
 * memory. */
#ifndef DGM_CPU_MATRICES_H
#define DGM_CPU_MATRICES_H

#include "core/base/arena.h"
#include "core/element/reference.h"

typedef struct dgm_line_matrices {
  const void *to_points, *from_points, *derivative, *lift;
} dgm_line_matrices;

dgm_line_matrices dgm_take_line_matrices(const dgm_factor *line, bool single, dgm_arena *arena);

/* The mirror that swaps a simplex's first two vertices pairs up its nodes, and its points too. To
 * fold values is to replace those of each pair by their sum and their difference. The sums and the
 * values on the mirror are even, and the differences odd. */
enum { DGM_EVEN, DGM_ODD, DGM_PARITIES };

typedef struct dgm_folding {
  int counts[DGM_PARITIES];
  int members[DGM_PARITIES][DGM_MAX_POINTS]; /* Partners have the same index. */
} dgm_folding;

/* Between two foldings, a matrix that keeps the parities apart needs half the arithmetic. */
typedef struct dgm_folded_matrix {
  const dgm_folding *rows, *columns;
  const void *blocks[DGM_PARITIES];
} dgm_folded_matrix;

typedef struct dgm_simplex_matrices {
  dgm_folded_matrix to_points, from_points;
} dgm_simplex_matrices;

dgm_simplex_matrices dgm_take_simplex_matrices(const dgm_factor *simplex, bool single,
                                               dgm_arena *arena);

#endif
