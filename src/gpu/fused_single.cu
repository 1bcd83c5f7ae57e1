// The fused kernels in single precision, each in the shape that measures fastest on an H100.
#include "gpu/fused_kernel.cuh"

dgm_fused_kernel dgm_fused_single(int order) {
  switch (order) {
    case 1: return describe<Shape<float, 1, 4, 1, 9, 3, UNROLLED>>();
    case 2: return describe<Shape<float, 2, 2, 1, 10, 3, UNROLLED>>();
    case 3: return describe<Shape<float, 3, 2, 1, 8, 3, UNROLLED>>();
    case 4: return describe<Shape<float, 4, 4, 1, 3, 3, UNROLLED>>();
    case 5: return describe<Shape<float, 5, 2, 1, 4, 7, ROLLED>>();
    case 6: return describe<Shape<float, 6, 1, 2, 6, 2, ROLLED>>();
    case 7: return describe<Shape<float, 7, 2, 3, 2, 4, ROLLED>>();
    default: return describe<Shape<float, 8, 2, 2, 2, 3, ROLLED>>();
  }
}
