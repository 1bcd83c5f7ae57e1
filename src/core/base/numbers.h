/* Physical constants (CODATA 2022) and small arithmetic. */
#ifndef DGM_BASE_NUMBERS_H
#define DGM_BASE_NUMBERS_H

#include <math.h>
#include <stdint.h>

#define DGM_PI 3.14159265358979323846
#define DGM_C0 299792458.0
#define DGM_MU0 1.25663706127e-6
#define DGM_Z0 (DGM_MU0 * DGM_C0)
#define DGM_EPS0 (1 / (DGM_Z0 * DGM_C0))

#ifdef __CUDACC__
#define DGM_ANYWHERE static __host__ __device__ __forceinline__
#else
#define DGM_ANYWHERE static inline __attribute__((always_inline))
#endif

/* Set-up loops over fewer elements than this end before threads would have started. */
enum { DGM_WORTH_THREADS = 20000 };

static inline int64_t dgm_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t dgm_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t dgm_round_up(int64_t n, int64_t step) { return (n + step - 1) / step * step; }

DGM_ANYWHERE double dgm_dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double dgm_norm(const double a[3]) { return sqrt(dgm_dot(a, a)); }

static inline void dgm_subtract(const double a[3], const double b[3], double out[3]) {
  for (int x = 0; x < 3; x++) out[x] = a[x] - b[x];
}

static inline double dgm_distance(const double a[3], const double b[3]) {
  double difference[3];
  dgm_subtract(a, b, difference);
  return dgm_norm(difference);
}

DGM_ANYWHERE void dgm_cross(const double a[3], const double b[3], double out[3]) {
  out[0] = a[1] * b[2] - a[2] * b[1];
  out[1] = a[2] * b[0] - a[0] * b[2];
  out[2] = a[0] * b[1] - a[1] * b[0];
}

/* The dual basis of three edges. Returns their determinant. */
DGM_ANYWHERE double dgm_invert_edges(const double edges[3][3], double duals[3][3]) {
  dgm_cross(edges[1], edges[2], duals[0]);
  dgm_cross(edges[2], edges[0], duals[1]);
  dgm_cross(edges[0], edges[1], duals[2]);
  const double det = dgm_dot(edges[0], duals[0]), inverse = 1 / det;
  for (int d = 0; d < 3; d++)
    for (int x = 0; x < 3; x++) duals[d][x] *= inverse;
  return det;
}

/* The Legendre polynomial of degree n >= 1, and in `lower` that of degree n - 1. */
static inline double dgm_legendre(int n, double x, double *lower) {
  double value = x;
  *lower = 1;
  for (int m = 2; m <= n; m++) {
    const double next = ((2 * m - 1) * x * value - (m - 1) * *lower) / m;
    *lower = value;
    value = next;
  }
  return value;
}

/* SplitMix64's mixing step: a hash, and repeatable noise that needs no state. */
static inline uint64_t dgm_mix(uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

/* Uniform in [-1, 1), and the same for the same seed. */
static inline double dgm_noise(uint64_t seed) {
  return (double)(dgm_mix(seed) >> 11) * 0x1p-52 - 1;
}

#endif
