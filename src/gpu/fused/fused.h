/* The fused path: one kernel a stage. Tetrahedra use the tensor cores of Ampere and later; prisms
 * and hexahedra run on any card with enough shared memory. */
#ifndef DGM_GPU_FUSED_H
#define DGM_GPU_FUSED_H

#include "core/base/arena.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_FUSED_MAX_PARTS = 8 };

typedef struct dgm_fused dgm_fused;

/* The kernel for one shape, geometry, order and precision. */
typedef struct dgm_fused_kernel {
  const void *function;
  cudaError_t (*launch)(const dgm_fused *fused, const dgm_gpu_group *group,
                        const dgm_gpu_queue *queue, const dgm_gpu_stage *stage);
  int threads, shared_bytes;
  int parts, tiles; /* A tetrahedron's output is cut into parts, each of that many tiles of 8. */
} dgm_fused_kernel;

/* The reference's matrices, in the order in which the kernel reads them. */
typedef struct dgm_fused_operator {
  void *entries;
  /* A tetrahedron's elevation is banded. Byte p bounds the chunks that part p depends on. */
  uint64_t first_chunks, end_chunks;
  int blocks_ahead; /* How far ahead a block fetches, where it does. */
} dgm_fused_operator;

struct dgm_fused {
  dgm_fused_kernel kernel;
  dgm_fused_operator op;
};

dgm_fused_kernel dgm_fused_kernel_for(const dgm_gpu_group *group, dgm_precision precision);

/* Whether the device, and the code built for it, can run the kernel. */
dgm_status dgm_fused_fits(dgm_context *context, const dgm_fused_kernel *kernel, dgm_shape shape,
                          bool *fits);

void dgm_fused_lay_out(dgm_fused *fused, const dgm_gpu_group *group, dgm_arena *arena);
dgm_status dgm_fused_prepare(dgm_fused *fused, const dgm_gpu_group *group,
                             const dgm_gpu_queue *queue);

dgm_fused_kernel dgm_tet_double(const dgm_gpu_group *group);
dgm_fused_kernel dgm_tet_single(const dgm_gpu_group *group);
dgm_fused_kernel dgm_stack_double(dgm_shape shape, int order, bool is_curved, bool is_rich);
dgm_fused_kernel dgm_stack_single(dgm_shape shape, int order, bool is_curved, bool is_rich);

/* Each returns the number of entries, and fills them unless given NULL. */
int64_t dgm_tet_entries(dgm_fused *fused, const dgm_gpu_group *group, double *entries);
int64_t dgm_stack_entries(const dgm_gpu_group *group, double *entries);

/* A prism or hexahedron is a stack of layers, each a triangle or a square. Within a layer, a matrix
 * is applied as `width` rounds, in which each lane takes one (value, column) pair from
 * [round][lane]. */
DGM_CONSTEXPR int dgm_layer_nodes(dgm_shape shape, int order) {
  return shape == DGM_HEX ? (order + 1) * (order + 1) : dgm_triangle_nodes(order);
}

DGM_CONSTEXPR int dgm_layer_lanes(dgm_shape shape, int order, bool is_curved) {
  return shape == DGM_PRISM && is_curved ? dgm_simplex_points(2, order)
                                         : dgm_layer_nodes(shape, order);
}

DGM_CONSTEXPR int dgm_derivative_width(dgm_shape shape, int order) {
  return shape == DGM_HEX ? order + 1 : order == 1 ? 2 : 5;
}

DGM_CONSTEXPR int dgm_lift_width(dgm_shape shape, int order) {
  return shape == DGM_HEX ? 1 : order + 1;
}

#ifdef __cplusplus
}
#endif
#endif
