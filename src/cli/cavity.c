#include "cavity.h"

#include <stdbool.h>
#include <stdlib.h>

#include "../core/base/numbers.h" /* Constants and inline arithmetic: nothing to link. */

enum { CHUNK_NODES = 1 << 17 }; /* Fields pass through 9 MB, whatever the size of the mesh. */

void dgrun_warp(double amount, double point[3]) {
  const double x[3] = {point[0], point[1], point[2]};
  for (int d = 0; d < 3; d++)
    point[d] += amount * x[d] * (1 - x[d]) * (1 + sin(3 * x[(d + 1) % 3] + 2 * x[(d + 2) % 3]) / 2);
}

double dgrun_cavity_frequency(const dgrun_cavity *cavity) {
  const double half_waves[3] = {1 / cavity->size[0], 1 / cavity->size[1], 1 / cavity->size[2]};
  return DGM_C0 / 2 * dgm_norm(half_waves);
}

double dgrun_cavity_energy(const dgrun_cavity *cavity) {
  return DGM_EPS0 / 16 * cavity->size[0] * cavity->size[1] * cavity->size[2];
}

/* The mode at one instant: E_x = e[0] cos(k_x x) sin(k_y y) sin(k_z z), H_x = h[0] sin cos cos, and
 * so on cyclically. */
typedef struct mode {
  double origin[3], k[3], e[3], h[3];
} mode;

static mode mode_at(const dgrun_cavity *cavity, double time) {
  /* Starting at one radian puts energy in both fields. */
  const double phase = 1 + 2 * DGM_PI * dgrun_cavity_frequency(cavity) * time;
  const double skew[3] = {1, -2, 4};
  mode m;
  for (int c = 0; c < 3; c++) {
    m.origin[c] = cavity->min[c];
    m.k[c] = DGM_PI / cavity->size[c];
  }
  dgm_cross(m.k, skew, m.e); /* No divergence. */
  dgm_cross(m.k, m.e, m.h);  /* Faraday's law. */
  const double e_scale = cos(phase) / dgm_norm(m.e), h_scale = -sin(phase) / dgm_norm(m.h) / DGM_Z0;
  for (int c = 0; c < 3; c++) {
    m.e[c] *= e_scale;
    m.h[c] *= h_scale;
  }
  return m;
}

static void add_mode(const mode *m, double weight, const double xyz[3], double e[3], double h[3]) {
  double sine[3], cosine[3];
  for (int c = 0; c < 3; c++) sincos(m->k[c] * (xyz[c] - m->origin[c]), &sine[c], &cosine[c]);
  for (int c = 0; c < 3; c++) {
    const int next = (c + 1) % 3, last = (c + 2) % 3;
    e[c] += weight * m->e[c] * cosine[c] * sine[next] * sine[last];
    h[c] += weight * m->h[c] * sine[c] * cosine[next] * cosine[last];
  }
}

typedef struct chunk {
  double xyz[3 * CHUNK_NODES], e[3 * CHUNK_NODES], h[3 * CHUNK_NODES];
} chunk;

/* Sets the fields to the mode, or subtracts it from them. */
static dgm_status apply_mode(const dgrun_cavity *cavity, dgm_solver *solver, bool subtract) {
  dgm_plan plan;
  double time;
  dgm_status status = dgm_solver_get_plan(solver, &plan);
  if (status == DGM_OK) status = dgm_solver_get_time(solver, NULL, &time);
  if (status != DGM_OK) return status;
  chunk *at = malloc(sizeof *at);
  if (!at) return DGM_ERR_MEMORY;
  const mode m = mode_at(cavity, time);
  const int64_t capacity = CHUNK_NODES / plan.nodes_per_element;
  for (int64_t first = 0; first < plan.elements && status == DGM_OK; first += capacity) {
    const int64_t count = dgm_min(capacity, plan.elements - first);
    status = dgm_solver_get_nodes(solver, first, count, at->xyz);
    if (status == DGM_OK && subtract)
      status = dgm_solver_get_fields(solver, first, count, at->e, at->h);
    if (status != DGM_OK) break;
#pragma omp parallel for num_threads(plan.threads)
    for (int64_t i = 0; i < 3 * count * plan.nodes_per_element; i += 3) {
      for (int c = 0; c < 3 && !subtract; c++) at->e[i + c] = at->h[i + c] = 0;
      add_mode(&m, subtract ? -1 : 1, at->xyz + i, at->e + i, at->h + i);
    }
    status = dgm_solver_set_fields(solver, first, count, at->e, at->h);
  }
  free(at);
  return status;
}

dgm_status dgrun_cavity_set_mode(const dgrun_cavity *cavity, dgm_solver *solver) {
  return apply_mode(cavity, solver, false);
}

dgm_status dgrun_cavity_take_error(const dgrun_cavity *cavity, dgm_solver *solver, double *error) {
  double joules = NAN;
  dgm_status status = apply_mode(cavity, solver, true);
  if (status == DGM_OK) status = dgm_solver_get_energy(solver, &joules);
  *error = sqrt(joules / dgrun_cavity_energy(cavity));
  return status;
}
