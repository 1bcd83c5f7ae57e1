// The tetrahedra's kernels in single precision, each in the shape that measures fastest on an H100.
#include "gpu/fused/tet_kernel.cuh"

dgm_fused_kernel dgm_tet_single(const dgm_gpu_group *group) {
  constexpr std::array affine = {
      describe_tet<Shape<float, 1, false, 4, 1, 9, 3, UNROLLED>>,
      describe_tet<Shape<float, 2, false, 2, 1, 10, 3, UNROLLED>>,
      describe_tet<Shape<float, 3, false, 2, 1, 8, 3, UNROLLED>>,
      describe_tet<Shape<float, 4, false, 4, 1, 3, 3, UNROLLED>>,
      describe_tet<Shape<float, 5, false, 2, 1, 4, 7, ROLLED>>,
      describe_tet<Shape<float, 6, false, 1, 2, 6, 2, ROLLED>>,
      describe_tet<Shape<float, 7, false, 2, 3, 2, 4, ROLLED>>,
      describe_tet<Shape<float, 8, false, 2, 2, 2, 3, ROLLED>>,
  };
  constexpr std::array curved = {
      describe_tet<Shape<float, 1, true, 4, 1, 7, 3, UNROLLED>>,
      describe_tet<Shape<float, 2, true, 2, 1, 8, 3, UNROLLED>>,
      describe_tet<Shape<float, 3, true, 2, 1, 6, 3, UNROLLED>>,
      describe_tet<Shape<float, 4, true, 2, 2, 4, 3, ROLLED>>,
      describe_tet<Shape<float, 5, true, 2, 2, 2, 3, ROLLED>>,
      describe_tet<Shape<float, 6, true, 1, 3, 2, 2, ROLLED>>,
      describe_tet<Shape<float, 7, true, 1, 4, 2, 3, ROLLED>>,
      describe_tet<Shape<float, 8, true, 1, 8, 1, 2, ROLLED>>,
  };
  return (group->is_curved ? curved : affine)[group->reference->order - 1](*group);
}
