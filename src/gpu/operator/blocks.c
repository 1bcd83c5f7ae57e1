/* A group's tables and blocks on the device. */
#include <stdlib.h>

#include "gpu/operator/paths.h"

dgm_gpu_slots dgm_gpu_slots_of(const dgm_gpu_operator *op, const dgm_slot_group *group) {
  const dgm_outline *outline = &group->pattern->outline;
  return (dgm_gpu_slots){.size = outline->size,
                         .link_count = outline->links,
                         .bands = outline->bands,
                         .first_unknown = (uint32_t)group->first_unknown,
                         .links = op->tables.links + group->first_link,
                         .scales = op->tables.scales + group->first_scale};
}

static int lanes_of(dgm_block_form form) { return form == DGM_BLOCKS_TILED ? DGM_TILE_SLOTS : 1; }

static int32_t padded_rows(const dgm_panel *panel, dgm_block_form form) {
  return panel->rows + (form == DGM_BLOCKS_PACKED ? panel->rows % 2 : 0);
}

int32_t dgm_gpu_panel_start(const dgm_sparsity *pattern, dgm_block_form form, int panel) {
  const dgm_panel *panels = dgm_panels_in_form(pattern, form)->items;
  int32_t start = 0;
  for (int p = 0; p < panel; p++) start += padded_rows(&panels[p], form) * panels[p].columns;
  return start;
}

static int64_t block_values(const dgm_sparsity *pattern, dgm_block_form form) {
  if (form == DGM_BLOCKS_DENSE) return dgm_outline_entries(&pattern->outline);
  return dgm_gpu_panel_start(pattern, form, dgm_panels_in_form(pattern, form)->count);
}

int64_t dgm_gpu_block_bytes(const dgm_gpu_operator *op, const dgm_slot_group *group,
                            dgm_block_form form) {
  return dgm_round_up(group->blocks, lanes_of(form)) * block_values(group->pattern, form) *
         dgm_real_bytes(op->kernels.precision);
}

/* For each entry of the dense block, where it goes among a block's values; DGM_NONE for nowhere. */
static void find_targets(const dgm_sparsity *pattern, dgm_block_form form, int32_t *targets) {
  const int size = pattern->outline.size, columns = size + pattern->outline.links;
  for (int place = 0; place < size * columns; place++)
    targets[place] = form == DGM_BLOCKS_DENSE ? place % size * columns + place / size : DGM_NONE;
  const dgm_panels *panels = dgm_panels_in_form(pattern, form);
  for (int p = 0; form != DGM_BLOCKS_DENSE && p < panels->count; p++) {
    const dgm_panel *panel = &panels->items[p];
    const int32_t start = dgm_gpu_panel_start(pattern, form, p),
                  *places = panels->places + panel->first_value;
    for (int i = 0; i < panel->rows * panel->columns; i++)
      targets[places[i]] = start + i / panel->rows * padded_rows(panel, form) + i % panel->rows;
  }
}

/* Writes a tile of blocks from the group's block `first`. */
static void arrange(const dgm_operator_system *system, const dgm_slot_group *group,
                    const int32_t *targets, int lanes, int64_t first, double *tile) {
  const dgm_panels *stored = &group->pattern->wide;
  for (int lane = 0; lane < lanes && first + lane < group->blocks; lane++) {
    const int32_t block = system->blocks[group->first_block + first + lane].stored;
    const double *values = dgm_store_values(&system->op->store, block);
    for (int i = 0; i < stored->value_count; i++) {
      const int64_t target = targets[stored->places[i]];
      if (target != DGM_NONE) tile[target * lanes + lane] = values[i];
    }
  }
}

static dgm_status upload_pieces(const dgm_gpu_operator *op, const dgm_slot_group *group,
                                dgm_block_form form, const int32_t *targets, char *d_to) {
  const dgm_gpu_vector_kernels *k = &op->kernels;
  const int lanes = lanes_of(form);
  const int64_t tile_values = lanes * block_values(group->pattern, form);
  if (tile_values == 0) return DGM_OK;
  const int64_t tiles = dgm_round_up(group->blocks, lanes) / lanes;
  const int64_t piece = dgm_min(tiles, dgm_max(1, DGM_TRANSFER_VALUES / tile_values));
  double *arranged;
  DGM_TRY(DGM_NEW(k->queue->context, arranged, piece * tile_values));
  dgm_status status = DGM_OK;
  for (int64_t done = 0; done < tiles && status == DGM_OK; done += piece) {
    const int64_t count = dgm_min(piece, tiles - done);
#pragma omp parallel for num_threads(op->threads) if (count * tile_values > DGM_WORTH_THREADS)
    for (int64_t t = 0; t < count; t++)
      arrange(op->system, group, targets, lanes, (done + t) * lanes, arranged + t * tile_values);
    char *d_piece = d_to + done * tile_values * dgm_real_bytes(k->precision);
    status = dgm_gpu_upload_reals(k->queue, k->precision, d_piece, arranged, count * tile_values);
  }
  free(arranged);
  return status;
}

dgm_status dgm_gpu_upload_blocks(const dgm_gpu_operator *op, const dgm_slot_group *group,
                                 dgm_block_form form, void *d_to) {
  int32_t *targets;
  DGM_TRY(
      DGM_NEW(op->kernels.queue->context, targets, dgm_outline_entries(&group->pattern->outline)));
  find_targets(group->pattern, form, targets);
  const dgm_status status = upload_pieces(op, group, form, targets, d_to);
  free(targets);
  return status;
}
