/* The card, its queue of work and its errors. */
#ifndef DGM_GPU_DEVICE_H
#define DGM_GPU_DEVICE_H

#include <cuda_runtime_api.h>

#include "core/stepping/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_PARTIAL_SUMS = 8192 };

typedef struct dgm_gpu_queue {
  dgm_context *context;
  cudaStream_t stream;
  int device, multiprocessors;
  bool owns_stream;
  bool overlaps_launches; /* Only code built for Hopper or later can wait for the kernel before. */
} dgm_gpu_queue;

typedef struct dgm_gpu_grid {
  int blocks, threads;
} dgm_gpu_grid;

dgm_status dgm_gpu_check(dgm_context *context, cudaError_t error, const char *call);

#define DGM_CUDA(context, call) DGM_TRY(dgm_gpu_check(context, call, #call))

/* The architecture that the device's code was built for, such as 90. */
cudaError_t dgm_gpu_code_version(int *version);

/* On the current device, with the loan's stream or a new one. */
dgm_status dgm_gpu_queue_open(dgm_context *context, dgm_loan loan, dgm_gpu_queue *queue);
void dgm_gpu_queue_close(dgm_gpu_queue *queue);

/* Fills in the plan's device, its number and seconds_per_step, given the bytes that a step moves.
 */
dgm_status dgm_gpu_describe(dgm_context *context, double bytes_per_step, dgm_plan *plan);

/* Zeroed memory, or DGM_ERR_MEMORY with the sizes and the remedies. */
dgm_status dgm_gpu_allocate(const dgm_gpu_queue *queue, int64_t bytes, const char *remedies,
                            void **block);

/* The host's memory may be reused as soon as these return. */
dgm_status dgm_gpu_upload(const dgm_gpu_queue *queue, void *d_to, const void *from, int64_t bytes);
dgm_status dgm_gpu_download(const dgm_gpu_queue *queue, void *to, const void *d_from,
                            int64_t bytes);

/* An upload that never waits for the stream, as the values travel in kernels' arguments. */
cudaError_t dgm_gpu_post(const dgm_gpu_queue *queue, double *d_to, const double *from,
                         int64_t count);

/* Uploads `count` doubles, rounded to the precision. */
dgm_status dgm_gpu_upload_reals(const dgm_gpu_queue *queue, dgm_precision precision, void *d_to,
                                const double *from, int64_t count);

#ifdef __cplusplus
}
#endif
#endif
