/* What the engine asks of a kernel. Each works on the slots [first, end), in whole blocks. */
#ifndef DGM_CPU_KERNELS_H
#define DGM_CPU_KERNELS_H

#include "core/stepping/mesh_engine.h"
#include "cpu/fields.h"
#include "cpu/matrices.h"
#include "cpu/pattern.h"
#include "cpu/seams.h"

/* A sweep asks for its input this many bytes before it gets there, and counts on the cache to keep
 * as much behind it. A neighbour beyond either bound is distant, and is asked for on its own. */
enum { DGM_REACH_BYTES = 128 << 10 };

/* The nodes of a block that a kernel holds on its stack, in at most 190 kB: any cell's
 * coefficients, followed by the quadrature points of its simplex. */
enum { DGM_WORK_NODES = DGM_MAX_TET_NODES + DGM_MAX_POINTS };

/* A part of the system in the engine's precision. A metric's entries are stored two to a pair. */
typedef struct dgm_cpu_part {
  const dgm_system *system;
  const dgm_part *host;
  dgm_pairs vectors[2]; /* By dgm_vector. */
  dgm_pattern *pattern;
  dgm_line_matrices line;
  dgm_simplex_matrices simplex; /* Only with curved cells. */
  uint32_t *links;
  uint8_t *distant; /* [slot]: a bit for each face whose neighbour is distant. */
  int32_t *medium_of;
  dgm_pairs metrics;
  dgm_pairs face_metrics;  /* Two pairs to a face; none in tetrahedra. */
  dgm_pairs point_metrics; /* From the first curved slot on. */
  dgm_pairs extras[2];     /* The extra variables, by dgm_vector. */
} dgm_cpu_part;

/* out = keep * state + scale * L in, where the state is `in` or `out`. */
typedef struct dgm_sweep {
  const dgm_cpu_part *part;
  dgm_group_index group;
  const char *media;            /* Each dgm_medium, in the engine's precision. */
  const char *extras, *tensors; /* Likewise. The last tensor changes nothing. */
  dgm_vector input;
  const void *in, *state;
  void *out;
  double keep, scale;
  int32_t slot_count;
  bool backwards;
  bool prefetches; /* For vectors that exceed a core's own cache. */
  bool streams;    /* `out` is only written, and would not stay in any cache. */
} dgm_sweep;

typedef void dgm_stage_kernel(const dgm_sweep *sweep, int32_t first, int32_t end);

/* The slots lie in one group. */
typedef double dgm_energy_kernel(const dgm_cpu_part *part, int32_t first, int32_t end);

/* Fills the system's ghosts [first, end) in a stage's input. `parts` is by shape. */
typedef void dgm_ghost_kernel(const dgm_system *system, const dgm_cpu_part *parts,
                              const dgm_shortcuts *shortcuts, const dgm_seam_stage *stage,
                              int32_t first, int32_t end);

#endif
