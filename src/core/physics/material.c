#include "core/physics/material.h"

#include <lapacke.h>
#include <string.h>

#include "core/base/numbers.h"

enum { BAND_SAMPLES = 64 };

dgm_status dgm_details_copy(dgm_context *context, const dgm_details *from, dgm_details *to) {
  *to = *from;
  DGM_TRY(DGM_NEW(context, to->poles, from->pole_count));
  for (int p = 0; p < from->pole_count; p++) to->poles[p] = from->poles[p];
  return DGM_OK;
}

bool dgm_same_details(const dgm_details *a, const dgm_details *b) {
  bool same = a->pole_count == b->pole_count && a->has_tensors == b->has_tensors;
  for (int i = 0; same && i < a->pole_count; i++) {
    const dgm_material_pole *p = &a->poles[i], *q = &b->poles[i];
    same = p->relaxes == q->relaxes && p->strength == q->strength && p->damping == q->damping &&
           p->resonance == q->resonance;
  }
  for (int i = 0; same && a->has_tensors && i < 3; i++)
    for (int j = 0; j < 3; j++)
      same &= a->eps_r[i][j] == b->eps_r[i][j] && a->mu_r[i][j] == b->mu_r[i][j] &&
              a->sigma[i][j] == b->sigma[i][j];
  return same;
}

const dgm_details *dgm_assignment_details(const dgm_assignment *assignment, int32_t material) {
  static const dgm_details plain = {0};
  return assignment->details ? &assignment->details[material] : &plain;
}

double complex dgm_pole_response(const dgm_material_pole *pole, double complex s) {
  return pole->relaxes
             ? pole->strength * pole->damping / (pole->damping + s)
             : pole->strength / (pole->resonance * pole->resonance + s * (pole->damping + s));
}

static double mean_sigma(const dgm_material *material, const dgm_details *details) {
  return details->has_tensors
             ? (details->sigma[0][0] + details->sigma[1][1] + details->sigma[2][2]) / 3
             : material->sigma;
}

static double complex permittivity_of(double eps_r, double sigma, const dgm_details *details,
                                      double frequency) {
  const double complex s = 2 * DGM_PI * frequency * I;
  double complex eps = eps_r + sigma / (s * DGM_EPS0);
  for (int p = 0; p < details->pole_count; p++) eps += dgm_pole_response(&details->poles[p], s);
  return eps;
}

double complex dgm_permittivity(const dgm_material *material, const dgm_details *details,
                                double frequency) {
  return permittivity_of(material->eps_r, mean_sigma(material, details), details, frequency);
}

bool dgm_is_lossy(const dgm_material *material, const dgm_details *details) {
  for (int p = 0; p < details->pole_count; p++)
    if (details->poles[p].damping > 0) return true;
  return mean_sigma(material, details) > 0;
}

void dgm_principal_values(const double tensor[3][3], double values[3]) {
  double copy[9], work[16];
  memcpy(copy, tensor, sizeof copy);
  LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', 3, copy, 3, values, work, 16);
}

double dgm_wavelength(const dgm_material *material, const dgm_details *details, double frequency) {
  if (frequency == 0) return INFINITY;
  double eps[3] = {[0] = material->eps_r, [2] = material->eps_r}, mu[3] = {[2] = material->mu_r},
         sigma[3] = {[2] = material->sigma};
  if (details->has_tensors) {
    dgm_principal_values(details->eps_r, eps);
    dgm_principal_values(details->mu_r, mu);
    dgm_principal_values(details->sigma, sigma);
  }
  const double largest = fmax(cabs(permittivity_of(eps[0], sigma[2], details, frequency)),
                              cabs(permittivity_of(eps[2], sigma[2], details, frequency)));
  return DGM_C0 / (frequency * sqrt(mu[2] * largest));
}

double dgm_hardest_frequency(const dgm_material *material, const dgm_details *details, double low,
                             double high) {
  double hardest = high, shortest = dgm_wavelength(material, details, high);
  for (int i = 0; details->pole_count > 0 && i < BAND_SAMPLES + details->pole_count; i++) {
    const double f = i < BAND_SAMPLES ? low + (high - low) * i / BAND_SAMPLES
                                      : details->poles[i - BAND_SAMPLES].resonance / (2 * DGM_PI);
    const double length = f >= low && f <= high ? dgm_wavelength(material, details, f) : INFINITY;
    if (!(length < shortest)) continue;
    hardest = f;
    shortest = length;
  }
  return hardest;
}
