/* The cuBLAS path, for any card: a flux kernel, a batched product and an update kernel work through
 * the slots in chunks that fit a fixed workspace. */
#ifndef DGM_GPU_PRODUCTS_H
#define DGM_GPU_PRODUCTS_H

#include "core/base/arena.h"
#include "core/element/reference.h"
#include "gpu/blas.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Two matrices [component][slot of the chunk][E, H][row], with their rows padded by zeros. A column
 * of inputs holds the curl, then the fluxes of the three faces that act on its component. */
typedef struct dgm_chunk {
  int32_t slots;
  int input_rows, output_rows;
  void *inputs, *outputs;
} dgm_chunk;

typedef struct dgm_products {
  dgm_blas blas;
  dgm_chunk chunk;
  int packing;    /* Columns that cuBLAS sees as one, since it is slow on very short ones. */
  void *matrices; /* [component]: [elevation, lifts], repeated along the diagonal for packing. */
  dgm_gpu_grid flux_grid, update_grid;
} dgm_products;

void dgm_products_lay_out(dgm_products *products, const dgm_gpu_tables *tables, int32_t slots,
                          dgm_arena *arena);
dgm_status dgm_products_prepare(dgm_products *products, const dgm_gpu_queue *queue,
                                const dgm_gpu_tables *tables, const dgm_reference *reference);
dgm_status dgm_products_stage(const dgm_products *products, const dgm_gpu_queue *queue,
                              const dgm_gpu_tables *tables, const dgm_gpu_stage *stage);

/* The kernels, each on a stage that spans one chunk at most. */
cudaError_t dgm_products_fit(dgm_products *products, dgm_precision precision);
cudaError_t dgm_products_flux(const dgm_products *products, const dgm_gpu_queue *queue,
                              const dgm_gpu_tables *tables, const dgm_gpu_stage *stage);
cudaError_t dgm_products_update(const dgm_products *products, const dgm_gpu_queue *queue,
                                const dgm_gpu_tables *tables, const dgm_gpu_stage *stage);

/* Where a face's fluxes start in a component's column. Face c + 1 does not act on component c. */
DGM_CONSTEXPR int dgm_flux_row(const dgm_gpu_tables *tables, int component, int face) {
  return tables->curl_nodes + (face - (face > component + 1)) * tables->face_nodes;
}

#ifdef __cplusplus
}
#endif
#endif
