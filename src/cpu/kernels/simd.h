/* A SIMD vector of (E, H) pairs, one from each element of a block: all that differs between the
 * builds of a kernel. The build defines DGM_SET, DGM_VECTOR_BYTES and DGM_SINGLE_PRECISION. */
#ifndef DGM_CPU_SIMD_H
#define DGM_CPU_SIMD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "cpu/kernels/compile.h"

#if DGM_SINGLE_PRECISION
typedef float real;
#define LANES (DGM_VECTOR_BYTES / 8)
#define BY_PRECISION(for_double, for_float) for_float
#else
typedef double real;
#define LANES (DGM_VECTOR_BYTES / 16)
#define BY_PRECISION(for_double, for_float) for_double
#endif

typedef real dgm_pair __attribute__((vector_size(DGM_VECTOR_BYTES)));
typedef dgm_pair dgm_scalar; /* Both halves of each pair are equal. */

enum { PAIR_BYTES = 2 * sizeof(real), NODE_BYTES = 3 * DGM_VECTOR_BYTES, LINE_BYTES = 64 };

/* The indices of a shuffle that takes halves a and b of each pair. */
#define HALVES_1(a, b) (a), (b)
#define HALVES_2(a, b) HALVES_1(a, b), HALVES_1((a) + 2, (b) + 2)
#define HALVES_4(a, b) HALVES_2(a, b), HALVES_2((a) + 4, (b) + 4)
#if LANES == 1
#define HALVES HALVES_1
#elif LANES == 2
#define HALVES HALVES_2
#elif LANES == 4
#define HALVES HALVES_4
#else
#define HALVES(a, b) HALVES_4(a, b), HALVES_4((a) + 8, (b) + 8)
#endif

#ifdef __clang__
#define SHUFFLE(x, a, b) __builtin_shufflevector(x, x, HALVES(a, b))
#else
typedef BY_PRECISION(int64_t, int32_t) shuffle_indices
    __attribute__((vector_size(DGM_VECTOR_BYTES)));
#define SHUFFLE(x, a, b) __builtin_shuffle(x, (shuffle_indices){HALVES(a, b)})
#endif

SIMD_INLINE dgm_pair dgm_swap(dgm_pair x) { return SHUFFLE(x, 1, 0); }
SIMD_INLINE dgm_scalar first_halves(dgm_pair x) { return SHUFFLE(x, 0, 0); }
SIMD_INLINE dgm_scalar second_halves(dgm_pair x) { return SHUFFLE(x, 1, 1); }

SIMD_INLINE void unpack(const dgm_pair *pairs, int count, dgm_scalar *scalars) {
  UNROLLED_FOR (int i = 0; i < 2 * count; i += 2) {
    scalars[i] = first_halves(pairs[i / 2]);
    scalars[i + 1] = second_halves(pairs[i / 2]);
  }
}

/* The three components of the node at a place in a block. */
SIMD_INLINE dgm_pair *node_at(const dgm_pair *block, int64_t place) {
  return (dgm_pair *)((const char *)block + place);
}

/* Adding -0 changes no number, so the compiler drops it from a sum. */
SIMD_INLINE dgm_pair empty_sum(void) { return -(dgm_pair){0}; }

SIMD_INLINE dgm_scalar dgm_rsqrt(dgm_scalar x) {
#if DGM_VECTOR_BYTES == 64
  /* Each of Newton's steps doubles the estimate's 14 bits, far faster than the divider. */
  dgm_scalar y = BY_PRECISION(_mm512_rsqrt14_pd, _mm512_rsqrt14_ps)(x);
  for (int step = 0; step < BY_PRECISION(2, 1); step++) y += (real)0.5 * y * (1 - x * y * y);
  return y;
#elif DGM_VECTOR_BYTES == 32
  return 1 / BY_PRECISION(_mm256_sqrt_pd, _mm256_sqrt_ps)(x);
#else
  for (int i = 0; i < 2 * LANES; i++) x[i] = BY_PRECISION(sqrt, sqrtf)(x[i]);
  return 1 / x;
#endif
}

/* A pair of floats, moved as one double. */
SIMD_INLINE double eight_bytes(const char *from) {
  double bits;
  memcpy(&bits, from, sizeof bits);
  return bits;
}

/* Each lane's pair from `offset` bytes past its own address. Loads that merge into a register beat
 * the gather instructions, which many processors run in microcode. */
SIMD_INLINE dgm_pair gather(const char *const from[LANES], int offset) {
#if DGM_SINGLE_PRECISION && DGM_VECTOR_BYTES == 64
  __m512d x = _mm512_set1_pd(eight_bytes(from[0] + offset));
  UNROLLED_FOR (int lane = 1; lane < LANES; lane++)
    x = _mm512_mask_broadcastsd_pd(x, 1 << lane, _mm_set_sd(eight_bytes(from[lane] + offset)));
  return (dgm_pair)x;
#elif DGM_SINGLE_PRECISION
  double __attribute__((vector_size(DGM_VECTOR_BYTES))) x = {0};
  UNROLLED_FOR (int lane = 0; lane < LANES; lane++) x[lane] = eight_bytes(from[lane] + offset);
  return (dgm_pair)x;
#elif DGM_VECTOR_BYTES == 64
  __m512 x = _mm512_broadcast_f32x4(_mm_loadu_ps((const float *)(from[0] + offset)));
  UNROLLED_FOR (int lane = 1; lane < LANES; lane++)
    x = _mm512_mask_broadcast_f32x4(x, 0xf << 4 * lane,
                                    _mm_loadu_ps((const float *)(from[lane] + offset)));
  return (dgm_pair)x;
#elif DGM_VECTOR_BYTES == 32
  return _mm256_insertf128_pd(
      _mm256_castpd128_pd256(_mm_loadu_pd((const double *)(from[0] + offset))),
      _mm_loadu_pd((const double *)(from[1] + offset)), 1);
#else
  dgm_pair x;
  memcpy(&x, from[0] + offset, sizeof x);
  return x;
#endif
}

/* Into the second-level cache: the first is full of a block's own work. */
SIMD_INLINE void prefetch(const char *address) { __builtin_prefetch(address, 0, 2); }

/* A store that does not first read the line into the cache. End a run of them with end_stream(). */
SIMD_INLINE void stream(dgm_pair *to, dgm_pair x) {
#if DGM_VECTOR_BYTES == 64
  _mm512_stream_pd((double *)to, (__m512d)x);
#elif DGM_VECTOR_BYTES == 32
  _mm256_stream_pd((double *)to, (__m256d)x);
#else
  *to = x;
#endif
}

SIMD_INLINE void end_stream(void) {
#if DGM_VECTOR_BYTES > 16
  _mm_sfence();
#endif
}

#include "core/scheme/pointwise.h"

#endif
