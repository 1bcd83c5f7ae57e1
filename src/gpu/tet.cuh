// The curl and the fluxes of a tetrahedron, a node at a time.
#pragma once

#include "gpu/element.cuh"

DGM_INLINE int byte_of(uint32_t packed, int which) {
  return __byte_perm(packed, 0, 0x4440 + which);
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
struct TetFace : Coupling<Real> {
  using P = Pair<Real>;
  int number;

  __device__ TetFace(const dgm_gpu_tables &tables, const Metric<Real> &cell, Medium<Real> medium,
                     int face)
      : Coupling<Real>(tables, medium, face), number(face) {
    dgm_face_metric(face, cell.g, this->metric);
  }

  // What one node's flux adds to each component before it is lifted.
  __device__ void flux(const Trace<Real> &own, const Trace<Real> &far, P by_component[3]) const {
    const P origin = far.origin - own.origin;
    const P jump[2] = {far.along[0] - own.along[0] - origin, far.along[1] - own.along[1] - origin};
    P flux[2];
    dgm_flux(jump, this->metric, this->central, this->penalty, flux);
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
