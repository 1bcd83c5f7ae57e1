/* The energy: by the mass matrix in affine cells, and by quadrature in curved ones. It is built in
 * double precision only, and widens floats. */
#include "cpu/kernels/dense.h"

typedef float narrow_pair __attribute__((vector_size(DGM_VECTOR_BYTES / 2)));

/* Three items of consecutive slots, from item 3 * index on. */
SIMD_INLINE void load_three(const dgm_pairs *pairs, int32_t slot, int index, dgm_pair *three) {
  int64_t at = dgm_pairs_start(pairs, slot) + (int64_t)6 * index * pairs->lanes;
  UNROLLED_FOR (int c = 0; c < 3; c++, at += (int64_t)2 * pairs->lanes)
    three[c] = pairs->single
                   ? __builtin_convertvector(
                         *(const narrow_pair *)((const float *)pairs->data + at), dgm_pair)
                   : *(const dgm_pair *)((const double *)pairs->data + at);
}

SIMD_INLINE void load_metric(const dgm_pairs *metrics, int32_t slot, int index, dgm_scalar g[6]) {
  dgm_pair entries[3];
  load_three(metrics, slot, index, entries);
  unpack(entries, 3, g);
}

/* These sum over the rows [first, first + count) of the mass matrix's product v, or over those
 * points of the values v. */
static dgm_pair sum_at_nodes(const dgm_cpu_part *part, int32_t slot, int first, int count,
                             const dgm_pair *v) {
  dgm_pair sum = {0}, u[3];
  dgm_scalar g[6];
  load_metric(&part->metrics, slot, 0, g);
  for (int node = first; node < first + count; node++, v += 3) {
    load_three(&part->vectors[DGM_STATE], slot, node, u);
    sum += dgm_energy_product(u, v, g);
  }
  return sum;
}

static dgm_pair sum_at_points(const dgm_cpu_part *part, int32_t slot, int first, int count,
                              const dgm_pair *v) {
  dgm_pair sum = {0};
  for (int point = first; point < first + count; point++, v += 3) {
    dgm_scalar g[6];
    load_metric(&part->point_metrics, slot - part->host->groups[DGM_CURVED].first, point, g);
    sum += part->host->reference->rule.weights[point] * dgm_energy_product(v, v, g);
  }
  return sum;
}

static dgm_pair sum_block(const dgm_cpu_part *part, int32_t slot, dgm_pair *work) {
  const dgm_pattern *pattern = part->pattern;
  const dgm_reference *r = part->host->reference;
  const bool is_curved = slot >= part->host->groups[DGM_CURVED].first;
  const dgm_matrix matrix = is_curved ? DGM_TO_POINTS : DGM_MASS;
  dgm_pair (*sum_over)(const dgm_cpu_part *, int32_t, int, int, const dgm_pair *) =
      is_curved ? sum_at_points : sum_at_nodes;
  for (int node = 0; node < r->nodes; node++)
    load_three(&part->vectors[DGM_STATE], slot, node, work + (ptrdiff_t)3 * node);
  multiply_along_lines(pattern, r->factors[r->factor_count - 1].matrices[matrix], work);
  if (pattern->simplex_nodes == 1) return sum_over(part, slot, 0, r->nodes, work);
  const int rows = dgm_factor_rows(r->factors, matrix), columns = pattern->simplex_nodes;
  dgm_pair sum = {0}, *product = work + (ptrdiff_t)3 * r->nodes;
  for (int layer = 0; layer < pattern->layers; layer++) {
    multiply(r->factors[0].matrices[matrix], (selection){.count = rows},
             (selection){.count = columns}, work + (ptrdiff_t)3 * layer * columns, product);
    sum += sum_over(part, slot, layer * rows, rows, product);
  }
  return sum;
}

dgm_energy_kernel JOIN(dgm_energy, DGM_SET);

double JOIN(dgm_energy, DGM_SET)(const dgm_cpu_part *part, int32_t first, int32_t end) {
  dgm_pair work[3 * DGM_WORK_NODES];
  double energy = 0;
  for (int32_t slot = first; slot < end; slot += LANES) {
    const dgm_pair sum = sum_block(part, slot, work);
    for (int i = 0; i < 2 * LANES; i++)
      energy +=
          sum[i] / fabs(2 * part->system->media[part->medium_of[slot + i / 2]].response[i % 2]);
  }
  return energy;
}
