#include "cpu/matrices.h"

#include <assert.h>

#include "cpu/fields.h"

static dgm_pairs take_numbers(int64_t count, bool single, dgm_arena *arena) {
  return dgm_pairs_take(arena, single, 1, 1, (count + 1) / 2);
}

static const void *take_copy(const double *matrix, int count, bool single, dgm_arena *arena) {
  const dgm_pairs copy = take_numbers(count, single, arena);
  for (int i = 0; i < count && copy.data; i++) dgm_pairs_store(&copy, i, matrix[i]);
  return copy.data;
}

dgm_line_matrices dgm_take_line_matrices(const dgm_factor *line, bool single, dgm_arena *arena) {
  const int square = line->nodes * line->nodes;
  dgm_line_matrices m;
  m.to_points = take_copy(line->matrices[DGM_TO_POINTS], square, single, arena);
  m.from_points = take_copy(line->matrices[DGM_FROM_POINTS], square, single, arena);
  m.derivative = take_copy(line->derivatives, square, single, arena);
  m.lift = take_copy(line->lift, 2 * line->nodes, single, arena);
  return m;
}

static int find_image(const dgm_factor *simplex, const double (*points)[3], int count, int point) {
  const double *p = points[point];
  const double image[3] = {1 - p[0] - p[1] - (simplex->dimension == 3 ? p[2] : 0), p[1], p[2]};
  int found = 0;
  while (found < count && dgm_distance(points[found], image) > 1e-12) found++;
  assert(found < count); /* Every rule has this symmetry. */
  return found;
}

static const dgm_folding *take_folding(const dgm_factor *simplex, const double (*points)[3],
                                       int count, dgm_arena *arena) {
  dgm_folding *f;
  if (!DGM_TAKE(arena, f, 1)) return NULL;
  int pairs = 0, on_mirror[DGM_MAX_POINTS], alone = 0;
  for (int i = 0; i < count; i++) {
    const int image = find_image(simplex, points, count, i);
    if (image == i) on_mirror[alone++] = i;
    if (image <= i) continue;
    f->members[DGM_EVEN][pairs] = i;
    f->members[DGM_ODD][pairs++] = image;
  }
  for (int i = 0; i < alone; i++) f->members[DGM_EVEN][pairs + i] = on_mirror[i];
  f->counts[DGM_EVEN] = pairs + alone;
  f->counts[DGM_ODD] = pairs;
  return f;
}

static double combine(int parity, double a, double b) {
  return (parity == DGM_EVEN ? a + b : a - b) / 2;
}

static double fold_entry(const double *row, const dgm_folding *columns, int parity, int j) {
  const double first = row[columns->members[DGM_EVEN][j]];
  if (j >= columns->counts[DGM_ODD]) return first;
  return combine(parity, first, row[columns->members[DGM_ODD][j]]);
}

static dgm_folded_matrix take_folded(const dgm_factor *simplex, dgm_matrix matrix,
                                     const dgm_folding *rows, const dgm_folding *columns,
                                     bool single, dgm_arena *arena) {
  const int64_t width = dgm_factor_columns(simplex, matrix);
  const dgm_pairs numbers = take_numbers(dgm_factor_rows(simplex, matrix) * width, single, arena);
  dgm_folded_matrix folded = {rows, columns, {0}};
  int64_t at = 0;
  for (int parity = 0; parity < DGM_PARITIES && rows && columns && numbers.data; parity++) {
    folded.blocks[parity] = (char *)numbers.data + at * dgm_pairs_slot_bytes(&numbers) / 2;
    for (int i = 0; i < rows->counts[parity]; i++) {
      const double *row = simplex->matrices[matrix] + rows->members[DGM_EVEN][i] * width;
      const bool is_pair = i < rows->counts[DGM_ODD];
      const double *image =
          is_pair ? simplex->matrices[matrix] + rows->members[DGM_ODD][i] * width : row;
      /* The two rows agree but for round-off, and their mean conserves energy as they do. */
      for (int j = 0; j < columns->counts[parity]; j++)
        dgm_pairs_store(&numbers, at++,
                        combine(parity, fold_entry(row, columns, parity, j),
                                fold_entry(image, columns, parity, j)));
    }
  }
  return folded;
}

dgm_simplex_matrices dgm_take_simplex_matrices(const dgm_factor *simplex, bool single,
                                               dgm_arena *arena) {
  const dgm_folding *nodes = take_folding(simplex, simplex->positions, simplex->nodes, arena);
  const dgm_folding *points =
      take_folding(simplex, (const double(*)[3])simplex->rule.points, simplex->rule.count, arena);
  dgm_simplex_matrices m;
  m.to_points = take_folded(simplex, DGM_TO_POINTS, points, nodes, single, arena);
  m.from_points = take_folded(simplex, DGM_FROM_POINTS, nodes, points, single, arena);
  return m;
}
