// The fused kernels in double precision, each in the shape that measures fastest on an H100.
#include "gpu/fused_kernel.cuh"

dgm_fused_kernel dgm_fused_double(int order) {
  switch (order) {
    case 1: return describe<Shape<double, 1, 2, 1, 10, 2, UNROLLED>>();
    case 2: return describe<Shape<double, 2, 2, 1, 8, 2, UNROLLED>>();
    case 3: return describe<Shape<double, 3, 2, 1, 6, 1, UNROLLED>>();
    case 4: return describe<Shape<double, 4, 2, 2, 3, 2, UNROLLED>>();
    case 5: return describe<Shape<double, 5, 1, 2, 4, 2, UNROLLED>>();
    case 6: return describe<Shape<double, 6, 1, 2, 4, 1, ROLLED>>();
    case 7: return describe<Shape<double, 7, 1, 4, 2, 3, UNROLLED>>();
    default: return describe<Shape<double, 8, 1, 4, 2, 1, ROLLED>>();
  }
}
