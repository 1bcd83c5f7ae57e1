/* The kernels that read and write the state between steps. */
#ifndef DGM_GPU_MONITORS_H
#define DGM_GPU_MONITORS_H

#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dgm_gpu_monitors {
  dgm_gpu_grid sample_grid, energy_grid, transfer_grid;
} dgm_gpu_monitors;

/* Listed slots on their way to or from the host, in the order in which the host exchanges them. */
typedef struct dgm_gpu_transfer {
  int count;
  int32_t *slots;
  double *values;
} dgm_gpu_transfer;

cudaError_t dgm_gpu_monitors_fit(dgm_gpu_monitors *monitors, dgm_precision precision);

cudaError_t dgm_gpu_sample(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                           const dgm_gpu_tables *tables, const void *d_state, double *d_row);

/* Leaves the energy of the first `slots` as `*sum_count` partial sums. */
cudaError_t dgm_gpu_energy(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                           const dgm_gpu_tables *tables, const void *d_state, int32_t slots,
                           double *d_sums, int *sum_count);

cudaError_t dgm_gpu_copy_slots(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                               const dgm_gpu_tables *tables, void *d_state,
                               const dgm_gpu_transfer *transfer, bool into_state);

#ifdef __cplusplus
}
#endif
#endif
