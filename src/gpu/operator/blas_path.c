/* A stage through cuBLAS, a window of slots at a time: gather their unknowns, multiply, update. The
 * members of a block are one matrix product, and blocks with equally many members one batch. */
#include "gpu/operator/paths.h"

/* Of a window's inputs and outputs together. Small enough to stay in a large card's cache. */
enum { WINDOW_BYTES = 24 << 20 };

/* Values multiplied, and bytes of blocks and of windows moved, in a second; the time of a launch.
 */
static const double SHARED_RATE = 1.5e13, STREAMED_RATE = 2.1e12, WINDOW_RATE = 1e12,
                    LAUNCH_SECONDS = 4e-6;

typedef struct group_tables {
  char *blocks;
  int32_t *band_of;
} group_tables;

/* The next slot's block within its group, and how many of its members are done. */
typedef struct cursor {
  int32_t block, done;
} cursor;

static int count_columns(const dgm_slot_group *group) {
  return group->pattern->outline.size + group->pattern->outline.links;
}

static int64_t slot_bytes(const dgm_gpu_operator *op, const dgm_slot_group *group) {
  return ((int64_t)count_columns(group) + group->pattern->outline.size) *
         dgm_real_bytes(op->kernels.precision);
}

static int32_t window_slots(const dgm_gpu_operator *op, const dgm_slot_group *group) {
  return (int32_t)dgm_min(group->slots, dgm_max(1, WINDOW_BYTES / slot_bytes(op, group)));
}

double dgm_blas_path_seconds(const dgm_gpu_operator *op) {
  double seconds = 0;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const double slots = group->slots,
                 values = slots * dgm_outline_entries(&group->pattern->outline);
    const dgm_used_block *blocks = op->system->blocks + group->first_block;
    double launches = 3 * ceil(slots / window_slots(op, group));
    for (int32_t b = 1; b < group->blocks; b++)
      launches += blocks[b].members != blocks[b - 1].members;
    seconds += fmax(values / SHARED_RATE,
                    (double)dgm_gpu_block_bytes(op, group, DGM_BLOCKS_DENSE) / STREAMED_RATE) +
               slots * (double)slot_bytes(op, group) / WINDOW_RATE + launches * LAUNCH_SECONDS;
  }
  return seconds;
}

static group_tables take_group(const dgm_gpu_operator *op, const dgm_slot_group *group,
                               dgm_arena *arena) {
  group_tables tables;
  DGM_TAKE(arena, tables.blocks, dgm_gpu_block_bytes(op, group, DGM_BLOCKS_DENSE));
  DGM_TAKE(arena, tables.band_of, group->pattern->outline.size);
  return tables;
}

void dgm_blas_path_lay_out(dgm_blas_path *path, const dgm_gpu_operator *op, dgm_arena *arena) {
  dgm_arena groups = {0};
  for (int64_t g = 0; g < op->system->groups.count; g++)
    take_group(op, &op->system->groups.items[g], &groups);
  DGM_TAKE(arena, path->d_groups, groups.used);
}

void dgm_blas_path_lay_out_workspace(dgm_blas_path *path, const dgm_gpu_operator *op,
                                     dgm_arena *arena) {
  int64_t inputs = 0, outputs = 0;
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const int64_t slots = window_slots(op, group);
    inputs = dgm_max(inputs, slots * count_columns(group));
    outputs = dgm_max(outputs, slots * group->pattern->outline.size);
  }
  path->d_inputs = dgm_arena_take(arena, inputs, dgm_real_bytes(op->kernels.precision));
  path->d_outputs = dgm_arena_take(arena, outputs, dgm_real_bytes(op->kernels.precision));
  dgm_blas_lay_out(&path->blas, arena);
}

dgm_status dgm_blas_path_prepare(dgm_blas_path *path, const dgm_gpu_operator *op) {
  dgm_arena arena = {.base = path->d_groups};
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const dgm_outline *outline = &group->pattern->outline;
    const group_tables tables = take_group(op, group, &arena);
    DGM_TRY(dgm_gpu_upload_blocks(op, group, DGM_BLOCKS_DENSE, tables.blocks));
    DGM_TRY(
        dgm_gpu_upload(op->kernels.queue, tables.band_of, outline->band_of, 4L * outline->size));
  }
  return dgm_blas_open(&path->blas, op->kernels.queue);
}

/* The largest batch that starts at the cursor and has at most `room` slots. Moves the cursor. */
static dgm_product next_batch(const dgm_used_block *blocks, int32_t block_count, int32_t room,
                              cursor *at) {
  const int32_t members = blocks[at->block].members;
  if (at->done > 0 || members > room) {
    const int32_t columns = (int32_t)dgm_min(members - at->done, room);
    *at = at->done + columns == members ? (cursor){at->block + 1, 0}
                                        : (cursor){at->block, at->done + columns};
    return (dgm_product){.n = columns, .count = 1};
  }
  int32_t count = (int32_t)dgm_min(room / members, block_count - at->block);
  if (blocks[at->block + count - 1].members != members)
    for (count = 1; blocks[at->block + count].members == members;) count++;
  at->block += count;
  return (dgm_product){.n = members, .count = count};
}

static dgm_status multiply(const dgm_blas_path *path, const dgm_gpu_operator *op,
                           const dgm_slot_group *group, const group_tables *tables, int32_t slots,
                           cursor *at) {
  const int size = group->pattern->outline.size, columns = count_columns(group);
  const int64_t bytes = dgm_real_bytes(op->kernels.precision), entries = (int64_t)size * columns;
  for (int32_t done = 0; done < slots;) {
    char *matrices = tables->blocks + at->block * entries * bytes;
    dgm_product p =
        next_batch(op->system->blocks + group->first_block, group->blocks, slots - done, at);
    p.m = size;
    p.k = columns;
    p.transposes_a = true;
    p.a = (dgm_batched){matrices, columns, entries};
    p.b = (dgm_batched){(char *)path->d_inputs + done * bytes * columns, columns,
                        (int64_t)p.n * columns};
    p.c = (dgm_batched){(char *)path->d_outputs + done * bytes * size, size, (int64_t)p.n * size};
    DGM_TRY(dgm_blas_multiply(&path->blas, op->kernels.precision, &p));
    done += p.n * p.count;
  }
  return DGM_OK;
}

dgm_status dgm_blas_path_stage(const dgm_blas_path *path, const dgm_gpu_operator *op,
                               const dgm_gpu_sweep *sweep) {
  dgm_context *context = op->kernels.queue->context;
  dgm_arena arena = {.base = path->d_groups};
  for (int64_t g = 0; g < op->system->groups.count; g++) {
    const dgm_slot_group *group = &op->system->groups.items[g];
    const group_tables tables = take_group(op, group, &arena);
    dgm_gpu_window window = {
        dgm_gpu_slots_of(op, group), tables.band_of, 0, 0, path->d_inputs, path->d_outputs};
    for (cursor at = {0}; window.first < group->slots; window.first += window.count) {
      window.count = (int32_t)dgm_min(window_slots(op, group), group->slots - window.first);
      DGM_CUDA(context, dgm_gpu_gather_window(&op->kernels, &window, sweep));
      DGM_TRY(multiply(path, op, group, &tables, window.count, &at));
      DGM_CUDA(context, dgm_gpu_update_window(&op->kernels, &window, sweep));
    }
  }
  return DGM_OK;
}
