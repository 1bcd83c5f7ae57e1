/* What the GPU's engines have in common: the stream, one block of memory, and the buffers of
 * amplitudes, samples and partial sums. */
#ifndef DGM_GPU_CORE_H
#define DGM_GPU_CORE_H

#include "core/base/arena.h"
#include "gpu/device.h"

/* The first member of an engine. */
typedef struct dgm_gpu_core {
  dgm_engine engine;
  dgm_gpu_queue queue;
  void *d_block;
  bool is_lent;
  int64_t signals, sample_values;
  double *d_amplitudes, *d_samples, *d_sums;
  double sums[DGM_PARTIAL_SUMS];
} dgm_gpu_core;

/* Each of an engine's operations starts with this, since the host may have changed the device. */
#define DGM_USE_DEVICE_OF(engine) DGM_USE_DEVICE(((const dgm_gpu_core *)(engine))->queue.device)

void dgm_gpu_core_lay_out(dgm_gpu_core *core, const dgm_plan *plan, int signals,
                          int64_t sample_values, dgm_arena *arena);

/* Sets the plan's sizes from a finished layout, of which `growing_bytes` grow with the system. */
void dgm_gpu_plan_bytes(dgm_plan *plan, const dgm_arena *arena, int64_t growing_bytes);

/* Opens the stream and takes zeroed memory. A failure's message ends in `remedies`. */
dgm_status dgm_gpu_core_allocate(dgm_gpu_core *core, int64_t bytes, dgm_loan loan,
                                 const char *remedies);

/* Frees the whole engine, which may be half built. */
void dgm_gpu_core_destroy(dgm_gpu_core *core);

/* A stage's row of amplitudes on the device; NULL without sources. */
const double *dgm_gpu_amplitudes(const dgm_gpu_core *core, const dgm_stage *stage);
double *dgm_gpu_sample_row(const dgm_gpu_core *core, int row);

/* Adds up the first `count` of `d_sums`, in order. */
dgm_status dgm_gpu_add_sums(dgm_gpu_core *core, int count, double *total);

/* For dgm_engine_ops. */
dgm_status dgm_gpu_set_amplitudes(dgm_engine *engine, int first_row, int count, const double *rows);
dgm_status dgm_gpu_read_samples(dgm_engine *engine, int first_row, int count, double *rows);
dgm_status dgm_gpu_synchronize(dgm_engine *engine);

#endif
