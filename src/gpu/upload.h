/* A part's tables, copied to the device in the form that kernels read. */
#ifndef DGM_GPU_UPLOAD_H
#define DGM_GPU_UPLOAD_H

#include "core/base/arena.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#define DGM_UPLOAD(queue, d_to, from, count) \
  dgm_gpu_upload(queue, d_to, from, (int64_t)(count) * (int64_t)sizeof *(d_to))

/* `d_media` is shared by all parts. */
void dgm_gpu_tables_lay_out(dgm_gpu_tables *tables, const dgm_part *part, dgm_precision precision,
                            void *d_media, dgm_arena *arena);
dgm_status dgm_gpu_tables_upload(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system, int threads);

#endif
