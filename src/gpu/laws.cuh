// The end of a stage in a rich cell. An extra variable's slot holds all first members of its pairs
// and then all second ones, so that a pole of first order never touches the second half.
#pragma once

#include "gpu/element.cuh"

template <class Real>
struct Law {
  using P = Pair<Real>;
  int32_t first_extra = 0, extra_count = 0, first_slot = 0, tensor = DGM_NO_TENSOR;

  Law() = default;

  __device__ Law(const dgm_gpu_tables &tables, int32_t slot) {
    const int4 law =
        __ldg(reinterpret_cast<const int4 *>(tables.laws) + (slot - tables.first_rich));
    first_extra = law.x, extra_count = law.y, first_slot = law.z, tensor = law.w;
  }

  __device__ const P *entries(const dgm_gpu_tables &tables, int m) const {
    return static_cast<const P *>(tables.extras) + int64_t(first_extra + m) * DGM_EXTRA_PAIRS;
  }

  static __device__ bool is_pair(const P *entries) {
    return read_only(entries + DGM_TURN).h != 0 || read_only(entries + DGM_BY_RATE).h != 0;
  }

  __device__ int64_t start(int m, int nodes) const {
    return int64_t(first_slot + DGM_LAW_RUN * m) * 6 * nodes;
  }
};

template <class Real, class Wide>
DGM_INLINE void multiply_by_tensor(const dgm_gpu_tables &tables, dgm_tensor_entry which,
                                   int32_t tensor, Pair<Wide> v[3]) {
  const auto *stored = static_cast<const Pair<Real> *>(tables.tensors) +
                       (int64_t(which) * tables.tensor_count + tensor) * 9;
  Pair<Wide> matrix[9];
#pragma unroll
  for (int i = 0; i < 9; i++) matrix[i] = read_only(stored + i).template as<Wide>();
  dgm_multiply(matrix, v);
}

template <class Real>
DGM_INLINE void step_extra(const dgm_gpu_stage &stage, const Pair<Real> *entries, int64_t first,
                           int nodes, const Pair<Real> u[3], Pair<Real> change[3]) {
  Pair<Real> k[DGM_EXTRA_PAIRS], a[3];
#pragma unroll
  for (int i = 0; i < DGM_WEIGHT; i++) k[i] = read_only(entries + i);
  const bool is_pair = Law<Real>::is_pair(entries);
  const Real *in = static_cast<const Real *>(stage.extras_in) + first;
  Real *out = static_cast<Real *>(stage.extras_out) + first;
#pragma unroll
  for (int c = 0; c < 3; c++) a[c] = {in[c * nodes], is_pair ? in[(3 + c) * nodes] : 0};
  const auto store = [&](Real *to, Real value) {
    if (stage.accumulate)
      atomicAdd(to, value);  // One addition to each, in the L2 cache.
    else
      *to = value;
  };
#pragma unroll
  for (int c = 0; c < 3; c++) {
    const Pair<Real> result =
        Real(stage.keep) * a[c] + dgm_extra_change(k, Real(stage.scale), c, a[c], u[c], change + c);
    store(out + c * nodes, result.e);
    if (is_pair) store(out + (3 + c) * nodes, result.h);
  }
}

// Turns the change that Update gave a node into the stage's value there, but for sources.
template <class Real>
DGM_INLINE void apply_law(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage, int32_t slot,
                          int nodes, int node, Pair<Real> change[3]) {
  using P = Pair<Real>;
  const P *in = static_cast<const P *>(stage.in) + int64_t(slot) * tables.slot_pairs + node;
  const P u[3] = {in[0], in[nodes], in[2 * nodes]};
  const Law<Real> law(tables, slot);
  const P loss =
      Real(stage.scale) * Medium<Real>(tables, slot).at(tables, offsetof(dgm_medium, loss));
#pragma unroll 1
  for (int m = 0; m < law.extra_count; m++)
    step_extra(stage, law.entries(tables, m), law.start(m, nodes) + node, nodes, u, change);
#pragma unroll
  for (int c = 0; c < 3; c++) change[c] = change[c] - loss * u[c];
  if (law.tensor != DGM_NO_TENSOR) {
    if (tables.tensors_conduct) {
      P current[3] = {u[0], u[1], u[2]};
      multiply_by_tensor<Real>(tables, DGM_CONDUCTION, law.tensor, current);
#pragma unroll
      for (int c = 0; c < 3; c++) change[c] = change[c] - Real(stage.scale) * current[c];
    }
    multiply_by_tensor<Real>(tables, DGM_MIX, law.tensor, change);
  }
#pragma unroll
  for (int c = 0; c < 3; c++) change[c] = change[c] + Real(stage.keep) * u[c];
}
