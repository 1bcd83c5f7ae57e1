/* The GPU engine's choice of paths, and its memory. */
#include "gpu/engine.h"
#include "gpu/upload.h"

enum { FEWEST_SLOT_VALUES = 24 };

static void list_groups(dgm_gpu_engine *g) {
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    for (int index = 0; index < DGM_GROUPS; index++) {
      const dgm_part *part = &g->system->parts[shape];
      if (part->groups[index].count > 0)
        g->sweeps[g->sweep_count++].group = (dgm_gpu_group){
            part->reference,          &g->tables[shape],
            part->groups[index],      dgm_group_is_curved(index),
            dgm_group_is_rich(index), dgm_group_is_rich(index) && g->system->extra_count > 0};
    }
}

/* Where a fused kernel runs at all it is the faster, as it moves a third of the bytes. */
static dgm_status choose_paths(dgm_context *context, dgm_gpu_engine *g) {
  const dgm_kernel asked = g->plan.kernel;
  const bool has_device = !dgm_gpu_obstacle();
  g->plan.kernel = DGM_KERNEL_CUBLAS;
  for (dgm_gpu_sweep *s = g->sweeps; s < g->sweeps + g->sweep_count && asked != DGM_KERNEL_CUBLAS;
       s++) {
    const dgm_fused_kernel kernel = dgm_fused_kernel_for(&s->group, g->plan.precision);
    bool fits = true;
    if (has_device) DGM_TRY(dgm_fused_fits(context, &kernel, s->group.reference->shape, &fits));
    if (!fits) continue;
    s->fused.kernel = kernel;
    g->plan.kernel = DGM_KERNEL_FUSED;
  }
  if (asked != DGM_KERNEL_FUSED || g->plan.kernel == asked) return DGM_OK;
  return dgm_fail(
      context, DGM_ERR_DEVICE,
      "this GPU cannot run the fused kernels of order %d, which need enough shared memory and, "
      "for tetrahedra, code for compute capability 8.0 or later; use the kernel `auto`",
      g->system->order);
}

static void lay_out_parts(dgm_gpu_engine *g, dgm_arena *arena) {
  const int real_bytes = dgm_real_bytes(g->plan.precision);
  dgm_gpu_shared_lay_out(&g->shared, g->system, g->plan.precision, arena);
  g->layout.precision = g->plan.precision;
  int64_t pairs = 0;
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    const dgm_part *part = &g->system->parts[shape];
    dgm_gpu_tables *tables = &g->tables[shape];
    if (!part->reference) continue;
    *tables = g->shared;
    dgm_gpu_tables_lay_out(tables, part, arena);
    for (int v = 0; v < 2; v++)
      g->d_extras[v][shape] =
          dgm_arena_take(arena, part->extra_slot_count * dgm_part_slot_values(part), real_bytes);
    g->layout.first_pair[shape] = pairs;
    g->layout.nodes[shape] = tables->nodes;
    g->layout.slot_pairs[shape] = tables->slot_pairs;
    g->layout.views[shape] = tables->views;
    pairs += ((int64_t)part->slot_count + part->ghost_count) * tables->slot_pairs;
  }
  g->vector_bytes = 2 * pairs * real_bytes;
  for (int v = 0; v < 2; v++) g->d_vectors[v] = dgm_arena_take(arena, g->vector_bytes, 1);
}

static void lay_out_seams(dgm_gpu_seams *seams, const dgm_system *system, dgm_arena *arena) {
  seams->ghost_count = system->ghost_count;
  seams->most_nodes = (system->order + 1) * (system->order + 1);
  for (int32_t s = 0; s < system->seam_count; s++)
    seams->most_points = (int)dgm_max(seams->most_points, system->seams[s].points);
  DGM_TAKE(arena, seams->ghosts, system->ghost_count);
  DGM_TAKE(arena, seams->seams, system->seam_count);
  DGM_TAKE(arena, seams->values, system->seam_value_count);
  DGM_TAKE(arena, seams->rays, system->ray_count);
  for (int v = 0; v < 2; v++)
    DGM_TAKE(arena, seams->ladder_currents[v], system->ladder_current_count);
}

static void lay_out_transform(dgm_gpu_transform *copy, const dgm_transform *transform,
                              dgm_arena *arena) {
  copy->tables = *transform;
  DGM_TAKE(arena, copy->tables.taps, transform->tap_count);
  DGM_TAKE(arena, copy->tables.turns, transform->frequency_count);
  dgm_transform_lay_out(transform, &copy->buffers, arena);
}

static void lay_out_workspace(dgm_gpu_engine *g, dgm_arena *arena) {
  const dgm_system *system = g->system;
  dgm_gpu_core_lay_out(&g->core, &g->plan, system->signal_count, 6L * system->probe_count, arena);
  g->probes = (dgm_gpu_probes){.count = system->probe_count, .most_nodes = system->most_nodes};
  DGM_TAKE(arena, g->probes.places, system->probe_count);
  DGM_TAKE(arena, g->probes.weights, (int64_t)system->probe_count * system->most_nodes);
  DGM_TAKE(arena, g->transfer.slots, DGM_TRANSFER_VALUES / FEWEST_SLOT_VALUES);
  DGM_TAKE(arena, g->transfer.values, DGM_TRANSFER_VALUES);
  for (dgm_gpu_sweep *s = g->sweeps; s < g->sweeps + g->sweep_count; s++) {
    dgm_gpu_energy_lay_out(&s->energy, &s->group, arena);
    if (s->fused.kernel.function)
      dgm_fused_lay_out(&s->fused, &s->group, arena);
    else
      g->chunk_bytes =
          dgm_max(g->chunk_bytes, dgm_products_lay_out(&s->products, &s->group, arena));
  }
  g->d_chunk = dgm_arena_take(arena, g->chunk_bytes, 1);
  if (g->chunk_bytes) dgm_blas_lay_out(&g->blas, arena);
}

/* Sets the pointers into the core's block, and the plan's sizes. */
static void lay_out(dgm_gpu_engine *g) {
  dgm_arena arena = {.base = g->core.d_block};
  lay_out_parts(g, &arena);
  lay_out_seams(&g->seams, g->system, &arena);
  lay_out_transform(&g->transform, &g->system->transform, &arena);
  if (g->plan.device_fields) dgm_gpu_nodal_lay_out(&g->nodal, g->system, &arena);
  const int64_t mesh_bytes = arena.used;
  lay_out_workspace(g, &arena);
  dgm_gpu_plan_bytes(&g->plan, &arena, mesh_bytes);
}

dgm_status dgm_gpu_engine_plan(dgm_context *context, dgm_gpu_engine *engine) {
  list_groups(engine);
  DGM_TRY(choose_paths(context, engine));
  lay_out(engine);
  return DGM_OK;
}

static dgm_status upload_system(dgm_gpu_engine *g) {
  const dgm_system *system = g->system;
  const dgm_gpu_queue *queue = &g->core.queue;
  DGM_TRY(dgm_gpu_shared_upload(&g->shared, queue, system));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    if (system->parts[shape].reference)
      DGM_TRY(dgm_gpu_tables_upload(&g->tables[shape], queue, system, g->plan.threads));
  DGM_TRY(DGM_UPLOAD(queue, g->seams.ghosts, system->ghosts, system->ghost_count));
  DGM_TRY(DGM_UPLOAD(queue, g->seams.seams, system->seams, system->seam_count));
  DGM_TRY(DGM_UPLOAD(queue, g->seams.values, system->seam_values, system->seam_value_count));
  const dgm_transform *from = &system->transform, *to = &g->transform.tables;
  DGM_TRY(DGM_UPLOAD(queue, to->taps, from->taps, from->tap_count));
  DGM_TRY(DGM_UPLOAD(queue, to->turns, from->turns, from->frequency_count));
  DGM_TRY(DGM_UPLOAD(queue, g->seams.rays, system->rays, system->ray_count));
  DGM_TRY(DGM_UPLOAD(queue, g->probes.places, system->probes, system->probe_count));
  return DGM_UPLOAD(queue, g->probes.weights, system->probe_weights,
                    (int64_t)system->probe_count * system->most_nodes);
}

dgm_status dgm_gpu_engine_set_up(dgm_gpu_engine *engine, dgm_loan loan) {
  dgm_gpu_engine *g = engine;
  const dgm_gpu_queue *queue = &g->core.queue;
  DGM_TRY(dgm_gpu_core_allocate(&g->core, g->plan.planned_bytes, loan,
                                "use single precision, a lower order, a coarser mesh or the CPU"));
  lay_out(g);
  DGM_TRY(upload_system(g));
  if (g->plan.device_fields) DGM_TRY(dgm_gpu_nodal_prepare(&g->nodal, queue, g->system, &g->plan));
  DGM_CUDA(queue->context, dgm_gpu_monitors_fit(&g->probes, &g->transfer, g->plan.precision));
  DGM_CUDA(queue->context, dgm_gpu_transform_fit(&g->transform, g->plan.precision));
  DGM_CUDA(queue->context, dgm_gpu_seams_fit(&g->seams, g->plan.precision));
  for (dgm_gpu_sweep *s = g->sweeps; s < g->sweeps + g->sweep_count; s++) {
    DGM_TRY(dgm_gpu_energy_prepare(&s->energy, &s->group, queue));
    DGM_TRY(s->fused.kernel.function
                ? dgm_fused_prepare(&s->fused, &s->group, queue)
                : dgm_products_prepare(&s->products, &s->group, queue, g->d_chunk));
  }
  if (!g->chunk_bytes) return DGM_OK;
  DGM_TRY(dgm_blas_open(&g->blas, queue));
  /* cuBLAS loads its kernels on first use, which takes memory: have that happen now. */
  return g->core.engine.ops->stage(&g->core.engine, &(dgm_stage){DGM_STATE, 0, 0, DGM_NO_SOURCES});
}
