/* A factor's dense matrices applied to a block, whose values are [node][component]. */
#ifndef DGM_CPU_DENSE_H
#define DGM_CPU_DENSE_H

#include "cpu/kernels/kernels.h"
#include "cpu/kernels/simd.h"

/* Their sums fill the sixteen registers that every instruction set has. */
enum { TILE_ROWS = 4 };

/* Some of a block's nodes, or with no list the first. */
typedef struct selection {
  int count;
  const int *nodes;
} selection;

SIMD_INLINE int64_t start_of(selection s, int64_t index) {
  return 3 * (s.nodes ? s.nodes[index] : index);
}

/* out = matrix in. The last tile repeats the last row where it lacks others. */
SIMD_INLINE void multiply(const real *matrix, selection rows, selection columns,
                          const dgm_pair *restrict in, dgm_pair *restrict out) {
  for (int first = 0; first < rows.count; first += TILE_ROWS) {
    dgm_pair sums[TILE_ROWS][3];
    int64_t row[TILE_ROWS];
    UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++) {
      row[i] = dgm_min(first + i, rows.count - 1);
      UNROLLED_FOR (int c = 0; c < 3; c++)
        sums[i][c] = matrix[row[i] * columns.count] * in[start_of(columns, 0) + c];
    }
    for (int64_t j = 1; j < columns.count; j++)
      UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++)
        UNROLLED_FOR (int c = 0; c < 3; c++)
          sums[i][c] += matrix[row[i] * columns.count + j] * in[start_of(columns, j) + c];
    UNROLLED_FOR (int i = 0; i < TILE_ROWS; i++)
      UNROLLED_FOR (int c = 0; c < 3; c++) out[start_of(rows, row[i]) + c] = sums[i][c];
  }
}

SIMD_INLINE void fold(const dgm_folding *folding, dgm_pair *values) {
  for (int i = 0, pairs = folding->counts[DGM_ODD]; i < pairs; i++) {
    dgm_pair *even = values + (ptrdiff_t)3 * folding->members[DGM_EVEN][i];
    dgm_pair *odd = values + (ptrdiff_t)3 * folding->members[DGM_ODD][i];
    UNROLLED_FOR (int c = 0; c < 3; c++) {
      const dgm_pair a = even[c], b = odd[c];
      even[c] = a + b;
      odd[c] = a - b;
    }
  }
}

/* This spoils `in`. */
static inline void multiply_folded(const dgm_folded_matrix *m, dgm_pair *in, dgm_pair *out) {
  fold(m->columns, in);
  for (int parity = 0; parity < DGM_PARITIES; parity++)
    multiply(m->blocks[parity], (selection){m->rows->counts[parity], m->rows->members[parity]},
             (selection){m->columns->counts[parity], m->columns->members[parity]}, in, out);
  fold(m->rows, out);
}

/* Multiplies every line of n values, `stride` apart, by a square matrix. */
#define DEFINE_MULTIPLY_LINES(n)                                                             \
  static void multiply_lines_##n(const real *restrict matrix, int64_t stride, int64_t count, \
                                 dgm_pair *restrict values) {                                \
    for (int64_t first = 0; first < count; first += (n)*stride)                              \
      for (dgm_pair *line = values + first; line < values + first + stride; line++) {        \
        dgm_pair in[n];                                                                      \
        UNROLLED_FOR (int j = 0; j < (n); j++) in[j] = line[j * stride];                     \
        UNROLLED_FOR (int i = 0; i < (n); i++) {                                             \
          dgm_pair sum = empty_sum();                                                        \
          UNROLLED_FOR (int j = 0; j < (n); j++) sum += matrix[i * (n) + j] * in[j];         \
          line[i * stride] = sum;                                                            \
        }                                                                                    \
      }                                                                                      \
  }

DEFINE_MULTIPLY_LINES(2)
DEFINE_MULTIPLY_LINES(3)
DEFINE_MULTIPLY_LINES(4)
DEFINE_MULTIPLY_LINES(5)
DEFINE_MULTIPLY_LINES(6)
DEFINE_MULTIPLY_LINES(7)
DEFINE_MULTIPLY_LINES(8)
DEFINE_MULTIPLY_LINES(9)

/* In place along each of a cell's lines, which have as many quadrature points as nodes. */
static void multiply_along_lines(const dgm_pattern *pattern, const real *matrix, dgm_pair *values) {
  static void (*const by_order[])(const real *, int64_t, int64_t, dgm_pair *) = {
      [1] = multiply_lines_2, multiply_lines_3, multiply_lines_4, multiply_lines_5,
      multiply_lines_6,       multiply_lines_7, multiply_lines_8, multiply_lines_9};
  int64_t stride = 3 * (int64_t)pattern->simplex_nodes;
  for (int line = 0; line < pattern->lines; line++, stride *= pattern->order + 1)
    by_order[pattern->order](matrix, stride, 3 * (int64_t)pattern->nodes, values);
}

#endif
