#include "core/physics/heidler.h"

#include <math.h>

/* x / (1 + x) is written with 1 / x, whose overflow does no harm. */
double dgm_heidler_value(const dgm_waveform *waveform, double time) {
  if (time <= 0) return 0;
  double sum = 0;
  for (const dgm_heidler *h = waveform->terms; h < waveform->terms + waveform->count; h++)
    sum += h->amplitude * exp(-time / h->decay) / (1 + pow(h->rise / time, h->n));
  return sum;
}

double dgm_heidler_longest_decay(const dgm_waveform *waveform) {
  double longest = 0;
  for (int64_t i = 0; i < waveform->count; i++) longest = fmax(longest, waveform->terms[i].decay);
  return longest;
}

double dgm_heidler_onset(const dgm_waveform *waveform) {
  double earliest = INFINITY;
  for (const dgm_heidler *h = waveform->terms; h < waveform->terms + waveform->count; h++)
    earliest = fmin(earliest, fmin(h->rise, h->decay) * pow(0.01, 1 / h->n));
  return earliest;
}

/* No term peaks later than n decays. From there, times shrink by 0.5% over twelve decades. */
double dgm_heidler_peak(const dgm_waveform *waveform) {
  double latest = 0, peak = 0;
  for (const dgm_heidler *h = waveform->terms; h < waveform->terms + waveform->count; h++)
    latest = fmax(latest, h->n * h->decay);
  for (int i = 0; i < 5600; i++)
    peak = fmax(peak, fabs(dgm_heidler_value(waveform, latest * exp(-0.005 * i))));
  return peak;
}

/* A large n makes the front a logistic step of the width rise / n, and a small one leaves a kink at
 * the start. The constants fit these two limits, and likewise for a decay that ends the front. */
double dgm_heidler_top_frequency(const dgm_waveform *waveform) {
  double top = 0;
  for (const dgm_heidler *h = waveform->terms; h < waveform->terms + waveform->count; h++) {
    const double kink = 1 / (h->n * h->n);
    top = fmax(top, (0.23 * h->n + 1.3 * kink) / h->rise + (0.15 + 3 * kink) / h->decay);
  }
  return top;
}
