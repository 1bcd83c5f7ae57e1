/* The GPU engine's operations, each as work on its stream. */
#include "gpu/engine.h"

#include "core/mesh/cell.h"
#include "core/stepping/mesh_engine.h"

/* The bytes that a stage moves, in units of a state vector. */
static const double TRAFFIC[] = {[DGM_KERNEL_FUSED] = 2.5, [DGM_KERNEL_CUBLAS] = 8.5};

static dgm_status make_plan(dgm_context *context, const dgm_system *system, dgm_plan *plan) {
  dgm_gpu_engine sizes = {.system = system, .plan = *plan};
  DGM_TRY(dgm_gpu_engine_plan(context, &sizes));
  *plan = sizes.plan;
  /* From order 5 on, arithmetic takes as long as the traffic or longer. */
  const double arithmetic = fmax(1, plan->order / 4.0);
  return dgm_gpu_describe(
      context, DGM_STAGES * TRAFFIC[plan->kernel] * arithmetic * (double)sizes.vector_bytes, plan);
}

static void destroy(dgm_engine *engine) {
  DGM_USE_DEVICE_OF(engine);
  dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  dgm_blas_close(&g->blas);
  dgm_gpu_core_destroy(&g->core);
}

static void *part_of(const dgm_gpu_engine *g, dgm_vector vector, dgm_shape shape) {
  return (char *)g->d_vectors[vector] +
         2 * g->layout.first_pair[shape] * dgm_real_bytes(g->plan.precision);
}

static void *extras_of(const dgm_gpu_engine *g, dgm_vector vector, const dgm_gpu_sweep *sweep) {
  return sweep->group.is_rich ? g->d_extras[vector][sweep->group.reference->shape] : NULL;
}

/* A group that cannot fill the device is mostly latency, which its neighbours in the stream hide.
 */
static bool runs_beside_last(const dgm_gpu_engine *g, const dgm_gpu_sweep *sweep) {
  enum { FILLING_SLOTS = 128 };
  return sweep > g->sweeps && sweep[-1].fused.kernel.function &&
         sweep->group.slots.count < FILLING_SLOTS * g->core.queue.multiprocessors;
}

static dgm_status run_stage(dgm_engine *engine, const dgm_stage *stage) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  const dgm_gpu_queue *queue = &g->core.queue;
  const dgm_seam_stage on_seams =
      dgm_seam_stage_of(g->system, &g->plan, g->core.d_amplitudes, g->seams.ladder_currents, stage);
  if (g->seams.ghost_count)
    DGM_CUDA(engine->context,
             dgm_gpu_fill_ghosts(&g->seams, queue, &g->layout, &on_seams, g->d_vectors[stage->in]));
  for (const dgm_gpu_sweep *s = g->sweeps; s < g->sweeps + g->sweep_count; s++) {
    const dgm_gpu_stage work = {.first = s->group.slots.first,
                                .count = s->group.slots.count,
                                .in = part_of(g, stage->in, s->group.tables->shape),
                                .out = part_of(g, !stage->in, s->group.tables->shape),
                                .extras_in = extras_of(g, stage->in, s),
                                .extras_out = extras_of(g, !stage->in, s),
                                .accumulate = stage->in == DGM_SCRATCH && stage->keep != 0,
                                .runs_beside_last = runs_beside_last(g, s),
                                .keep = stage->in == DGM_STATE ? stage->keep : 0,
                                .scale = stage->scale,
                                .amplitudes = dgm_gpu_amplitudes(&g->core, stage)};
    if (s->fused.kernel.function)
      DGM_CUDA(engine->context, s->fused.kernel.launch(&s->fused, &s->group, queue, &work));
    else
      DGM_TRY(dgm_products_stage(&s->products, &s->group, queue, &g->blas, &work));
  }
  return DGM_OK;
}

static dgm_status sample(dgm_engine *engine, int row) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  DGM_CUDA(engine->context,
           dgm_gpu_sample(&g->probes, &g->core.queue, &g->layout, g->d_vectors[DGM_STATE],
                          dgm_gpu_sample_row(&g->core, row)));
  return DGM_OK;
}

static dgm_status measure_energy(dgm_engine *engine, double *energy) {
  DGM_USE_DEVICE_OF(engine);
  dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  int sums = 0, count;
  for (const dgm_gpu_sweep *s = g->sweeps; s < g->sweeps + g->sweep_count; s++, sums += count)
    DGM_CUDA(engine->context,
             dgm_gpu_energy_sum(&s->energy, &s->group, &g->core.queue,
                                part_of(g, DGM_STATE, s->group.tables->shape),
                                extras_of(g, DGM_STATE, s), DGM_PARTIAL_SUMS / g->sweep_count,
                                g->core.d_sums + sums, &count));
  DGM_TRY(dgm_gpu_add_sums(&g->core, sums, energy));
  return dgm_gpu_nodal_check_lists(&g->nodal, &g->core.queue);
}

static dgm_status synchronize(dgm_engine *engine) {
  DGM_USE_DEVICE_OF(engine);
  dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  DGM_TRY(dgm_gpu_synchronize(engine));
  return dgm_gpu_nodal_check_lists(&g->nodal, &g->core.queue);
}

/* `values` is read unless the access is DGM_GET, and written if it is. */
static dgm_status copy_slots(dgm_engine *engine, dgm_access access, dgm_vector vector,
                             dgm_shape shape, int count, const int32_t *slots, double *values) {
  DGM_USE_DEVICE_OF(engine);
  dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  const dgm_gpu_queue *queue = &g->core.queue;
  const int64_t bytes = 8 * dgm_part_slot_values(&g->system->parts[shape]) * count;
  g->transfer.shape = shape;
  g->transfer.count = count;
  DGM_TRY(dgm_gpu_upload(queue, g->transfer.slots, slots, 4L * count));
  if (access != DGM_GET) DGM_TRY(dgm_gpu_upload(queue, g->transfer.values, values, bytes));
  DGM_CUDA(engine->context,
           dgm_gpu_copy_slots(&g->transfer, queue, &g->layout, g->d_vectors[vector], access));
  if (access != DGM_GET) return DGM_OK;
  DGM_TRY(dgm_gpu_download(queue, values, g->transfer.values, bytes));
  return dgm_gpu_nodal_check_lists(&g->nodal, queue);
}

static dgm_status gather(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                         const int32_t *slots, double *values) {
  return copy_slots(engine, DGM_GET, vector, shape, count, slots, values);
}

static dgm_status scatter(dgm_engine *engine, dgm_shape shape, int count, const int32_t *slots,
                          const double *values) {
  return copy_slots(engine, DGM_SET, DGM_STATE, shape, count, slots, (double *)values);
}

static dgm_status add(dgm_engine *engine, dgm_vector vector, dgm_shape shape, int count,
                      const int32_t *slots, const double *values) {
  return copy_slots(engine, DGM_ADD, vector, shape, count, slots, (double *)values);
}

static dgm_status exchange_on_device(dgm_engine *engine, const dgm_nodal_exchange *exchange) {
  DGM_USE_DEVICE_OF(engine);
  dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  if (exchange->elements.list) g->nodal.has_unchecked_lists = true;
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_SHAPE_COUNT; shape++) {
    if (!g->nodal.has_shape[shape]) continue;
    const dgm_shape part = dgm_cell_shape(shape);
    DGM_CUDA(engine->context,
             dgm_gpu_nodal_exchange(&g->nodal, &g->core.queue, &g->tables[part], shape, exchange,
                                    part_of(g, exchange->vector, part)));
  }
  return DGM_OK;
}

static dgm_status tap(dgm_engine *engine, int row) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  DGM_CUDA(engine->context,
           dgm_gpu_tap(&g->transform, &g->core.queue, &g->layout, g->d_vectors[DGM_STATE], row));
  return DGM_OK;
}

static dgm_status fold(dgm_engine *engine, int rows) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  DGM_CUDA(engine->context, dgm_gpu_fold_traces(&g->transform, &g->core.queue, rows));
  return DGM_OK;
}

static dgm_status read_sums(dgm_engine *engine, int64_t first_tap, int count,
                            double (*sums)[2][2]) {
  DGM_USE_DEVICE_OF(engine);
  const dgm_gpu_engine *g = (dgm_gpu_engine *)engine;
  const int64_t frequencies = g->system->transform.frequency_count;
  return dgm_gpu_download(&g->core.queue, sums, g->transform.buffers.sums + first_tap * frequencies,
                          (int64_t)sizeof *sums * count * frequencies);
}

static const dgm_engine_ops ENGINE_OPS = {.destroy = destroy,
                                          .stage = run_stage,
                                          .set_amplitudes = dgm_gpu_set_amplitudes,
                                          .sample = sample,
                                          .read_samples = dgm_gpu_read_samples,
                                          .energy = measure_energy,
                                          .synchronize = synchronize};

static dgm_status create(dgm_context *context, const dgm_system *system, const dgm_plan *plan,
                         dgm_loan loan, dgm_engine **engine) {
  dgm_gpu_engine *g;
  DGM_TRY(DGM_NEW(context, g, 1));
  g->core.engine = (dgm_engine){.ops = &ENGINE_OPS, .context = context};
  g->core.queue.device = plan->device_number;
  g->system = system;
  g->plan = *plan;
  dgm_status status = dgm_gpu_engine_plan(context, g);
  if (status == DGM_OK) status = dgm_gpu_engine_set_up(g, loan);
  if (status == DGM_OK)
    *engine = &g->core.engine;
  else
    destroy(&g->core.engine);
  return status;
}

const dgm_mesh_ops *dgm_gpu_mesh_ops(void) {
  static const dgm_mesh_ops ops = {make_plan,          create, gather, scatter,  add,
                                   exchange_on_device, tap,    fold,   read_sums};
  return &ops;
}
