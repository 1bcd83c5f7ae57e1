// One thread's share of a stage on any shape: reading the tables, and updating a node.
#pragma once

#include "gpu/pair.cuh"
#include "gpu/tables.h"

template <class Real>
struct Metric {
  using P = Pair<Real>;
  Real g[6];

  __device__ Metric(const P *pairs, int stride) {
#pragma unroll
    for (int k = 0; k < 3; k++) {
      const P two = read_only(pairs + k * stride);
      g[2 * k] = two.e, g[2 * k + 1] = two.h;
    }
  }

  static __device__ Metric of_slot(const dgm_gpu_tables &tables, int32_t slot) {
    return {static_cast<const P *>(tables.metrics) + 3 * int64_t(slot), 1};
  }

  static __device__ const P *points_of(const dgm_gpu_tables &tables, int32_t slot) {
    return static_cast<const P *>(tables.point_metrics) +
           int64_t(slot - tables.first_curved) * 3 * tables.points;
  }
};

template <class Real>
struct Medium {
  using P = Pair<Real>;
  uint32_t tagged;

  __device__ Medium(const dgm_gpu_tables &tables, int32_t slot)
      : tagged(__ldg(tables.medium_of + slot)) {}

  // The pair at this offset in a dgm_medium of doubles.
  __device__ P at(const dgm_gpu_tables &tables, size_t offset) const {
    constexpr size_t PAIR = 2 * sizeof(double);
    const int64_t first = int64_t(tagged & ~DGM_HAS_SOURCES) * (sizeof(dgm_medium) / PAIR);
    return read_only(static_cast<const P *>(tables.media) + first + offset / PAIR);
  }
};

// What dgm_flux() needs of one face.
template <class Real>
struct Coupling {
  Real metric[3];
  Pair<Real> central, penalty;

  __device__ Coupling(const dgm_gpu_tables &tables, Medium<Real> medium, int face) {
    const size_t offset = offsetof(dgm_medium, faces) + face * sizeof(dgm_coupling);
    central = medium.at(tables, offset + offsetof(dgm_coupling, central));
    penalty = medium.at(tables, offset + offsetof(dgm_coupling, penalty));
  }
};

// A varying index would move a kernel's arguments to local memory.
template <class T>
DGM_INLINE T of_shape(const T (&values)[DGM_CELL_SHAPES], int shape) {
  const T tet = values[DGM_TET], prism = values[DGM_PRISM], hex = values[DGM_HEX];
  return shape == DGM_TET ? tet : shape == DGM_PRISM ? prism : hex;
}

template <class P>
DGM_INLINE P *pairs_of(const dgm_gpu_layout &layout, P *vector, int shape, int32_t slot) {
  return vector + of_shape(layout.first_pair, shape) +
         int64_t(slot) * of_shape(layout.slot_pairs, shape);
}

// A slot's pairs: in the block's copy of `count` slots from `first` if it is among them.
template <class P>
DGM_INLINE const P *find_slot(uint32_t slot, const P *vector, int slot_pairs, const P *copy,
                              int32_t first, uint32_t count) {
  return slot - first < count ? copy + (slot - first) * slot_pairs
                              : vector + int64_t(slot) * slot_pairs;
}

// Turns the curl and lifted fluxes into the stage's value, but for sources. A rich cell's loss is
// left to its law.
template <class Real>
struct Update {
  using P = Pair<Real>;
  P response, loss;
  Real keep;

  __device__ Update(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage, Medium<Real> medium,
                    bool is_rich)
      : response(Real(stage.scale) * medium.at(tables, offsetof(dgm_medium, response))),
        loss(Real(is_rich ? 0 : stage.scale) * medium.at(tables, offsetof(dgm_medium, loss))),
        keep(Real(stage.keep)) {}

  // In place: at a node of an affine cell, or at a quadrature point of a curved one.
  __device__ void to_change(const Metric<Real> &metric, P &k0, P &k1, P &k2) const {
    const P k[3] = {k0, k1, k2};
    P rate[3];
    dgm_rate(k, metric.g, response, rate);
    k0 = rate[0], k1 = rate[1], k2 = rate[2];
  }

  __device__ P advance(P field, P change) const { return keep * field + (change - loss * field); }
};

// Calls add(amplitude, rates) for each source term that acts on the slot in this stage.
template <class Real, class Add>
DGM_INLINE void for_each_source(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                                Medium<Real> medium, int32_t slot, Add add) {
  if (!(medium.tagged & DGM_HAS_SOURCES) || !stage.amplitudes) return;
  const auto *rates = reinterpret_cast<const Pair<double> *>(tables.term_rates);
  const int32_t end = __ldg(tables.first_term + slot + 1);
#pragma unroll 1
  for (int32_t term = __ldg(tables.first_term + slot); term < end; term++) {
    const double amplitude = stage.amplitudes[__ldg(tables.term_signals + term)];
    if (amplitude != 0) add(amplitude, rates + int64_t(term) * 3 * tables.nodes);
  }
}

template <class Real>
DGM_INLINE void add_source(double amplitude, const Pair<double> *rate, Pair<Real> &field) {
  field = field + (amplitude * read_only(rate)).template as<Real>();
}
