/* The running Fourier transform on the device. */
#ifndef DGM_GPU_TRANSFORM_H
#define DGM_GPU_TRANSFORM_H

#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dgm_gpu_transform {
  dgm_transform tables; /* The device's copy. */
  dgm_transform_buffers buffers;
  dgm_gpu_grid tap_grid, fold_grid;
} dgm_gpu_transform;

cudaError_t dgm_gpu_transform_fit(dgm_gpu_transform *transform, dgm_precision precision);

cudaError_t dgm_gpu_tap(const dgm_gpu_transform *transform, const dgm_gpu_queue *queue,
                        const dgm_gpu_layout *layout, const void *d_state, int row);
cudaError_t dgm_gpu_fold_traces(const dgm_gpu_transform *transform, const dgm_gpu_queue *queue,
                                int rows);

#ifdef __cplusplus
}
#endif
#endif
