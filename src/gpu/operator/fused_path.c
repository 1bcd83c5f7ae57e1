/* The tables of the fused kernel. */
#include <stdlib.h>

#include "gpu/operator/paths.h"

/* Values multiplied and bytes streamed in a second, and the time that a warp takes over a column.
 */
static const double SHARED_RATE = 2e12, STREAMED_RATE = 2.8e12, COLUMN_SECONDS = 4e-7;

typedef struct group_tables {
  void *values;
  int32_t *columns, *block_of;
} group_tables;

static int32_t count_tiles(const dgm_slot_group *group) {
  return (int32_t)(dgm_round_up(group->slots, DGM_TILE_SLOTS) / DGM_TILE_SLOTS);
}

static dgm_block_form form_of(const dgm_slot_group *group) {
  return group->is_shared ? DGM_BLOCKS_PACKED : DGM_BLOCKS_TILED;
}

static const dgm_panels *panels_of(const dgm_slot_group *group) {
  return dgm_panels_in_form(group->pattern, form_of(group));
}

double dgm_fused_path_seconds(const dgm_gpu_operator *op) {
  double seconds = 0, longest = 0;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const dgm_panels *panels = panels_of(group);
    const double values = (double)count_tiles(group) * DGM_TILE_SLOTS * panels->value_count;
    seconds += fmax(values / SHARED_RATE,
                    (double)dgm_gpu_block_bytes(op, group, form_of(group)) / STREAMED_RATE);
    longest = fmax(longest, COLUMN_SECONDS * panels->column_count / panels->count);
  }
  return fmax(seconds, longest);
}

static group_tables take_group(const dgm_gpu_operator *op, const dgm_slot_group *group,
                               dgm_arena *arena) {
  group_tables tables = {0};
  tables.values = dgm_arena_take(arena, dgm_gpu_block_bytes(op, group, form_of(group)), 1);
  DGM_TAKE(arena, tables.columns, panels_of(group)->column_count);
  if (group->is_shared)
    DGM_TAKE(arena, tables.block_of, (int64_t)count_tiles(group) * DGM_TILE_SLOTS);
  return tables;
}

void dgm_fused_path_lay_out(dgm_fused_path *path, const dgm_gpu_operator *op, dgm_arena *arena) {
  *path = (dgm_fused_path){.tasks[1].are_shared = true};
  dgm_arena groups = {0};
  int64_t panels = 0;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    take_group(op, group, &groups);
    panels += panels_of(group)->count;
    path->tasks[group->is_shared].count += (int64_t)count_tiles(group) * panels_of(group)->count;
  }
  DGM_TAKE(arena, path->d_groups, groups.used);
  DGM_TAKE(arena, path->d_panels, panels);
  for (int t = 0; t < 2; t++) DGM_TAKE(arena, path->tasks[t].list, path->tasks[t].count);
}

static dgm_status upload_block_of(const dgm_gpu_operator *op, const dgm_slot_group *group,
                                  int32_t *d_to) {
  int32_t *block_of, slot = 0;
  DGM_TRY(DGM_NEW(op->kernels.queue->context, block_of, group->slots));
  for (int32_t b = 0; b < group->blocks; b++)
    for (int32_t i = 0; i < op->system->blocks[group->first_block + b].members; i++)
      block_of[slot++] = b;
  const dgm_status status = dgm_gpu_upload(op->kernels.queue, d_to, block_of, 4L * group->slots);
  free(block_of);
  return status;
}

static dgm_status upload_group(const dgm_gpu_operator *op, const dgm_slot_group *group,
                               const group_tables *tables, dgm_gpu_panel *d_panels) {
  const dgm_gpu_queue *queue = op->kernels.queue;
  const dgm_panels *panels = panels_of(group);
  DGM_TRY(dgm_gpu_upload_blocks(op, group, form_of(group), tables->values));
  DGM_TRY(dgm_gpu_upload(queue, tables->columns, panels->columns, 4L * panels->column_count));
  if (group->is_shared) DGM_TRY(upload_block_of(op, group, tables->block_of));
  const int32_t block_values = dgm_gpu_panel_start(group->pattern, form_of(group), panels->count);
  for (int p = 0; p < panels->count; p++) {
    dgm_gpu_panel panel = {.panel = panels->items[p],
                           .slots = dgm_gpu_slots_of(op, group),
                           .block_values = block_values,
                           .columns = tables->columns + panels->items[p].first_column,
                           .block_of = tables->block_of,
                           .values = tables->values};
    panel.panel.first_value = dgm_gpu_panel_start(group->pattern, form_of(group), p);
    DGM_TRY(dgm_gpu_upload(queue, d_panels + p, &panel, sizeof panel));
  }
  return DGM_OK;
}

/* A tile's panels follow each other, so that they find its unknowns in the cache. */
static dgm_status upload_tasks(const dgm_gpu_operator *op, const dgm_gpu_tasks *tasks) {
  dgm_gpu_task *list;
  DGM_TRY(DGM_NEW(op->kernels.queue->context, list, tasks->count));
  int64_t count = 0;
  int32_t first_panel = 0;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    for (int32_t tile = 0; group->is_shared == tasks->are_shared && tile < count_tiles(group);
         tile++)
      for (int p = 0; p < panels_of(group)->count; p++)
        list[count++] = (dgm_gpu_task){first_panel + p, tile};
    first_panel += panels_of(group)->count;
  }
  const dgm_status status =
      dgm_gpu_upload(op->kernels.queue, tasks->list, list, count * (int64_t)sizeof *list);
  free(list);
  return status;
}

dgm_status dgm_fused_path_prepare(dgm_fused_path *path, const dgm_gpu_operator *op) {
  dgm_arena arena = {.base = path->d_groups};
  dgm_gpu_panel *d_panels = path->d_panels;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const group_tables tables = take_group(op, group, &arena);
    DGM_TRY(upload_group(op, group, &tables, d_panels));
    d_panels += panels_of(group)->count;
  }
  for (int t = 0; t < 2; t++) {
    DGM_TRY(upload_tasks(op, &path->tasks[t]));
    DGM_CUDA(op->kernels.queue->context, dgm_gpu_tasks_fit(&path->tasks[t], op->kernels.precision));
  }
  return DGM_OK;
}

dgm_status dgm_fused_path_stage(const dgm_fused_path *path, const dgm_gpu_operator *op,
                                const dgm_gpu_sweep *sweep) {
  const dgm_gpu_vector_kernels *k = &op->kernels;
  for (int t = 0; t < 2; t++)
    DGM_CUDA(k->queue->context,
             dgm_gpu_run_tasks(k->queue, k->precision, &path->tasks[t], path->d_panels, sweep));
  return DGM_OK;
}
