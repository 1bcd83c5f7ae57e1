// The laws of a block's rich cells, applied to their changes in shared memory.
#pragma once

#include "gpu/fused/tile.cuh"
#include "gpu/laws.cuh"

template <class S>
DGM_INLINE void apply_laws(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                           int32_t first_slot, Pair<typename S::Real> *slots) {
  using P = Pair<typename S::Real>;
  __syncthreads();
#pragma unroll 1
  for (int item = threadIdx.x; item < S::SLOTS * S::NODES; item += S::THREADS) {
    P *node = slots + item / S::NODES * S::SLOT_PAIRS + item % S::NODES;
    P change[3] = {node[0], node[S::NODES], node[2 * S::NODES]};
    apply_law(tables, stage, first_slot + item / S::NODES, S::NODES, item % S::NODES, change);
#pragma unroll
    for (int c = 0; c < 3; c++) node[c * S::NODES] = change[c];
  }
  __syncthreads();
}

// Asks the L2 cache for all that apply_laws() will read.
template <class S>
DGM_INLINE void prefetch_laws(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                              int32_t first_slot) {
  using Real = typename S::Real;
  constexpr int TEAM = S::THREADS / S::SLOTS, STEP = 64 / sizeof(Real);
  if (threadIdx.x >= TEAM * S::SLOTS) return;
  const Law<Real> law(tables, first_slot + threadIdx.x / TEAM);
  const auto prefetch = [](const void *values, int64_t first, int count) {
#pragma unroll 1
    for (int i = threadIdx.x % TEAM * STEP; i < count; i += TEAM * STEP)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const Real *>(values) + first + i));
  };
  if (law.tensor != DGM_NO_TENSOR) prefetch(tables.tensors, 18 * int64_t(law.tensor), 18);
#pragma unroll 1
  for (int m = 0; m < law.extra_count; m++)
    prefetch(stage.extras_in, law.start(m, S::NODES),
             (Law<Real>::is_pair(law.entries(tables, m)) ? 6 : 3) * S::NODES);
}
