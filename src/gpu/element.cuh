// One thread's share of a stage: reading the tables, and applying pointwise.h to a slot's pairs.
#pragma once

#include "core/scheme/system.h"
#include "gpu/pair.cuh"
#include "gpu/tables.h"

DGM_INLINE int byte_of(uint32_t packed, int which) {
  return __byte_perm(packed, 0, 0x4440 + which);
}

template <class Real>
struct Element {
  using P = Pair<Real>;
  static constexpr int MEDIUM_PAIRS = sizeof(dgm_medium) / (2 * sizeof(double));

  Real g[6];
  uint32_t tagged_medium;

  __device__ Element(const dgm_gpu_tables &tables, int32_t slot) {
    tagged_medium = __ldg(tables.medium_of + slot);
#pragma unroll
    for (int k = 0; k < 3; k++) {
      const P two = read_only(static_cast<const P *>(tables.metrics) + 3 * int64_t(slot) + k);
      g[2 * k] = two.e, g[2 * k + 1] = two.h;
    }
  }

  // The pair at this offset in a dgm_medium of doubles.
  __device__ P medium(const dgm_gpu_tables &tables, size_t offset) const {
    const int64_t first = int64_t(tagged_medium & ~DGM_HAS_SOURCES) * MEDIUM_PAIRS;
    return read_only(static_cast<const P *>(tables.media) + first + offset / (2 * sizeof(double)));
  }
};

// A slot's pairs: in the block's copy of `count` slots from `first` if it is among them.
template <class P>
DGM_INLINE const P *find_slot(uint32_t slot, const P *vector, int slot_pairs, const P *copy,
                              int32_t first, uint32_t count) {
  return slot - first < count ? copy + (slot - first) * slot_pairs
                              : vector + int64_t(slot) * slot_pairs;
}

// The coefficients of one node that make up a trace: see dgm_trace_component().
template <class Real>
struct Trace {
  Pair<Real> along[2], origin;

  Trace() = default;
  __device__ Trace(const Pair<Real> *slot, int nodes, int face, uint32_t on_face) {
    const Pair<Real> *node = slot + byte_of(on_face, face);
    along[0] = node[dgm_trace_component(face, 0) * nodes];
    along[1] = node[dgm_trace_component(face, 1) * nodes];
    origin = face == 0 ? node[0] : Pair<Real>{};
  }
};

template <class Real>
struct Face {
  using P = Pair<Real>;
  int number;
  Real metric[3];
  P central, penalty;

  __device__ Face(const dgm_gpu_tables &tables, const Element<Real> &element, int face)
      : number(face) {
    const size_t offset = face * sizeof(dgm_medium::faces[0]);
    central = element.medium(tables, offset + offsetof(dgm_medium, faces[0].central));
    penalty = element.medium(tables, offset + offsetof(dgm_medium, faces[0].penalty));
    dgm_face_metric(face, element.g, metric);
  }

  // What one node's flux adds to each component before it is lifted.
  __device__ void flux(const Trace<Real> &own, const Trace<Real> &far, P by_component[3]) const {
    const P origin = far.origin - own.origin;
    const P jump[2] = {far.along[0] - own.along[0] - origin, far.along[1] - own.along[1] - origin};
    P flux[2];
    dgm_flux(jump, metric, central, penalty, flux);
    const int first = dgm_trace_component(number, 0), second = dgm_trace_component(number, 1);
    by_component[0] = pick(first == 0, flux[0], pick(number == 0, dgm_slanted_flux(flux), P{}));
    by_component[1] = pick(first == 1, flux[0], pick(second == 1, flux[1], P{}));
    by_component[2] = pick(second == 2, flux[1], P{});
  }
};

template <class Real>
DGM_INLINE void curl_at(const Pair<Real> *slot, int nodes, uint32_t raised, Pair<Real> curl[3]) {
  Pair<Real> u[4][3] = {};
#pragma unroll
  for (int v = 0; v < 4; v++)
#pragma unroll
    for (int c = 0; c < 3; c++)
      if (v != c + 1) u[v][c] = slot[c * nodes + byte_of(raised, v)];
  dgm_curl(u, curl);
}

// Turns a node's curl and lifted fluxes into the stage's value there, but for sources.
template <class Real>
struct Update {
  using P = Pair<Real>;
  P response, loss;
  Real keep;

  __device__ Update(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                    const Element<Real> &element)
      : response(Real(stage.scale) * element.medium(tables, offsetof(dgm_medium, response))),
        loss(Real(stage.scale) * element.medium(tables, offsetof(dgm_medium, loss))),
        keep(Real(stage.keep)) {}

  __device__ void apply(const Element<Real> &element, const P k[3], P field[3]) const {
    P rate[3];
    dgm_rate(k, element.g, response, rate);
#pragma unroll
    for (int c = 0; c < 3; c++) field[c] = keep * field[c] + (rate[c] - loss * field[c]);
  }
};

// Calls add(amplitude, rates) for each source term that acts on the slot in this stage.
template <class Real, class Add>
DGM_INLINE void for_each_source(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                                const Element<Real> &element, int32_t slot, Add add) {
  if (!(element.tagged_medium & DGM_HAS_SOURCES) || !stage.amplitudes) return;
  const auto *rates = reinterpret_cast<const Pair<double> *>(tables.term_rates);
  const int32_t end = __ldg(tables.first_term + slot + 1);
#pragma unroll 1
  for (int32_t term = __ldg(tables.first_term + slot); term < end; term++) {
    const double amplitude = stage.amplitudes[__ldg(tables.term_signals + term)];
    if (amplitude != 0) add(amplitude, rates + int64_t(term) * 3 * tables.nodes);
  }
}
