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
DGM_INLINE void load_tensor(const dgm_gpu_tables &tables, dgm_tensor_entry which, int32_t tensor,
                            Pair<Wide> matrix[9]) {
  const auto *stored = static_cast<const Pair<Real> *>(tables.tensors) +
                       (int64_t(which) * tables.tensor_count + tensor) * 9;
#pragma unroll
  for (int i = 0; i < 9; i++) matrix[i] = read_only(stored + i).template as<Wide>();
}

// The nodes of one cell that a thread holds: those of first, first + step, ... that are below
// `nodes`.
template <class Real, int COUNT>
struct Held {
  using P = Pair<Real>;
  P (&changes)[3][COUNT];
  const P *fields;  // The cell's input.
  int first, step, nodes;

  __device__ bool has(int i) const { return first + i * step < nodes; }
  __device__ int at(int c, int i) const { return c * nodes + first + i * step; }

  __device__ void step_extra(const dgm_gpu_stage &stage, const P *entries, int64_t start) const {
    const bool is_pair = Law<Real>::is_pair(entries);
    const Real *in = static_cast<const Real *>(stage.extras_in) + start;
    Real *out = static_cast<Real *>(stage.extras_out) + start;
    const auto store = [&](Real *to, Real value) {
      if (stage.accumulate)
        atomicAdd(to, value);  // One addition to each, in the L2 cache.
      else
        *to = value;
    };
#pragma unroll
    for (int c = 0; c < 3; c++) {
      P k[DGM_EXTRA_PAIRS], a[COUNT] = {};
#pragma unroll
      for (int i = 0; i < COUNT; i++)
        if (has(i)) a[i] = {in[at(c, i)], is_pair ? in[at(3 + c, i)] : 0};
#pragma unroll
      for (int i = 0; i < DGM_WEIGHT; i++)
        if (i >= DGM_TURN || i % 3 == c) k[i] = read_only(entries + i);
#pragma unroll
      for (int i = 0; i < COUNT; i++) {
        if (!has(i)) break;
        const P result =
            Real(stage.keep) * a[i] +
            dgm_extra_change(k, Real(stage.scale), c, a[i], fields[at(c, i)], &changes[c][i]);
        store(out + at(c, i), result.e);
        if (is_pair) store(out + at(3 + c, i), result.h);
      }
    }
  }

  // Calls visit(changes, fields, matrix) with the three components of each node.
  template <class Visit>
  __device__ void with_tensor(const dgm_gpu_tables &tables, dgm_tensor_entry which, int32_t tensor,
                              Visit visit) const {
    P matrix[9];
    load_tensor<Real>(tables, which, tensor, matrix);
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
      if (!has(i)) break;
      P change[3] = {changes[0][i], changes[1][i], changes[2][i]},
        u[3] = {fields[at(0, i)], fields[at(1, i)], fields[at(2, i)]};
      visit(change, u, matrix);
      changes[0][i] = change[0], changes[1][i] = change[1], changes[2][i] = change[2];
    }
  }

  // Turns the changes that Update gave into those of the whole law.
  template <bool EXTRAS = true>
  __device__ void apply_law(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                            int32_t slot) const {
    const Law<Real> law(tables, slot);
    const P loss =
        Real(stage.scale) * Medium<Real>(tables, slot).at(tables, offsetof(dgm_medium, loss));
#pragma unroll 1
    for (int m = 0; EXTRAS && m < law.extra_count; m++)
      step_extra(stage, law.entries(tables, m), law.start(m, nodes));
    if (loss.e != 0)
#pragma unroll
      for (int i = 0; i < 3 * COUNT; i++)
        if (has(i / 3))
          changes[i % 3][i / 3] = changes[i % 3][i / 3] - loss * fields[at(i % 3, i / 3)];
    if (law.tensor == DGM_NO_TENSOR) return;
    if (tables.tensors_conduct)
      with_tensor(tables, DGM_CONDUCTION, law.tensor, [&](P change[3], P u[3], const P matrix[9]) {
        dgm_multiply(matrix, u);
#pragma unroll
        for (int c = 0; c < 3; c++) change[c] = change[c] - Real(stage.scale) * u[c];
      });
    with_tensor(tables, DGM_MIX, law.tensor,
                [](P change[3], P *, const P matrix[9]) { dgm_multiply(matrix, change); });
  }
};
