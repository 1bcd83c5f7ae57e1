#include "gpu/fused/stack_kernel.cuh"

dgm_fused_kernel dgm_stack_double(dgm_shape shape, int order, bool is_curved, bool is_rich) {
  return (shape == DGM_PRISM ? stack_kernel<double, DGM_PRISM>
                             : stack_kernel<double, DGM_HEX>)(order, is_curved, is_rich);
}
