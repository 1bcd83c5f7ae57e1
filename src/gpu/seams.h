/* Fills the ghosts from their seams, before each stage. */
#ifndef DGM_GPU_SEAMS_H
#define DGM_GPU_SEAMS_H

#include "core/scheme/seam_stage.h"
#include "gpu/device.h"
#include "gpu/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device's copy of a system's seams. */
typedef struct dgm_gpu_seams {
  int32_t ghost_count;
  int most_nodes, most_points; /* Of any seam. */
  dgm_ghost *ghosts;
  dgm_seam *seams;
  double *values;
  dgm_ray *rays;
  double *ladder_currents[2]; /* By dgm_vector. */
  dgm_gpu_grid grid;
} dgm_gpu_seams;

cudaError_t dgm_gpu_seams_fit(dgm_gpu_seams *seams, dgm_precision precision);
cudaError_t dgm_gpu_fill_ghosts(const dgm_gpu_seams *seams, const dgm_gpu_queue *queue,
                                const dgm_gpu_layout *layout, const dgm_seam_stage *stage,
                                void *d_vector);

#ifdef __cplusplus
}
#endif
#endif
