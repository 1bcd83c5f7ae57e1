/* The energy in straight tetrahedra. It is built in double precision only, and widens floats. */
#include "cpu/kernels/kernels.h"
#include "cpu/kernels/simd.h"

typedef float narrow_pair __attribute__((vector_size(DGM_VECTOR_BYTES / 2)));

static void load_fields(const dgm_pairs *state, int32_t slot, dgm_pair (*u)[3]) {
  int64_t at = dgm_pairs_start(state, slot);
  for (int node = 0; node < state->items / 3; node++)
    for (int c = 0; c < 3; c++, at += (int64_t)2 * state->lanes)
      u[node][c] = state->single
                       ? __builtin_convertvector(
                             *(const narrow_pair *)((const float *)state->data + at), dgm_pair)
                       : *(const dgm_pair *)((const double *)state->data + at);
}

/* Half of u . mass u: the form is symmetric, so the lower triangle gives that. */
static dgm_pair half_product(const dgm_factor *r, dgm_pair (*u)[3], const dgm_scalar g[6]) {
  dgm_pair sum = {0};
  const double *mass = r->matrices[DGM_MASS];
  for (int i = 0; i < r->nodes; i++, mass += r->nodes) {
    dgm_pair v[3];
    for (int c = 0; c < 3; c++) v[c] = mass[i] / 2 * u[i][c];
    for (int j = 0; j < i; j++)
      UNROLLED_FOR (int c = 0; c < 3; c++) v[c] += mass[j] * u[j][c];
    sum += dgm_energy_product(u[i], v, g);
  }
  return sum;
}

dgm_energy_kernel JOIN(dgm_tet_energy, DGM_SET);

double JOIN(dgm_tet_energy, DGM_SET)(const dgm_cpu_part *part, int32_t first, int32_t end) {
  const dgm_part *host = part->host;
  double energy = 0;
  for (int32_t slot = first; slot < end; slot += LANES) {
    dgm_pair u[DGM_MAX_TET_NODES][3];
    dgm_scalar g[6];
    const char *metrics[LANES];
    for (int lane = 0; lane < LANES; lane++)
      metrics[lane] = (const char *)host->metrics[slot + lane];
    for (int i = 0; i < 6; i += 2) {
      const dgm_pair entries = gather(metrics, i * (int)sizeof(double));
      g[i] = first_halves(entries);
      g[i + 1] = second_halves(entries);
    }
    load_fields(&part->vectors[0], slot, u);
    const dgm_pair product = half_product(host->reference->factors, u, g);
    for (int i = 0; i < 2 * LANES; i++)
      energy +=
          product[i] / fabs(part->system->media[host->medium_of[slot + i / 2]].response[i % 2]);
  }
  return energy;
}
