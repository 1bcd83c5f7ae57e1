/* The CPU engine: memory, sources, probes and transfers around the kernels. Tables that no sweep
 * streams through, such as the sources' and the probes', are read where the system keeps them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/arena.h"
#include "core/base/memory.h"
#include "cpu/cpu.h"
#include "cpu/team.h"

/* Typical sizes: what a system reports includes cache that other programs or guests hold. */
enum {
  CORE_CACHE_BYTES = 1 << 20,
  CACHE_BYTES_PER_THREAD = 6 << 20,
  SHARED_CACHE_BYTES = 32 << 20
};

typedef struct cpu_engine {
  dgm_engine base;
  const dgm_system *system;
  const dgm_instruction_set *set;
  void *memory;
  dgm_team team;
  dgm_pairs vectors[2]; /* By dgm_vector. */
  dgm_cpu_tables tables;
  int64_t amplitude_count;
  double *amplitudes;
  double *samples;
  double *energies; /* Of each run of DGM_SLOT_ALIGNMENT slots. */
} cpu_engine;

static void take_pairs(dgm_arena *arena, dgm_pairs *pairs, int64_t slots) {
  pairs->data = dgm_arena_take(arena, slots, dgm_pairs_slot_bytes(pairs));
}

static int64_t count_unknowns(const dgm_system *system) {
  int64_t elements = 0;
  for (int g = 0; g < system->group_count; g++) elements += system->groups[g].count;
  return elements * dgm_system_slot_values(system);
}

/* Returns the bytes that do not grow with the mesh. */
static int64_t lay_out(cpu_engine *e, const dgm_plan *plan, dgm_arena *arena) {
  const dgm_system *system = e->system;
  const bool single = plan->precision == DGM_SINGLE;
  const int lanes = e->set->vector_bytes / (int)(2 * (single ? sizeof(float) : sizeof(double)));
  e->team.threads = dgm_team_size(plan->threads, count_unknowns(system));
  e->amplitude_count = (int64_t)DGM_STAGES * plan->buffered_steps * system->signal_count;
  DGM_TAKE(arena, e->team.shares, e->team.threads);
  DGM_TAKE(arena, e->tables.tet, 1);
  DGM_TAKE(arena, e->amplitudes, e->amplitude_count);
  DGM_TAKE(arena, e->samples, (int64_t)plan->buffered_steps * system->probe_count * 6);
  const int64_t workspace = arena->used;

  e->tables.media = (dgm_pairs){NULL, single, 1, sizeof(dgm_medium) / sizeof(double[2])};
  e->tables.metrics = (dgm_pairs){NULL, single, lanes, 3};
  take_pairs(arena, &e->tables.media, system->medium_count);
  take_pairs(arena, &e->tables.metrics, system->slot_count);
  DGM_TAKE(arena, e->tables.links, system->slot_count);
  DGM_TAKE(arena, e->tables.distant, system->slot_count);
  DGM_TAKE(arena, e->tables.medium_of, system->slot_count);
  DGM_TAKE(arena, e->energies, system->slot_count / DGM_SLOT_ALIGNMENT);
  for (int v = 0; v < 2; v++) {
    e->vectors[v] = (dgm_pairs){NULL, single, lanes, 3 * system->reference->nodes};
    take_pairs(arena, &e->vectors[v], system->slot_count);
  }
  return workspace;
}

static dgm_status make_plan(dgm_context *context, const dgm_system *system, dgm_plan *plan) {
  if (plan->kernel == DGM_KERNEL_CUBLAS)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the kernel \"cublas\" runs only on a GPU, and the back end is the CPU; choose "
                    "the kernel \"auto\" or \"fused\", or the GPU back end");
  cpu_engine e = {.system = system, .set = dgm_cpu_instruction_set(0)};
  dgm_arena arena = {0};
  plan->workspace_bytes = lay_out(&e, plan, &arena);
  plan->planned_bytes = arena.used;
  plan->kernel = DGM_KERNEL_FUSED;
  (void)snprintf(plan->device, sizeof plan->device, "%s", e.set->name);
  return DGM_OK;
}

/* A task whose items are the blocks that hold `slots` slots. */
static dgm_task over_blocks(const cpu_engine *e, int32_t slots,
                            void (*work)(void *, int64_t, int64_t), void *data) {
  const int lanes = e->vectors[DGM_STATE].lanes;
  return (dgm_task){.work = work,
                    .data = data,
                    .items = dgm_round_up(slots, lanes) / lanes,
                    .item_values = lanes * dgm_system_slot_values(e->system)};
}

static uint8_t find_distant_faces(const cpu_engine *e, int32_t slot) {
  const int64_t reach = DGM_REACH_BYTES / dgm_pairs_slot_bytes(&e->vectors[DGM_STATE]);
  uint8_t distant = 0;
  for (int face = 0; face < 4; face++) {
    const uint32_t link = e->system->links[slot][face];
    if (link != dgm_system_wall(e->system) && llabs((int64_t)(link / 4) - slot) > reach)
      distant |= 1U << face;
  }
  return distant;
}

static void fill_blocks(void *engine, int64_t first_block, int64_t end_block) {
  const cpu_engine *e = engine;
  const int lanes = e->vectors[DGM_STATE].lanes;
  const int64_t first = first_block * lanes, end = end_block * lanes;
  const int64_t slot_bytes = dgm_pairs_slot_bytes(&e->vectors[DGM_STATE]);
  for (int v = 0; v < 2; v++)
    memset((char *)e->vectors[v].data + first * slot_bytes, 0, (end - first) * slot_bytes);
  for (int32_t slot = (int32_t)first; slot < end; slot++) {
    memcpy(e->tables.links[slot], e->system->links[slot], sizeof *e->tables.links);
    e->tables.distant[slot] = find_distant_faces(e, slot);
    e->tables.medium_of[slot] = e->system->medium_of[slot];
    dgm_pairs_set(&e->tables.metrics, slot, e->system->metrics[slot]);
  }
}

static void fill_tables(cpu_engine *e) {
  const dgm_system *system = e->system;
  dgm_tet_pattern_fill(system->reference, e->set->vector_bytes, e->tables.tet);
  for (int32_t m = 0; m < system->medium_count; m++)
    dgm_pairs_set(&e->tables.media, m, (const double *)&system->media[m]);
  const dgm_task task = over_blocks(e, system->slot_count, fill_blocks, e);
  dgm_team_place(&e->team, &task);
}

/* Linux promises more memory than it has and kills the program that uses it, so ask first. */
static dgm_status map_memory(dgm_context *context, int64_t bytes, void **memory) {
  const char *remedies = "use a coarser mesh, a lower order or single precision";
  const int64_t available = dgm_available_memory();
  if (bytes > available)
    return dgm_fail(context, DGM_ERR_MEMORY,
                    "the solver needs %.3g GB of memory and only %.3g GB is available; %s",
                    (double)bytes / 1e9, (double)available / 1e9, remedies);
  *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (*memory == MAP_FAILED)
    return dgm_fail(context, DGM_ERR_MEMORY,
                    "the system refused the %.3g GB of memory that the solver needs; raise the "
                    "limit that `ulimit -v` shows, or %s",
                    (double)bytes / 1e9, remedies);
#ifdef MADV_HUGEPAGE
  madvise(*memory, bytes, MADV_HUGEPAGE); /* Only a hint. */
#endif
  return DGM_OK;
}

dgm_status dgm_cpu_create(dgm_context *context, const dgm_instruction_set *set,
                          const dgm_system *system, const dgm_plan *plan, dgm_engine **engine) {
  cpu_engine *e;
  *engine = NULL;
  DGM_TRY(DGM_NEW(context, e, 1));
  *e = (cpu_engine){.base = {dgm_cpu_engine(), context, 0}, .system = system, .set = set};
  dgm_arena arena = {0};
  lay_out(e, plan, &arena);
  e->base.bytes = arena.used;
  const dgm_status status = map_memory(context, e->base.bytes, &e->memory);
  if (status != DGM_OK) {
    free(e);
    return status;
  }
  lay_out(e, plan, &(dgm_arena){.base = e->memory});
  fill_tables(e);
  *engine = &e->base;
  return DGM_OK;
}

static dgm_status create(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                         dgm_engine **engine) {
  return dgm_cpu_create(context, dgm_cpu_instruction_set(0), system, plan, engine);
}

static void destroy(dgm_engine *engine) {
  if (!engine) return;
  munmap(((cpu_engine *)engine)->memory, engine->bytes);
  free(engine);
}

static int32_t first_term_from(const dgm_system *system, int32_t slot) {
  int32_t low = 0, high = system->term_count;
  while (low < high) {
    const int32_t middle = low + (high - low) / 2;
    if (system->terms[middle].slot < slot)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

typedef struct stage_job {
  const cpu_engine *engine;
  const dgm_group *group;
  const dgm_pairs *out;
  const double *amplitudes; /* NULL without sources. */
  dgm_sweep sweep;
} stage_job;

static void step_blocks(void *data, int64_t first_block, int64_t end_block) {
  const stage_job *job = data;
  const dgm_system *system = job->engine->system;
  const int32_t first = job->group->first + (int32_t)first_block * job->out->lanes;
  const int32_t end = job->group->first + (int32_t)end_block * job->out->lanes;
  job->engine->set->tet_stage[job->out->single](&job->sweep, first, end);
  if (!job->amplitudes) return;
  for (int32_t t = first_term_from(system, first);
       t < system->term_count && system->terms[t].slot < end; t++)
    dgm_fields_add(job->out, system->terms[t].slot, job->amplitudes[system->terms[t].signal],
                   system->term_rates + t * dgm_system_slot_values(system));
}

static dgm_status take_stage(dgm_engine *engine, const dgm_stage *stage) {
  cpu_engine *e = (cpu_engine *)engine;
  const dgm_system *system = e->system;
  stage_job job = {.engine = e,
                   .out = &e->vectors[stage->in == DGM_STATE ? DGM_SCRATCH : DGM_STATE]};
  if (stage->amplitude_row != DGM_NO_SOURCES)
    job.amplitudes = e->amplitudes + (int64_t)stage->amplitude_row * system->signal_count;
  const int64_t threads = e->team.threads;
  job.sweep = (dgm_sweep){
      .tables = &e->tables,
      .in = e->vectors[stage->in].data,
      .state = e->vectors[DGM_STATE].data,
      .out = job.out->data,
      .keep = stage->keep,
      .scale = stage->scale,
      .slot_count = system->slot_count,
      .backwards = stage->in == DGM_SCRATCH, /* Start on what the last stage left in the cache. */
      .prefetches = e->base.bytes > threads * CORE_CACHE_BYTES,
      .streams = stage->in == DGM_STATE &&
                 e->base.bytes > SHARED_CACHE_BYTES + threads * CACHE_BYTES_PER_THREAD};
  for (int g = 0; g < system->group_count; g++) {
    job.group = &system->groups[g];
    dgm_task task = over_blocks(e, job.group->count, step_blocks, &job);
    task.backwards = job.sweep.backwards;
    dgm_team_run(&e->team, &task);
  }
  return DGM_OK;
}

static dgm_status set_amplitudes(dgm_engine *engine, const double *amplitudes) {
  cpu_engine *e = (cpu_engine *)engine;
  if (e->amplitude_count > 0)
    memcpy(e->amplitudes, amplitudes, e->amplitude_count * sizeof *amplitudes);
  return DGM_OK;
}

static double *sample_row(const cpu_engine *e, int row) {
  return e->samples + (int64_t)row * e->system->probe_count * 6;
}

typedef struct sample_job {
  const cpu_engine *engine;
  double *row;
} sample_job;

static void sample_probes(void *data, int64_t first, int64_t end) {
  const sample_job *job = data;
  const dgm_system *system = job->engine->system;
  for (int64_t p = first; p < end; p++)
    dgm_fields_evaluate(&job->engine->vectors[DGM_STATE], system->probe_slots[p],
                        system->probe_weights + p * system->reference->nodes, job->row + 6 * p);
}

static dgm_status sample(dgm_engine *engine, int row) {
  cpu_engine *e = (cpu_engine *)engine;
  sample_job job = {e, sample_row(e, row)};
  dgm_team_run(&e->team, &(dgm_task){.work = sample_probes,
                                     .data = &job,
                                     .items = e->system->probe_count,
                                     .item_values = dgm_system_slot_values(e->system)});
  return DGM_OK;
}

static dgm_status read_samples(dgm_engine *engine, int first_row, int count, double *rows) {
  const cpu_engine *e = (cpu_engine *)engine;
  const double *first = sample_row(e, first_row), *end = sample_row(e, first_row + count);
  if (end > first) memcpy(rows, first, (end - first) * sizeof *rows);
  return DGM_OK;
}

typedef struct energy_job {
  const cpu_engine *engine;
  const dgm_group *group;
} energy_job;

static void measure_runs(void *data, int64_t first_run, int64_t end_run) {
  const energy_job *job = data;
  const cpu_engine *e = job->engine;
  for (int64_t run = first_run; run < end_run; run++) {
    const int32_t first = job->group->first + (int32_t)run * DGM_SLOT_ALIGNMENT;
    const int32_t end =
        (int32_t)dgm_min(first + DGM_SLOT_ALIGNMENT, job->group->first + job->group->count);
    e->energies[run] = e->set->tet_energy(e->system, &e->vectors[DGM_STATE], first, end);
  }
}

static dgm_status measure_energy(dgm_engine *engine, double *energy) {
  cpu_engine *e = (cpu_engine *)engine;
  *energy = 0;
  for (int g = 0; g < e->system->group_count; g++) {
    energy_job job = {e, &e->system->groups[g]};
    const dgm_task task = {
        .work = measure_runs,
        .data = &job,
        .items = dgm_round_up(job.group->count, DGM_SLOT_ALIGNMENT) / DGM_SLOT_ALIGNMENT,
        .item_values = DGM_SLOT_ALIGNMENT * dgm_system_slot_values(e->system)};
    dgm_team_run(&e->team, &task);
    for (int64_t run = 0; run < task.items; run++) *energy += e->energies[run];
  }
  return DGM_OK;
}

static dgm_status gather(dgm_engine *engine, int count, const int32_t *slots, double *values) {
  const cpu_engine *e = (cpu_engine *)engine;
  for (int i = 0; i < count; i++)
    dgm_fields_get(&e->vectors[DGM_STATE], slots[i],
                   values + i * dgm_system_slot_values(e->system));
  return DGM_OK;
}

static dgm_status scatter(dgm_engine *engine, int count, const int32_t *slots,
                          const double *values) {
  const cpu_engine *e = (cpu_engine *)engine;
  for (int i = 0; i < count; i++)
    dgm_fields_set(&e->vectors[DGM_STATE], slots[i],
                   values + i * dgm_system_slot_values(e->system));
  return DGM_OK;
}

/* Every call is done when it returns. */
static dgm_status synchronize(dgm_engine *engine) {
  (void)engine;
  return DGM_OK;
}

const dgm_engine_ops *dgm_cpu_engine(void) {
  static const dgm_engine_ops ops = {
      .plan = make_plan,
      .create = create,
      .destroy = destroy,
      .stage = take_stage,
      .set_amplitudes = set_amplitudes,
      .sample = sample,
      .read_samples = read_samples,
      .energy = measure_energy,
      .gather = gather,
      .scatter = scatter,
      .synchronize = synchronize,
  };
  return &ops;
}
