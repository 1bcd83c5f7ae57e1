/* Cartesian values at the nodes, in a host's device arrays, to and from the coefficients. */
#ifndef DGM_GPU_NODAL_H
#define DGM_GPU_NODAL_H

#include "core/base/arena.h"
#include "core/stepping/exchange.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the conversion needs of a part. It works in double precision at either precision. */
typedef struct dgm_gpu_nodal_part {
  int span; /* The nodes that a matrix mixes: a tetrahedron's, a triangle's, or 1. */
  double *to_nodes, *from_nodes; /* [span][span], by columns. */
  double *affine_edges;          /* [slot][3][3] */
  double *curved_edges;          /* [slot from first_curved][3][3][node] */
} dgm_gpu_nodal_part;

/* An entry of a list on the device that was no element. */
typedef struct dgm_gpu_stray {
  int32_t is_set, entry;
} dgm_gpu_stray;

typedef struct dgm_gpu_nodal {
  int32_t element_count;
  uint32_t *places; /* [element]: see dgm_system's place_of(). */
  dgm_gpu_stray *stray;
  bool has_shape[DGM_SHAPE_COUNT], has_unchecked_lists;
  dgm_gpu_nodal_part parts[DGM_CELL_SHAPES];
} dgm_gpu_nodal;

void dgm_gpu_nodal_lay_out(dgm_gpu_nodal *nodal, const dgm_system *system, dgm_arena *arena);
dgm_status dgm_gpu_nodal_prepare(dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue,
                                 const dgm_system *system, const dgm_plan *plan);

/* Waits and reports a stray entry, if lists have been used since the last time. */
dgm_status dgm_gpu_nodal_check_lists(dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue);

/* Loads the kernels, which takes memory and may wait. */
cudaError_t dgm_gpu_nodal_load(dgm_precision precision);

/* For the selected elements of one shape. `d_part` is their part of the exchange's vector. */
cudaError_t dgm_gpu_nodal_exchange(const dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue,
                                   const dgm_gpu_tables *tables, dgm_shape shape,
                                   const dgm_nodal_exchange *exchange, void *d_part);

#ifdef __cplusplus
}
#endif
#endif
