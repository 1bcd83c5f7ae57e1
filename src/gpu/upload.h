/* A part's tables, copied to the device in the form that kernels read. */
#ifndef DGM_GPU_UPLOAD_H
#define DGM_GPU_UPLOAD_H

#include "core/base/arena.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#define DGM_UPLOAD(queue, d_to, from, count) \
  dgm_gpu_upload(queue, d_to, from, (int64_t)(count) * (int64_t)sizeof *(d_to))

/* The tables that all parts share. Each part's then start as a copy of these. */
void dgm_gpu_shared_lay_out(dgm_gpu_tables *shared, const dgm_system *system,
                            dgm_precision precision, dgm_arena *arena);
dgm_status dgm_gpu_shared_upload(const dgm_gpu_tables *shared, const dgm_gpu_queue *queue,
                                 const dgm_system *system);

void dgm_gpu_tables_lay_out(dgm_gpu_tables *tables, const dgm_part *part, dgm_arena *arena);
dgm_status dgm_gpu_tables_upload(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system, int threads);

#endif
