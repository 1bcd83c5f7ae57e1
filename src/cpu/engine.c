/* The CPU engine: memory, sources, probes and transfers around the kernels. Tables that no sweep
 * streams through, such as the sources' and the probes', are read where the system keeps them. */
#include <stdlib.h>
#include <string.h>

#include "cpu/core.h"
#include "cpu/cpu.h"

/* Typical sizes: what a system reports includes cache that other programs or guests hold. */
enum {
  CORE_CACHE_BYTES = 1 << 20,
  CACHE_BYTES_PER_THREAD = 6 << 20,
  SHARED_CACHE_BYTES = 32 << 20
};

typedef struct cpu_engine {
  dgm_cpu_core core;
  const dgm_system *system;
  const dgm_instruction_set *set;
  dgm_pairs vectors[2]; /* By dgm_vector. */
  dgm_cpu_tables tables;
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
  dgm_cpu_core_lay_out(&e->core, plan, count_unknowns(system), system->signal_count,
                       6 * (int64_t)system->probe_count, arena);
  DGM_TAKE(arena, e->tables.tet, 1);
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
  cpu_engine e = {.system = system, .set = dgm_cpu_instruction_set(0)};
  dgm_arena arena = {0};
  plan->workspace_bytes = lay_out(&e, plan, &arena);
  plan->planned_bytes = arena.used;
  return dgm_cpu_describe(context, plan);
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
  dgm_team_place(&e->core.team, &task);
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
  job.amplitudes = dgm_cpu_amplitudes(&e->core, stage);
  const int64_t threads = e->core.team.threads;
  job.sweep = (dgm_sweep){
      .tables = &e->tables,
      .in = e->vectors[stage->in].data,
      .state = e->vectors[DGM_STATE].data,
      .out = job.out->data,
      .keep = stage->keep,
      .scale = stage->scale,
      .slot_count = system->slot_count,
      .backwards = stage->in == DGM_SCRATCH, /* Start on what the last stage left in the cache. */
      .prefetches = e->core.engine.bytes > threads * CORE_CACHE_BYTES,
      .streams = stage->in == DGM_STATE &&
                 e->core.engine.bytes > SHARED_CACHE_BYTES + threads * CACHE_BYTES_PER_THREAD};
  for (int g = 0; g < system->group_count; g++) {
    job.group = &system->groups[g];
    dgm_task task = over_blocks(e, job.group->count, step_blocks, &job);
    task.backwards = job.sweep.backwards;
    dgm_team_run(&e->core.team, &task);
  }
  return DGM_OK;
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
  sample_job job = {e, dgm_cpu_sample_row(&e->core, row)};
  dgm_team_run(&e->core.team, &(dgm_task){.work = sample_probes,
                                          .data = &job,
                                          .items = e->system->probe_count,
                                          .item_values = dgm_system_slot_values(e->system)});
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
    dgm_team_run(&e->core.team, &task);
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

static const dgm_engine_ops ENGINE_OPS = {.destroy = dgm_cpu_core_destroy,
                                          .stage = take_stage,
                                          .set_amplitudes = dgm_cpu_set_amplitudes,
                                          .sample = sample,
                                          .read_samples = dgm_cpu_read_samples,
                                          .energy = measure_energy,
                                          .synchronize = dgm_cpu_synchronize};

dgm_status dgm_cpu_create(dgm_context *context, const dgm_instruction_set *set,
                          const dgm_system *system, const dgm_plan *plan, dgm_engine **engine) {
  cpu_engine *e;
  *engine = NULL;
  DGM_TRY(DGM_NEW(context, e, 1));
  *e = (cpu_engine){.core.engine = {&ENGINE_OPS, context, 0}, .system = system, .set = set};
  dgm_arena arena = {0};
  lay_out(e, plan, &arena);
  const dgm_status status = dgm_cpu_core_allocate(
      &e->core, arena.used, "use a coarser mesh, a lower order or single precision");
  if (status != DGM_OK) {
    free(e);
    return status;
  }
  lay_out(e, plan, &(dgm_arena){.base = e->core.memory});
  fill_tables(e);
  *engine = &e->core.engine;
  return DGM_OK;
}

static dgm_status create(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                         dgm_engine **engine) {
  return dgm_cpu_create(context, dgm_cpu_instruction_set(0), system, plan, engine);
}

const dgm_mesh_ops *dgm_cpu_mesh_ops(void) {
  static const dgm_mesh_ops ops = {make_plan, create, gather, scatter};
  return &ops;
}
