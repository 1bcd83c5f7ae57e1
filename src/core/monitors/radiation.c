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
                       {-sin(p), cos(p), 0}};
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
  const double k = 2 * DGM_PI * frequency * horizon->index / DGM_C0;
  currents all[2 * DGM_MAX_SEAM_POINTS];
  int used = 0;
  for (int q = 0; q < reader->count; q++) {
    const currents own = all[used++] = currents_at(horizon, &reader->points[q]);
    if (horizon->ground != DGM_BOUNDARY_NONE) all[used++] = image_of(horizon, own);
  }
#pragma omp parallel for num_threads(threads) if (count * used > WORTH_THREADS)
  for (int64_t b = 0; b < count; b++)
    if (dgm_dot(bearings[b].out, horizon->up) >
        -1e-9) /* Along the ground, give or take rounding. */
      add_bearing(&bearings[b], k, used, all, fields[b]);
}
