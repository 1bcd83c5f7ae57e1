/* What the engine asks of a kernel. Each works on the slots [first, end), in whole blocks. */
#ifndef DGM_CPU_KERNELS_H
#define DGM_CPU_KERNELS_H

#include "core/scheme/system.h"
#include "cpu/fields.h"

/* A sweep asks for its input this many bytes before it gets there, and counts on the cache to keep
 * as much behind it. A neighbour beyond either bound is distant, and is asked for on its own. */
enum { DGM_REACH_BYTES = 128 << 10 };

/* Where things lie in a block of one order. A place is a node's offset in bytes. */
typedef struct dgm_tet_pattern {
  int order;
  int64_t raised[DGM_MAX_TET_NODES][4]; /* [curl node][vertex]: the place with one more power. */
  int64_t layers[4]
                [DGM_MAX_TET_NODES]; /* [face]: the places on it, then in each layer behind it. */
  /* [face][component][edge]: a trace as a weighted sum of the components. */
  double double_traces[4][3][2];
  float float_traces[4][3][2];
} dgm_tet_pattern;

void dgm_tet_pattern_fill(const dgm_factor *tet, int vector_bytes, dgm_tet_pattern *pattern);

/* A part's tables in the engine's precision. */
typedef struct dgm_cpu_part {
  const dgm_system *system;
  const dgm_part *host;
  dgm_pairs vectors[2]; /* By dgm_vector. */
  dgm_tet_pattern *tet;
  uint32_t *links;
  uint8_t *distant; /* [slot]: a bit for each face whose neighbour is distant. */
  int32_t *medium_of;
  dgm_pairs metrics; /* The six entries, as three pairs. */
} dgm_cpu_part;

/* out = keep * state + scale * L in, where the state is `in` or `out`. */
typedef struct dgm_sweep {
  const dgm_cpu_part *part;
  dgm_group_index group;
  const char *media; /* Each dgm_medium, in the engine's precision. */
  const void *in, *state;
  void *out;
  double keep, scale;
  int32_t slot_count;
  bool backwards;
  bool prefetches; /* For vectors that exceed a core's own cache. */
  bool streams;    /* `out` is only written, and would not stay in any cache. */
} dgm_sweep;

typedef void dgm_stage_kernel(const dgm_sweep *sweep, int32_t first, int32_t end);

typedef double dgm_energy_kernel(const dgm_cpu_part *part, int32_t first, int32_t end);

#endif
