/* The GPU engine of a mesh. */
#ifndef DGM_GPU_ENGINE_H
#define DGM_GPU_ENGINE_H

#include "gpu/core.h"
#include "gpu/cublas/products.h"
#include "gpu/energy.h"
#include "gpu/fused/fused.h"
#include "gpu/monitors.h"
#include "gpu/nodal.h"
#include "gpu/seams.h"
#include "gpu/transform.h"

/* A group that is not empty, and the path that steps it. */
typedef struct dgm_gpu_sweep {
  dgm_gpu_group group;
  dgm_fused fused; /* Its kernel's function is NULL on the cuBLAS path. */
  dgm_products products;
  dgm_gpu_energy energy;
} dgm_gpu_sweep;

typedef struct dgm_gpu_engine {
  dgm_gpu_core core;
  const dgm_system *system;
  dgm_plan plan;
  dgm_gpu_tables shared, tables[DGM_CELL_SHAPES];
  dgm_gpu_layout layout;
  int sweep_count;
  dgm_gpu_sweep sweeps[DGM_CELL_SHAPES * DGM_GROUPS];
  dgm_gpu_seams seams;
  dgm_gpu_probes probes;
  dgm_gpu_transfer transfer;
  dgm_gpu_transform transform;
  dgm_gpu_nodal nodal; /* Zero without the plan's device_fields. */
  dgm_blas blas;
  int64_t vector_bytes, chunk_bytes;
  void *d_vectors[2], *d_extras[2][DGM_CELL_SHAPES], *d_chunk;
} dgm_gpu_engine;

/* Given the system and the plan, chooses each group's path and lays out the memory. */
dgm_status dgm_gpu_engine_plan(dgm_context *context, dgm_gpu_engine *engine);

/* Takes that memory and fills it. */
dgm_status dgm_gpu_engine_set_up(dgm_gpu_engine *engine, dgm_loan loan);

#endif
