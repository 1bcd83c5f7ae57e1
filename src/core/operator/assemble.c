#include "core/operator/assemble.h"

#include <string.h>

struct dgm_column_entry {
  int32_t unknown, column;
};

void dgm_column_map_lay_out(dgm_column_map *map, const dgm_operator *op, dgm_arena *arena) {
  int64_t most = op->chunk.set->size;
  for (int64_t t = 0; t < op->chunk.terms.count; t++) {
    const dgm_term *term = &op->chunk.terms.items[t];
    if (term->kind == DGM_TERM_GATHERED) most += (int64_t)term->list_rows * term->columns;
  }
  for (map->capacity = 2; 2 * map->capacity < 3 * most;) map->capacity *= 2;
  DGM_TAKE(arena, map->entries, map->capacity);
}

static int column_of(dgm_column_map *map, int32_t unknown) {
  for (uint64_t i = dgm_mix(unknown);; i++) {
    struct dgm_column_entry *entry = &map->entries[i & (map->capacity - 1)];
    if (entry->unknown == DGM_NONE) *entry = (struct dgm_column_entry){unknown, map->columns++};
    if (entry->unknown == unknown) return entry->column;
  }
}

static void start_with_own(const dgm_operator *op, int32_t k, dgm_column_map *map) {
  const dgm_element_set *set = op->chunk.set;
  memset(map->entries, DGM_NONE, map->capacity * sizeof *map->entries);
  map->columns = 0;
  for (int f = 0; f < op->fields; f++)
    for (int i = 0; i < set->sizes[f]; i++)
      column_of(map, dgm_first_unknown(op, set, op->chunk.first + k, f) + i);
}

int dgm_count_links(const dgm_operator *op, int32_t k, dgm_column_map *map) {
  start_with_own(op, k, map);
  for (int64_t t = 0; t < op->chunk.terms.count; t++) {
    const dgm_term *term = &op->chunk.terms.items[t];
    if (term->kind != DGM_TERM_GATHERED) continue;
    const int64_t length = (int64_t)term->list_rows * term->columns;
    for (int64_t i = k * length; i < (k + 1) * length; i++)
      if (term->unknowns[i] != DGM_NONE) column_of(map, term->unknowns[i]);
  }
  return map->columns - op->chunk.set->size;
}

static void add_dense(const dgm_term *term, int64_t k, int size, double *matrix) {
  const double *values = term->values + k * term->rows * term->columns;
  double *corner = matrix + term->first_column * size + term->first_row;
  for (int j = 0; j < term->columns; j++)
    for (int i = 0; i < term->rows; i++) corner[j * size + i] += *values++;
}

static void add_gathered(const dgm_term *term, int64_t k, int size, dgm_column_map *map,
                         double *block, int32_t *unknowns) {
  const double *values = term->values + k * term->rows * term->columns;
  const int32_t *listed = term->unknowns + k * term->list_rows * term->columns;
  const int run = term->rows / term->list_rows;
  for (int j = 0; j < term->columns; j++)
    for (int first = 0; first < term->rows; first += run, values += run, listed++) {
      if (*listed == DGM_NONE) continue;
      const int column = column_of(map, *listed);
      if (column >= size) unknowns[column - size] = *listed;
      for (int i = 0; i < run; i++) block[column * size + term->first_row + first + i] += values[i];
    }
}

int dgm_assemble_block(const dgm_operator *op, int32_t k, dgm_column_map *map, double *block,
                       int32_t *unknowns) {
  const int size = op->chunk.set->size;
  start_with_own(op, k, map);
  for (int64_t t = 0; t < op->chunk.terms.count; t++) {
    const dgm_term *term = &op->chunk.terms.items[t];
    if (term->kind == DGM_TERM_OWN) add_dense(term, k, size, block);
    if (term->kind == DGM_TERM_GATHERED) add_gathered(term, k, size, map, block, unknowns);
  }
  return map->columns - size;
}

void dgm_assemble_inverse_mass(const dgm_operator *op, int32_t k, double *matrix) {
  const int size = op->chunk.set->size;
  memset(matrix, 0, sizeof *matrix * size * size);
  for (int i = 0; i < size; i++) matrix[i * (size + 1)] = 1;
  for (int64_t t = 0; t < op->chunk.terms.count; t++) {
    const dgm_term *term = &op->chunk.terms.items[t];
    if (term->kind != DGM_TERM_INVERSE_MASS) continue;
    for (int i = 0; i < term->rows; i++) matrix[(term->first_row + i) * (size + 1)] = 0;
    add_dense(term, k, size, matrix);
  }
}
