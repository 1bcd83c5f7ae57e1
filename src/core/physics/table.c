/* Cubic Hermite pieces. Their slopes come from five samples, so that smooth data are met to fourth
 * order, and are limited to keep each piece monotone wherever the data are not smooth. */
#include "core/physics/table.h"

#include <stdbool.h>

#include "core/base/numbers.h"

enum { WINDOW = 5 };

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
