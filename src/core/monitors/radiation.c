/* With J = n x H and M = E x n, and N and L their integrals times exp(j k out . r),
 *
 *     E r exp(j k r) = -j k / (4 pi) (Z N - out x L), across `out`. */
#include "core/monitors/radiation.h"

enum { WORTH_THREADS = 4096 }; /* In terms of a sum. */

/* Times the area that they stand for. */
typedef struct currents {
  double at[3];
  double complex electric[3], magnetic[3]; /* Z J and M. */
} currents;

dgm_bearing dgm_bearing_at(double theta, double phi) {
  const double t = theta * DGM_PI / 180, p = phi * DGM_PI / 180;
  return (dgm_bearing){{sin(t) * cos(p), sin(t) * sin(p), cos(t)},
                       {cos(t) * cos(p), cos(t) * sin(p), -sin(t)},
                       {-sin(p), cos(p), 0},
                       0};
}

int dgm_rule_of_bearings(const dgm_horizon *horizon, double frequency, dgm_bearing *bearings) {
  const double size = dgm_wavenumber(horizon, frequency) * horizon->radius;
  if (size > DGM_SMALL_HORIZON) return 0;
  const int n = (int)ceil(size) + 3; /* The harmonics die out a few degrees beyond the size. */
  const double open = horizon->ground == DGM_BOUNDARY_NONE ? 4 * DGM_PI : 2 * DGM_PI;
  double points[DGM_SMALL_HORIZON + 3], weights[DGM_SMALL_HORIZON + 3];
  dgm_gauss(n, points, weights);
  for (int b = 0; b < 2 * n * n; b++) {
    const int ring = b % n, meridian = b / n;
    bearings[b] = dgm_bearing_at(acos(2 * points[ring] - 1) * 180 / DGM_PI, meridian * 180.0 / n);
    bearings[b].solid_angle = open * weights[ring] / (2 * n);
  }
  return 2 * n * n;
}

static double complex along(const double axis[3], const double complex v[3]) {
  return axis[0] * v[0] + axis[1] * v[1] + axis[2] * v[2];
}

/* (a0 x a1) x H = (a0 . H) a1 - (a1 . H) a0, so the traces need no metric. */
static currents currents_at(const dgm_horizon *horizon, const dgm_facet_point *p) {
  currents c;
  for (int x = 0; x < 3; x++) {
    const double first = p->weight * p->axes[0][x], second = p->weight * p->axes[1][x];
    c.at[x] = p->at[x];
    c.electric[x] = horizon->impedance * (p->scattered[0][1] * second - p->scattered[1][1] * first);
    c.magnetic[x] = p->scattered[1][0] * first - p->scattered[0][0] * second;
  }
  return c;
}

static currents image_of(const dgm_horizon *horizon, currents c) {
  const double *up = horizon->up, sign = horizon->ground == DGM_BOUNDARY_PEC ? -1 : 1;
  const double height = dgm_dot(up, c.at) - dgm_dot(up, horizon->origin);
  const double complex electric = along(up, c.electric), magnetic = along(up, c.magnetic);
  for (int x = 0; x < 3; x++) {
    c.at[x] -= 2 * height * up[x];
    c.electric[x] = sign * (c.electric[x] - 2 * electric * up[x]);
    c.magnetic[x] = -sign * (c.magnetic[x] - 2 * magnetic * up[x]);
  }
  return c;
}

static void add_bearing(const dgm_bearing *b, double k, int count, const currents *all,
                        double complex field[2]) {
  double complex theta = 0, phi = 0;
  for (const currents *c = all; c < all + count; c++) {
    const double angle = k * dgm_dot(b->out, c->at);
    const double complex phase = cos(angle) + I * sin(angle);
    theta += phase * (along(b->theta, c->electric) + along(b->phi, c->magnetic));
    phi += phase * (along(b->phi, c->electric) - along(b->theta, c->magnetic));
  }
  field[0] -= I * k / (4 * DGM_PI) * theta;
  field[1] -= I * k / (4 * DGM_PI) * phi;
}

void dgm_radiate(const dgm_horizon *horizon, const dgm_facet_reader *reader, double frequency,
                 int threads, int64_t count, const dgm_bearing *bearings,
                 double complex (*fields)[2]) {
  const double k = dgm_wavenumber(horizon, frequency);
  currents all[2 * DGM_MAX_SEAM_POINTS];
  int used = 0;
  for (int q = 0; q < reader->count; q++) {
    const currents own = all[used++] = currents_at(horizon, &reader->points[q]);
    if (horizon->ground != DGM_BOUNDARY_NONE) all[used++] = image_of(horizon, own);
  }
#pragma omp parallel for num_threads(threads) if (count * used > WORTH_THREADS)
  for (int64_t b = 0; b < count; b++) add_bearing(&bearings[b], k, used, all, fields[b]);
}
