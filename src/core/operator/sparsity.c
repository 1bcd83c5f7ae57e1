#include "core/operator/sparsity.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

enum { WIDE_COLUMN_COST = 2 };

uint64_t dgm_outline_hash(const dgm_outline *outline) {
  uint64_t hash = dgm_mix((uint64_t)outline->size << 32 | (uint64_t)outline->bands);
  const int entries = dgm_outline_entries(outline);
  for (int i = 0; i < entries; i += 8) {
    uint64_t word = 0;
    memcpy(&word, outline->filled + i, dgm_min(8, entries - i));
    hash = dgm_mix(hash ^ word);
  }
  return hash;
}

bool dgm_outlines_equal(const dgm_outline *a, const dgm_outline *b) {
  return a->size == b->size && a->links == b->links &&
         memcmp(a->band_of, b->band_of, a->size * sizeof *a->band_of) == 0 &&
         memcmp(a->filled, b->filled, dgm_outline_entries(a)) == 0;
}

/* Rows that are to share their columns, at the front of those that have no panel yet. */
typedef struct row_group {
  const dgm_outline *outline;
  int32_t *rows;
  uint8_t *used; /* [column] */
} row_group;

static void add_panel(const row_group *group, int count, const int32_t *rows, dgm_panels *panels) {
  const dgm_outline *outline = group->outline;
  dgm_panel *panel = &panels->items[panels->count++];
  *panel = (dgm_panel){
      .rows = count, .first_column = panels->column_count, .first_value = panels->value_count};
  for (int i = 0; i < count; i++) {
    panel->row[i] = rows[i];
    panel->band[i] = outline->band_of[rows[i]];
  }
  for (int column = 0; column < outline->size + outline->links; column++) {
    if (!group->used[column]) continue;
    const bool is_own = column < outline->size;
    panel->own_columns += is_own;
    panel->columns++;
    panels->columns[panels->column_count++] = is_own ? column : column - outline->size;
    for (int i = 0; i < count; i++)
      panels->places[panels->value_count++] = column * outline->size + rows[i];
  }
}

/* A panel costs its values, and `column_cost` more for reading each column's unknown. */
static bool pays_to_join(const row_group *group, int members, int32_t row, int column_cost) {
  const dgm_outline *outline = group->outline;
  int64_t apart = 0, together = 0;
  for (int column = 0; column < outline->size + outline->links; column++) {
    const int used = group->used[column], filled = outline->filled[column * outline->size + row];
    apart += used * (members + column_cost) + filled * (1 + column_cost);
    together += (used | filled) * (members + 1 + column_cost);
  }
  return together <= apart;
}

/* Moves the rows that join the first to the front, and returns their number. */
static int gather_rows(const row_group *group, int count, int column_cost) {
  const dgm_outline *outline = group->outline;
  const int columns = outline->size + outline->links;
  memset(group->used, 0, columns);
  int members = 0;
  for (int i = 0; i < count; i++) {
    const int32_t row = group->rows[i];
    if (members > 0 && !pays_to_join(group, members, row, column_cost)) continue;
    memmove(group->rows + members + 1, group->rows + members, (i - members) * sizeof row);
    group->rows[members++] = row;
    for (int j = 0; j < columns; j++) group->used[j] |= outline->filled[j * outline->size + row];
  }
  return members;
}

static void cut_into_panels(row_group group, int column_cost, dgm_panels *panels) {
  const int size = group.outline->size;
  for (int i = 0; i < size; i++) group.rows[i] = i;
  for (const int32_t *end = group.rows + size; group.rows < end;) {
    int left = gather_rows(&group, (int)(end - group.rows), column_cost);
    for (int parts = (left + DGM_PANEL_ROWS - 1) / DGM_PANEL_ROWS; parts > 0; parts--) {
      const int count = left / parts;
      add_panel(&group, count, group.rows, panels);
      group.rows += count;
      left -= count;
    }
  }
}

static dgm_status build_panels(dgm_context *context, const dgm_outline *outline, int column_cost,
                               dgm_panels *panels) {
  DGM_TRY(DGM_NEW(context, panels->items, outline->size));
  DGM_TRY(DGM_NEW(context, panels->columns, dgm_outline_entries(outline)));
  DGM_TRY(DGM_NEW(context, panels->places, dgm_outline_entries(outline)));
  row_group group = {.outline = outline};
  dgm_status status = DGM_NEW(context, group.rows, outline->size);
  if (status == DGM_OK) status = DGM_NEW(context, group.used, outline->size + outline->links);
  if (status == DGM_OK) cut_into_panels(group, column_cost, panels);
  free(group.rows);
  free(group.used);
  return status;
}

dgm_status dgm_sparsity_build(dgm_context *context, const dgm_outline *outline,
                              dgm_sparsity *pattern) {
  const int entries = dgm_outline_entries(outline);
  *pattern = (dgm_sparsity){.outline = {outline->size, outline->links, outline->bands, NULL, NULL}};
  DGM_TRY(DGM_NEW(context, pattern->outline.band_of, outline->size));
  DGM_TRY(DGM_NEW(context, pattern->outline.filled, entries));
  memcpy(pattern->outline.band_of, outline->band_of, outline->size * sizeof *outline->band_of);
  memcpy(pattern->outline.filled, outline->filled, entries);
  DGM_TRY(build_panels(context, outline, 0, &pattern->tight));
  return build_panels(context, outline, WIDE_COLUMN_COST, &pattern->wide);
}

static void free_panels(dgm_panels *panels) {
  free(panels->items);
  free(panels->columns);
  free(panels->places);
}

void dgm_sparsity_free(dgm_sparsity *pattern) {
  free(pattern->outline.band_of);
  free(pattern->outline.filled);
  free_panels(&pattern->tight);
  free_panels(&pattern->wide);
}
