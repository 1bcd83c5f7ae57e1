/* A system's tables, copied to the device in the form that kernels read. */
#ifndef DGM_GPU_UPLOAD_H
#define DGM_GPU_UPLOAD_H

#include "core/base/arena.h"
#include "core/scheme/system.h"
#include "gpu/device.h"
#include "gpu/tables.h"

void dgm_gpu_tables_lay_out(dgm_gpu_tables *tables, const dgm_system *system,
                            dgm_precision precision, dgm_arena *arena);
dgm_status dgm_gpu_tables_upload(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system);

#endif
