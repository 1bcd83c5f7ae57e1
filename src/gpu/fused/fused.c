#include "gpu/fused/fused.h"

#include <stdlib.h>

enum { AMPERE = 80 };

dgm_fused_kernel dgm_fused_kernel_for(const dgm_gpu_group *group, dgm_precision precision) {
  const dgm_reference *r = group->reference;
  if (r->shape == DGM_TET)
    return (precision == DGM_SINGLE ? dgm_tet_single : dgm_tet_double)(group);
  return (precision == DGM_SINGLE ? dgm_stack_single : dgm_stack_double)(
      r->shape, r->order, group->is_curved, group->is_rich);
}

dgm_status dgm_fused_fits(dgm_context *context, const dgm_fused_kernel *kernel, dgm_shape shape,
                          bool *fits) {
  struct cudaFuncAttributes attributes;
  int device, shared_bytes;
  DGM_CUDA(context, cudaGetDevice(&device));
  DGM_CUDA(context,
           cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  DGM_CUDA(context, cudaFuncGetAttributes(&attributes, kernel->function));
  *fits = (shape != DGM_TET || attributes.ptxVersion >= AMPERE) &&
          attributes.maxThreadsPerBlock >= kernel->threads && shared_bytes >= kernel->shared_bytes;
  return DGM_OK;
}

static int64_t list_entries(dgm_fused *fused, const dgm_gpu_group *group, double *entries) {
  return group->reference->shape == DGM_TET ? dgm_tet_entries(fused, group, entries)
                                            : dgm_stack_entries(group, entries);
}

void dgm_fused_lay_out(dgm_fused *fused, const dgm_gpu_group *group, dgm_arena *arena) {
  fused->op.entries = dgm_arena_take(arena, list_entries(fused, group, NULL),
                                     dgm_real_bytes(group->tables->precision));
}

dgm_status dgm_fused_prepare(dgm_fused *fused, const dgm_gpu_group *group,
                             const dgm_gpu_queue *queue) {
  const dgm_fused_kernel *kernel = &fused->kernel;
  DGM_CUDA(queue->context,
           cudaFuncSetAttribute(kernel->function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                kernel->shared_bytes));
  int resident;
  DGM_CUDA(queue->context, cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                               &resident, kernel->function, kernel->threads, kernel->shared_bytes));
  fused->op.blocks_ahead = queue->multiprocessors * resident / 3;
  const int64_t count = list_entries(fused, group, NULL);
  double *entries;
  DGM_TRY(DGM_NEW(queue->context, entries, count));
  list_entries(fused, group, entries);
  const dgm_status status =
      dgm_gpu_upload_reals(queue, group->tables->precision, fused->op.entries, entries, count);
  free(entries);
  return status;
}
