/* The cuBLAS path, for any cell and card: a flux kernel, a batched product and an update kernel
 * work through the slots in chunks that fit a fixed workspace. In curved cells the product leads to
 * the quadrature points, where a kernel applies the metric, and a second product leads back. */
#ifndef DGM_GPU_PRODUCTS_H
#define DGM_GPU_PRODUCTS_H

#include "gpu/blas.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Matrices [component][slot of the chunk][E, H][row], with their rows padded by zeros.
 *
 * A tetrahedron's column of inputs holds the curl's coefficients, then the fluxes of the three
 * faces that act on its component. Another shape's holds the two other components, then every
 * face's. */
typedef struct dgm_chunk {
  int32_t slots;
  int input_rows, point_rows, node_rows;
  void *inputs, *points, *nodes; /* `points` only for curved cells. */
} dgm_chunk;

typedef struct dgm_products {
  dgm_chunk chunk;
  int packing;    /* Columns that cuBLAS sees as one, since it is slow on very short ones. */
  void *matrices; /* One for each component, repeated along the diagonal for packing. */
  void *projection;
  dgm_gpu_grid flux_grid, metric_grid, update_grid;
} dgm_products;

/* Returns the bytes of workspace that it needs, which all groups share. */
int64_t dgm_products_lay_out(dgm_products *products, const dgm_gpu_group *group, dgm_arena *arena);
dgm_status dgm_products_prepare(dgm_products *products, const dgm_gpu_group *group,
                                const dgm_gpu_queue *queue, void *d_workspace);
dgm_status dgm_products_stage(const dgm_products *products, const dgm_gpu_group *group,
                              const dgm_gpu_queue *queue, const dgm_blas *blas,
                              const dgm_gpu_stage *stage);

/* The kernels, each on a stage that spans one chunk at most. */
typedef cudaError_t dgm_products_kernel(const dgm_products *products, const dgm_gpu_tables *tables,
                                        const dgm_gpu_queue *queue, const dgm_gpu_stage *stage);
dgm_products_kernel dgm_products_tet_flux, dgm_products_stack_flux, dgm_products_metric,
    dgm_products_update;
cudaError_t dgm_products_fit(dgm_products *products, const dgm_gpu_tables *tables);

/* Where a face's fluxes start in a tetrahedron's column. Face c + 1 does not act on component c. */
DGM_CONSTEXPR int dgm_flux_row(const dgm_gpu_tables *tables, int component, int face) {
  return tables->curl_nodes + (face - (face > component + 1)) * tables->face_nodes;
}

#ifdef __cplusplus
}
#endif
#endif
