/* The current p w(r), with a radial w, radiates outside its ball exactly as a point does, times a
 * factor that depends on frequency alone. A w whose moments vanish up to a high degree keeps that
 * factor at 1, but it oscillates, and elements that cannot follow its charges spoil the static
 * field far around. A gradient radiates nothing, so we add the one that leaves the charges of the
 * plain bell b instead:
 *
 *     J = p w - grad((p . x) f),     r^3 f(r) = the integral of (w - b) r^2 dr from 0.
 *
 * All three are polynomials in s = r^2. A flat wall folds the ball back, as the image's current. */
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/spread.h"

enum {
  MOST_MOMENTS = 5,
  TERMS = DGM_BELL_POWER + MOST_MOMENTS + 1,
  MAX_IMAGES = 1 << DGM_MAX_MIRRORS
};

/* Coefficients of the powers of s. */
typedef struct profile {
  double w[TERMS], f[TERMS];
} profile;

typedef struct image {
  double centre[3], moment[3];
} image;

/* The bell times the Jacobi polynomial of degree n in s, which is orthogonal to s to s^n under the
 * bell, scaled to an integral of 1. */
static void fill_density(int n, double c[TERMS]) {
  memset(c, 0, TERMS * sizeof *c);
  c[0] = 1;
  for (int k = 0; k < n; k++)
    c[k + 1] = c[k] * (k - n) * (k + n + DGM_BELL_POWER + 2.5) / ((k + 1) * (k + 2.5));
  for (int power = 0; power < DGM_BELL_POWER; power++)
    for (int k = TERMS - 1; k > 0; k--) c[k] -= c[k - 1];
  double integral = 0;
  for (int k = 0; k < TERMS; k++) integral += 4 * DGM_PI * c[k] / (2 * k + 3);
  for (int k = 0; k < TERMS; k++) c[k] /= integral;
}

/* A radial density has no odd moments; enough of its even ones vanish to keep the factor within
 * 0.1% at ten points per wavelength. That takes one for every 2.65 points along the radius. */
static profile profile_of(int order, double reach) {
  profile p;
  double bell[TERMS];
  fill_density((int)fmin(ceil(order * reach / 2.65), MOST_MOMENTS), p.w);
  fill_density(0, bell);
  for (int k = 0; k < TERMS; k++) p.f[k] = (p.w[k] - bell[k]) / (2 * k + 3);
  return p;
}

/* Adds the image's current at a sample, and returns the part of it along the image's moment. */
static double add_density(const profile *p, const image *source, const dgm_sample *at,
                          double current[3]) {
  double x[3], own[3], w = 0, f = 0, f_slope = 0;
  dgm_subtract(at->offset, source->centre, x);
  const double s = dgm_dot(x, x), along = dgm_dot(source->moment, x);
  if (s >= 1) return 0;
  for (int k = TERMS - 1; k >= 0; k--) {
    w = w * s + p->w[k];
    f_slope = f_slope * s + f;
    f = f * s + p->f[k];
  }
  for (int c = 0; c < 3; c++) {
    own[c] = at->volume * (source->moment[c] * (w - f) - 2 * x[c] * along * f_slope);
    current[c] += own[c];
  }
  return dgm_dot(own, source->moment);
}

/* The first image is the dipole itself. Returns their number. */
static int reflect(const dgm_ball *ball, const double moment[3], image images[MAX_IMAGES]) {
  images[0] = (image){.moment = {moment[0], moment[1], moment[2]}};
  int count = 1;
  for (const dgm_mirror *m = ball->mirrors; m < ball->mirrors + ball->mirror_count; m++, count *= 2)
    for (int i = 0; i < count; i++) {
      const double across = dgm_dot(images[i].moment, m->normal),
                   sign = m->wall == DGM_BOUNDARY_PEC ? -1 : 1;
      for (int x = 0; x < 3; x++) {
        images[count + i].centre[x] =
            images[i].centre[x] - 2 * m->height / ball->radius * m->normal[x];
        images[count + i].moment[x] = sign * (images[i].moment[x] - 2 * across * m->normal[x]);
      }
    }
  return count;
}

bool dgm_spread_round(dgm_spread *spread, const double moment[3]) {
  const profile p = profile_of(spread->order, spread->ball->reach);
  image images[MAX_IMAGES];
  const int image_count = reflect(spread->ball, moment, images);
  double caught = 0;
  for (int64_t m = 0; m < spread->pieces.count; m++) {
    const int count = dgm_spread_sample(spread, m);
    for (const dgm_sample *s = spread->samples; s < spread->samples + count; s++) {
      double current[3] = {0};
      for (int i = 0; i < image_count; i++) caught += add_density(&p, &images[i], s, current);
      dgm_spread_add(spread, m, s, current);
    }
  }
  if (fabs(caught / dgm_dot(moment, moment) - 1) < 1e-4) return true;
  memset(spread->moments, 0,
         sizeof(double) * 3 * spread->references->most_nodes * spread->cells.count);
  return false;
}
