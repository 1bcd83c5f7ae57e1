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

/* One vector of the whole system. */
typedef struct fields {
  const dgm_system *system;
  const dgm_cpu_part *parts;
  const dgm_seam_stage *stage;
} fields;

static const dgm_view *view_of(const fields *f, dgm_side side) {
  return &f->system->parts[side.shape].reference->views[side.view];
}

static cell cell_of(const fields *f, dgm_side side) {
  return cell_in(&f->parts[side.shape].vectors[f->stage->vector], side.slot);
}

/* Returns the number of nodes. */
static int load_trace(const fields *f, dgm_side side, trace *restrict at_nodes) {
  const dgm_view *view = view_of(f, side);
  const cell from = cell_of(f, side);
  const int nodes = dgm_side_nodes(f->system, side);
  for (int axis = 0; axis < 2; axis++) {
    const int plus = view->plus[axis], minus = view->minus[axis];
    for (int k = 0; k < nodes; k++) {
      const dgm_pair along =
          plus == DGM_NO_COMPONENT ? (dgm_pair){0} : load(&from, view->nodes[k], plus);
      at_nodes[k].along[axis] =
          minus == DGM_NO_COMPONENT ? along : along - load(&from, view->nodes[k], minus);
    }
  }
  return nodes;
}

/* Turns jumps into fluxes. A stride of 0 gives all the same metric, and then a ladder may work on
 * coefficients as well as on points. */
static void find_fluxes(const fields *f, const dgm_seam *seam, int stride, int count,
                        trace *restrict values) {
  const dgm_coupling *coupling = &seam->coupling;
  const double *metric = f->system->seam_values + seam->metrics;
  const dgm_pair central = *(const dgm_pair *)coupling->central,
                 penalty = *(const dgm_pair *)coupling->penalty;
  for (int i = 0; i < count; i++, metric += stride) {
    dgm_pair jump[2] = {values[i].along[0], values[i].along[1]};
    if (seam->rungs > 0) {
      double e[2] = {jump[0][0], jump[1][0]};
      const double h[2] = {jump[0][1], jump[1][1]};
      dgm_step_ladder(f->stage, seam, f->system->seam_values, i, metric, e, h);
      for (int a = 0; a < 2; a++) jump[a][0] = e[a];
    }
    dgm_flux(jump, metric, central, penalty, values[i].along);
  }
}

static void project_flux(const fields *f, const dgm_seam *seam, const double *shortcut,
                         trace *projected) {
  const double *values = f->system->seam_values;
  trace traces[2 * DGM_MAX_FACE_NODES], own[DGM_MAX_SEAM_POINTS], jumps[DGM_MAX_SEAM_POINTS];
  const int own_nodes = load_trace(f, seam->own, traces),
            far_nodes = load_trace(f, seam->far, traces + own_nodes);
  if (seam->is_direct || shortcut) {
    if (seam->is_direct)
      for (int k = 0; k < own_nodes; k++)
        projected[k].both = traces[own_nodes + k].both - traces[k].both;
    else
      multiply(shortcut, own_nodes, own_nodes + far_nodes, traces, projected);
    find_fluxes(f, seam, 0, own_nodes, projected);
    return;
  }
  multiply(values + seam->own_values, seam->points, own_nodes, traces, own);
  multiply(values + seam->far_values, seam->points, far_nodes, traces + own_nodes, jumps);
  for (int q = 0; q < seam->points; q++) jumps[q].both -= own[q].both;
  find_fluxes(f, seam, 3, seam->points, jumps);
  multiply(values + seam->projection, own_nodes, seam->points, jumps, projected);
}

static void project_waves(const fields *f, const dgm_seam *seam, trace *projected) {
  const dgm_ray *ray = f->system->rays + seam->first_ray;
  trace fluxes[DGM_MAX_SEAM_POINTS], added[DGM_MAX_FACE_NODES];
  for (int q = 0; q < seam->points; q++) {
    trace sum = {0};
    for (int w = 0; w < seam->waves; w++, ray++) {
      const double value = dgm_history_value(&f->stage->history, ray->signal, ray->delay);
      for (int a = 0; a < 2; a++) sum.along[a] += value * *(const dgm_pair *)ray->flux[a];
    }
    fluxes[q] = sum;
  }
  const int nodes = dgm_side_nodes(f->system, seam->own);
  multiply(f->system->seam_values + seam->projection, nodes, seam->points, fluxes, added);
  for (int k = 0; k < nodes; k++) projected[k].both += added[k].both;
}

/* On the seam's face, ghost = base + the turned flux. */
static void add_seam(const fields *f, const dgm_seam *seam, const double *shortcut, cell base,
                     cell ghost) {
  trace projected[DGM_MAX_FACE_NODES];
  project_flux(f, seam, shortcut, projected);
  if (seam->waves > 0 && f->stage->history.amplitudes) project_waves(f, seam, projected);
  const uint16_t *nodes = view_of(f, seam->own)->nodes;
  for (int k = 0, count = dgm_side_nodes(f->system, seam->own); k < count; k++)
    UNROLLED_FOR (int c = 0; c < 3; c++)
      store(&ghost, nodes[k], c,
            load(&base, nodes[k], c) + seam->turns[0][c] * projected[k].along[0] +
                seam->turns[1][c] * projected[k].along[1]);
}

/* No sweep has brought these into the cache. */
SIMD_INLINE void prefetch_side(const fields *f, dgm_side side) {
  const cell at = cell_of(f, side);
  const uint16_t *nodes = view_of(f, side)->nodes;
  for (int k = 0; k < dgm_side_nodes(f->system, side); k++)
    UNROLLED_FOR (int c = 0; c < 3; c++)
      __builtin_prefetch(at.start + (3 * nodes[k] + c) * at.item_bytes, 0, 2);
}

dgm_ghost_kernel JOIN(dgm_fill_ghosts, DGM_SET);

void JOIN(dgm_fill_ghosts, DGM_SET)(const dgm_system *system, const dgm_cpu_part *parts,
                                    const dgm_shortcuts *shortcuts, const dgm_seam_stage *stage,
                                    int32_t first, int32_t end) {
  const fields f = {system, parts, stage};
  for (const dgm_ghost *ghost = system->ghosts + first; ghost < system->ghosts + end; ghost++) {
    if (ghost + 1 < system->ghosts + end) {
      prefetch_side(&f, system->seams[ghost[1].first_seam].own);
      prefetch_side(&f, system->seams[ghost[1].first_seam].far);
    }
    const dgm_side own = system->seams[ghost->first_seam].own;
    const cell to = cell_in(&parts[own.shape].vectors[stage->vector], ghost->slot);
    for (int32_t s = ghost->first_seam; s < ghost->first_seam + ghost->seam_count; s++)
      add_seam(&f, &system->seams[s], shortcuts->matrices[shortcuts->kind_of[s]],
               s == ghost->first_seam ? cell_of(&f, own) : to, to);
  }
}
