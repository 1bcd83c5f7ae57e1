/* Cubic Hermite pieces. Their slopes come from five samples, so that smooth data are met to fourth
 * order, and are limited to keep each piece monotone wherever the data are not smooth. */
#include "core/physics/table.h"

#include <complex.h>
#include <stdlib.h>

#include "core/base/numbers.h"

enum { WINDOW = 5, PADDING = 4, MOST_STEPS = 1 << 17 };

/* Whichever is nearer to zero, or zero if their signs differ. */
static double minmod(double a, double b) {
  if ((a > 0) != (b > 0)) return 0;
  return fabs(a) < fabs(b) ? a : b;
}

/* A crest that the samples resolve may rise between them: limiting would clip it. */
static bool bends_evenly(const double curvatures[3]) {
  const double least = minmod(minmod(curvatures[0], curvatures[1]), curvatures[2]);
  const double most = fmax(fmax(fabs(curvatures[0]), fabs(curvatures[1])), fabs(curvatures[2]));
  return most < 2 * fabs(least);
}

/* The slope at sample `at` of n, in units of value per `span`, which keeps high powers in range. */
static double limited_slope(int n, const double *times, const double *values, int at, double span) {
  double x[WINDOW] = {0},
         differences[WINDOW][WINDOW] = {{0}}; /* Newton's, [degree][first sample]. */
  for (int i = 0; i < n; i++) {
    x[i] = (times[i] - times[at]) / span;
    differences[0][i] = values[i];
  }
  double slope = 0, product = 1, product_slope = 0;
  for (int k = 1; k < n; k++) {
    for (int i = 0; i + k < n; i++)
      differences[k][i] = (differences[k - 1][i + 1] - differences[k - 1][i]) / (x[i + k] - x[i]);
    product_slope = product - x[k - 1] * product_slope;
    product *= -x[k - 1];
    slope += differences[k][0] * product_slope;
  }
  if (bends_evenly(differences[2])) return slope;
  if (at > 0) slope = minmod(slope, 3 * differences[1][at - 1]);
  if (at < n - 1) slope = minmod(slope, 3 * differences[1][at]);
  return slope;
}

static double slope_at(int64_t count, const double *times, const double *values, int64_t at,
                       double span) {
  const int64_t n = dgm_min(count, WINDOW);
  const int64_t first = dgm_min(dgm_max(at - WINDOW / 2, 0), count - n);
  return limited_slope((int)n, times + first, values + first, (int)(at - first), span);
}

double dgm_table_value(int64_t count, const double *times, const double *values, double time) {
  if (!(time >= times[0] && time <= times[count - 1])) return 0;
  int64_t low = 0, high = count - 1;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    if (times[middle] <= time)
      low = middle;
    else
      high = middle;
  }
  const double span = times[high] - times[low], rise = values[high] - values[low];
  const double u = (time - times[low]) / span;
  const double left = slope_at(count, times, values, low, span) - rise;
  const double right = slope_at(count, times, values, high, span) - rise;
  return values[low] + u * (rise + (1 - u) * ((1 - u) * left - u * right));
}

/* The discrete Fourier transform of n values `stride` apart, where n is a power of two. */
static void transform(const double *values, int64_t n, int64_t stride, double complex *spectrum) {
  if (n == 1) {
    spectrum[0] = values[0];
    return;
  }
  transform(values, n / 2, 2 * stride, spectrum);
  transform(values + stride, n / 2, 2 * stride, spectrum + n / 2);
  const double complex turn = cexp(-2 * I * DGM_PI / n);
  double complex phase = 1;
  for (int64_t k = 0; k < n / 2; k++) {
    const double complex odd = phase * spectrum[n / 2 + k];
    spectrum[n / 2 + k] = spectrum[k] - odd;
    spectrum[k] += odd;
    phase *= turn;
  }
}

/* Steps as fine as the table's finest, padded with zeros so that any peak spans several bins. */
static int64_t transform_length(int64_t count, const double *times) {
  double finest = INFINITY;
  for (int64_t i = 1; i < count; i++) finest = fmin(finest, times[i] - times[i - 1]);
  int64_t steps = 256;
  while (steps < MOST_STEPS && steps * finest < times[count - 1] - times[0]) steps *= 2;
  return PADDING * steps;
}

static int64_t last_strong_bin(const double complex *spectrum, int64_t n) {
  double peak = 0;
  for (int64_t k = 0; k <= n / 2; k++) peak = fmax(peak, cabs(spectrum[k]));
  int64_t last = n / 2;
  while (last > 0 && cabs(spectrum[last]) <= 0.1 * peak) last--;
  return last;
}

dgm_status dgm_table_top_frequency(dgm_context *context, int64_t count, const double *times,
                                   const double *values, double *hertz) {
  const int64_t n = transform_length(count, times);
  const double period = PADDING * (times[count - 1] - times[0]);
  double *samples;
  double complex *spectrum;
  DGM_TRY(DGM_NEW(context, samples, n));
  const dgm_status status = DGM_NEW(context, spectrum, n);
  if (status == DGM_OK) {
    for (int64_t i = 0; i < n; i++)
      samples[i] = dgm_table_value(count, times, values, times[0] + period * i / n);
    transform(samples, n, 1, spectrum);
    *hertz = last_strong_bin(spectrum, n) / period;
  }
  free(samples);
  free(spectrum);
  return status;
}
