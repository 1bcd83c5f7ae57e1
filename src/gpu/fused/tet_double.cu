// The tetrahedra's kernels in double precision, each in the shape that measures fastest on an H100.
#include "gpu/fused/tet_kernel.cuh"

dgm_fused_kernel dgm_tet_double(const dgm_gpu_group *group) {
  constexpr std::array affine = {
      describe_tet<Shape<double, 1, false, 2, 1, 10, 2, UNROLLED>>,
      describe_tet<Shape<double, 2, false, 2, 1, 8, 2, UNROLLED>>,
      describe_tet<Shape<double, 3, false, 2, 1, 6, 2, UNROLLED>>,
      describe_tet<Shape<double, 4, false, 2, 2, 3, 2, UNROLLED>>,
      describe_tet<Shape<double, 5, false, 1, 2, 4, 2, UNROLLED>>,
      describe_tet<Shape<double, 6, false, 1, 2, 4, 1, ROLLED>>,
      describe_tet<Shape<double, 7, false, 1, 4, 2, 3, UNROLLED>>,
      describe_tet<Shape<double, 8, false, 1, 4, 2, 1, ROLLED>>,
  };
  constexpr std::array curved = {
      describe_tet<Shape<double, 1, true, 2, 1, 8, 2, UNROLLED>>,
      describe_tet<Shape<double, 2, true, 2, 1, 6, 2, UNROLLED>>,
      describe_tet<Shape<double, 3, true, 2, 1, 4, 2, UNROLLED>>,
      describe_tet<Shape<double, 4, true, 1, 2, 4, 2, UNROLLED>>,
      describe_tet<Shape<double, 5, true, 1, 4, 3, 2, ROLLED>>,
      describe_tet<Shape<double, 6, true, 1, 4, 2, 1, ROLLED>>,
      describe_tet<Shape<double, 7, true, 1, 7, 1, 2, ROLLED>>,
      describe_tet<Shape<double, 8, true, 1, 8, 1, 2, ROLLED>>,
  };
  return (group->is_curved ? curved : affine)[group->reference->order - 1](*group);
}
