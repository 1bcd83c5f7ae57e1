#include "gpu/core.h"

#include <stdlib.h>

/* The driver hands out device memory in pages of this size. */
enum { PAGE_BYTES = 2 << 20 };

void dgm_gpu_core_lay_out(dgm_gpu_core *core, const dgm_plan *plan, int signals,
                          int64_t sample_values, dgm_arena *arena) {
  core->signals = signals;
  core->sample_values = sample_values;
  DGM_TAKE(arena, core->d_amplitudes, dgm_amplitude_rows(plan) * signals);
  DGM_TAKE(arena, core->d_samples, plan->buffered_steps * sample_values);
  DGM_TAKE(arena, core->d_sums, DGM_PARTIAL_SUMS);
}

void dgm_gpu_plan_bytes(dgm_plan *plan, const dgm_arena *arena, int64_t growing_bytes) {
  plan->planned_bytes = dgm_round_up(arena->used, PAGE_BYTES);
  plan->workspace_bytes = plan->planned_bytes - growing_bytes;
}

dgm_status dgm_gpu_core_allocate(dgm_gpu_core *core, int64_t bytes, dgm_loan loan,
                                 const char *remedies) {
  DGM_TRY(dgm_gpu_queue_open(core->engine.context, loan, &core->queue));
  core->engine.bytes = bytes;
  core->engine.stream = core->queue.stream;
  if (!loan.block) return dgm_gpu_allocate(&core->queue, bytes, remedies, &core->d_block);
  core->d_block = loan.block;
  core->is_lent = true;
  DGM_CUDA(core->engine.context, cudaMemsetAsync(loan.block, 0, bytes, core->queue.stream));
  return DGM_OK;
}

void dgm_gpu_core_destroy(dgm_gpu_core *core) {
  if (core->is_lent)
    (void)dgm_gpu_synchronize(&core->engine); /* The host may reuse its block at once. */
  else if (core->d_block)
    (void)dgm_gpu_check(core->engine.context, cudaFree(core->d_block), "cudaFree");
  dgm_gpu_queue_close(&core->queue);
  free(core);
}

const double *dgm_gpu_amplitudes(const dgm_gpu_core *core, const dgm_stage *stage) {
  if (stage->amplitude_row == DGM_NO_SOURCES) return NULL;
  return core->d_amplitudes + stage->amplitude_row * core->signals;
}

double *dgm_gpu_sample_row(const dgm_gpu_core *core, int row) {
  return core->d_samples + row * core->sample_values;
}

dgm_status dgm_gpu_add_sums(dgm_gpu_core *core, int count, double *total) {
  DGM_TRY(dgm_gpu_download(&core->queue, core->sums, core->d_sums, 8L * count));
  *total = 0;
  for (int i = 0; i < count; i++) *total += core->sums[i];
  return DGM_OK;
}

dgm_status dgm_gpu_set_amplitudes(dgm_engine *engine, int first_row, int count,
                                  const double *rows) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_core *core = (dgm_gpu_core *)engine;
  double *d_rows = core->d_amplitudes + first_row * core->signals;
  if (count > DGM_STAGES)
    return dgm_gpu_upload(&core->queue, d_rows, rows, 8 * core->signals * count);
  DGM_CUDA(engine->context, dgm_gpu_post(&core->queue, d_rows, rows, core->signals * count));
  return DGM_OK;
}

dgm_status dgm_gpu_read_samples(dgm_engine *engine, int first_row, int count, double *rows) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_core *core = (dgm_gpu_core *)engine;
  return dgm_gpu_download(&core->queue, rows, dgm_gpu_sample_row(core, first_row),
                          8 * core->sample_values * count);
}

dgm_status dgm_gpu_synchronize(dgm_engine *engine) {
  DGM_USE_DEVICE_OF(engine);
  DGM_CUDA(engine->context, cudaStreamSynchronize(((dgm_gpu_core *)engine)->queue.stream));
  return DGM_OK;
}
