/* The kernels that read and write the state between steps. */
#ifndef DGM_GPU_MONITORS_H
#define DGM_GPU_MONITORS_H

#include "core/stepping/exchange.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device's copy of a system's probes. */
typedef struct dgm_gpu_probes {
  int32_t count, most_nodes;
  dgm_probe *places;
  double *weights;
  dgm_gpu_grid grid;
} dgm_gpu_probes;

/* Listed slots of a part on their way to or from the host, in the order in which it exchanges them.
 */
typedef struct dgm_gpu_transfer {
  dgm_shape shape;
  int count;
  int32_t *slots;
  double *values;
  dgm_gpu_grid grid;
} dgm_gpu_transfer;

cudaError_t dgm_gpu_monitors_fit(dgm_gpu_probes *probes, dgm_gpu_transfer *transfer,
                                 dgm_precision precision);

cudaError_t dgm_gpu_sample(const dgm_gpu_probes *probes, const dgm_gpu_queue *queue,
                           const dgm_gpu_layout *layout, const void *d_state, double *d_row);

cudaError_t dgm_gpu_copy_slots(const dgm_gpu_transfer *transfer, const dgm_gpu_queue *queue,
                               const dgm_gpu_layout *layout, void *d_vector, dgm_access access);

#ifdef __cplusplus
}
#endif
#endif
