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

/* A block of fields or of one extra variable, and the cells that it belongs to. */
typedef struct values {
  const dgm_cpu_part *part;
  int32_t slot;
  const dgm_pairs *pairs;
  int32_t place;
  const dgm_pair *unmix; /* Or NULL. */
} values;

/* These sum over the rows [first, first + count) of the mass matrix's product v, or over those
 * points of the values v. */
static dgm_pair sum_at_nodes(const values *of, int first, int count, const dgm_pair *v) {
  dgm_pair sum = {0}, u[3];
  dgm_scalar g[6];
  load_metric(&of->part->metrics, of->slot, 0, g);
  for (int node = first; node < first + count; node++, v += 3) {
    load_three(of->pairs, of->place, node, u);
    if (of->unmix) dgm_multiply(of->unmix, u);
    sum += dgm_energy_product(u, v, g);
  }
  return sum;
}

static dgm_pair sum_at_points(const values *of, int first, int count, const dgm_pair *v) {
  const dgm_part *host = of->part->host;
  dgm_pair sum = {0};
  for (int point = first; point < first + count; point++, v += 3) {
    dgm_scalar g[6];
    load_metric(&of->part->point_metrics, of->slot - dgm_part_first_curved(host), point, g);
    sum += host->reference->rule.weights[point] * dgm_energy_product(v, v, g);
  }
  return sum;
}

static dgm_pair sum_block(const values *of, dgm_pair *work) {
  const dgm_pattern *pattern = of->part->pattern;
  const dgm_reference *r = of->part->host->reference;
  const bool is_curved = of->slot >= dgm_part_first_curved(of->part->host);
  const dgm_matrix matrix = is_curved ? DGM_TO_POINTS : DGM_MASS;
  dgm_pair (*sum_over)(const values *, int, int, const dgm_pair *) =
      is_curved ? sum_at_points : sum_at_nodes;
  for (int node = 0; node < r->nodes; node++)
    load_three(of->pairs, of->place, node, work + (ptrdiff_t)3 * node);
  multiply_along_lines(pattern, r->factors[r->factor_count - 1].matrices[matrix], work);
  if (pattern->simplex_nodes == 1) return sum_over(of, 0, r->nodes, work);
  const int rows = dgm_factor_rows(r->factors, matrix), columns = pattern->simplex_nodes;
  dgm_pair sum = {0}, *product = work + (ptrdiff_t)3 * r->nodes;
  for (int layer = 0; layer < pattern->layers; layer++) {
    multiply(r->factors[0].matrices[matrix], (selection){.count = rows},
             (selection){.count = columns}, work + (ptrdiff_t)3 * layer * columns, product);
    sum += sum_over(of, layer * rows, rows, product);
  }
  return sum;
}

static void gather_unmix(const dgm_system *system, const dgm_law *laws, dgm_pair unmix[9]) {
  for (int k = 0; k < 9; k++)
    for (int i = 0; i < 2 * LANES; i++)
      unmix[k][i] = laws[i / 2].tensor == DGM_NO_TENSOR
                        ? k % 4 == 0
                        : system->tensors[laws[i / 2].tensor][DGM_UNMIX][k][i % 2];
}

static double sum_extras(const dgm_cpu_part *part, int32_t slot, const dgm_law *laws,
                         dgm_pair *work) {
  double energy = 0;
  for (int m = 0; m < laws->extra_count; m++) {
    dgm_pair weight = {0};
    bool counts = false;
    for (int i = 0; i < 2 * LANES; i++) {
      weight[i] = fmax(0, part->system->extras[laws[i / 2].first_extra + m][DGM_WEIGHT][i % 2]);
      counts |= weight[i] != 0;
    }
    if (!counts) continue;
    weight *= sum_block(
        &(values){part, slot, &part->extras[DGM_STATE], laws->first_slot + DGM_LAW_RUN * m, NULL},
        work);
    for (int i = 0; i < 2 * LANES; i++) energy += weight[i];
  }
  return energy;
}

static bool is_counted(const dgm_system *system, const dgm_law *law) {
  return law->extra_count == 0 || system->extras[law->first_extra][DGM_WEIGHT][0] >= 0;
}

dgm_energy_kernel JOIN(dgm_energy, DGM_SET);

double JOIN(dgm_energy, DGM_SET)(const dgm_cpu_part *part, int32_t first, int32_t end) {
  dgm_pair work[3 * DGM_WORK_NODES];
  double energy = 0;
  for (int32_t slot = first; slot < end; slot += LANES) {
    const dgm_law *laws = dgm_part_law(part->host, slot);
    dgm_pair unmix[9];
    if (laws) {
      gather_unmix(part->system, laws, unmix);
      energy += sum_extras(part, slot, laws, work);
    }
    const dgm_pair sum = sum_block(
        &(values){part, slot, &part->vectors[DGM_STATE], slot, laws ? unmix : NULL}, work);
    for (int i = 0; i < 2 * LANES; i++)
      if (!laws || is_counted(part->system, &laws[i / 2]))
        energy +=
            sum[i] / fabs(2 * part->system->media[part->medium_of[slot + i / 2]].response[i % 2]);
  }
  return energy;
}
