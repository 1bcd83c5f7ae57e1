/* What kernels are told. Pointers lead to the device, and `void` stands for the run's precision. */
#ifndef DGM_GPU_TABLES_H
#define DGM_GPU_TABLES_H

#include <stdbool.h>
#include <stdint.h>

#include "core/element/bernstein.h"
#include "dgmaxwell/solver.h"

/* Set in medium_of where a slot has source terms, so that no other slot looks for them. */
#define DGM_HAS_SOURCES 0x80000000U

/* A slot's (E, H) pairs lie in the order [component][node]. Padding to an odd multiple of 16 bytes
 * spreads consecutive slots over the banks of shared memory. */
DGM_CONSTEXPR int dgm_gpu_slot_pairs(int order, int real_bytes) {
  const int per_unit = 8 / real_bytes, units = (3 * dgm_tet_nodes(order) + per_unit - 1) / per_unit;
  return (units | 1) * per_unit;
}

/* The device's copy of a dgm_system. */
typedef struct dgm_gpu_tables {
  dgm_precision precision;
  int order, nodes, face_nodes, curl_nodes, slot_pairs;
  uint32_t *raised; /* [curl node]: the reference's four indices, a byte each. */
  uint32_t on_face[DGM_MAX_FACE_NODES]; /* The same for a face node's index on each face. */
  double *mass;
  uint32_t *links, *medium_of;
  void *metrics, *media;
  int32_t *first_term; /* [slot + 1] */
  int32_t *term_signals;
  double *term_rates;
  int32_t probe_count;
  int32_t *probe_slots;
  double *probe_weights;
} dgm_gpu_tables;

/* On the slots of one group: out = keep in + scale L in + sources, or out += that. */
typedef struct dgm_gpu_stage {
  int32_t first, count;
  const void *in;
  void *out;
  bool accumulate;
  double keep, scale;
  const double *amplitudes; /* [signal], or NULL. */
} dgm_gpu_stage;

#endif
