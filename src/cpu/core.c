#include "cpu/core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/memory.h"
#include "cpu/cpu.h"

dgm_status dgm_cpu_describe(dgm_context *context, dgm_plan *plan) {
  if (plan->kernel == DGM_KERNEL_CUBLAS)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the kernel \"cublas\" runs only on a GPU, and the back end is the CPU; choose "
                    "the kernel \"auto\" or \"fused\", or the GPU back end");
  plan->kernel = DGM_KERNEL_FUSED;
  (void)snprintf(plan->device, sizeof plan->device, "%s", dgm_cpu_instruction_set(0)->name);
  return DGM_OK;
}

void dgm_cpu_core_lay_out(dgm_cpu_core *core, const dgm_plan *plan, int64_t unknowns, int signals,
                          int64_t sample_values, dgm_arena *arena) {
  core->team.threads = dgm_team_size(plan->threads, unknowns);
  core->signals = signals;
  core->sample_values = sample_values;
  DGM_TAKE(arena, core->team.shares, core->team.threads);
  DGM_TAKE(arena, core->amplitudes, dgm_amplitude_rows(plan) * signals);
  DGM_TAKE(arena, core->samples, plan->buffered_steps * sample_values);
}

/* Linux promises more memory than it has and kills the program that uses it, so ask first. */
static dgm_status map_memory(dgm_cpu_core *core, int64_t bytes, const char *remedies) {
  dgm_context *context = core->engine.context;
  const int64_t available = dgm_available_memory();
  if (bytes > available)
    return dgm_fail(context, DGM_ERR_MEMORY,
                    "the solver needs %.3g GB of memory and only %.3g GB is available; %s",
                    (double)bytes / 1e9, (double)available / 1e9, remedies);
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return dgm_fail(context, DGM_ERR_MEMORY,
                    "the system refused the %.3g GB of memory that the solver needs; raise the "
                    "limit that `ulimit -v` shows, or %s",
                    (double)bytes / 1e9, remedies);
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE); /* Only a hint. */
#endif
  core->memory = memory;
  return DGM_OK;
}

static void clear_pieces(void *block, int64_t first, int64_t end) {
  memset((char *)block + first * DGM_ARENA_ALIGNMENT, 0, (end - first) * DGM_ARENA_ALIGNMENT);
}

dgm_status dgm_cpu_core_allocate(dgm_cpu_core *core, int64_t bytes, dgm_loan loan,
                                 const char *remedies) {
  core->engine.bytes = bytes;
  if (!loan.block) return map_memory(core, bytes, remedies);
  core->memory = loan.block;
  core->is_lent = true;
  /* By all threads, so that fresh pages do not all land near one. */
  dgm_team_place(&core->team, &(dgm_task){.work = clear_pieces,
                                          .data = loan.block,
                                          .items = bytes / DGM_ARENA_ALIGNMENT,
                                          .item_values = DGM_ARENA_ALIGNMENT / sizeof(double)});
  return DGM_OK;
}

void dgm_cpu_core_destroy(dgm_engine *engine) {
  const dgm_cpu_core *core = (dgm_cpu_core *)engine;
  if (!core->is_lent) munmap(core->memory, engine->bytes);
  free(engine);
}

const double *dgm_cpu_amplitudes(const dgm_cpu_core *core, const dgm_stage *stage) {
  if (stage->amplitude_row == DGM_NO_SOURCES) return NULL;
  return core->amplitudes + stage->amplitude_row * core->signals;
}

double *dgm_cpu_sample_row(const dgm_cpu_core *core, int row) {
  return core->samples + row * core->sample_values;
}

dgm_status dgm_cpu_set_amplitudes(dgm_engine *engine, int first_row, int count,
                                  const double *rows) {
  const dgm_cpu_core *core = (dgm_cpu_core *)engine;
  memcpy(core->amplitudes + first_row * core->signals, rows, count * core->signals * sizeof *rows);
  return DGM_OK;
}

dgm_status dgm_cpu_read_samples(dgm_engine *engine, int first_row, int count, double *rows) {
  const dgm_cpu_core *core = (dgm_cpu_core *)engine;
  memcpy(rows, dgm_cpu_sample_row(core, first_row), count * core->sample_values * sizeof *rows);
  return DGM_OK;
}

/* Every call is done when it returns. */
dgm_status dgm_cpu_synchronize(dgm_engine *engine) {
  (void)engine;
  return DGM_OK;
}
