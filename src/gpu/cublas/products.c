#include "gpu/cublas/products.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/cublas/matrices.h"

enum { CHUNK_BYTES = 216 << 20, PACKED_ROWS = 32 };

/* A batched product from one of the chunk's matrices to another. */
typedef struct step {
  int from_rows, to_rows, matrix_count;
  void *from, *to, *matrices;
} step;

static step first_step(const dgm_products *p, bool is_curved) {
  const dgm_chunk *c = &p->chunk;
  return (step){c->input_rows, is_curved ? c->point_rows : c->node_rows, 3,
                c->inputs,     is_curved ? c->points : c->nodes,         p->matrices};
}

static step second_step(const dgm_products *p) {
  return (step){p->chunk.point_rows, p->chunk.node_rows, 1,
                p->chunk.points,     p->chunk.nodes,     p->projection};
}

static int64_t matrix_values(const dgm_products *p, step s) {
  return (int64_t)p->packing * p->packing * s.to_rows * s.from_rows;
}

static void lay_out_chunk(dgm_chunk *chunk, int real_bytes, dgm_arena *arena) {
  chunk->inputs = dgm_arena_take(arena, 6L * chunk->slots * chunk->input_rows, real_bytes);
  chunk->nodes = dgm_arena_take(arena, 6L * chunk->slots * chunk->node_rows, real_bytes);
  chunk->points = chunk->point_rows
                      ? dgm_arena_take(arena, 6L * chunk->slots * chunk->point_rows, real_bytes)
                      : NULL;
}

int64_t dgm_products_lay_out(dgm_products *products, const dgm_gpu_group *group, dgm_arena *arena) {
  const dgm_gpu_tables *tables = group->tables;
  const int real_bytes = dgm_real_bytes(tables->precision);
  dgm_chunk *chunk = &products->chunk;
  products->packing = 1;
  while (2 * products->packing * tables->nodes <= PACKED_ROWS) products->packing *= 2;
  /* The fastest cuBLAS kernels want columns that start on 16 bytes. */
  const int64_t multiple = dgm_max(1, 16 / real_bytes / products->packing);
  chunk->input_rows = (int)dgm_round_up(dgm_input_rows(group), multiple);
  chunk->point_rows = group->is_curved ? (int)dgm_round_up(tables->points, multiple) : 0;
  chunk->node_rows = (int)dgm_round_up(tables->nodes, multiple);
  const int64_t slot_bytes =
      6L * (chunk->input_rows + chunk->point_rows + chunk->node_rows) * real_bytes;
  chunk->slots = (int32_t)dgm_round_up(dgm_min(group->slots.count, CHUNK_BYTES / slot_bytes),
                                       DGM_SLOT_ALIGNMENT);
  products->matrices = dgm_arena_take(
      arena, 3 * matrix_values(products, first_step(products, group->is_curved)), real_bytes);
  products->projection =
      dgm_arena_take(arena, matrix_values(products, second_step(products)), real_bytes);
  dgm_arena workspace = {0};
  lay_out_chunk(chunk, real_bytes, &workspace);
  return workspace.used;
}

static dgm_status upload_matrices(const dgm_products *products, const dgm_gpu_group *group,
                                  const dgm_gpu_queue *queue, step s, int first_matrix,
                                  int columns) {
  const int64_t values = matrix_values(products, s),
                leading = (int64_t)products->packing * s.to_rows;
  double *matrices;
  DGM_TRY(DGM_NEW(queue->context, matrices, s.matrix_count * values));
  for (int m = 0; m < s.matrix_count; m++)
    for (int j = 0; j < columns; j++) {
      double column[DGM_MAX_POINTS + 4] = {0};
      dgm_matrix_column(group, first_matrix + m, j, column);
      for (int64_t copy = 0; copy < products->packing; copy++)
        memcpy(matrices + m * values + (copy * s.from_rows + j) * leading + copy * s.to_rows,
               column, s.to_rows * sizeof *column);
    }
  const dgm_status status = dgm_gpu_upload_reals(queue, group->tables->precision, s.matrices,
                                                 matrices, s.matrix_count * values);
  free(matrices);
  return status;
}

dgm_status dgm_products_prepare(dgm_products *products, const dgm_gpu_group *group,
                                const dgm_gpu_queue *queue, void *d_workspace) {
  lay_out_chunk(&products->chunk, dgm_real_bytes(group->tables->precision),
                &(dgm_arena){.base = d_workspace});
  DGM_CUDA(queue->context, dgm_products_fit(products, group->tables));
  DGM_TRY(upload_matrices(products, group, queue, first_step(products, group->is_curved), 0,
                          dgm_input_rows(group)));
  if (!group->is_curved) return DGM_OK;
  return upload_matrices(products, group, queue, second_step(products), DGM_PROJECTION,
                         group->tables->points);
}

static dgm_status multiply(const dgm_products *products, const dgm_blas *blas,
                           dgm_precision precision, step s, int32_t slots) {
  const int m = products->packing * s.to_rows, k = products->packing * s.from_rows;
  const dgm_product product = {
      .m = m,
      .n = 2 * slots / products->packing,
      .k = k,
      .count = 3,
      .a = {s.matrices, m, s.matrix_count > 1 ? matrix_values(products, s) : 0},
      .b = {s.from, k, 2L * products->chunk.slots * s.from_rows},
      .c = {s.to, m, 2L * products->chunk.slots * s.to_rows},
  };
  return dgm_blas_multiply(blas, precision, &product);
}

dgm_status dgm_products_stage(const dgm_products *products, const dgm_gpu_group *group,
                              const dgm_gpu_queue *queue, const dgm_blas *blas,
                              const dgm_gpu_stage *stage) {
  const dgm_gpu_tables *tables = group->tables;
  dgm_products_kernel *flux =
      tables->shape == DGM_TET ? dgm_products_tet_flux : dgm_products_stack_flux;
  const int64_t padded = dgm_round_up(stage->count, DGM_SLOT_ALIGNMENT);
  for (int32_t done = 0; done < padded; done += products->chunk.slots) {
    dgm_gpu_stage part = *stage;
    part.first += done;
    part.count = (int32_t)dgm_min(products->chunk.slots, padded - done);
    DGM_CUDA(queue->context, flux(products, tables, queue, &part));
    DGM_TRY(multiply(products, blas, tables->precision, first_step(products, group->is_curved),
                     part.count));
    if (group->is_curved) {
      DGM_CUDA(queue->context, dgm_products_metric(products, tables, queue, &part));
      DGM_TRY(multiply(products, blas, tables->precision, second_step(products), part.count));
    }
    DGM_CUDA(queue->context, dgm_products_update(products, tables, queue, &part));
  }
  return DGM_OK;
}
