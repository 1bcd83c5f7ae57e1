#include "core/operator/canonical.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A mesh of n cells a side has its edges only to n units of rounding. */
static const double ROUNDING = 512 * DBL_EPSILON;

struct dgm_link_key {
  uint64_t rows; /* A hash of those that it has entries in. */
  double sum;
  int column;
};

void dgm_canonical_lay_out(dgm_canonical *block, const dgm_outline *shape, dgm_arena *arena) {
  block->outline = *shape;
  DGM_TAKE(arena, block->outline.filled, dgm_outline_entries(shape));
  DGM_TAKE(arena, block->values, dgm_outline_entries(shape));
  DGM_TAKE(arena, block->slack, dgm_outline_entries(shape));
  DGM_TAKE(arena, block->scales, shape->bands);
  DGM_TAKE(arena, block->unknowns, shape->links);
}

void dgm_canonical_work_lay_out(dgm_canonical_work *work, const dgm_outline *shape,
                                dgm_arena *arena) {
  DGM_TAKE(arena, work->peaks, shape->size);
  DGM_TAKE(arena, work->sight, (int64_t)shape->size * shape->size);
  DGM_TAKE(arena, work->relative, dgm_outline_entries(shape));
  DGM_TAKE(arena, work->slack, dgm_outline_entries(shape));
  DGM_TAKE(arena, work->weights, shape->size);
  DGM_TAKE(arena, work->keys, shape->links);
  for (int i = 0; work->weights && i < shape->size; i++) work->weights[i] = dgm_noise(i);
}

/* Finds each row's peak, the entries relative to it, and in sight[k][i] the relative entry of row k
 * in the column where row i peaks. */
static void compare_with_peaks(const double *folded, int n, int columns,
                               const dgm_canonical_work *work) {
  for (int i = 0; i < n; i++) work->peaks[i] = DBL_MIN;
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < n; i++) {
      const double size = fabs(folded[j * n + i]);
      work->peaks[i] = size > work->peaks[i] ? size : work->peaks[i];
    }
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < n; i++)
      work->relative[j * n + i] = fabs(folded[j * n + i]) / work->peaks[i];
  memset(work->sight, 0, sizeof *work->sight * n * n);
  for (int i = 0; i < n; i++) {
    int peak = 0;
    while (peak < columns && work->relative[peak * n + i] < 1) peak++;
    for (int k = 0; peak < columns && k < n; k++)
      work->sight[k * n + i] = work->relative[peak * n + k];
  }
}

/* A row's peak alone does not tell what is rounding, since unknowns may differ in their units by
 * any factor. So an entry is measured against what the other rows have in its column, as far as
 * they see the column of this row's peak too. */
static void find_slack(int n, int columns, const dgm_canonical_work *work) {
  memset(work->slack, 0, sizeof *work->slack * n * columns);
  for (int j = 0; j < columns; j++) {
    double *restrict slack = work->slack + j * n;
    for (int k = 0; k < n; k++) {
      const double entry = work->relative[j * n + k], *restrict sight = work->sight + k * n;
      if (entry == 0) continue;
      for (int i = 0; i < n; i++) {
        const double typical = entry * sight[i];
        slack[i] = typical > slack[i] ? typical : slack[i];
      }
    }
    for (int i = 0; i < n; i++) slack[i] *= ROUNDING * work->peaks[i];
  }
}

static int compare_links(const void *first, const void *second) {
  const struct dgm_link_key *a = first, *b = second;
  if (a->rows != b->rows) return a->rows < b->rows ? -1 : 1;
  if (a->sum != b->sum) return a->sum < b->sum ? -1 : 1;
  return a->column - b->column;
}

/* Returns the number of links that matter. Those with entries in the same rows come together, so
 * that elements have the same outline whatever their values. */
static int sort_links(const double *folded, int n, int links, const dgm_canonical_work *work) {
  int kept = 0;
  for (int j = n; j < n + links; j++) {
    struct dgm_link_key key = {.column = j};
    for (int i = 0; i < n; i++) {
      if (fabs(folded[j * n + i]) <= work->slack[j * n + i]) continue;
      key.rows += dgm_mix(i);
      key.sum += work->weights[i] * folded[j * n + i] / work->peaks[i];
    }
    if (key.rows) work->keys[kept++] = key;
  }
  qsort(work->keys, kept, sizeof *work->keys, compare_links);
  return kept;
}

static void copy_column(const double *folded, int from, int to, const dgm_canonical_work *work,
                        dgm_canonical *block) {
  const int n = block->outline.size;
  double sum = 0;
  for (int i = 0; i < n; i++) {
    const double value = folded[from * n + i], slack = work->slack[from * n + i];
    const double scale = block->scales[block->outline.band_of[i]];
    const bool is_filled = fabs(value) > slack;
    block->outline.filled[to * n + i] = is_filled;
    block->values[to * n + i] = is_filled ? value / scale : 0;
    block->slack[to * n + i] = slack / scale;
    sum += work->weights[i] * block->values[to * n + i];
  }
  block->fingerprint += dgm_noise(n + to) * sum;
}

void dgm_canonicalise(const double *folded, int links, const int32_t *unknowns,
                      const dgm_canonical_work *work, dgm_canonical *block) {
  dgm_outline *outline = &block->outline;
  const int n = outline->size;
  compare_with_peaks(folded, n, n + links, work);
  find_slack(n, n + links, work);
  outline->links = sort_links(folded, n, links, work);
  memset(block->scales, 0, outline->bands * sizeof *block->scales);
  for (int i = 0; i < n; i++)
    block->scales[outline->band_of[i]] = fmax(block->scales[outline->band_of[i]], work->peaks[i]);
  block->fingerprint = 0;
  for (int j = 0; j < n; j++) copy_column(folded, j, j, work, block);
  for (int j = 0; j < outline->links; j++) {
    copy_column(folded, work->keys[j].column, n + j, work, block);
    block->unknowns[j] = unknowns[work->keys[j].column - n];
  }
  block->outline_hash = dgm_outline_hash(outline);
}
