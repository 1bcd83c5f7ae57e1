/* The kernels of an operator's engine. All pointers are to the device. */
#ifndef DGM_GPU_OPERATOR_KERNELS_H
#define DGM_GPU_OPERATOR_KERNELS_H

#include "core/operator/source_entry.h"
#include "core/operator/sparsity.h"
#include "core/stepping/exchange.h"
#include "gpu/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out = state + scale * L in, where `state` may be NULL. */
typedef struct dgm_gpu_sweep {
  const void *in, *state;
  void *out;
  double scale;
} dgm_gpu_sweep;

/* A group's part of the tables. */
typedef struct dgm_gpu_slots {
  int32_t size, link_count, bands;
  uint32_t first_unknown;
  const uint32_t *links;
  const double *scales;
} dgm_gpu_slots;

/* One panel of one group, for the fused kernel. Shared blocks follow each other. Blocks of their
 * own are laid out like the unknowns, so that a warp reads them side by side. */
typedef struct dgm_gpu_panel {
  dgm_panel panel;
  dgm_gpu_slots slots;
  int32_t block_values;
  const int32_t *columns;
  const int32_t *block_of; /* [slot], if they are shared. */
  const void *values;
} dgm_gpu_panel;

/* What a warp does at a time. */
typedef struct dgm_gpu_task {
  int32_t panel, tile;
} dgm_gpu_task;

typedef struct dgm_gpu_tasks {
  bool are_shared;
  int64_t count;
  dgm_gpu_task *list;
  dgm_gpu_grid grid;
} dgm_gpu_tasks;

cudaError_t dgm_gpu_tasks_fit(dgm_gpu_tasks *tasks, dgm_precision precision);
cudaError_t dgm_gpu_run_tasks(const dgm_gpu_queue *queue, dgm_precision precision,
                              const dgm_gpu_tasks *tasks, const dgm_gpu_panel *panels,
                              const dgm_gpu_sweep *sweep);

typedef struct dgm_gpu_vector_kernels {
  const dgm_gpu_queue *queue;
  dgm_precision precision;
  const uint32_t *positions;
  dgm_gpu_grid gather, update, sources, copy, squares;
} dgm_gpu_vector_kernels;

cudaError_t dgm_gpu_vector_kernels_fit(dgm_gpu_vector_kernels *kernels);

/* Consecutive slots of a group with one lane, as the columns of cuBLAS's operands. */
typedef struct dgm_gpu_window {
  dgm_gpu_slots slots;
  const int32_t *band_of;
  int32_t first, count;
  void *inputs, *outputs;
} dgm_gpu_window;

cudaError_t dgm_gpu_gather_window(const dgm_gpu_vector_kernels *kernels,
                                  const dgm_gpu_window *window, const dgm_gpu_sweep *sweep);
cudaError_t dgm_gpu_update_window(const dgm_gpu_vector_kernels *kernels,
                                  const dgm_gpu_window *window, const dgm_gpu_sweep *sweep);

cudaError_t dgm_gpu_add_sources(const dgm_gpu_vector_kernels *kernels,
                                const dgm_source_entry *sources, int64_t count,
                                const double *amplitudes, void *vector);

/* The exchange's arrays are on the device. With `listed`, it takes those unknowns, not a range. */
cudaError_t dgm_gpu_copy_unknowns(const dgm_gpu_vector_kernels *kernels, void *vector,
                                  const int32_t *listed, const dgm_range_exchange *exchange);

/* Leaves the sum of the squares as `*sum_count` partial sums. */
cudaError_t dgm_gpu_sum_squares(const dgm_gpu_vector_kernels *kernels, const void *vector,
                                int64_t count, double *sums, int *sum_count);

#ifdef __cplusplus
}
#endif
#endif
