#include "gpu/products.h"

#include <stdlib.h>

#include "core/scheme/system.h"

enum { CHUNK_BYTES = 216 << 20, PACKED_ROWS = 32 };

static int64_t matrix_values(const dgm_products *p) {
  return (int64_t)p->packing * p->packing * p->chunk.output_rows * p->chunk.input_rows;
}

void dgm_products_lay_out(dgm_products *products, const dgm_gpu_tables *tables, int32_t slots,
                          dgm_arena *arena) {
  const int real_bytes = dgm_real_bytes(tables->precision);
  dgm_chunk *chunk = &products->chunk;
  products->packing = 1;

  while (2 * products->packing * tables->nodes <= PACKED_ROWS) products->packing *= 2;
  /* The fastest cuBLAS kernels want columns that start on 16 bytes. */
  const int64_t step = dgm_max(1, 16 / real_bytes / products->packing);
  chunk->input_rows = (int)dgm_round_up(tables->curl_nodes + 3L * tables->face_nodes, step);
  chunk->output_rows = (int)dgm_round_up(tables->nodes, step);
  const int64_t slot_bytes = 6L * (chunk->input_rows + chunk->output_rows) * real_bytes;
  chunk->slots =
      (int32_t)dgm_round_up(dgm_min(slots, CHUNK_BYTES / slot_bytes), DGM_SLOT_ALIGNMENT);
  chunk->inputs = dgm_arena_take(arena, 6L * chunk->slots * chunk->input_rows, real_bytes);
  chunk->outputs = dgm_arena_take(arena, 6L * chunk->slots * chunk->output_rows, real_bytes);
  products->matrices = dgm_arena_take(arena, 3 * matrix_values(products), real_bytes);
  dgm_blas_lay_out(&products->blas, arena);
}

/* Column-major, with columns `leading` apart. */
static void fill_matrix(const dgm_gpu_tables *tables, const dgm_reference *r, int component,
                        int64_t leading, double *matrix) {
  for (int i = 0; i < r->nodes; i++) {
    for (int k = 0; k < r->curl_nodes; k++)
      matrix[k * leading + i] = r->elevation[i * r->curl_nodes + k];
    for (int f = 0; f < 4; f++)
      for (int k = 0; k < r->face_nodes && f != component + 1; k++)
        matrix[(dgm_flux_row(tables, component, f) + k) * leading + i] =
            r->lift[(f * r->nodes + i) * r->face_nodes + k];
  }
}

dgm_status dgm_products_prepare(dgm_products *products, const dgm_gpu_queue *queue,
                                const dgm_gpu_tables *tables, const dgm_reference *reference) {
  DGM_TRY(dgm_blas_open(&products->blas, queue));
  DGM_CUDA(queue->context, dgm_products_fit(products, tables->precision));
  const dgm_chunk *chunk = &products->chunk;
  const int64_t values = matrix_values(products),
                leading = (int64_t)products->packing * chunk->output_rows;
  double *matrices;
  DGM_TRY(DGM_NEW(queue->context, matrices, 3 * values));
  for (int c = 0; c < 3; c++)
    for (int copy = 0; copy < products->packing; copy++)
      fill_matrix(
          tables, reference, c, leading,
          matrices + c * values + copy * (chunk->input_rows * leading + chunk->output_rows));
  const dgm_status status =
      dgm_gpu_upload_reals(queue, tables->precision, products->matrices, matrices, 3 * values);
  free(matrices);
  return status;
}

static dgm_status multiply(const dgm_products *products, dgm_precision precision, int32_t slots) {
  const dgm_chunk *chunk = &products->chunk;
  const int m = products->packing * chunk->output_rows, k = products->packing * chunk->input_rows;
  const dgm_product product = {
      .m = m,
      .n = 2 * slots / products->packing,
      .k = k,
      .count = 3,
      .a = {products->matrices, m, matrix_values(products)},
      .b = {chunk->inputs, k, 2L * chunk->slots * chunk->input_rows},
      .c = {chunk->outputs, m, 2L * chunk->slots * chunk->output_rows},
  };
  return dgm_blas_multiply(&products->blas, precision, &product);
}

dgm_status dgm_products_stage(const dgm_products *products, const dgm_gpu_queue *queue,
                              const dgm_gpu_tables *tables, const dgm_gpu_stage *stage) {
  const int64_t padded = dgm_round_up(stage->count, DGM_SLOT_ALIGNMENT);
  for (int32_t done = 0; done < padded; done += products->chunk.slots) {
    dgm_gpu_stage part = *stage;
    part.first += done;
    part.count = (int32_t)dgm_min(products->chunk.slots, padded - done);

    DGM_CUDA(queue->context, dgm_products_flux(products, queue, tables, &part));
    DGM_TRY(multiply(products, tables->precision, part.count));
    DGM_CUDA(queue->context, dgm_products_update(products, queue, tables, &part));
  }
  return DGM_OK;
}
