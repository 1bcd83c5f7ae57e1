#include "core/physics/spread.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/element/tet.h"

static void fill_gauss_rule(int n, double *points, double *weights) {
  for (int k = 0; k < n; k++) {
    double x = -cos(DGM_PI * (k + 0.75) / (n + 0.5)), slope = 1;
    for (int iteration = 0; iteration < 6; iteration++) {
      double lower;
      const double legendre = dgm_legendre(n, x, &lower);
      slope = n * (lower - x * legendre) / (1 - x * x);
      x -= legendre / slope;
    }
    points[k] = (x + 1) / 2;
    weights[k] = 1 / ((1 - x * x) * slope * slope);
  }
}

dgm_status dgm_spread_start(const dgm_mesh *mesh, const dgm_reference *reference,
                            const dgm_ball *ball, dgm_spread *spread) {
  const int order = reference->order;
  const int n = (int)dgm_max(order + 3, 7); /* Integrates the bell to about 1e-5. */
  *spread = (dgm_spread){
      .mesh = mesh, .reference = reference, .ball = ball, .line_count = n, .capacity = n * n * n};
  fill_gauss_rule(n, spread->points, spread->weights);
  DGM_TRY(DGM_NEW(mesh->context, spread->samples, spread->capacity));
  return DGM_NEW(mesh->context, spread->moments, ball->elements.count * 3 * reference->nodes);
}

void dgm_spread_free(dgm_spread *spread) {
  free(spread->samples);
  free(spread->moments);
}

/* The product rule on a cube that is collapsed into the element. */
int dgm_spread_sample(dgm_spread *spread, int64_t member) {
  const dgm_ball *ball = spread->ball;
  const dgm_tet tet = dgm_tet_of(spread->mesh, ball->elements.items[member]);
  const double volume = fabs(tet.det) / pow(ball->radius, 3);
  const int n = spread->line_count;
  int count = 0;
  for (int q = 0; q < spread->capacity; q++) {
    const int along[3] = {q % n, q / n % n, q / (n * n)};
    dgm_sample s = {.volume = volume};
    double left = 1, point[3];
    for (int k = 0; k < 3; k++) {
      s.volume *= left * spread->weights[along[k]];
      s.barycentric[k] = left * spread->points[along[k]];
      left -= s.barycentric[k];
    }
    s.barycentric[3] = left;
    dgm_tet_point(&tet, s.barycentric, point);
    for (int x = 0; x < 3; x++) s.offset[x] = (point[x] - ball->centre[x]) / ball->radius;
    if (dgm_dot(s.offset, s.offset) < 1) spread->samples[count++] = s;
  }
  return count;
}

void dgm_spread_add(dgm_spread *spread, int64_t member, const double barycentric[4],
                    const double moment[3]) {
  const int nodes = spread->reference->nodes;
  double values[DGM_MAX_NODES], *moments = spread->moments + member * 3 * nodes;
  dgm_reference_evaluate(spread->reference, barycentric, values);
  for (int x = 0; x < 3; x++)
    for (int i = 0; i < nodes; i++) moments[x * nodes + i] += moment[x] * values[i];
}
