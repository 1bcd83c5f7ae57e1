/* The CPU engine: memory, sources, probes and transfers around the kernels. Tables that no sweep
 * streams through, such as the sources' and the probes', are read where the system keeps them. */
#include <stdlib.h>
#include <string.h>

#include "cpu/core.h"
#include "cpu/cpu.h"
#include "cpu/parts.h"
#include "cpu/transform.h"

/* Typical sizes: what a system reports includes cache that other programs or guests hold. */
enum {
  CORE_CACHE_BYTES = 1 << 20,
  CACHE_BYTES_PER_THREAD = 6 << 20,
  SHARED_CACHE_BYTES = 32 << 20
};

typedef struct cpu_engine {
  dgm_cpu_core core;
  const dgm_system *system;
  dgm_plan plan;
  const dgm_instruction_set *set;
  dgm_pairs media, extras, tensors;
  dgm_shortcuts shortcuts;
  double *ladder_currents[2]; /* By dgm_vector. */
  dgm_transform_buffers transform;
  dgm_cpu_part parts[DGM_CELL_SHAPES]; /* Zero for a shape that the mesh lacks. */
  double *energies;                    /* Of each run of DGM_SLOT_ALIGNMENT slots in a group. */
} cpu_engine;

/* Returns the bytes that do not grow with the mesh. */
static int64_t lay_out(cpu_engine *e, const dgm_plan *plan, dgm_arena *arena) {
  const dgm_system *system = e->system;
  const bool single = plan->precision == DGM_SINGLE;
  dgm_cpu_core_lay_out(&e->core, plan, dgm_system_unknowns(system), system->signal_count,
                       6 * (int64_t)system->probe_count, arena);
  int64_t workspace = arena->used, most_slots = 0;
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    if (!system->parts[shape].reference) continue;
    workspace +=
        dgm_cpu_part_lay_out(&e->parts[shape], system, shape, single, e->set->vector_bytes, arena);
    most_slots = dgm_max(most_slots, system->parts[shape].slot_count);
  }
  e->media = dgm_pairs_take(arena, single, 1, sizeof(dgm_medium) / sizeof(double[2]),
                            system->medium_count);
  e->extras = dgm_pairs_take(arena, single, 1, DGM_EXTRA_PAIRS, system->extra_count);
  e->tensors = dgm_pairs_take(arena, single, 1, sizeof(dgm_tensor) / sizeof(double[2]),
                              system->tensor_count + 1L);
  e->shortcuts = dgm_take_shortcuts(system, arena);
  for (int v = 0; v < 2; v++) DGM_TAKE(arena, e->ladder_currents[v], system->ladder_current_count);
  dgm_transform_lay_out(&system->transform, &e->transform, arena);
  DGM_TAKE(arena, e->energies, most_slots / DGM_SLOT_ALIGNMENT);
  return workspace;
}

static dgm_status make_plan(dgm_context *context, const dgm_system *system, dgm_plan *plan) {
  cpu_engine e = {.system = system, .set = dgm_cpu_instruction_set(0)};
  dgm_arena arena = {0};
  plan->workspace_bytes = lay_out(&e, plan, &arena);
  plan->planned_bytes = arena.used;
  return dgm_cpu_describe(context, plan);
}

static void fill_tables(cpu_engine *e) {
  for (int32_t m = 0; m < e->system->medium_count; m++)
    dgm_pairs_set(&e->media, m, (const double *)&e->system->media[m]);
  for (int32_t m = 0; m < e->system->extra_count; m++)
    dgm_pairs_set(&e->extras, m, (const double *)e->system->extras[m]);
  static const dgm_tensor NEUTRAL = {[DGM_MIX] = {[0] = {1, 1}, [4] = {1, 1}, [8] = {1, 1}}};
  for (int32_t m = 0; m <= e->system->tensor_count; m++)
    dgm_pairs_set(&e->tensors, m,
                  (const double *)(m < e->system->tensor_count ? e->system->tensors[m] : NEUTRAL));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    if (e->parts[shape].host) dgm_cpu_part_fill(&e->parts[shape], &e->core.team);
}

static int32_t first_term_from(const dgm_part *part, int32_t slot) {
  int32_t low = 0, high = part->term_count;
  while (low < high) {
    const int32_t middle = low + (high - low) / 2;
    if (part->terms[middle].slot < slot)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

typedef struct stage_job {
  dgm_stage_kernel *kernel;
  const dgm_pairs *out;
  const double *amplitudes; /* NULL without sources. */
  dgm_sweep sweep;
} stage_job;

static void step_blocks(void *data, int64_t first_block, int64_t end_block) {
  const stage_job *job = data;
  const dgm_part *part = job->sweep.part->host;
  const int32_t start = part->groups[job->sweep.group].first;
  const int32_t first = start + (int32_t)first_block * job->out->lanes;
  const int32_t end = start + (int32_t)end_block * job->out->lanes;
  job->kernel(&job->sweep, first, end);
  if (!job->amplitudes) return;
  for (int32_t t = first_term_from(part, first); t < part->term_count && part->terms[t].slot < end;
       t++) {
    const double amplitude = job->amplitudes[part->terms[t].signal];
    if (amplitude != 0)
      dgm_fields_add(job->out, part->terms[t].slot, amplitude,
                     part->term_rates + t * dgm_part_slot_values(part));
  }
}

static void step_group(cpu_engine *e, const dgm_stage *stage, dgm_shape shape,
                       dgm_group_index group) {
  const dgm_cpu_part *part = &e->parts[shape];
  const int64_t threads = e->core.team.threads, bytes = e->core.engine.bytes;
  stage_job job = {.kernel = e->set->stages[e->media.single][shape],
                   .out = &part->vectors[stage->in == DGM_STATE ? DGM_SCRATCH : DGM_STATE],
                   .amplitudes = dgm_cpu_amplitudes(&e->core, stage)};
  job.sweep = (dgm_sweep){
      .part = part,
      .group = group,
      .media = e->media.data,
      .extras = e->extras.data,
      .tensors = e->tensors.data,
      .input = stage->in,
      .in = part->vectors[stage->in].data,
      .state = part->vectors[DGM_STATE].data,
      .out = job.out->data,
      .keep = stage->keep,
      .scale = stage->scale,
      .slot_count = part->host->slot_count,
      .backwards = stage->in == DGM_SCRATCH, /* Start on what the last stage left in the cache. */
      .prefetches = bytes > threads * CORE_CACHE_BYTES,
      .streams =
          stage->in == DGM_STATE && bytes > SHARED_CACHE_BYTES + threads * CACHE_BYTES_PER_THREAD};
  dgm_task task = dgm_cpu_part_task(part, part->host->groups[group].count, step_blocks, &job);
  task.backwards = job.sweep.backwards;
  dgm_team_run(&e->core.team, &task);
}

typedef struct ghost_job {
  const cpu_engine *engine;
  const dgm_stage *stage;
} ghost_job;

static void fill_ghosts(void *data, int64_t first, int64_t end) {
  const ghost_job *job = data;
  const cpu_engine *e = job->engine;
  const dgm_seam_stage stage =
      dgm_seam_stage_of(e->system, &e->plan, e->core.amplitudes, e->ladder_currents, job->stage);
  e->set->fill_ghosts(e->system, e->parts, &e->shortcuts, &stage, (int32_t)first, (int32_t)end);
}

static dgm_status take_stage(dgm_engine *engine, const dgm_stage *stage) {
  cpu_engine *e = (cpu_engine *)engine;
  if (e->system->ghost_count > 0)
    dgm_team_run(&e->core.team, &(dgm_task){.work = fill_ghosts,
                                            .data = &(ghost_job){e, stage},
                                            .items = e->system->ghost_count,
                                            .item_values = 6 * (int64_t)e->system->most_nodes});
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    for (int group = 0; group < DGM_GROUPS; group++)
      if (e->system->parts[shape].groups[group].count > 0) step_group(e, stage, shape, group);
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
    dgm_fields_evaluate(&job->engine->parts[system->probes[p].shape].vectors[DGM_STATE],
                        system->probes[p].slot, system->probe_weights + p * system->most_nodes,
                        job->row + 6 * p);
}

static dgm_status sample(dgm_engine *engine, int row) {
  cpu_engine *e = (cpu_engine *)engine;
  sample_job job = {e, dgm_cpu_sample_row(&e->core, row)};
  dgm_team_run(&e->core.team, &(dgm_task){.work = sample_probes,
                                          .data = &job,
                                          .items = e->system->probe_count,
                                          .item_values = 6 * (int64_t)e->system->most_nodes});
  return DGM_OK;
}

typedef struct energy_job {
  const cpu_engine *engine;
  const dgm_cpu_part *part;
  const dgm_group *group;
} energy_job;

static void measure_runs(void *data, int64_t first_run, int64_t end_run) {
  const energy_job *job = data;
  for (int64_t run = first_run; run < end_run; run++) {
    const int32_t first = job->group->first + (int32_t)run * DGM_SLOT_ALIGNMENT;
    const int32_t end =
        (int32_t)dgm_min(first + DGM_SLOT_ALIGNMENT, job->group->first + job->group->count);
    job->engine->energies[run] = job->engine->set->energy(job->part, first, end);
  }
}

static double measure_group(cpu_engine *e, const dgm_cpu_part *part, const dgm_group *group) {
  energy_job job = {e, part, group};
  const dgm_task task = {
      .work = measure_runs,
      .data = &job,
      .items = dgm_round_up(group->count, DGM_SLOT_ALIGNMENT) / DGM_SLOT_ALIGNMENT,
      .item_values = DGM_SLOT_ALIGNMENT * dgm_part_slot_values(part->host)};
  dgm_team_run(&e->core.team, &task);
  double energy = 0;
  for (int64_t run = 0; run < task.items; run++) energy += e->energies[run];
  return energy;
}

static dgm_status measure_energy(dgm_engine *engine, double *energy) {
  cpu_engine *e = (cpu_engine *)engine;
  *energy = 0;
  for (const dgm_cpu_part *part = e->parts; part < e->parts + DGM_CELL_SHAPES; part++)
    for (int g = 0; g < DGM_GROUPS && part->host; g++)
      *energy += measure_group(e, part, &part->host->groups[g]);
  return DGM_OK;
}

static dgm_status gather(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                         const int32_t *slots, double *values) {
  const dgm_cpu_part *part = &((cpu_engine *)engine)->parts[shape];
  for (int i = 0; i < count; i++)
    dgm_fields_get(&part->vectors[vector], slots[i], values + i * dgm_part_slot_values(part->host));
  return DGM_OK;
}

static dgm_status scatter(dgm_engine *engine, dgm_shape shape, int count, const int32_t *slots,
                          const double *values) {
  const dgm_cpu_part *part = &((cpu_engine *)engine)->parts[shape];
  for (int i = 0; i < count; i++)
    dgm_fields_set(&part->vectors[DGM_STATE], slots[i],
                   values + i * dgm_part_slot_values(part->host));
  return DGM_OK;
}

static dgm_status add(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                      const int32_t *slots, const double *values) {
  const dgm_cpu_part *part = &((cpu_engine *)engine)->parts[shape];
  for (int i = 0; i < count; i++)
    dgm_fields_add(&part->vectors[vector], slots[i], 1,
                   values + i * dgm_part_slot_values(part->host));
  return DGM_OK;
}

static dgm_status tap(dgm_engine *engine, int row) {
  cpu_engine *e = (cpu_engine *)engine;
  dgm_cpu_tap(&e->core.team, &e->system->transform, &e->transform, e->parts, row);
  return DGM_OK;
}

static dgm_status fold(dgm_engine *engine, int rows) {
  cpu_engine *e = (cpu_engine *)engine;
  dgm_cpu_fold(&e->core.team, &e->system->transform, &e->transform, rows);
  return DGM_OK;
}

static dgm_status read_sums(dgm_engine *engine, int64_t first_tap, int count,
                            double (*sums)[2][2]) {
  const cpu_engine *e = (cpu_engine *)engine;
  const int64_t frequencies = e->system->transform.frequency_count;
  memcpy(sums, e->transform.sums + first_tap * frequencies, sizeof *sums * count * frequencies);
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
                          const dgm_system *system, const dgm_plan *plan, dgm_loan loan,
                          dgm_engine **engine) {
  cpu_engine *e;
  *engine = NULL;
  DGM_TRY(DGM_NEW(context, e, 1));
  *e = (cpu_engine){.core.engine = {.ops = &ENGINE_OPS, .context = context},
                    .system = system,
                    .plan = *plan,
                    .set = set};
  dgm_arena arena = {0};
  lay_out(e, plan, &arena);
  const dgm_status status = dgm_cpu_core_allocate(
      &e->core, arena.used, loan, "use a coarser mesh, a lower order or single precision");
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
                         dgm_loan loan, dgm_engine **engine) {
  return dgm_cpu_create(context, dgm_cpu_instruction_set(0), system, plan, loan, engine);
}

const dgm_mesh_ops *dgm_cpu_mesh_ops(void) {
  static const dgm_mesh_ops ops = {make_plan, create, gather, scatter,  add,
                                   NULL,      tap,    fold,   read_sums};
  return &ops;
}
