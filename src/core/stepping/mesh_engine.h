/* What a back end does for a mesh's system, beside what every engine does. Its samples are rows
 * [probe][3][E, H], and its quadratic form is the stored energy. */
#ifndef DGM_STEPPING_MESH_ENGINE_H
#define DGM_STEPPING_MESH_ENGINE_H

#include "core/scheme/seam_stage.h"
#include "core/scheme/system.h"
#include "core/stepping/exchange.h"

typedef struct dgm_mesh_ops {
  /* Given the plan's precision, threads, buffered_steps and the kernel asked for, fills in kernel,
   * device, planned_bytes, workspace_bytes and seconds_per_step. Works without the device. */
  dgm_status (*plan)(dgm_context *context, const dgm_system *system, dgm_plan *plan);

  /* Both vectors start as zero. The system outlives the engine. A plan that does not fit in the
   * free memory fails at once with DGM_ERR_MEMORY. On failure nothing is left to destroy. */
  dgm_status (*create)(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                       dgm_loan loan, dgm_engine **engine);

  /* Copy a vector's coefficients in listed slots of one part to the host, set the state's, or add
   * to a vector's. */
  dgm_status (*gather)(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                       const int32_t *slots, double *values);
  dgm_status (*scatter)(dgm_engine *engine, dgm_shape shape, int count, const int32_t *slots,
                        const double *values);
  dgm_status (*add)(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                    const int32_t *slots, const double *values);

  /* For a plan with `device_fields`. */
  dgm_status (*exchange_on_device)(dgm_engine *engine, const dgm_nodal_exchange *exchange);

  /* The system's transform: take a sample into one row; add the first rows to the sums; and copy
   * the sums of consecutive taps to the host. */
  dgm_status (*tap)(dgm_engine *engine, int row);
  dgm_status (*fold)(dgm_engine *engine, int rows);
  dgm_status (*read_sums)(dgm_engine *engine, int64_t first_tap, int count, double (*sums)[2][2]);
} dgm_mesh_ops;

static inline dgm_history dgm_history_of(const dgm_system *system, const dgm_plan *plan,
                                         const double *table, const dgm_stage *stage) {
  if (plan->history_steps == 0 || stage->amplitude_row == DGM_NO_SOURCES) return (dgm_history){0};
  return (dgm_history){.amplitudes = table,
                       .signals = system->signal_count,
                       .row = stage->amplitude_row,
                       .stride = DGM_STAGES,
                       .ring = (int32_t)dgm_ring_rows(plan),
                       .steps = plan->history_steps,
                       .steps_per_second = 1 / plan->time_step,
                       .factor = 1 / stage->scale};
}

/* Given the engine's own table of amplitudes, and its ladders' currents by dgm_vector. */
static inline dgm_seam_stage dgm_seam_stage_of(const dgm_system *system, const dgm_plan *plan,
                                               const double *table, double *const currents[2],
                                               const dgm_stage *stage) {
  return (dgm_seam_stage){.vector = stage->in,
                          .history = dgm_history_of(system, plan, table, stage),
                          .in = currents[stage->in],
                          .state = currents[DGM_STATE],
                          .out = currents[!stage->in],
                          .keep = stage->keep,
                          .scale = stage->scale};
}

const dgm_mesh_ops *dgm_cpu_mesh_ops(void);

/* NULL in a build without CUDA. */
const dgm_mesh_ops *dgm_gpu_mesh_ops(void);

#endif
