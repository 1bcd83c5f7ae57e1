/* The CPU's engine for an operator. In double precision it holds no blocks of its own. */
#include "core/operator/engine.h"

#include <stdlib.h>

#include "cpu/core.h"
#include "cpu/cpu.h"

enum { SUMMED_TOGETHER = 1 << 14, ENTRIES_PER_UNKNOWN = 16 };

typedef struct cpu_engine {
  dgm_cpu_core core;
  const dgm_operator_system *system;
  bool single;
  dgm_operator_kernel *kernel;
  dgm_slot_tables tables;
  int64_t *first_values;
  float *single_values;
  void *vectors[2]; /* By dgm_vector. */
  double *sums;     /* Of each run of SUMMED_TOGETHER unknowns. */
} cpu_engine;

static int64_t count_sums(const cpu_engine *e) {
  return dgm_round_up(e->system->padded_unknowns, SUMMED_TOGETHER) / SUMMED_TOGETHER;
}

/* A slot's cost as the team counts it, in a mesh's unknowns. */
static int64_t slot_cost(const cpu_engine *e) {
  const dgm_operator *op = e->system->op;
  const int64_t entries = op->store.values.count / op->store.blocks.count;
  return dgm_max(dgm_operator_unknowns(op) / op->element_count, entries / ENTRIES_PER_UNKNOWN);
}

/* Returns the bytes that do not grow with the system. */
static int64_t lay_out(cpu_engine *e, const dgm_plan *plan, dgm_arena *arena) {
  const dgm_operator *op = e->system->op;
  e->single = plan->precision == DGM_SINGLE;
  dgm_cpu_core_lay_out(&e->core, plan, op->element_count * slot_cost(e), (int)op->signals.count,
                       op->recorded.count, arena);
  const int64_t workspace = arena->used;
  dgm_slot_tables_lay_out(&e->tables, e->system, arena);
  DGM_TAKE(arena, e->first_values, op->element_count);
  DGM_TAKE(arena, e->sums, count_sums(e));
  if (e->single) DGM_TAKE(arena, e->single_values, op->store.values.count + DGM_STORE_PADDING);
  for (int v = 0; v < 2; v++)
    e->vectors[v] =
        dgm_arena_take(arena, e->system->padded_unknowns, dgm_real_bytes(plan->precision));
  return workspace;
}

static dgm_status make_plan(dgm_context *context, const dgm_operator_system *system,
                            dgm_plan *plan) {
  cpu_engine e = {.system = system};
  dgm_arena arena = {0};
  plan->workspace_bytes = lay_out(&e, plan, &arena);
  plan->planned_bytes = arena.used;
  return dgm_cpu_describe(context, plan);
}

static double read_at(const cpu_engine *e, dgm_vector vector, int64_t position) {
  const void *values = e->vectors[vector];
  return e->single ? ((const float *)values)[position] : ((const double *)values)[position];
}

static void write_at(const cpu_engine *e, dgm_vector vector, int64_t position, double value) {
  if (e->single)
    ((float *)e->vectors[vector])[position] = (float)value;
  else
    ((double *)e->vectors[vector])[position] = value;
}

typedef struct stage_job {
  const cpu_engine *engine;
  dgm_operator_sweep sweep;
  dgm_vector out;
  const double *amplitudes;
} stage_job;

static void step_slots(void *data, int64_t first, int64_t end) {
  const stage_job *job = data;
  const dgm_operator_system *system = job->engine->system;
  for (int64_t g = 0; g < system->groups.count; g++) {
    const dgm_slot_group *group = &system->groups.items[g];
    const int64_t from = dgm_max(first - group->first_slot, 0);
    const int64_t to = dgm_min(end - group->first_slot, group->slots);
    if (from < to) job->engine->kernel(&job->sweep, group, (int32_t)from, (int32_t)to);
  }
}

static void add_sources(void *data, int64_t first, int64_t end) {
  const stage_job *job = data;
  const cpu_engine *e = job->engine;
  for (int64_t i = first; i < end; i++) {
    double sum;
    if (!dgm_sum_sources(e->system->sources, e->system->source_count, i, job->amplitudes, &sum))
      continue;
    const uint32_t position = e->tables.positions[e->system->sources[i].unknown];
    write_at(e, job->out, position, read_at(e, job->out, position) + sum);
  }
}

static dgm_status take_stage(dgm_engine *engine, const dgm_stage *stage) {
  cpu_engine *e = (cpu_engine *)engine;
  const dgm_operator *op = e->system->op;
  stage_job job = {.engine = e,
                   .out = stage->in == DGM_STATE ? DGM_SCRATCH : DGM_STATE,
                   .amplitudes = dgm_cpu_amplitudes(&e->core, stage)};
  job.sweep = (dgm_operator_sweep){
      .tables = &e->tables,
      .first_values = e->first_values,
      .values = e->single ? (const void *)e->single_values : op->store.values.items,
      .in = e->vectors[stage->in],
      .state = e->vectors[DGM_STATE],
      .out = e->vectors[job.out],
      .keep = stage->keep,
      .scale = stage->scale};
  dgm_team_run(&e->core.team,
               &(dgm_task){step_slots, &job, op->element_count, slot_cost(e), false});
  if (job.amplitudes)
    dgm_team_run(&e->core.team, &(dgm_task){add_sources, &job, e->system->source_count, 1, false});
  return DGM_OK;
}

static dgm_status sample(dgm_engine *engine, int row) {
  const cpu_engine *e = (cpu_engine *)engine;
  const dgm_operator *op = e->system->op;
  double *samples = dgm_cpu_sample_row(&e->core, row);
  for (int64_t i = 0; i < op->recorded.count; i++)
    samples[i] = read_at(e, DGM_STATE, e->tables.positions[op->recorded.items[i]]);
  return DGM_OK;
}

static void sum_runs(void *engine, int64_t first, int64_t end) {
  const cpu_engine *e = engine;
  for (int64_t run = first; run < end; run++) {
    const int64_t last = dgm_min((run + 1) * SUMMED_TOGETHER, e->system->padded_unknowns);
    double sum = 0;
    for (int64_t i = run * SUMMED_TOGETHER; i < last; i++) sum += pow(read_at(e, DGM_STATE, i), 2);
    e->sums[run] = sum;
  }
}

static dgm_status sum_squares(dgm_engine *engine, double *total) {
  cpu_engine *e = (cpu_engine *)engine;
  dgm_team_run(&e->core.team, &(dgm_task){sum_runs, e, count_sums(e), SUMMED_TOGETHER, false});
  *total = 0;
  for (int64_t run = 0; run < count_sums(e); run++) *total += e->sums[run];
  return DGM_OK;
}

static const dgm_engine_ops ENGINE_OPS = {.destroy = dgm_cpu_core_destroy,
                                          .stage = take_stage,
                                          .set_amplitudes = dgm_cpu_set_amplitudes,
                                          .sample = sample,
                                          .read_samples = dgm_cpu_read_samples,
                                          .energy = sum_squares,
                                          .synchronize = dgm_cpu_synchronize};

static void round_values(void *engine, int64_t first, int64_t end) {
  const cpu_engine *e = engine;
  for (int64_t i = first; i < end; i++)
    e->single_values[i] = (float)e->system->op->store.values.items[i];
}

static void fill_tables(cpu_engine *e) {
  const dgm_operator *op = e->system->op;
  dgm_slot_tables_fill(&e->tables, e->system, 1, e->core.team.threads);
  for (int32_t slot = 0; slot < op->element_count; slot++) {
    const int32_t block = op->elements[e->system->element_of[slot]].block;
    e->first_values[slot] = op->store.blocks.items[block].first_value;
  }
  if (e->single)
    dgm_team_place(&e->core.team, &(dgm_task){round_values, e, op->store.values.count, 1, false});
}

dgm_status dgm_cpu_operator_create(dgm_context *context, const dgm_instruction_set *set,
                                   const dgm_operator_system *system, const dgm_plan *plan,
                                   dgm_loan loan, dgm_engine **engine) {
  cpu_engine *e;
  DGM_TRY(DGM_NEW(context, e, 1));
  *e = (cpu_engine){.core.engine = {.ops = &ENGINE_OPS, .context = context},
                    .system = system,
                    .kernel = set->operator_stage[plan->precision]};
  dgm_arena arena = {0};
  lay_out(e, plan, &arena);
  const dgm_status status =
      dgm_cpu_core_allocate(&e->core, arena.used, loan, DGM_OPERATOR_REMEDIES);
  if (status != DGM_OK) {
    free(e);
    return status;
  }
  lay_out(e, plan, &(dgm_arena){.base = e->core.memory});
  fill_tables(e);
  *engine = &e->core.engine;
  return DGM_OK;
}

static dgm_status create(dgm_context *context, const dgm_operator_system *system,
                         const dgm_plan *plan, dgm_loan loan, dgm_engine **engine) {
  return dgm_cpu_operator_create(context, dgm_cpu_instruction_set(0), system, plan, loan, engine);
}

static dgm_status get(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                      double *values) {
  const cpu_engine *e = (cpu_engine *)engine;
  for (int32_t i = 0; i < count; i++)
    values[i] = read_at(e, vector, e->tables.positions[first + i]);
  return DGM_OK;
}

static dgm_status set(dgm_engine *engine, int32_t first, int32_t count, const double *values) {
  const cpu_engine *e = (cpu_engine *)engine;
  for (int32_t i = 0; i < count; i++)
    write_at(e, DGM_STATE, e->tables.positions[first + i], values[i]);
  return DGM_OK;
}

static dgm_status add(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                      const double *values) {
  const cpu_engine *e = (cpu_engine *)engine;
  for (int32_t i = 0; i < count; i++) {
    const uint32_t position = e->tables.positions[first + i];
    write_at(e, vector, position, read_at(e, vector, position) + values[i]);
  }
  return DGM_OK;
}

const dgm_operator_ops *dgm_cpu_operator_ops(void) {
  static const dgm_operator_ops ops = {make_plan, create, get, set, add, NULL};
  return &ops;
}
