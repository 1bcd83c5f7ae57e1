/* An operator's stage, with a panel's rows in the lanes of a SIMD vector. That needs no layout of
 * its own, so the blocks are read where the operator keeps them. The build defines DGM_SET,
 * DGM_VECTOR_BYTES and DGM_SINGLE_PRECISION. */
#include "cpu/operator/kernel.h"

#include <string.h>

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if DGM_SINGLE_PRECISION
typedef float real;
#define KERNEL JOIN(dgm_operator_stage_float, DGM_SET)
#else
typedef double real;
#define KERNEL JOIN(dgm_operator_stage_double, DGM_SET)
#endif

enum {
  PANEL_BYTES = DGM_PANEL_ROWS * sizeof(real),
  VECTOR_BYTES = DGM_VECTOR_BYTES < PANEL_BYTES ? DGM_VECTOR_BYTES : PANEL_BYTES,
  LANES = VECTOR_BYTES / sizeof(real),
  LOOKAHEAD = 4096 / sizeof(real), /* The hardware's own prefetch stops at the end of a page. */
};

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));

/* Lanes past a panel's last row get the next column's values, and their sums are not used. */
static inline vector load(const real *values) {
  vector loaded;
  __builtin_prefetch(values + LOOKAHEAD);
  memcpy(&loaded, values, sizeof loaded);
  return loaded;
}

/* Two sums take turns, so that neither waits for its last addition. */
static inline vector multiply(const dgm_panel *panel, const int32_t *columns, const real *values,
                              const real *own, const uint32_t *links, const real *in) {
  vector sum = {0}, other = {0};
  int j = 0;
  for (; j < panel->own_columns; j++, values += panel->rows) {
    const vector next = other + load(values) * own[columns[j]];
    other = sum;
    sum = next;
  }
  for (; j < panel->columns; j++, values += panel->rows) {
    const vector next = other + load(values) * in[links[columns[j]]];
    other = sum;
    sum = next;
  }
  return sum + other;
}

static inline void step_slot(const dgm_operator_sweep *sweep, const dgm_slot_group *group,
                             int64_t slot) {
  const dgm_sparsity *pattern = group->pattern;
  const int64_t start = group->first_unknown + slot * pattern->outline.size;
  const real *in = sweep->in, *state = (const real *)sweep->state + start;
  const real *block = (const real *)sweep->values + sweep->first_values[group->first_slot + slot];
  const uint32_t *links = sweep->tables->links + group->first_link + slot * pattern->outline.links;
  const double *scales = sweep->tables->scales + group->first_scale + slot * pattern->outline.bands;
  real *out = (real *)sweep->out + start;
  for (int p = 0; p < pattern->wide.count; p++) {
    const dgm_panel *panel = &pattern->wide.items[p];
    for (int first = 0; first < panel->rows; first += LANES) {
      const vector sum = multiply(panel, pattern->wide.columns + panel->first_column,
                                  block + panel->first_value + first, in + start, links, in);
      real sums[LANES];
      memcpy(sums, &sum, sizeof sums);
      for (int i = first; i < dgm_min(panel->rows, first + LANES); i++) {
        const real change = (real)(sweep->scale * scales[panel->band[i]]) * sums[i - first];
        out[panel->row[i]] = sweep->keep != 0 ? state[panel->row[i]] + change : change;
      }
    }
  }
}

dgm_operator_kernel KERNEL;

void KERNEL(const dgm_operator_sweep *sweep, const dgm_slot_group *group, int32_t first,
            int32_t end) {
  const dgm_operator_sweep copy = *sweep; /* Which no store can change. */
  for (int32_t slot = first; slot < end; slot++) step_slot(&copy, group, slot);
}
