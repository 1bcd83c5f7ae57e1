// Traces and fluxes through a dgm_view, which serves any face of any shape.
#pragma once

#include "gpu/element.cuh"

// Without SLANTED, each of the view's axes must be a reference axis or its reverse.
template <class Real, bool SLANTED = true>
struct Viewer {
  using P = Pair<Real>;
  const dgm_view *view;
  const P *slot;
  int nodes;
  uint32_t axes;  // The bytes of `plus`, then of `minus`.

  __device__ Viewer(const dgm_view *of, const P *pairs, int node_count)
      : view(of),
        slot(pairs),
        nodes(node_count),
        axes(__ldg(reinterpret_cast<const uint32_t *>(of->plus))) {}

  __device__ int plus(int axis) const { return axes >> 8 * axis & 0xff; }
  __device__ int minus(int axis) const { return axes >> (16 + 8 * axis) & 0xff; }

  __device__ void trace(int k, P along[2]) const {
    const P *node = slot + __ldg(view->nodes + k);
#pragma unroll
    for (int a = 0; a < 2; a++) {
      const bool forwards = plus(a) != DGM_NO_COMPONENT;
      along[a] = Real(forwards ? 1 : -1) * node[(forwards ? plus(a) : minus(a)) * nodes];
      if (SLANTED && forwards && minus(a) != DGM_NO_COMPONENT)
        along[a] = along[a] - node[minus(a) * nodes];
    }
  }
};

// A face of a prism or a hexahedron.
template <class Real, bool SLANTED = true>
struct ViewedFace : Coupling<Real> {
  using P = Pair<Real>;
  Viewer<Real, SLANTED> own, far;

  // `pairs_of` finds a slot's pairs.
  template <class Find>
  __device__ ViewedFace(const dgm_gpu_tables &tables, int32_t slot, int face, uint32_t link,
                        Find pairs_of)
      : Coupling<Real>(tables, Medium<Real>(tables, slot), face),
        own(tables.views + DGM_VIEWS_PER_FACE * face, pairs_of(slot), tables.nodes),
        far(tables.views + dgm_link_view(DGM_HEX, link), pairs_of(dgm_link_slot(DGM_HEX, link)),
            tables.nodes) {
    const Real *stored =
        static_cast<const Real *>(tables.face_metrics) + 3 * (int64_t(slot) * tables.faces + face);
#pragma unroll
    for (int k = 0; k < 3; k++) this->metric[k] = __ldg(stored + k);
  }

  __device__ void flux(int k, const P far_trace[2], P flux[2]) const {
    P trace[2];
    own.trace(k, trace);
    const P jump[2] = {far_trace[0] - trace[0], far_trace[1] - trace[1]};
    dgm_flux(jump, this->metric, this->central, this->penalty, flux);
  }
};
