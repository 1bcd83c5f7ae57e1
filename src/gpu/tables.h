/* What kernels are told. Pointers lead to the device, and `void` stands for the run's precision. */
#ifndef DGM_GPU_TABLES_H
#define DGM_GPU_TABLES_H

#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

/* Set in medium_of where a slot has source terms, so that no other slot looks for them. */
#define DGM_HAS_SOURCES 0x80000000U

/* A slot's (E, H) pairs lie in the order [component][node]. Padding to an odd multiple of 16 bytes
 * spreads consecutive slots over the banks of shared memory. */
DGM_CONSTEXPR int dgm_gpu_padded_pairs(int pairs, int real_bytes) {
  const int per_unit = 8 / real_bytes;
  return ((pairs + per_unit - 1) / per_unit | 1) * per_unit;
}

/* The device's copy of a dgm_part. */
typedef struct dgm_gpu_tables {
  dgm_precision precision;
  dgm_shape shape;
  int nodes, points, faces, slot_pairs;
  int32_t first_curved, first_rich;
  dgm_view *views;
  uint32_t *links, *medium_of;
  void *metrics, *face_metrics;
  void *point_metrics; /* [slot from first_curved][3][point] pairs. */
  int32_t *first_term; /* [slot + 1] */
  int32_t *term_signals;
  double *term_rates;

  dgm_law *laws; /* [slot from first_rich] */

  /* Shared by all parts. */
  void *media, *extras;
  void *tensors; /* [matrix][tensor][9] pairs. */
  int32_t tensor_count;
  bool tensors_conduct;

  /* For tetrahedra. */
  int face_nodes, curl_nodes;
  uint32_t *raised; /* [curl node]: the factor's four indices, a byte each. */
  uint32_t on_face[DGM_MAX_TRIANGLE_NODES]; /* The same for a face node's index on each face. */
} dgm_gpu_tables;

/* Where the parts lie in a state vector, for kernels that span them. */
typedef struct dgm_gpu_layout {
  dgm_precision precision;
  int64_t first_pair[DGM_CELL_SHAPES];
  int nodes[DGM_CELL_SHAPES], slot_pairs[DGM_CELL_SHAPES];
  const dgm_view *views[DGM_CELL_SHAPES];
} dgm_gpu_layout;

/* On the slots of one group: out = keep in + scale L in + sources, or out += that. The vectors
 * start at the group's part. */
typedef struct dgm_gpu_stage {
  int32_t first, count;
  const void *in;
  void *out;
  const void *extras_in; /* NULL unless the group is rich. */
  void *extras_out;
  bool accumulate;
  bool runs_beside_last; /* The kernel before it steps other slots of the same stage. */
  double keep, scale;
  const double *amplitudes; /* [signal], or NULL. */
} dgm_gpu_stage;

/* The slots that one kernel steps, and what its set-up needs. */
typedef struct dgm_gpu_group {
  const dgm_reference *reference;
  const dgm_gpu_tables *tables;
  dgm_group slots;
  bool is_curved, is_rich;
  bool has_extras; /* False if its cells are rich by their tensors alone. */
} dgm_gpu_group;

#endif
