#include "gpu/blas.h"

#include <cublas_v2.h>

enum { WORKSPACE_BYTES = 4 << 20 };

static dgm_status check(const dgm_blas *blas, cublasStatus_t status, const char *call) {
  if (status == CUBLAS_STATUS_SUCCESS) return DGM_OK;
  return dgm_fail(blas->context,
                  status == CUBLAS_STATUS_ALLOC_FAILED ? DGM_ERR_MEMORY : DGM_ERR_DEVICE,
                  "cuBLAS reported \"%s\" in %s; check the GPU with nvidia-smi, or use the CPU",
                  cublasGetStatusString(status), call);
}

void dgm_blas_lay_out(dgm_blas *blas, dgm_arena *arena) {
  blas->workspace = dgm_arena_take(arena, WORKSPACE_BYTES, 1);
}

dgm_status dgm_blas_open(dgm_blas *blas, const dgm_gpu_queue *queue) {
  blas->context = queue->context;
  DGM_TRY(check(blas, cublasCreate(&blas->handle), "cublasCreate"));
  DGM_TRY(check(blas, cublasSetStream(blas->handle, queue->stream), "cublasSetStream"));
  /* After the stream, since setting that resets the workspace. */
  return check(blas, cublasSetWorkspace(blas->handle, blas->workspace, WORKSPACE_BYTES),
               "cublasSetWorkspace");
}

void dgm_blas_close(dgm_blas *blas) {
  if (blas->handle) (void)check(blas, cublasDestroy(blas->handle), "cublasDestroy");
}

static cublasStatus_t multiply_vectors(const dgm_blas *blas, dgm_precision precision,
                                       const dgm_product *p) {
  if (precision == DGM_SINGLE)
    return cublasSgemvStridedBatched(
        blas->handle, CUBLAS_OP_T, p->k, p->m, &(float){1}, p->a.values, p->a.leading, p->a.stride,
        p->b.values, 1, p->b.stride, &(float){0}, p->c.values, 1, p->c.stride, p->count);
  return cublasDgemvStridedBatched(blas->handle, CUBLAS_OP_T, p->k, p->m, &(double){1}, p->a.values,
                                   p->a.leading, p->a.stride, p->b.values, 1, p->b.stride,
                                   &(double){0}, p->c.values, 1, p->c.stride, p->count);
}

dgm_status dgm_blas_multiply(const dgm_blas *blas, dgm_precision precision,
                             const dgm_product *product) {
  const dgm_product *p = product;
  if (p->n == 1 && p->transposes_a)
    return check(blas, multiply_vectors(blas, precision, p), "gemvStridedBatched");
  const bool single = precision == DGM_SINGLE;
  const cudaDataType type = single ? CUDA_R_32F : CUDA_R_64F;
  const float one_single = 1;
  const double one_double = 1, zero = 0; /* Zero reads alike in both precisions. */
  return check(blas,
               cublasGemmStridedBatchedEx(
                   blas->handle, p->transposes_a ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, p->m,
                   p->n, p->k, single ? (const void *)&one_single : &one_double, p->a.values, type,
                   p->a.leading, p->a.stride, p->b.values, type, p->b.leading, p->b.stride, &zero,
                   p->c.values, type, p->c.leading, p->c.stride, p->count,
                   single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT),
               "cublasGemmStridedBatchedEx");
}
