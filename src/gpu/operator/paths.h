/* The two ways in which the GPU multiplies by an operator's blocks. Each keeps them in a form of
 * its own. `lay_out` functions follow dgm_arena, and `seconds` are a stage's on an H100. */
#ifndef DGM_GPU_OPERATOR_PATHS_H
#define DGM_GPU_OPERATOR_PATHS_H

#include "core/operator/system.h"
#include "gpu/blas.h"
#include "gpu/operator/kernels.h"

/* What both paths build on. */
typedef struct dgm_gpu_operator {
  const dgm_operator_system *system;
  int threads;
  dgm_slot_tables tables; /* On the device. */
  dgm_gpu_vector_kernels kernels;
} dgm_gpu_operator;

dgm_gpu_slots dgm_gpu_slots_of(const dgm_gpu_operator *op, const dgm_slot_group *group);

typedef enum dgm_block_form {
  DGM_BLOCKS_PACKED, /* [block][value] of the wide panels, each with an even number of rows */
  DGM_BLOCKS_TILED,  /* [tile][value][lane] of the tight ones */
  DGM_BLOCKS_DENSE,  /* [block][row][column] */
} dgm_block_form;

static inline const dgm_panels *dgm_panels_in_form(const dgm_sparsity *pattern,
                                                   dgm_block_form form) {
  return form == DGM_BLOCKS_TILED ? &pattern->tight : &pattern->wide;
}

/* Where a panel starts among a block's values; one past the last panel gives their number. */
int32_t dgm_gpu_panel_start(const dgm_sparsity *pattern, dgm_block_form form, int panel);

int64_t dgm_gpu_block_bytes(const dgm_gpu_operator *op, const dgm_slot_group *group,
                            dgm_block_form form);
dgm_status dgm_gpu_upload_blocks(const dgm_gpu_operator *op, const dgm_slot_group *group,
                                 dgm_block_form form, void *d_to);

typedef struct dgm_fused_path {
  dgm_gpu_tasks tasks[2]; /* By is_shared. */
  dgm_gpu_panel *d_panels;
  char *d_groups;
} dgm_fused_path;

double dgm_fused_path_seconds(const dgm_gpu_operator *op);
void dgm_fused_path_lay_out(dgm_fused_path *path, const dgm_gpu_operator *op, dgm_arena *arena);
dgm_status dgm_fused_path_prepare(dgm_fused_path *path, const dgm_gpu_operator *op);
dgm_status dgm_fused_path_stage(const dgm_fused_path *path, const dgm_gpu_operator *op,
                                const dgm_gpu_sweep *sweep);

typedef struct dgm_blas_path {
  dgm_blas blas;
  char *d_groups;
  void *d_inputs, *d_outputs;
} dgm_blas_path;

double dgm_blas_path_seconds(const dgm_gpu_operator *op);
void dgm_blas_path_lay_out(dgm_blas_path *path, const dgm_gpu_operator *op, dgm_arena *arena);
void dgm_blas_path_lay_out_workspace(dgm_blas_path *path, const dgm_gpu_operator *op,
                                     dgm_arena *arena);
dgm_status dgm_blas_path_prepare(dgm_blas_path *path, const dgm_gpu_operator *op);
dgm_status dgm_blas_path_stage(const dgm_blas_path *path, const dgm_gpu_operator *op,
                               const dgm_gpu_sweep *sweep);

#endif
