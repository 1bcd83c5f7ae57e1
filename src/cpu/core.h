/* What the CPU's engines have in common: one block of memory, the threads, and the buffers of
 * amplitudes and samples. */
#ifndef DGM_CPU_CORE_H
#define DGM_CPU_CORE_H

#include "core/base/arena.h"
#include "core/stepping/engine.h"
#include "cpu/team.h"

/* The first member of an engine. */
typedef struct dgm_cpu_core {
  dgm_engine engine;
  void *memory;
  bool is_lent;
  dgm_team team;
  int64_t signals, sample_values;
  double *amplitudes, *samples;
} dgm_cpu_core;

/* Fills in the plan's kernel and device, or refuses a kernel that needs a GPU. */
dgm_status dgm_cpu_describe(dgm_context *context, dgm_plan *plan);

void dgm_cpu_core_lay_out(dgm_cpu_core *core, const dgm_plan *plan, int64_t unknowns, int signals,
                          int64_t sample_values, dgm_arena *arena);

/* Takes zeroed memory: the loan's, or its own with the pages not yet placed. A failure's message
 * ends in `remedies`. */
dgm_status dgm_cpu_core_allocate(dgm_cpu_core *core, int64_t bytes, dgm_loan loan,
                                 const char *remedies);

/* A stage's row of amplitudes; NULL without sources. */
const double *dgm_cpu_amplitudes(const dgm_cpu_core *core, const dgm_stage *stage);
double *dgm_cpu_sample_row(const dgm_cpu_core *core, int row);

/* For dgm_engine_ops. */
void dgm_cpu_core_destroy(dgm_engine *engine);
dgm_status dgm_cpu_set_amplitudes(dgm_engine *engine, int first_row, int count, const double *rows);
dgm_status dgm_cpu_read_samples(dgm_engine *engine, int first_row, int count, double *rows);
dgm_status dgm_cpu_synchronize(dgm_engine *engine);

#endif
