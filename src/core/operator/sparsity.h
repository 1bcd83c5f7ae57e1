/* Where a folded block has its entries. Rows with entries in the same columns form a dense panel,
 * so a block is stored and multiplied as a few small dense matrices, without its zeros. */
#ifndef DGM_OPERATOR_SPARSITY_H
#define DGM_OPERATOR_SPARSITY_H

#include "core/base/context.h"

enum { DGM_PANEL_ROWS = 8 };

/* Its values are stored column after column. */
typedef struct dgm_panel {
  int32_t rows, own_columns, columns;
  int32_t first_column; /* In the panels' columns. */
  int32_t first_value;  /* In a block. */
  int32_t row[DGM_PANEL_ROWS], band[DGM_PANEL_ROWS];
} dgm_panel;

/* A block has `size` rows, and a column for each of the element's own unknowns and of its links to
 * others. Consecutive rows form bands, each of which an element multiplies by a scale of its own.
 */
typedef struct dgm_outline {
  int size, links, bands;
  int32_t *band_of; /* [size] */
  uint8_t *filled;  /* [size + links][size] */
} dgm_outline;

typedef struct dgm_panels {
  int count, column_count, value_count;
  dgm_panel *items;
  int32_t *columns; /* [column_count]: for each panel its own unknowns, then its links. */
  int32_t *places;  /* [value_count]: where each value lies in the dense block. */
} dgm_panels;

/* Tight panels hold no zero, which is best where blocks only stream from memory. Wide ones take in
 * a few so that more rows share each unknown that is read. Blocks are stored wide. */
typedef struct dgm_sparsity {
  dgm_outline outline;
  dgm_panels tight, wide;
} dgm_sparsity;

static inline int dgm_outline_entries(const dgm_outline *outline) {
  return outline->size * (outline->size + outline->links);
}

uint64_t dgm_outline_hash(const dgm_outline *outline);
bool dgm_outlines_equal(const dgm_outline *a, const dgm_outline *b);

/* Copies the outline. Release the pattern on failure too. */
dgm_status dgm_sparsity_build(dgm_context *context, const dgm_outline *outline,
                              dgm_sparsity *pattern);
void dgm_sparsity_free(dgm_sparsity *pattern);

#endif
