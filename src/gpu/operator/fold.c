/* Folding a batch of blocks with cuBLAS. */
#include <stdlib.h>

#include "core/operator/engine.h"
#include "gpu/blas.h"

typedef struct dgm_gpu_folder {
  dgm_gpu_queue queue;
  dgm_blas blas;
  void *d_block;
  int64_t bytes;
} dgm_gpu_folder;

void dgm_gpu_folder_destroy(dgm_gpu_folder *folder) {
  if (!folder) return;
  DGM_USE_DEVICE(folder->queue.device);
  dgm_blas_close(&folder->blas);
  if (folder->d_block)
    (void)dgm_gpu_check(folder->queue.context, cudaFree(folder->d_block), "cudaFree");
  dgm_gpu_queue_close(&folder->queue);
  free(folder);
}

/* Returns the bytes, and points the matrices of `on_device` into the folder's block. */
static int64_t lay_out(dgm_gpu_folder *folder, dgm_fold_batch *on_device) {
  const int64_t rows = (int64_t)on_device->count * on_device->size;
  dgm_arena arena = {.base = folder->d_block};
  dgm_blas_lay_out(&folder->blas, &arena);
  DGM_TAKE(&arena, on_device->inverse_masses, rows * on_device->size);
  DGM_TAKE(&arena, on_device->given, rows * on_device->columns);
  DGM_TAKE(&arena, on_device->folded, rows * on_device->columns);
  return arena.used;
}

static dgm_status open_folder(dgm_context *context, dgm_gpu_folder *folder, dgm_fold_batch *batch) {
  folder->bytes = 2 * lay_out(folder, batch); /* Later batches may be somewhat larger. */
  DGM_TRY(dgm_gpu_queue_open(context, (dgm_loan){0}, &folder->queue));
  DGM_TRY(dgm_gpu_allocate(&folder->queue, folder->bytes, "fold on the CPU", &folder->d_block));
  lay_out(folder, batch);
  return dgm_blas_open(&folder->blas, &folder->queue);
}

static dgm_status make_room(dgm_context *context, dgm_gpu_folder **folder, dgm_fold_batch *batch) {
  if (*folder) {
    dgm_gpu_folder sizes = {0};
    if (lay_out(&sizes, batch) <= (*folder)->bytes) return DGM_OK;
  }
  dgm_gpu_folder_destroy(*folder);
  DGM_TRY(DGM_NEW(context, *folder, 1));
  const dgm_status status = open_folder(context, *folder, batch);
  if (status == DGM_OK) return DGM_OK;
  dgm_gpu_folder_destroy(*folder);
  *folder = NULL;
  return status;
}

dgm_status dgm_gpu_fold(dgm_context *context, int device, dgm_gpu_folder **folder,
                        const dgm_fold_batch *batch) {
  DGM_USE_DEVICE(*folder ? (*folder)->queue.device : device);
  dgm_fold_batch d = *batch;
  DGM_TRY(make_room(context, folder, &d));
  lay_out(*folder, &d);
  const dgm_gpu_queue *queue = &(*folder)->queue;
  const int64_t square = (int64_t)d.size * d.size, entries = (int64_t)d.size * d.columns;
  DGM_TRY(dgm_gpu_upload(queue, d.inverse_masses, batch->inverse_masses, 8 * square * d.count));
  DGM_TRY(dgm_gpu_upload(queue, d.given, batch->given, 8 * entries * d.count));
  const dgm_product product = {.m = d.size,
                               .n = d.columns,
                               .k = d.size,
                               .count = d.count,
                               .a = {d.inverse_masses, d.size, square},
                               .b = {d.given, d.size, entries},
                               .c = {d.folded, d.size, entries}};
  DGM_TRY(dgm_blas_multiply(&(*folder)->blas, DGM_DOUBLE, &product));
  return dgm_gpu_download(queue, batch->folded, d.folded, 8 * entries * d.count);
}
