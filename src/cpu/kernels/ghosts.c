/* The fluxes of the seams, one at a time and in double precision. A vector holds a trace's two
 * pairs. */
#include "core/scheme/scalar.h"
#include "cpu/kernels/compile.h"
#include "cpu/kernels/kernels.h"

typedef union trace {
  double __attribute__((vector_size(32))) both;
  dgm_pair along[2];
} trace;

typedef float narrow_pair __attribute__((vector_size(8)));

/* One slot of a vector. */
typedef struct cell {
  char *start;
  int64_t item_bytes;
  bool single;
} cell;

static cell cell_in(const dgm_pairs *vector, int32_t slot) {
  const int64_t real_bytes = vector->single ? sizeof(float) : sizeof(double);
  return (cell){(char *)vector->data + dgm_pairs_start(vector, slot) * real_bytes,
                2 * real_bytes * vector->lanes, vector->single};
}

SIMD_INLINE dgm_pair load(const cell *from, int node, int c) {
  const char *at = from->start + (3 * node + c) * from->item_bytes;
  return from->single ? __builtin_convertvector(*(const narrow_pair *)at, dgm_pair)
                      : *(const dgm_pair *)at;
}

SIMD_INLINE void store(const cell *to, int node, int c, dgm_pair value) {
  char *at = to->start + (3 * node + c) * to->item_bytes;
  if (to->single)
    *(narrow_pair *)at = __builtin_convertvector(value, narrow_pair);
  else
    *(dgm_pair *)at = value;
}

/* out = matrix in, with enough rows at a time to hide the latency of their sums. */
static void multiply(const double *matrix, int rows, int columns, const trace *restrict in,
                     trace *restrict out) {
  enum { TILE_ROWS = 4 };
  for (int first = 0; first < rows; first += TILE_ROWS) {
    trace sums[TILE_ROWS] = {0};
    int64_t row[TILE_ROWS];
    UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++) row[i] = dgm_min(first + i, rows - 1);
    for (int j = 0; j < columns; j++)
      UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++)
        sums[i].both += matrix[row[i] * columns + j] * in[j].both;
    UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++) out[row[i]].both = sums[i].both;
  }
}

static void evaluate_side(const dgm_cpu_part *parts, dgm_vector vector, dgm_side side,
                          const double *values, int points, trace *at_points) {
  const dgm_reference *r = parts[side.shape].host->reference;
  const dgm_view *view = &r->views[side.view];
  const cell from = cell_in(&parts[side.shape].vectors[vector], side.slot);
  const int nodes = r->face_nodes[side.view / DGM_VIEWS_PER_FACE];
  trace at_nodes[DGM_MAX_FACE_NODES];
  for (int k = 0; k < nodes; k++)
    UNROLLED_FOR (int axis = 0; axis < 2; axis++) {
      dgm_pair along = {0};
      if (view->plus[axis] != DGM_NO_COMPONENT)
        along = load(&from, view->nodes[k], view->plus[axis]);
      if (view->minus[axis] != DGM_NO_COMPONENT)
        along -= load(&from, view->nodes[k], view->minus[axis]);
      at_nodes[k].along[axis] = along;
    }
  multiply(values, points, nodes, at_nodes, at_points);
}

/* On the seam's face, ghost = base + the turned flux. */
static void add_seam(const dgm_system *system, const dgm_cpu_part *parts, dgm_vector vector,
                     const dgm_seam *seam, cell base, cell ghost) {
  const double *values = system->seam_values;
  trace own[DGM_MAX_SEAM_POINTS], far[DGM_MAX_SEAM_POINTS], projected[DGM_MAX_FACE_NODES];
  evaluate_side(parts, vector, seam->own, values + seam->own_values, seam->points, own);
  evaluate_side(parts, vector, seam->far, values + seam->far_values, seam->points, far);
  const dgm_pair central = *(const dgm_pair *)seam->coupling.central,
                 penalty = *(const dgm_pair *)seam->coupling.penalty;
  for (int64_t q = 0; q < seam->points; q++) {
    const trace jump = {far[q].both - own[q].both};
    dgm_flux(jump.along, values + seam->metrics + 3 * q, central, penalty, own[q].along);
  }
  const dgm_reference *r = system->parts[seam->own.shape].reference;
  const int nodes = r->face_nodes[seam->own.view / DGM_VIEWS_PER_FACE];
  multiply(values + seam->projection, nodes, seam->points, own, projected);
  for (int k = 0; k < nodes; k++) {
    const int node = r->views[seam->own.view].nodes[k];
    UNROLLED_FOR (int c = 0; c < 3; c++)
      store(&ghost, node, c,
            load(&base, node, c) + seam->turns[0][c] * projected[k].along[0] +
                seam->turns[1][c] * projected[k].along[1]);
  }
}

/* No sweep has brought these into the cache. */
SIMD_INLINE void prefetch_side(const dgm_cpu_part *parts, dgm_vector vector, dgm_side side) {
  const dgm_reference *r = parts[side.shape].host->reference;
  const cell at = cell_in(&parts[side.shape].vectors[vector], side.slot);
  for (int k = 0; k < r->face_nodes[side.view / DGM_VIEWS_PER_FACE]; k++)
    UNROLLED_FOR (int c = 0; c < 3; c++)
      __builtin_prefetch(at.start + (3 * r->views[side.view].nodes[k] + c) * at.item_bytes, 0, 2);
}

dgm_ghost_kernel JOIN(dgm_fill_ghosts, DGM_SET);

void JOIN(dgm_fill_ghosts, DGM_SET)(const dgm_system *system, const dgm_cpu_part *parts,
                                    dgm_vector vector, int32_t first, int32_t end) {
  for (const dgm_ghost *ghost = system->ghosts + first; ghost < system->ghosts + end; ghost++) {
    const dgm_seam *seams = system->seams + ghost->first_seam;
    const dgm_pairs *fields = &parts[seams->own.shape].vectors[vector];
    if (ghost + 1 < system->ghosts + end) {
      const dgm_seam *next = system->seams + ghost[1].first_seam;
      prefetch_side(parts, vector, next->own);
      prefetch_side(parts, vector, next->far);
    }
    for (int s = 0; s < ghost->seam_count; s++)
      add_seam(system, parts, vector, seams + s,
               cell_in(fields, s == 0 ? seams->own.slot : ghost->slot),
               cell_in(fields, ghost->slot));
  }
}
