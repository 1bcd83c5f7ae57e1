/* Gauss-Jordan elimination by columns, with partial pivoting. */
#include "core/operator/inverse.h"

#include <float.h>
#include <math.h>

/* Beyond this condition number the inverse has hardly a correct digit. */
static const double WORST_CONDITION = 0.01 / DBL_EPSILON;

static void swap(int count, int stride, double *a, double *b) {
  for (int i = 0; i < count * stride; i += stride) {
    const double kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

static void eliminate(int n, double *matrix, int k) {
  double *pivots = matrix + k * n;
  const double reciprocal = 1 / pivots[k];
  pivots[k] = 1;
  for (int i = 0; i < n; i++) pivots[i] *= reciprocal;
  for (int j = 0; j < n; j++) {
    if (j == k) continue;
    double *column = matrix + j * n;
    const double factor = column[k];
    column[k] = 0;
    for (int i = 0; i < n; i++) column[i] -= factor * pivots[i];
  }
}

bool dgm_invert(int n, double *matrix, double *work) {
  double *row_sums = work, *swaps = work + n;
  for (int i = 0; i < n; i++) {
    row_sums[i] = 0;
    for (int j = 0; j < n; j++) row_sums[i] += fabs(matrix[j * n + i]);
  }
  for (int k = 0; k < n; k++) {
    int best = k;
    for (int j = k + 1; j < n; j++)
      if (fabs(matrix[j * n + k]) > fabs(matrix[best * n + k])) best = j;
    if (!isnormal(matrix[best * n + k])) return false;
    swaps[k] = best;
    swap(n, 1, matrix + k * n, matrix + best * n);
    eliminate(n, matrix, k);
  }
  for (int k = n - 1; k >= 0; k--) swap(n, n, matrix + k, matrix + (int)swaps[k]);
  for (int i = 0; i < n; i++) {
    double condition = 0; /* Skeel's. */
    for (int j = 0; j < n; j++) condition += fabs(matrix[j * n + i]) * row_sums[j];
    if (!(condition < WORST_CONDITION)) return false;
  }
  return true;
}
