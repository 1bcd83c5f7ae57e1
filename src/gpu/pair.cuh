// An (E, H) pair with the arithmetic that pointwise.h needs.
#pragma once

static __device__ inline double dgm_rsqrt(double x) { return rsqrt(x); }
static __device__ inline float dgm_rsqrt(float x) { return rsqrtf(x); }

#include "core/scheme/pointwise.h"

template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
  Real e, h;

  friend __device__ Pair operator+(Pair a, Pair b) { return {a.e + b.e, a.h + b.h}; }
  friend __device__ Pair operator-(Pair a, Pair b) { return {a.e - b.e, a.h - b.h}; }
  friend __device__ Pair operator*(Pair a, Pair b) { return {a.e * b.e, a.h * b.h}; }
  friend __device__ Pair operator*(Real a, Pair b) { return {a * b.e, a * b.h}; }
  friend __device__ Pair operator-(Pair a) { return {-a.e, -a.h}; }
  friend __device__ Pair dgm_swap(Pair a) { return {a.h, a.e}; }

  // By value: a choice between references would force both into local memory.
  friend __device__ Pair pick(bool first, Pair a, Pair b) {
    return {first ? a.e : b.e, first ? a.h : b.h};
  }

  template <class Other>
  __device__ Pair<Other> as() const {
    return {Other(e), Other(h)};
  }
};

// For tables, which no kernel writes.
DGM_INLINE Pair<double> read_only(const Pair<double> *pair) {
  const double2 value = __ldg(reinterpret_cast<const double2 *>(pair));
  return {value.x, value.y};
}

DGM_INLINE Pair<float> read_only(const Pair<float> *pair) {
  const float2 value = __ldg(reinterpret_cast<const float2 *>(pair));
  return {value.x, value.y};
}
