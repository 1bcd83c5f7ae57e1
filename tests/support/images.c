#include "support/images.h"

#include <stdbool.h>

#include "core/base/numbers.h"

/* The charge moment sin^6 and its first two derivatives, of which the first is the current. */
static void pulse(double travel, double duration, double moment[3]) {
  const double rate = DGM_PI / duration, angle = rate * fmin(fmax(travel, 0), duration),
               sine = sin(angle);
  moment[0] = pow(sine, 6);
  moment[1] = 6 * rate * pow(sine, 5) * cos(angle);
  moment[2] = 6 * rate * rate * pow(sine, 4) * (5 - 6 * sine * sine);
}

dgm_waveform tabulate_pulse(double duration, double seconds_per_cell, pulse_samples *samples) {
  for (int i = 0; i < PULSE_ROWS; i++) {
    const double travel = duration * i / (PULSE_ROWS - 1);
    double moment[3];
    pulse(travel, duration, moment);
    samples->times[i] = travel * seconds_per_cell;
    samples->values[i] = moment[1];
  }
  return (dgm_waveform){.kind = DGM_WAVEFORM_TABLE,
                        .count = PULSE_ROWS,
                        .times = samples->times,
                        .values = samples->values};
}

static void add_free_field(const point_source *s, const double probe[3], double travel,
                           double fields[2][3]) {
  double n[3], around[3], p[3];
  dgm_subtract(probe, s->at, n);
  const double r = dgm_norm(n);
  if (r > travel) return;
  for (int x = 0; x < 3; x++) n[x] /= r;
  dgm_cross(s->direction, n, around);
  pulse(travel - r, s->duration, p);
  for (int x = 0; x < 3; x++) {
    const double along = n[x] * dgm_dot(n, s->direction);
    fields[0][x] +=
        ((p[0] / r + p[1]) / r * (3 * along - s->direction[x]) + p[2] * (along - s->direction[x])) /
        (4 * DGM_PI * r);
    fields[1][x] += (p[1] / r + p[2]) * around[x] / (4 * DGM_PI * r);
  }
}

void add_images(const image_box *box, const point_source *s, const double probe[3], double travel,
                double fields[2][3]) {
  const double *sides = box->sides;
  int spans[3];
  for (int x = 0; x < 3; x++) spans[x] = 2 * (int)(travel / sides[x]) + 3;
  for (int i = 0; i < spans[0] * spans[1] * spans[2]; i++) {
    point_source image = *s;
    for (int x = 0, rest = i; x < 3; rest /= spans[x++]) {
      const int copy = rest % spans[x] - spans[x] / 2;
      const bool is_mirrored = copy % 2 && x >= box->periodic_axes;
      image.at[x] = copy * sides[x] + (is_mirrored ? sides[x] - s->at[x] : s->at[x]);
      for (int c = 0; c < 3 && is_mirrored; c++)
        image.direction[c] *= (c == x) == (box->walls == DGM_BOUNDARY_PEC) ? 1 : -1;
    }
    add_free_field(&image, probe, travel, fields);
  }
}
