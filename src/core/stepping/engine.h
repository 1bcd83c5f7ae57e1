/* What a back end does for any linear system. An engine holds two state vectors and its tables,
 * all in one block of memory that is planned beforehand. Its calls take effect in order, but may
 * return earlier; those that hand values to the host wait for them. None allocates. */
#ifndef DGM_STEPPING_ENGINE_H
#define DGM_STEPPING_ENGINE_H

#include "core/base/context.h"
#include "core/base/numbers.h"
#include "dgmaxwell/embedding.h"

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

/* What a host gives an engine in place of its own. Zero is nothing. */
typedef struct dgm_loan {
  void *block; /* Of the planned size, and not zeroed. */
  bool has_stream;
  void *stream;
} dgm_loan;

typedef struct dgm_engine_ops dgm_engine_ops;

/* The first member of each back end's own structure. */
typedef struct dgm_engine {
  const dgm_engine_ops *ops;
  dgm_context *context;
  int64_t bytes; /* As allocated. */
  void *stream;  /* On a GPU. */
} dgm_engine;

struct dgm_engine_ops {
  void (*destroy)(dgm_engine *engine);

  dgm_status (*stage)(dgm_engine *engine, const dgm_stage *stage);

  /* Replaces `count` rows of the table [dgm_amplitude_rows()][signal]. Up to DGM_STAGES rows are
   * sent without waiting for earlier work. */
  dgm_status (*set_amplitudes)(dgm_engine *engine, int first_row, int count, const double *rows);

  /* Evaluates what is recorded of the state into one row of a buffer [buffered_steps][value]. */
  dgm_status (*sample)(dgm_engine *engine, int row);
  dgm_status (*read_samples)(dgm_engine *engine, int first_row, int count, double *rows);

  /* A positive quadratic form of the state, summed in double precision and in a fixed order. */
  dgm_status (*energy)(dgm_engine *engine, double *energy);

  dgm_status (*synchronize)(dgm_engine *engine);
};

/* A ring with a row for each stage of each step. It is filled a buffer at a time, and keeps the
 * history behind that. */
static inline int64_t dgm_ring_rows(const dgm_plan *plan) {
  return DGM_STAGES *
         dgm_round_up(plan->buffered_steps + (int64_t)plan->history_steps, plan->buffered_steps);
}

/* The last row is for the right-hand side alone. */
static inline int64_t dgm_amplitude_rows(const dgm_plan *plan) { return dgm_ring_rows(plan) + 1; }

static inline int dgm_real_bytes(dgm_precision precision) {
  return precision == DGM_SINGLE ? 4 : 8;
}

/* NULL if there is a usable GPU, otherwise the reason why not. */
const char *dgm_gpu_obstacle(void);

int dgm_gpu_count(void);

/* Refuses the argument `name` unless both ends of its bytes are in that device's memory. */
dgm_status dgm_gpu_check_memory(dgm_context *context, int device, const char *name,
                                const void *address, int64_t bytes);

/* Makes a device current, unless it is negative, and returns the one to go back to. If that fails,
 * so does the next use of the device's stream. */
int dgm_gpu_enter(int device);
void dgm_gpu_leave(const int *previous);

/* Makes a device current until the enclosing block ends. */
#define DGM_USE_DEVICE(device) \
  const int previous_device_ __attribute__((cleanup(dgm_gpu_leave), unused)) = dgm_gpu_enter(device)

#ifdef __cplusplus
}
#endif
#endif
