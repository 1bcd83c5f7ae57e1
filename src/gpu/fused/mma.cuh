// Products on the tensor cores: the pairs of 8 elements at 4 inputs, times a 4 x 8 operator tile.
//
// Lane 4 r + q gives the pair of row r at input q, and the operator's entry from input q to column
// r. It holds the sums of row r in the columns 2 q and 2 q + 1.
#pragma once

#include "gpu/pair.cuh"

template <class Real>
struct Operand;

template <>
struct Operand<double> {
  Pair<double> value;

  __device__ Operand(Pair<double> pair) : value(pair) {}

  template <bool SMALL_INTEGER>
  __device__ void multiply_add(double entry, Pair<double> sum[2]) const {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3},{%4,%5},{%6},{%0,%1,%2,%3};"
        : "+d"(sum[0].e), "+d"(sum[1].e), "+d"(sum[0].h), "+d"(sum[1].h)
        : "d"(value.e), "d"(value.h), "d"(entry));
#else
    multiply_add_half(value.e, entry, sum[0].e, sum[1].e);
    multiply_add_half(value.h, entry, sum[0].h, sum[1].h);
#endif
  }

  static __device__ void multiply_add_half(double x, double entry, double &even, double &odd) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%2},{%3},{%0,%1};"
        : "+d"(even), "+d"(odd)
        : "d"(x), "d"(entry));
  }
};

// TF32 keeps 11 bits, so a float goes in as two parts. Three of the four partial products give
// single precision, and two do where the operator's entry has no low part.
template <>
struct Operand<float> {
  struct Parts {
    uint32_t high, low;
    __device__ Parts(float x) {
      high = (__float_as_uint(x) + 0x1000U) & 0xffffe000U;
      low = __float_as_uint(x - __uint_as_float(high));
    }
  };
  Parts e, h;

  __device__ Operand(Pair<float> pair) : e(pair.e), h(pair.h) {}

  template <bool SMALL_INTEGER>
  __device__ void multiply_add(float entry, Pair<float> sum[2]) const {
    const Parts parts(entry);
    const uint32_t high = SMALL_INTEGER ? __float_as_uint(entry) : parts.high;
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%8},"
        "{%0,%1,%2,%3};"
        : "+f"(sum[0].e), "+f"(sum[1].e), "+f"(sum[0].h), "+f"(sum[1].h)
        : "r"(e.high), "r"(h.high), "r"(e.low), "r"(h.low), "r"(high));
    if (SMALL_INTEGER) return;
    asm("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3},{%4,%5},{%6},"
        "{%0,%1,%2,%3};"
        : "+f"(sum[0].e), "+f"(sum[1].e), "+f"(sum[0].h), "+f"(sum[1].h)
        : "r"(e.high), "r"(h.high), "r"(parts.low));
  }
};
