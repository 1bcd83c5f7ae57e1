/* The GPU engine: its memory, and each operation as work on its stream. */
#include "core/stepping/mesh_engine.h"
#include "gpu/core.h"
#include "gpu/fused.h"
#include "gpu/monitors.h"
#include "gpu/products.h"
#include "gpu/upload.h"

/* The bytes that a stage moves, in units of a state vector. */
static const double TRAFFIC[] = {[DGM_KERNEL_FUSED] = 2.5, [DGM_KERNEL_CUBLAS] = 8.5};

typedef struct gpu_engine {
  dgm_gpu_core core;
  const dgm_system *system;
  dgm_plan plan;
  dgm_gpu_tables tables;
  dgm_gpu_monitors monitors;
  dgm_fused fused;
  dgm_products products;
  dgm_gpu_transfer transfer;
  void *d_vectors[2];
} gpu_engine;

static int64_t vector_bytes(const gpu_engine *g) {
  return 2L * g->system->slot_count * g->tables.slot_pairs * dgm_real_bytes(g->plan.precision);
}

/* Sets the pointers into `d_block`, and the plan's sizes. */
static void lay_out(gpu_engine *g) {
  const dgm_system *system = g->system;
  dgm_arena arena = {.base = g->core.d_block};
  dgm_gpu_tables_lay_out(&g->tables, system, g->plan.precision, &arena);
  for (int v = 0; v < 2; v++) g->d_vectors[v] = dgm_arena_take(&arena, vector_bytes(g), 1);
  const int64_t mesh_bytes = arena.used, values = dgm_system_slot_values(system);
  dgm_gpu_core_lay_out(&g->core, &g->plan, system->signal_count, 6L * system->probe_count, &arena);
  DGM_TAKE(&arena, g->transfer.slots, DGM_TRANSFER_VALUES / values);
  DGM_TAKE(&arena, g->transfer.values, DGM_TRANSFER_VALUES);
  if (g->plan.kernel == DGM_KERNEL_FUSED)
    dgm_fused_lay_out(&g->fused, &g->tables, &arena);
  else
    dgm_products_lay_out(&g->products, &g->tables, system->slot_count, &arena);
  dgm_gpu_plan_bytes(&g->plan, &arena, mesh_bytes);
}

/* Where the fused kernel runs at all it is the faster, as it moves a third of the bytes. */
static dgm_status choose_kernel(dgm_context *context, dgm_plan *plan) {
  bool fits = true;
  if (plan->kernel != DGM_KERNEL_CUBLAS && !dgm_gpu_obstacle())
    DGM_TRY(dgm_fused_fits(context, plan->order, plan->precision, &fits));
  if (plan->kernel == DGM_KERNEL_FUSED && !fits)
    return dgm_fail(
        context, DGM_ERR_DEVICE,
        "this GPU cannot run the fused kernel of order %d, which needs code for compute "
        "capability 8.0 or later and enough shared memory; use the kernel `auto`",
        plan->order);
  if (plan->kernel == DGM_KERNEL_AUTO) plan->kernel = fits ? DGM_KERNEL_FUSED : DGM_KERNEL_CUBLAS;
  return DGM_OK;
}

static dgm_status make_plan(dgm_context *context, const dgm_system *system, dgm_plan *plan) {
  DGM_TRY(choose_kernel(context, plan));
  gpu_engine sizes = {.system = system, .plan = *plan};
  lay_out(&sizes);
  *plan = sizes.plan;
  /* From order 5 on, arithmetic takes as long as the traffic or longer. */
  const double arithmetic = fmax(1, plan->order / 4.0);
  return dgm_gpu_describe(
      context, DGM_STAGES * TRAFFIC[plan->kernel] * arithmetic * (double)vector_bytes(&sizes),
      plan);
}

static void destroy(dgm_engine *engine) {
  gpu_engine *g = (gpu_engine *)engine;
  dgm_blas_close(&g->products.blas);
  dgm_gpu_core_destroy(&g->core);
}

static dgm_status set_up(gpu_engine *g) {
  dgm_context *context = g->core.engine.context;
  DGM_TRY(dgm_gpu_core_allocate(&g->core, g->plan.planned_bytes,
                                "use single precision, a lower order, a coarser mesh or the CPU"));
  lay_out(g);
  DGM_TRY(dgm_gpu_tables_upload(&g->tables, &g->core.queue, g->system));
  DGM_CUDA(context, dgm_gpu_monitors_fit(&g->monitors, g->plan.precision));
  if (g->plan.kernel == DGM_KERNEL_FUSED)
    return dgm_fused_prepare(&g->fused, &g->core.queue, &g->tables, g->system->reference);
  DGM_TRY(dgm_products_prepare(&g->products, &g->core.queue, &g->tables, g->system->reference));
  /* cuBLAS loads its kernels on first use, which takes memory: have that happen now. */
  return g->core.engine.ops->stage(&g->core.engine, &(dgm_stage){DGM_STATE, 0, 0, DGM_NO_SOURCES});
}

static dgm_status run_stage(dgm_engine *engine, const dgm_stage *stage) {
  const gpu_engine *g = (gpu_engine *)engine;
  dgm_gpu_stage work = {.in = g->d_vectors[stage->in],
                        .out = g->d_vectors[!stage->in],
                        .accumulate = stage->in == DGM_SCRATCH && stage->keep != 0,
                        .keep = stage->in == DGM_STATE ? stage->keep : 0,
                        .scale = stage->scale};
  work.amplitudes = dgm_gpu_amplitudes(&g->core, stage);
  for (int i = 0; i < g->system->group_count; i++) {
    work.first = g->system->groups[i].first;
    work.count = g->system->groups[i].count;
    if (g->plan.kernel == DGM_KERNEL_FUSED)
      DGM_CUDA(engine->context,
               g->fused.kernel.launch(&g->core.queue, &g->tables, &work, &g->fused.op));
    else
      DGM_TRY(dgm_products_stage(&g->products, &g->core.queue, &g->tables, &work));
  }
  return DGM_OK;
}

static dgm_status sample(dgm_engine *engine, int row) {
  const gpu_engine *g = (gpu_engine *)engine;
  DGM_CUDA(engine->context,
           dgm_gpu_sample(&g->monitors, &g->core.queue, &g->tables, g->d_vectors[DGM_STATE],
                          dgm_gpu_sample_row(&g->core, row)));
  return DGM_OK;
}

static dgm_status measure_energy(dgm_engine *engine, double *energy) {
  gpu_engine *g = (gpu_engine *)engine;
  const dgm_group *last = &g->system->groups[g->system->group_count - 1];
  int count;
  DGM_CUDA(engine->context,
           dgm_gpu_energy(&g->monitors, &g->core.queue, &g->tables, g->d_vectors[DGM_STATE],
                          last->first + last->count, g->core.d_sums, &count));
  return dgm_gpu_add_sums(&g->core, count, energy);
}

static dgm_status copy_slots(gpu_engine *g, int count, const int32_t *slots, bool into_state) {
  g->transfer.count = count;
  DGM_TRY(dgm_gpu_upload(&g->core.queue, g->transfer.slots, slots, 4L * count));
  DGM_CUDA(g->core.engine.context,
           dgm_gpu_copy_slots(&g->monitors, &g->core.queue, &g->tables, g->d_vectors[DGM_STATE],
                              &g->transfer, into_state));
  return DGM_OK;
}

static dgm_status gather(dgm_engine *engine, int count, const int32_t *slots, double *values) {
  gpu_engine *g = (gpu_engine *)engine;
  DGM_TRY(copy_slots(g, count, slots, false));
  return dgm_gpu_download(&g->core.queue, values, g->transfer.values,
                          8 * dgm_system_slot_values(g->system) * count);
}

static dgm_status scatter(dgm_engine *engine, int count, const int32_t *slots,
                          const double *values) {
  gpu_engine *g = (gpu_engine *)engine;
  DGM_TRY(dgm_gpu_upload(&g->core.queue, g->transfer.values, values,
                         8 * dgm_system_slot_values(g->system) * count));
  return copy_slots(g, count, slots, true);
}

static const dgm_engine_ops ENGINE_OPS = {.destroy = destroy,
                                          .stage = run_stage,
                                          .set_amplitudes = dgm_gpu_set_amplitudes,
                                          .sample = sample,
                                          .read_samples = dgm_gpu_read_samples,
                                          .energy = measure_energy,
                                          .synchronize = dgm_gpu_synchronize};

static dgm_status create(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                         dgm_engine **engine) {
  gpu_engine *g;
  DGM_TRY(DGM_NEW(context, g, 1));
  g->core.engine = (dgm_engine){.ops = &ENGINE_OPS, .context = context};
  g->system = system;
  g->plan = *plan;
  const dgm_status status = set_up(g);
  if (status == DGM_OK)
    *engine = &g->core.engine;
  else
    destroy(&g->core.engine);
  return status;
}

const dgm_mesh_ops *dgm_gpu_mesh_ops(void) {
  static const dgm_mesh_ops ops = {make_plan, create, gather, scatter};
  return &ops;
}
