/* cuBLAS in either precision, on our stream and in our workspace. */
#ifndef DGM_GPU_BLAS_H
#define DGM_GPU_BLAS_H

#include "core/base/arena.h"
#include "gpu/device.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dgm_blas {
  struct cublasContext *handle;
  dgm_context *context;
  void *workspace;
} dgm_blas;

/* One column-major matrix of a batch, and the distance to the next in values. */
typedef struct dgm_batched {
  void *values;
  int leading;
  int64_t stride;
} dgm_batched;

/* c = a b for each of `count`: c has m rows and n columns, and b has k rows. */
typedef struct dgm_product {
  int m, n, k, count;
  dgm_batched a, b, c;
  bool transposes_a; /* It is stored row after row. */
} dgm_product;

void dgm_blas_lay_out(dgm_blas *blas, dgm_arena *arena);
dgm_status dgm_blas_open(dgm_blas *blas, const dgm_gpu_queue *queue);
void dgm_blas_close(dgm_blas *blas);
dgm_status dgm_blas_multiply(const dgm_blas *blas, dgm_precision precision,
                             const dgm_product *product);

#ifdef __cplusplus
}
#endif
#endif
