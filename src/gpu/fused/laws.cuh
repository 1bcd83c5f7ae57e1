// Rich cells in the fused kernels.
#pragma once

#include "gpu/fused/tile.cuh"
#include "gpu/laws.cuh"

// For kernels with no registers to spare: the slots hold the changes, and the input comes from the
// cache.
template <class S>
DGM_INLINE void apply_laws(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                           int32_t first_slot, Pair<typename S::Real> *slots) {
  using Real = typename S::Real;
  __syncthreads();
#pragma unroll 1
  for (int item = threadIdx.x; item < S::SLOTS * S::NODES; item += S::THREADS) {
    const int place = item / S::NODES, node = item % S::NODES;
    const auto *in = static_cast<const Pair<Real> *>(stage.in) +
                     int64_t(first_slot + place) * S::SLOT_PAIRS + node;
    Pair<Real> *own = slots + place * S::SLOT_PAIRS + node;
    Pair<Real> changes[3][1] = {{own[0]}, {own[S::NODES]}, {own[2 * S::NODES]}};
    const Pair<Real> u[3] = {in[0], in[S::NODES], in[2 * S::NODES]};
    Held<Real, 1>{changes, in - node, node, 0, S::NODES}.apply_law(tables, stage,
                                                                   first_slot + place);
#pragma unroll
    for (int c = 0; c < 3; c++) own[c * S::NODES] = Real(stage.keep) * u[c] + changes[c][0];
  }
  __syncthreads();
}

// Asks the L2 cache for all that the laws of a block's cells will read.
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
