/* Telling the compiler how to build a kernel. */
#ifndef DGM_CPU_COMPILE_H
#define DGM_CPU_COMPILE_H

#define SIMD_INLINE static inline __attribute__((always_inline))

/* Unrolled code with a sanitizer's checks in it takes minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define UNROLLED_FOR for
#elif defined(__clang__)
#define UNROLLED_FOR _Pragma("clang loop unroll(full)") for
#else
#define UNROLLED_FOR _Pragma("GCC unroll 16") for
#endif

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#endif
