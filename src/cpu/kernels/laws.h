/* The end of a stage in a block of rich cells. */
#ifndef DGM_CPU_KERNELS_LAWS_H
#define DGM_CPU_KERNELS_LAWS_H

#include "cpu/kernels/faces.h"

SIMD_INLINE void gather_pairs(const char *const from[LANES], int first, int count,
                              dgm_pair *pairs) {
  for (int i = 0; i < count; i++) pairs[i] = gather(from, (first + i) * PAIR_BYTES);
}

SIMD_INLINE void put(const dgm_sweep *sweep, dgm_pair *to, dgm_pair value) {
  if (sweep->streams)
    stream(to, value);
  else
    *to = value;
}

SIMD_INLINE void step_extra(const cell_block *b, const dgm_sweep *sweep, const dgm_law *laws, int m,
                            dgm_pair *changes) {
  const char *entries[LANES];
  for (int lane = 0; lane < LANES; lane++)
    entries[lane] =
        sweep->extras + (int64_t)(laws[lane].first_extra + m) * DGM_EXTRA_PAIRS * PAIR_BYTES;
  dgm_pair k[DGM_EXTRA_PAIRS];
  gather_pairs(entries, 0, DGM_WEIGHT, k);
  const int64_t place =
      (laws->first_slot + DGM_LAW_RUN * (int64_t)m) / LANES * b->pattern->block_bytes;
  const dgm_pairs *extras = sweep->part->extras;
  const dgm_pair *in = node_at(extras[sweep->input].data, place),
                 *state = node_at(extras[DGM_STATE].data, place);
  dgm_pair *out = node_at(extras[!sweep->input].data, place);
  const dgm_scalar scale = (real)sweep->scale + (dgm_scalar){0};
  const real keep = (real)sweep->keep;
  for (int i = 0, end = 3 * b->pattern->nodes; i < end; i += 3)
    UNROLLED_FOR (int c = 0; c < 3; c++)
      put(sweep, out + i + c,
          keep * state[i + c] +
              dgm_extra_change(k, scale, c, in[i + c], b->u[i + c], changes + i + c));
}

/* False if no lane has any. */
SIMD_INLINE bool gather_tensors(const dgm_sweep *sweep, const dgm_law *laws, dgm_pair mix[9],
                                dgm_pair conduction[9]) {
  const char *tensors[LANES];
  bool any = false;
  for (int lane = 0; lane < LANES; lane++) {
    const bool has_one = laws[lane].tensor != DGM_NO_TENSOR;
    tensors[lane] = sweep->tensors +
                    (int64_t)(has_one ? laws[lane].tensor : sweep->part->system->tensor_count) *
                        DGM_TENSOR_MATRICES * 9 * PAIR_BYTES;
    any |= has_one;
  }
  if (!any) return false;
  gather_pairs(tensors, 9 * DGM_MIX, 9, mix);
  gather_pairs(tensors, 9 * DGM_CONDUCTION, 9, conduction);
  return true;
}

/* `changes` are the rates of dgm_rate() times the stage's scale. */
static void apply_laws(const cell_block *b, const dgm_sweep *sweep, int64_t block,
                       dgm_pair *changes) {
  const dgm_law *laws = dgm_part_law(sweep->part->host, (int32_t)(block * LANES));
  for (int m = 0; m < laws->extra_count; m++) step_extra(b, sweep, laws, m, changes);
  dgm_pair mix[9], conduction[9];
  const bool has_tensors = gather_tensors(sweep, laws, mix, conduction);
  const real scale = (real)sweep->scale, keep = (real)sweep->keep;
  const dgm_pair loss = scale * gather(b->media, MEDIUM_OFFSET(loss));
  const dgm_pair *state = node_at(sweep->state, block * b->pattern->block_bytes);
  dgm_pair *out = node_at(sweep->out, block * b->pattern->block_bytes);
  for (int i = 0, end = 3 * b->pattern->nodes; i < end; i += 3) {
    dgm_pair change[3], current[3] = {b->u[i], b->u[i + 1], b->u[i + 2]};
    UNROLLED_FOR (int c = 0; c < 3; c++) change[c] = changes[i + c] - loss * current[c];
    if (has_tensors) {
      dgm_multiply(conduction, current);
      UNROLLED_FOR (int c = 0; c < 3; c++) change[c] -= scale * current[c];
      dgm_multiply(mix, change);
    }
    UNROLLED_FOR (int c = 0; c < 3; c++) put(sweep, out + i + c, keep * state[i + c] + change[c]);
  }
}

#endif
