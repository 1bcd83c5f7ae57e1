/* The GPU back end of a build without CUDA. */
#include "core/operator/engine.h"
#include "core/stepping/mesh_engine.h"

const dgm_mesh_ops *dgm_gpu_mesh_ops(void) { return NULL; }

const dgm_operator_ops *dgm_gpu_operator_ops(void) { return NULL; }

dgm_status dgm_gpu_fold(dgm_context *context, int device, struct dgm_gpu_folder **folder,
                        const dgm_fold_batch *batch) {
  (void)device;
  (void)folder;
  (void)batch;
  return dgm_fail(context, DGM_ERR_DEVICE, "there is no usable GPU: %s", dgm_gpu_obstacle());
}

void dgm_gpu_folder_destroy(struct dgm_gpu_folder *folder) { (void)folder; }

const char *dgm_gpu_obstacle(void) { return "this build has no CUDA"; }

int dgm_gpu_count(void) { return 0; }

dgm_status dgm_gpu_check_memory(dgm_context *context, int device, const char *name,
                                const void *address, int64_t bytes) {
  (void)device, (void)address, (void)bytes;
  return dgm_fail(context, DGM_ERR_DEVICE, "`%s` is on no GPU: %s", name, dgm_gpu_obstacle());
}

int dgm_gpu_enter(int device) { return device; }

void dgm_gpu_leave(const int *previous) { (void)previous; }
