/* The GPU's engine for an operator: its memory, and each operation as work on its stream. */
#include "core/operator/engine.h"

#include <stdlib.h>

#include "gpu/core.h"
#include "gpu/operator/paths.h"

/* What the paths' forecasts assume of the card, in bytes a second. */
static const double FORECAST_BANDWIDTH = 2.35e12;

typedef struct gpu_engine {
  dgm_gpu_core core;
  dgm_plan plan;
  dgm_gpu_operator op;
  dgm_fused_path fused;
  dgm_blas_path products;
  void *d_vectors[2];
  dgm_source_entry *d_sources;
  int32_t *d_recorded;
  double *d_transfer;
} gpu_engine;

static bool is_fused(const gpu_engine *g) { return g->plan.kernel == DGM_KERNEL_FUSED; }

static void start(gpu_engine *g, const dgm_operator_system *system, const dgm_plan *plan) {
  g->plan = *plan;
  g->op = (dgm_gpu_operator){.system = system,
                             .threads = plan->threads,
                             .kernels = {.queue = &g->core.queue, .precision = plan->precision}};
}

/* Sets the pointers into `d_block`, and the plan's sizes. */
static void lay_out(gpu_engine *g) {
  const dgm_operator_system *system = g->op.system;
  const dgm_operator *op = system->op;
  dgm_arena arena = {.base = g->core.d_block};
  dgm_slot_tables_lay_out(&g->op.tables, system, &arena);
  g->op.kernels.positions = g->op.tables.positions;
  for (int v = 0; v < 2; v++)
    g->d_vectors[v] =
        dgm_arena_take(&arena, system->padded_unknowns, dgm_real_bytes(g->plan.precision));
  DGM_TAKE(&arena, g->d_sources, system->source_count);
  DGM_TAKE(&arena, g->d_recorded, op->recorded.count);
  if (is_fused(g))
    dgm_fused_path_lay_out(&g->fused, &g->op, &arena);
  else
    dgm_blas_path_lay_out(&g->products, &g->op, &arena);
  const int64_t growing_bytes = arena.used;
  dgm_gpu_core_lay_out(&g->core, &g->plan, (int)op->signals.count, op->recorded.count, &arena);
  DGM_TAKE(&arena, g->d_transfer, DGM_TRANSFER_VALUES);
  if (!is_fused(g)) dgm_blas_path_lay_out_workspace(&g->products, &g->op, &arena);
  dgm_gpu_plan_bytes(&g->plan, &arena, growing_bytes);
}

static dgm_status make_plan(dgm_context *context, const dgm_operator_system *system,
                            dgm_plan *plan) {
  gpu_engine sizes = {0};
  start(&sizes, system, plan);
  const double fused = dgm_fused_path_seconds(&sizes.op),
               products = dgm_blas_path_seconds(&sizes.op);
  if (plan->kernel == DGM_KERNEL_AUTO)
    sizes.plan.kernel = fused <= products ? DGM_KERNEL_FUSED : DGM_KERNEL_CUBLAS;
  lay_out(&sizes);
  *plan = sizes.plan;
  return dgm_gpu_describe(
      context, DGM_STAGES * (is_fused(&sizes) ? fused : products) * FORECAST_BANDWIDTH, plan);
}

static void destroy(dgm_engine *engine) {
  DGM_USE_DEVICE_OF(engine);
  gpu_engine *g = (gpu_engine *)engine;
  dgm_blas_close(&g->products.blas);
  dgm_gpu_core_destroy(&g->core);
}

static dgm_status run_stage(dgm_engine *engine, const dgm_stage *stage) {
  DGM_USE_DEVICE_OF(engine);
  const gpu_engine *g = (gpu_engine *)engine;
  const dgm_gpu_sweep sweep = {.in = g->d_vectors[stage->in],
                               .state = stage->keep != 0 ? g->d_vectors[DGM_STATE] : NULL,
                               .out = g->d_vectors[!stage->in],
                               .scale = stage->scale};
  DGM_TRY(is_fused(g) ? dgm_fused_path_stage(&g->fused, &g->op, &sweep)
                      : dgm_blas_path_stage(&g->products, &g->op, &sweep));
  const double *d_amplitudes = dgm_gpu_amplitudes(&g->core, stage);
  const int64_t sources = g->op.system->source_count;
  if (d_amplitudes && sources > 0)
    DGM_CUDA(engine->context,
             dgm_gpu_add_sources(&g->op.kernels, g->d_sources, sources, d_amplitudes, sweep.out));
  return DGM_OK;
}

static dgm_status copy(dgm_engine *engine, const int32_t *d_listed, const dgm_range_exchange *x) {
  DGM_USE_DEVICE_OF(engine);
  const gpu_engine *g = (gpu_engine *)engine;
  DGM_CUDA(engine->context,
           dgm_gpu_copy_unknowns(&g->op.kernels, g->d_vectors[x->vector], d_listed, x));
  return DGM_OK;
}

static dgm_status sample(dgm_engine *engine, int row) {
  const gpu_engine *g = (gpu_engine *)engine;
  return copy(engine, g->d_recorded,
              &(dgm_range_exchange){.access = DGM_GET,
                                    .count = (int32_t)g->core.sample_values,
                                    .values = dgm_gpu_sample_row(&g->core, row)});
}

static dgm_status sum_squares(dgm_engine *engine, double *total) {
  DGM_USE_DEVICE_OF(engine);
  gpu_engine *g = (gpu_engine *)engine;
  int count;
  DGM_CUDA(engine->context,
           dgm_gpu_sum_squares(&g->op.kernels, g->d_vectors[DGM_STATE],
                               g->op.system->padded_unknowns, g->core.d_sums, &count));
  return dgm_gpu_add_sums(&g->core, count, total);
}

static const dgm_engine_ops ENGINE_OPS = {.destroy = destroy,
                                          .stage = run_stage,
                                          .set_amplitudes = dgm_gpu_set_amplitudes,
                                          .sample = sample,
                                          .read_samples = dgm_gpu_read_samples,
                                          .energy = sum_squares,
                                          .synchronize = dgm_gpu_synchronize};

/* They come first in the device's block, and are laid out alike on the host. */
static dgm_status upload_slot_tables(const gpu_engine *g) {
  dgm_slot_tables tables;
  dgm_arena arena = {0};
  dgm_slot_tables_lay_out(&tables, g->op.system, &arena);
  char *block;
  DGM_TRY(DGM_NEW(g->core.engine.context, block, arena.used));
  dgm_slot_tables_lay_out(&tables, g->op.system, &(dgm_arena){.base = block});
  dgm_slot_tables_fill(&tables, g->op.system, is_fused(g) ? DGM_TILE_SLOTS : 1, g->plan.threads);
  const dgm_status status = dgm_gpu_upload(&g->core.queue, g->core.d_block, block, arena.used);
  free(block);
  return status;
}

static dgm_status set_up(gpu_engine *g, dgm_loan loan) {
  const dgm_operator_system *system = g->op.system;
  const dgm_gpu_queue *queue = &g->core.queue;
  DGM_TRY(dgm_gpu_core_allocate(&g->core, g->plan.planned_bytes, loan,
                                DGM_OPERATOR_REMEDIES ", or the CPU"));
  lay_out(g);
  DGM_TRY(upload_slot_tables(g));
  DGM_TRY(dgm_gpu_upload(queue, g->d_sources, system->sources,
                         system->source_count * (int64_t)sizeof *g->d_sources));
  DGM_TRY(dgm_gpu_upload(queue, g->d_recorded, system->op->recorded.items,
                         4 * system->op->recorded.count));
  DGM_CUDA(queue->context, dgm_gpu_vector_kernels_fit(&g->op.kernels));
  if (is_fused(g)) return dgm_fused_path_prepare(&g->fused, &g->op);
  DGM_TRY(dgm_blas_path_prepare(&g->products, &g->op));
  /* cuBLAS loads its kernels on first use, which takes memory: have that happen now. */
  return run_stage(&g->core.engine, &(dgm_stage){DGM_STATE, 0, 0, DGM_NO_SOURCES});
}

static dgm_status create(dgm_context *context, const dgm_operator_system *system,
                         const dgm_plan *plan, dgm_loan loan, dgm_engine **engine) {
  gpu_engine *g;
  DGM_TRY(DGM_NEW(context, g, 1));
  g->core.engine = (dgm_engine){.ops = &ENGINE_OPS, .context = context};
  start(g, system, plan);
  const dgm_status status = set_up(g, loan);
  if (status == DGM_OK)
    *engine = &g->core.engine;
  else
    destroy(&g->core.engine);
  return status;
}

static dgm_status get(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                      double *values) {
  DGM_USE_DEVICE_OF(engine);
  const gpu_engine *g = (gpu_engine *)engine;
  DGM_TRY(copy(engine, NULL,
               &(dgm_range_exchange){DGM_GET, vector, first, count, .values = g->d_transfer}));
  return dgm_gpu_download(&g->core.queue, values, g->d_transfer, 8L * count);
}

static dgm_status set(dgm_engine *engine, int32_t first, int32_t count, const double *values) {
  DGM_USE_DEVICE_OF(engine);
  const gpu_engine *g = (gpu_engine *)engine;
  DGM_TRY(dgm_gpu_upload(&g->core.queue, g->d_transfer, values, 8L * count));
  return copy(engine, NULL,
              &(dgm_range_exchange){DGM_SET, DGM_STATE, first, count, .values = g->d_transfer});
}

static dgm_status add(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                      const double *values) {
  DGM_USE_DEVICE_OF(engine);
  const gpu_engine *g = (gpu_engine *)engine;
  DGM_TRY(dgm_gpu_upload(&g->core.queue, g->d_transfer, values, 8L * count));
  return copy(engine, NULL,
              &(dgm_range_exchange){DGM_ADD, vector, first, count, .term = {{g->d_transfer}, {1}}});
}

static dgm_status exchange_on_device(dgm_engine *engine, const dgm_range_exchange *exchange) {
  return copy(engine, NULL, exchange);
}

const dgm_operator_ops *dgm_gpu_operator_ops(void) {
  static const dgm_operator_ops ops = {make_plan, create, get, set, add, exchange_on_device};
  return &ops;
}
