#include "core/operator/system.h"

#include <stdlib.h>

#include "core/base/sort.h"

static dgm_status add_to_groups(dgm_operator_system *system, int32_t index, int32_t slot) {
  const dgm_used_block *block = &system->blocks[index];
  const dgm_slot_group fresh = {.pattern = dgm_store_pattern(&system->op->store, block->stored),
                                .is_shared = block->members > 1,
                                .first_slot = slot,
                                .first_block = index};
  const int64_t last = system->groups.count - 1;
  if (last < 0 || system->groups.items[last].pattern != fresh.pattern ||
      system->groups.items[last].is_shared != fresh.is_shared)
    DGM_TRY(DGM_APPEND(system->op->context, system->groups, fresh));
  dgm_slot_group *group = &system->groups.items[system->groups.count - 1];
  group->slots += block->members;
  group->blocks++;
  return DGM_OK;
}

/* Ties keep the host's order, in which neighbours are likely to be near each other. `keys` and
 * `next_slot` have an entry for each stored block. */
static dgm_status sort_into_groups(dgm_operator_system *system, dgm_keyed *keys,
                                   int32_t *next_slot) {
  const dgm_operator *op = system->op;
  const int64_t stored = op->store.blocks.count;
  for (int64_t b = 0; b < stored; b++)
    keys[b] = (dgm_keyed){(uint64_t)op->store.blocks.items[b].pattern << 32, b};
  for (int32_t e = 0; e < op->element_count; e++) keys[op->elements[e].block].key++;
  DGM_TRY(dgm_sort(op->context, stored, keys));
  int32_t used = 0, slot = 0;
  for (int64_t b = 0; b < stored; b++) {
    const int32_t members = (int32_t)(keys[b].key & INT32_MAX);
    if (members == 0) continue; /* Left by a chunk that failed. */
    system->blocks[used] = (dgm_used_block){(int32_t)keys[b].item, members};
    DGM_TRY(add_to_groups(system, used++, slot));
    next_slot[keys[b].item] = slot;
    slot += members;
  }
  for (int32_t e = 0; e < op->element_count; e++)
    system->element_of[next_slot[op->elements[e].block]++] = e;
  return DGM_OK;
}

static dgm_status order_slots(dgm_operator_system *system) {
  const dgm_operator *op = system->op;
  const int64_t stored = op->store.blocks.count;
  DGM_TRY(DGM_NEW(op->context, system->blocks, stored));
  DGM_TRY(DGM_NEW(op->context, system->element_of, op->element_count));
  dgm_keyed *keys;
  int32_t *next_slot = NULL;
  dgm_status status = DGM_NEW(op->context, keys, stored);
  if (status == DGM_OK) status = DGM_NEW(op->context, next_slot, stored);
  if (status == DGM_OK) status = sort_into_groups(system, keys, next_slot);
  free(keys);
  free(next_slot);
  return status;
}

static dgm_status place_groups(dgm_operator_system *system) {
  for (int64_t g = 0; g < system->groups.count; g++) {
    dgm_slot_group *group = &system->groups.items[g];
    const dgm_outline *outline = &group->pattern->outline;
    const int64_t slots = dgm_round_up(group->slots, DGM_TILE_SLOTS);
    group->first_unknown = system->padded_unknowns;
    group->first_link = system->padded_links;
    group->first_scale = system->padded_scales;
    system->padded_unknowns += slots * outline->size;
    system->padded_links += slots * outline->links;
    system->padded_scales += slots * outline->bands;
  }
  if (system->padded_unknowns <= UINT32_MAX) return DGM_OK;
  return dgm_fail(system->op->context, DGM_ERR_INPUT,
                  "the elements have too many different sizes; give them fewer");
}

static int compare_sources(const void *first, const void *second) {
  const dgm_source_entry *a = first, *b = second;
  if (a->unknown != b->unknown) return a->unknown - b->unknown;
  if (a->signal != b->signal) return a->signal - b->signal;
  return (a->rate > b->rate) - (a->rate < b->rate);
}

static dgm_status list_sources(dgm_operator_system *system) {
  const dgm_operator *op = system->op;
  DGM_TRY(DGM_NEW(op->context, system->sources, op->source_values.count / 2));
  for (int64_t s = 0; s < op->sources.count; s++) {
    const dgm_source_vector *source = &op->sources.items[s];
    const dgm_element_set *set = dgm_set_of(op, source->element);
    const double *rate = op->source_values.items + source->first_value + set->size;
    for (int f = 0; f < op->fields; f++)
      for (int i = 0; i < set->sizes[f]; i++, rate++)
        if (*rate != 0)
          system->sources[system->source_count++] = (dgm_source_entry){
              dgm_first_unknown(op, set, source->element, f) + i, source->signal, *rate};
  }
  qsort(system->sources, system->source_count, sizeof *system->sources, compare_sources);
  return DGM_OK;
}

dgm_status dgm_operator_system_build(const dgm_operator *op, dgm_operator_system *system) {
  *system = (dgm_operator_system){.op = op};
  DGM_TRY(order_slots(system));
  DGM_TRY(place_groups(system));
  return list_sources(system);
}

void dgm_operator_system_free(dgm_operator_system *system) {
  free(system->groups.items);
  free(system->blocks);
  free(system->element_of);
  free(system->sources);
}

void dgm_slot_tables_lay_out(dgm_slot_tables *tables, const dgm_operator_system *system,
                             dgm_arena *arena) {
  DGM_TAKE(arena, tables->positions, dgm_operator_unknowns(system->op));
  DGM_TAKE(arena, tables->links, system->padded_links);
  DGM_TAKE(arena, tables->scales, system->padded_scales);
}

/* Of a slot's first item within its group. The others follow `lanes` apart. */
static int64_t tile_place(int32_t slot, int items, int lanes) {
  return (int64_t)(slot - slot % lanes) * items + slot % lanes;
}

static void place_unknowns(const dgm_slot_tables *tables, const dgm_operator_system *system,
                           const dgm_slot_group *group, int32_t slot, int lanes) {
  const dgm_operator *op = system->op;
  const int32_t element = system->element_of[group->first_slot + slot];
  const dgm_element_set *set = dgm_set_of(op, element);
  int64_t position = group->first_unknown + tile_place(slot, set->size, lanes);
  for (int f = 0; f < op->fields; f++)
    for (int i = 0; i < set->sizes[f]; i++, position += lanes)
      tables->positions[dgm_first_unknown(op, set, element, f) + i] = (uint32_t)position;
}

static void link_slot(const dgm_slot_tables *tables, const dgm_operator_system *system,
                      const dgm_slot_group *group, int32_t slot, int lanes) {
  const dgm_operator *op = system->op;
  const dgm_outline *outline = &group->pattern->outline;
  const dgm_folded_element *element = &op->elements[system->element_of[group->first_slot + slot]];
  uint32_t *links = tables->links + group->first_link + tile_place(slot, outline->links, lanes);
  double *scales = tables->scales + group->first_scale + tile_place(slot, outline->bands, lanes);
  for (int64_t i = 0; i < outline->links; i++)
    links[i * lanes] = tables->positions[op->links.items[element->first_link + i]];
  for (int64_t i = 0; i < outline->bands; i++)
    scales[i * lanes] = op->scales.items[element->first_scale + i];
}

void dgm_slot_tables_fill(const dgm_slot_tables *tables, const dgm_operator_system *system,
                          int lanes, int threads) {
#pragma omp parallel num_threads(threads) if (system->op->element_count > DGM_WORTH_THREADS)
  for (int pass = 0; pass < 2; pass++) {
    for (int64_t g = 0; g < system->groups.count; g++) {
      const dgm_slot_group *group = &system->groups.items[g];
#pragma omp for nowait
      for (int32_t slot = 0; slot < group->slots; slot++)
        (pass == 0 ? place_unknowns : link_slot)(tables, system, group, slot, lanes);
    }
#pragma omp barrier
  }
}
