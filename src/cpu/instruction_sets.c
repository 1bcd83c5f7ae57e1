#include "cpu/cpu.h"

#define DEFINE_SET(set, name, vector_bytes)                                                  \
  extern dgm_stage_kernel *const dgm_stages_double_##set[], *const dgm_stages_float_##set[]; \
  dgm_energy_kernel dgm_energy_##set;                                                        \
  dgm_ghost_kernel dgm_fill_ghosts_##set;                                                    \
  dgm_operator_kernel dgm_operator_stage_double_##set, dgm_operator_stage_float_##set;       \
  static const dgm_instruction_set set = {                                                   \
      name,                                                                                  \
      vector_bytes,                                                                          \
      {dgm_stages_double_##set, dgm_stages_float_##set},                                     \
      dgm_energy_##set,                                                                      \
      dgm_fill_ghosts_##set,                                                                 \
      {dgm_operator_stage_double_##set, dgm_operator_stage_float_##set}}

DEFINE_SET(portable, "portable SIMD", 16);
#ifdef __x86_64__
DEFINE_SET(avx2, "AVX2", 32);
DEFINE_SET(avx512, "AVX-512", 64);
#endif

const dgm_instruction_set *dgm_cpu_instruction_set(int rank) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && rank-- == 0) return &avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && rank-- == 0) return &avx2;
#endif
  return rank == 0 ? &portable : NULL;
}
