/* Adding up the terms of one of the chunk's elements into dense, column-major matrices. */
#ifndef DGM_OPERATOR_ASSEMBLE_H
#define DGM_OPERATOR_ASSEMBLE_H

#include "core/operator/operator.h"

/* Gives each unknown that an element reads a column: first its own, then the others as they come.
 */
typedef struct dgm_column_map {
  int64_t capacity; /* A power of 2. */
  struct dgm_column_entry *entries;
  int columns;
} dgm_column_map;

/* For any element of the chunk. */
void dgm_column_map_lay_out(dgm_column_map *map, const dgm_operator *op, dgm_arena *arena);

/* How many different unknowns of other elements the chunk's element k lists. */
int dgm_count_links(const dgm_operator *op, int32_t k, dgm_column_map *map);

/* Adds A and B to `block`, which is [size + links][size] and zero. Returns the number of links,
 * and in `unknowns` what each reads. */
int dgm_assemble_block(const dgm_operator *op, int32_t k, dgm_column_map *map, double *block,
                       int32_t *unknowns);

void dgm_assemble_inverse_mass(const dgm_operator *op, int32_t k, double *matrix);

#endif
