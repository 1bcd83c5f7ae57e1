#include "gpu/fused/stack_kernel.cuh"

dgm_fused_kernel dgm_stack_single(dgm_shape shape, int order, bool is_curved) {
  return stack_kernel<float>(shape, order, is_curved);
}
