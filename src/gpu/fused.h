/* The fused path: one kernel a stage, on the tensor cores of Ampere and later. */
#ifndef DGM_GPU_FUSED_H
#define DGM_GPU_FUSED_H

#include "core/base/arena.h"
#include "core/element/reference.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_FUSED_MAX_PARTS = 8 };

/* The elevation and the lift in the order in which lanes read them: [chunk][tile][lane]. A chunk is
 * four inputs: consecutive coefficients of the curl, or the same node of each face. */
typedef struct dgm_fused_operator {
  void *entries;
  /* The elevation is banded. Byte p bounds the chunks that part p of the output depends on. */
  uint64_t first_chunks, end_chunks;
  int blocks_ahead; /* How far ahead a block fetches, where it does. */
} dgm_fused_operator;

/* The kernel for one order and precision. */
typedef struct dgm_fused_kernel {
  const void *function;
  cudaError_t (*launch)(const dgm_gpu_queue *queue, const dgm_gpu_tables *tables,
                        const dgm_gpu_stage *stage, const dgm_fused_operator *op);
  int threads, shared_bytes;
  int parts, tiles; /* The output is cut into parts, each of that many tiles of 8 nodes. */
} dgm_fused_kernel;

typedef struct dgm_fused {
  dgm_fused_kernel kernel;
  dgm_fused_operator op;
} dgm_fused;

dgm_fused_kernel dgm_fused_double(int order);
dgm_fused_kernel dgm_fused_single(int order);

/* Whether the device, and the code built for it, can run the kernel. */
dgm_status dgm_fused_fits(dgm_context *context, int order, dgm_precision precision, bool *fits);

void dgm_fused_lay_out(dgm_fused *fused, const dgm_gpu_tables *tables, dgm_arena *arena);
dgm_status dgm_fused_prepare(dgm_fused *fused, const dgm_gpu_queue *queue,
                             const dgm_gpu_tables *tables, const dgm_reference *reference);

#ifdef __cplusplus
}
#endif
#endif
