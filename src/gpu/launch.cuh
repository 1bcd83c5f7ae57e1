// Launching kernels so that each one's start overlaps the end of the one before.
#pragma once

#include <algorithm>

#include "gpu/device.h"

// Every kernel calls this, or await_all_but_last_if(), before it touches anything that another
// kernel writes or reads, a host's included. It lets the next kernel start only after the wait, so
// whoever waits for one of ours has waited for all before it.
static __device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// A kernel that is independent of the one before it may run beside that one. It starts after that
// one's wait, so it only has to drop what its multiprocessor has cached. It must end with
// outlast_earlier_kernels(), for the sake of those that follow.
static __device__ inline void await_all_but_last_if(bool is_independent) {
#if __CUDA_ARCH__ >= 900
  asm volatile(  // A branch here would cost registers.
      "{ .reg .pred beside; setp.ne.u32 beside, %0, 0; @!beside griddepcontrol.wait;"
      "griddepcontrol.launch_dependents; @beside fence.acq_rel.gpu; }" ::"r"(
          uint32_t(is_independent))
      : "memory");
#endif
}

static __device__ inline void outlast_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class... Parameters, class... Arguments>
cudaError_t launch(const dgm_gpu_queue &queue, void (*kernel)(Parameters...), int64_t blocks,
                   int threads, size_t shared_bytes, Arguments... arguments) {
  cudaLaunchAttribute overlap = {};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = unsigned(blocks);
  config.blockDim = threads;
  config.dynamicSmemBytes = shared_bytes;
  config.stream = queue.stream;
  config.attrs = &overlap;
  config.numAttrs = queue.overlaps_launches;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

// The block size that suits a kernel on this device, and the grid that fills the device with it.
// Blocks above the default size would leave multiprocessors idle on small meshes.
template <class Kernel>
cudaError_t fit(Kernel kernel, dgm_gpu_grid *grid, int most_threads = 256) {
  return cudaOccupancyMaxPotentialBlockSize(&grid->blocks, &grid->threads, kernel, 0, most_threads);
}

// For kernels that loop over `items` with first_item() and item_stride().
template <class Kernel, class... Arguments>
cudaError_t launch_over(const dgm_gpu_queue &queue, Kernel kernel, dgm_gpu_grid grid, int64_t items,
                        Arguments... arguments) {
  const int64_t blocks = std::min<int64_t>(grid.blocks, (items + grid.threads - 1) / grid.threads);
  return launch(queue, kernel, std::max<int64_t>(blocks, 1), grid.threads, 0, arguments...);
}

static __device__ inline uint32_t first_item() { return blockIdx.x * blockDim.x + threadIdx.x; }
static __device__ inline uint32_t item_stride() { return gridDim.x * blockDim.x; }

static __device__ inline double warp_sum(double value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

// Calls `function` with a zero of the type that has this precision.
template <class Function>
cudaError_t in_precision(dgm_precision precision, Function function) {
  return precision == DGM_SINGLE ? function(0.0F) : function(0.0);
}
