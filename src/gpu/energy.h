/* A group's stored energy: the squares of its coefficients times a root of the mass matrix. */
#ifndef DGM_GPU_ENERGY_H
#define DGM_GPU_ENERGY_H

#include "core/base/arena.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The root is a product of two matrices: one within a layer of nodes, and one across the layers. A
 * tetrahedron is a single layer. In a curved cell the rows are the quadrature points. */
typedef struct dgm_gpu_energy {
  int layers, rows, columns;
  double *within, *across; /* By columns. */
  dgm_gpu_grid grid;
} dgm_gpu_energy;

void dgm_gpu_energy_lay_out(dgm_gpu_energy *energy, const dgm_gpu_group *group, dgm_arena *arena);
dgm_status dgm_gpu_energy_prepare(dgm_gpu_energy *energy, const dgm_gpu_group *group,
                                  const dgm_gpu_queue *queue);

cudaError_t dgm_gpu_energy_fit(dgm_gpu_energy *energy, dgm_precision precision);

/* Leaves `*sum_count` partial sums, `room` at most. `d_state` starts at the group's part, and
 * `d_extras` is NULL unless the group is rich. */
cudaError_t dgm_gpu_energy_sum(const dgm_gpu_energy *energy, const dgm_gpu_group *group,
                               const dgm_gpu_queue *queue, const void *d_state,
                               const void *d_extras, int room, double *d_sums, int *sum_count);

#ifdef __cplusplus
}
#endif
#endif
