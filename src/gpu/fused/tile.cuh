// Moves a block's run of slots between global and shared memory: by the copy engine from Hopper on,
// and by all of its threads before that.
#pragma once

#include <cuda_pipeline.h>

#include "gpu/pair.cuh"
#include "gpu/tables.h"

// Every other stage runs backwards, so that it starts on what the cache still holds.
DGM_INLINE int32_t first_slot_of(const dgm_gpu_stage &stage, uint32_t block, int slots) {
  return stage.first + (stage.accumulate ? gridDim.x - 1 - block : block) * slots;
}

// The whole block asks the L2 cache for a table's next values.
template <class T>
DGM_INLINE void prefetch_together(const T *values, int count) {
  constexpr int STEP = 64 / sizeof(T);
#pragma unroll 1
  for (int i = STEP * threadIdx.x; i < count + STEP - 1; i += STEP * blockDim.x)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(values + min(i, count - 1)));
}

template <class Real, int PAIRS, int THREADS>
struct Tile {
  using P = Pair<Real>;
  static constexpr int BYTES = PAIRS * sizeof(P), SHARED_BYTES = BYTES + 16;  // With a barrier.
  P *pairs;

#if __CUDA_ARCH__ >= 900
  __device__ uint32_t address() const { return uint32_t(__cvta_generic_to_shared(pairs)); }
  __device__ uint32_t barrier() const { return address() + BYTES; }

  static __device__ void prefetch(const P *from) {
    if (threadIdx.x == 0)
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "n"(BYTES));
  }

  __device__ void start_loading(const P *from) const {
    if (threadIdx.x != 0) return;
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1;"
        "fence.proxy.async.shared::cta;"
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::
            "r"(barrier()),
        "r"(address()), "l"(from), "n"(BYTES)
        : "memory");
  }

  __device__ void finish_loading() const {
    __syncthreads();
    for (uint32_t done = 0; !done;)
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.b32 %0, 1, 0, "
          "p; }"
          : "=r"(done)
          : "r"(barrier())
          : "memory");
  }

  // The L2 cache does the accumulating, so the old values never travel to the multiprocessor.
  __device__ void store(P *to, bool accumulate) const {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (threadIdx.x != 0) return;
#define DGM_COPY_OUT(operation) \
  asm volatile(operation " [%0], [%1], %2;" ::"l"(to), "r"(address()), "n"(BYTES) : "memory")
    if (!accumulate)
      DGM_COPY_OUT("cp.async.bulk.global.shared::cta.bulk_group");
    else if (sizeof(Real) == 8)
      DGM_COPY_OUT("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f64");
    else
      DGM_COPY_OUT("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32");
#undef DGM_COPY_OUT
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
#else
  static __device__ void prefetch(const P *) {}

  __device__ void start_loading(const P *from) const {
    for (int i = threadIdx.x * 16 / sizeof(P); i < PAIRS; i += THREADS * 16 / sizeof(P))
      __pipeline_memcpy_async(pairs + i, from + i, 16);
    __pipeline_commit();
  }

  __device__ void finish_loading() const {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ void store(P *to, bool accumulate) const {
    constexpr int BATCH = 8;
    __syncthreads();
#pragma unroll 1
    for (int first = threadIdx.x; first < PAIRS; first += BATCH * THREADS) {
      P old[BATCH] = {};
#pragma unroll
      for (int k = 0, i = first; k < BATCH; k++, i += THREADS)
        if (accumulate && i < PAIRS) old[k] = to[i];
#pragma unroll
      for (int k = 0, i = first; k < BATCH; k++, i += THREADS)
        if (i < PAIRS) to[i] = old[k] + pairs[i];
    }
  }
#endif
};
