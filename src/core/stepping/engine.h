/* What a back end does. An engine holds two state vectors and its own copy of a system's tables,
 * all in one block of memory that is planned beforehand. Its calls take effect in order, but may
 * return earlier; those that hand values to the host wait for them. None allocates. */
#ifndef DGM_STEPPING_ENGINE_H
#define DGM_STEPPING_ENGINE_H

#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  DGM_STAGES = 4,
  DGM_NO_SOURCES = -1,
  DGM_TRANSFER_VALUES = 1 << 20, /* The most that one gather or scatter moves. */
};

typedef enum dgm_vector { DGM_STATE = 0, DGM_SCRATCH = 1 } dgm_vector;

/* other vector = keep * state + scale * L in + the source terms, each times its amplitude.
 * `keep` is 1 or 0. */
typedef struct dgm_stage {
  dgm_vector in;
  double keep, scale;
  int amplitude_row; /* Or DGM_NO_SOURCES. */
} dgm_stage;

typedef struct dgm_engine_ops dgm_engine_ops;

/* The first member of each back end's own structure. */
typedef struct dgm_engine {
  const dgm_engine_ops *ops;
  dgm_context *context;
  int64_t bytes; /* As allocated. */
} dgm_engine;

struct dgm_engine_ops {
  /* Given the plan's precision, threads, buffered_steps and the kernel asked for, fills in kernel,
   * device, planned_bytes, workspace_bytes and seconds_per_step. Works without the device. */
  dgm_status (*plan)(dgm_context *context, const dgm_system *system, dgm_plan *plan);

  /* Both vectors start as zero. The system outlives the engine. A plan that does not fit in the
   * free memory fails at once with DGM_ERR_MEMORY. On failure nothing is left to destroy. */
  dgm_status (*create)(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                       dgm_engine **engine);
  void (*destroy)(dgm_engine *engine);

  dgm_status (*stage)(dgm_engine *engine, const dgm_stage *stage);

  /* Replaces the table [DGM_STAGES * buffered_steps][signal]. */
  dgm_status (*set_amplitudes)(dgm_engine *engine, const double *amplitudes);

  /* Evaluates the probes on the state into one row of a buffer [buffered_steps][probe][3][E, H]. */
  dgm_status (*sample)(dgm_engine *engine, int row);
  dgm_status (*read_samples)(dgm_engine *engine, int first_row, int count, double *rows);

  /* Of the state, summed in double precision and in a fixed order. */
  dgm_status (*energy)(dgm_engine *engine, double *energy);

  /* Copy the state's coefficients in the listed slots to and from the host. */
  dgm_status (*gather)(dgm_engine *engine, int count, const int32_t *slots, double *values);
  dgm_status (*scatter)(dgm_engine *engine, int count, const int32_t *slots, const double *values);

  dgm_status (*synchronize)(dgm_engine *engine);
};

const dgm_engine_ops *dgm_cpu_engine(void);

/* NULL in a build without CUDA. */
const dgm_engine_ops *dgm_gpu_engine(void);

/* NULL if there is a usable GPU, otherwise the reason why not. */
const char *dgm_gpu_obstacle(void);

#ifdef __cplusplus
}
#endif
#endif
