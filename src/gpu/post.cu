#include "gpu/launch.cuh"

namespace {

struct Parcel {
  static constexpr int CAPACITY = 480;  // A kernel's arguments may take 4 KB.
  double values[CAPACITY];
};

__global__ void unpack(double *to, int count, const __grid_constant__ Parcel parcel) {
  await_earlier_kernels();
  for (int i = threadIdx.x; i < count; i += blockDim.x) to[i] = parcel.values[i];
}

}  // namespace

cudaError_t dgm_gpu_post(const dgm_gpu_queue *queue, double *d_to, const double *from,
                         int64_t count) {
  constexpr int WARP = 32;
  Parcel parcel = {};
  cudaError_t error = cudaSuccess;
  for (int64_t done = 0; done < count && error == cudaSuccess; done += Parcel::CAPACITY) {
    const int size = int(std::min<int64_t>(count - done, Parcel::CAPACITY));
    std::copy_n(from + done, size, parcel.values);
    error = launch(*queue, unpack, 1, WARP, 0, d_to + done, size, parcel);
  }
  return error;
}
