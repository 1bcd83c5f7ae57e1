// A whole stage in one kernel, for prisms and hexahedra: stacks of triangular or square layers.
//
// A block holds a run of slots in shared memory and first puts their fluxes beside them. Then each
// thread takes one place in a layer and sums that column of nodes in registers, where the operators
// along the column are constants. Those within a layer read shared memory through short tables.
#pragma once

#include "gpu/fused/fused.h"
#include "gpu/fused/laws.cuh"
#include "gpu/launch.cuh"
#include "gpu/view.cuh"

template <class R, dgm_shape SHAPE, int ORDER, bool CURVED_, int SLOTS_, int BLOCKS_,
          bool RICH_ = false>
struct Stack {
  using Real = R;
  static constexpr bool CURVED = CURVED_, RICH = RICH_, PRISM = SHAPE == DGM_PRISM;
  static constexpr int SLOTS = SLOTS_, BLOCKS = BLOCKS_;
  static constexpr int LAYERS = ORDER + 1, BASE = dgm_layer_nodes(SHAPE, ORDER),
                       NODES = BASE * LAYERS;
  static constexpr int LANES = dgm_layer_lanes(SHAPE, ORDER, CURVED), SIDES = PRISM ? 3 : 4;
  static constexpr int DERIVATIVE_WIDTH = dgm_derivative_width(SHAPE, ORDER),
                       LIFT_WIDTH = dgm_lift_width(SHAPE, ORDER);
  static constexpr int SIDE_NODES = LAYERS * LAYERS, FLUX_NODES = SIDES * SIDE_NODES + 2 * BASE;
  static constexpr int SLOT_PAIRS = dgm_gpu_padded_pairs(3 * NODES, sizeof(Real));
  // Room for the fluxes [axis][node], and later for the values on their way to and from the points.
  static constexpr int SPARE_PAIRS = std::max(2 * FLUX_NODES, CURVED * 3 * LAYERS * LANES) | 1;
  static constexpr int THREADS = (SLOTS * LANES + 31) / 32 * 32;
  using Slots = Tile<Real, SLOTS * SLOT_PAIRS, THREADS>;
  static constexpr int SHARED_BYTES =
      Slots::SHARED_BYTES + SLOTS * SPARE_PAIRS * sizeof(Pair<Real>);
  static_assert(DGM_SLOT_ALIGNMENT % SLOTS == 0);
};

// The line's matrices, as kernel arguments, so that they cost no loads.
template <class S>
struct Line {
  using Square = typename S::Real[S::LAYERS][S::LAYERS];
  Square derivative, through[S::CURVED ? 2 : 1];  // To the points, and back.
  typename S::Real lift[2][S::LAYERS];

  explicit Line(const dgm_factor &line) {
    for (int i = 0; i < S::LAYERS * S::LAYERS; i++) {
      derivative[i / S::LAYERS][i % S::LAYERS] = line.derivatives[i];
      through[S::CURVED][i / S::LAYERS][i % S::LAYERS] = line.matrices[DGM_FROM_POINTS][i];
      through[0][i / S::LAYERS][i % S::LAYERS] = line.matrices[DGM_TO_POINTS][i];
    }
    for (int i = 0; i < 2 * S::LAYERS; i++) lift[i / S::LAYERS][i % S::LAYERS] = line.lift[i];
  }
};

// A thread takes one node of every row of a face.
template <class S, class Real>
DGM_INLINE void fill_fluxes(const dgm_gpu_tables &tables, const Pair<Real> *in,
                            const Pair<Real> *copy, int32_t first_slot, Pair<Real> *spare) {
  constexpr int FACES = S::SIDES + 2, BATCH = S::LAYERS <= 5 ? S::LAYERS : 3;
  const auto pairs_of = [&](uint32_t slot) {
    return find_slot(slot, in, S::SLOT_PAIRS, copy, first_slot, S::SLOTS);
  };
#pragma unroll 1
  for (int item = threadIdx.x; item < S::SLOTS * FACES * S::LAYERS; item += S::THREADS) {
    const int side = item / S::LAYERS, place = side / FACES, number = side % FACES;
    const uint32_t link = __ldg(tables.links + int64_t(first_slot) * FACES + side);
    ViewedFace<Real, S::PRISM> face(tables, first_slot + place, number, link, pairs_of);
    face.own.slot = copy + place * S::SLOT_PAIRS;  // Known to be shared, so that its loads are too.
    face.own.nodes = face.far.nodes = S::NODES;
    const int count = number < S::SIDES ? S::SIDE_NODES : S::BASE;
    Pair<Real> *fluxes = spare + place * S::SPARE_PAIRS +
                         (number < FACES - 1 ? number * S::SIDE_NODES : S::FLUX_NODES - S::BASE);
#pragma unroll 1
    for (int first = item % S::LAYERS; first < count; first += BATCH * S::LAYERS) {
      Pair<Real> far[BATCH][2], flux[2];
#pragma unroll
      for (int b = 0; b < BATCH; b++) face.far.trace(min(first + b * S::LAYERS, count - 1), far[b]);
#pragma unroll
      for (int b = 0; b < BATCH; b++) {
        const int k = first + b * S::LAYERS;
        if (k >= count) break;
        face.flux(k, far[b], flux);
        fluxes[k] = flux[0], fluxes[S::FLUX_NODES + k] = flux[1];
      }
    }
  }
}

// One thread's sums for a column of nodes or points.
template <class S>
struct Column {
  using Real = typename S::Real;
  using P = Pair<Real>;
  P sums[3][S::LAYERS] = {};
  const P *round;  // The lane's next entry.

  // Calls add(value, column) with each entry of the lane's row of the next matrix.
  template <int WIDTH, class Add>
  __device__ void for_row(Add add) {
#pragma unroll(WIDTH <= 5 && S::LAYERS <= 5 ? WIDTH : 2)
    for (int w = 0; w < WIDTH; w++, round += S::LANES) {
      const P entry = read_only(round);
      add(entry.e, int(entry.h));
    }
  }

  __device__ void add(int component, Real factor, const P *values, int stride) {
#pragma unroll
    for (int k = 0; k < S::LAYERS; k++)
      sums[component][k] = sums[component][k] + factor * values[k * stride];
  }

  __device__ void add_curl(const Line<S> &line, const P *own, int node) {
#pragma unroll
    for (int m = 0; m < S::LAYERS; m++) {
      const P x = own[m * S::BASE + node], y = own[S::NODES + m * S::BASE + node];
#pragma unroll
      for (int k = 0; k < S::LAYERS; k++) {
        sums[0][k] = sums[0][k] - line.derivative[k][m] * y;
        sums[1][k] = sums[1][k] + line.derivative[k][m] * x;
      }
    }
    for_row<S::DERIVATIVE_WIDTH>([&](Real d, int j) {
      add(2, d, own + S::NODES + j, S::BASE);
      add(1, -d, own + 2 * S::NODES + j, S::BASE);
    });
    for_row<S::DERIVATIVE_WIDTH>([&](Real d, int j) {
      add(0, d, own + 2 * S::NODES + j, S::BASE);
      add(2, -d, own + j, S::BASE);
    });
  }

  // A side's axes are an edge of the layer, as on a tetrahedron, and the column.
  __device__ void add_lifts(const Line<S> &line, const P *fluxes, int node) {
#pragma unroll
    for (int side = 0; side < S::SIDES; side++, fluxes += S::SIDE_NODES)
      for_row<S::LIFT_WIDTH>([&](Real lift, int j) {
        add(dgm_trace_component(side, 0), lift, fluxes + j, S::LAYERS);
        if (S::PRISM && side == 0) add(0, -lift, fluxes + j, S::LAYERS);
        add(2, lift, fluxes + S::FLUX_NODES + j, S::LAYERS);
      });
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const P flux = fluxes[i % 2 * S::FLUX_NODES + i / 2 * S::BASE + node];
#pragma unroll
      for (int k = 0; k < S::LAYERS; k++)
        sums[i % 2][k] = sums[i % 2][k] + line.lift[i / 2][k] * flux;
    }
  }

  // Replaces the sums by their product with one matrix along the column and the next within layers.
  template <int WIDTH>
  __device__ void transform(const typename Line<S>::Square &along, P *spare, int lane,
                            bool is_active) {
#pragma unroll
    for (int c = 0; c < 3; c++) {
      P product[S::LAYERS] = {};
#pragma unroll
      for (int i = 0; i < S::LAYERS * S::LAYERS; i++)
        product[i / S::LAYERS] =
            product[i / S::LAYERS] + along[i / S::LAYERS][i % S::LAYERS] * sums[c][i % S::LAYERS];
#pragma unroll
      for (int k = 0; k < S::LAYERS; k++) sums[c][k] = product[k];
    }
#pragma unroll 1
    for (int pass = 0; pass < (S::PRISM ? 1 : 2); pass++) {
      __syncthreads();
#pragma unroll
      for (int i = 0; i < 3 * S::LAYERS; i++) {
        if (is_active) spare[i * S::LANES + lane] = sums[i / S::LAYERS][i % S::LAYERS];
        sums[i / S::LAYERS][i % S::LAYERS] = {};
      }
      __syncthreads();
      for_row<WIDTH>([&](Real factor, int j) {
#pragma unroll
        for (int c = 0; c < 3; c++) add(c, factor, spare + c * S::LAYERS * S::LANES + j, S::LANES);
      });
    }
  }
};

template <class S>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS)
    stack_stage(const dgm_gpu_tables tables, const dgm_gpu_stage stage, const dgm_fused_operator op,
                const Line<S> line) {
  using Real = typename S::Real;
  using P = Pair<Real>;
  extern __shared__ __align__(128) char shared[];
  const typename S::Slots tile{reinterpret_cast<P *>(shared)};
  P *spares = reinterpret_cast<P *>(shared + S::Slots::SHARED_BYTES);
  const int32_t first_slot = first_slot_of(stage, blockIdx.x, S::SLOTS);
  constexpr int FACES = S::SLOTS * (S::SIDES + 2);
  prefetch_together(tables.links + int64_t(first_slot) * (S::SIDES + 2), FACES);
  prefetch_together(
      static_cast<const Real *>(tables.face_metrics) + int64_t(first_slot) * 3 * (S::SIDES + 2),
      3 * FACES);
  // The threads that round the block up to whole warps follow the last slot, and store nothing.
  const bool is_active = threadIdx.x < S::SLOTS * S::LANES;
  const int place = min(threadIdx.x / S::LANES, S::SLOTS - 1), lane = threadIdx.x % S::LANES,
            node = min(lane, S::BASE - 1);
  const int32_t slot = first_slot + place;
  const Medium<Real> medium(tables, slot);

  await_all_but_last_if(stage.runs_beside_last);

  const P *in = static_cast<const P *>(stage.in);
  tile.start_loading(in + int64_t(first_slot) * S::SLOT_PAIRS);
  tile.finish_loading();
  fill_fluxes<S>(tables, in, tile.pairs, first_slot, spares);
  if (S::CURVED)
    prefetch_together(Metric<Real>::points_of(tables, first_slot),
                      S::SLOTS * 3 * S::LAYERS * S::LANES);
  else
    prefetch_together(static_cast<const Real *>(tables.metrics) + 6 * int64_t(first_slot),
                      6 * S::SLOTS);
  P *own = tile.pairs + place * S::SLOT_PAIRS, *spare = spares + place * S::SPARE_PAIRS;
  Column<S> column;
  column.round = static_cast<const P *>(op.entries) + lane;
  if constexpr (S::RICH) prefetch_laws<S>(tables, stage, first_slot);
  column.add_curl(line, own, node);
  __syncthreads();
  P *out = static_cast<P *>(stage.out) + int64_t(first_slot) * S::SLOT_PAIRS;
  if (stage.accumulate && !S::CURVED) tile.prefetch(out);
  column.add_lifts(line, spare, node);

  auto &sums = column.sums;
  if constexpr (S::CURVED)
    column.template transform<S::PRISM ? S::BASE : S::LAYERS>(line.through[0], spare, lane,
                                                              is_active);
  const Update<Real> update(tables, stage, medium, S::RICH);
  if constexpr (S::CURVED) {
    const P *metrics = Metric<Real>::points_of(tables, slot) + lane;
#pragma unroll
    for (int k = 0; k < S::LAYERS; k++)
      update.to_change({metrics + k * S::LANES, S::LAYERS * S::LANES}, sums[0][k], sums[1][k],
                       sums[2][k]);
    if (stage.accumulate) tile.prefetch(out);
    column.template transform<S::PRISM ? S::LANES : S::LAYERS>(line.through[1], spare, lane,
                                                               is_active);
  } else {
    const Metric<Real> metric = Metric<Real>::of_slot(tables, slot);
#pragma unroll
    for (int k = 0; k < S::LAYERS; k++)
      update.to_change(metric, sums[0][k], sums[1][k], sums[2][k]);
  }

  if (is_active && lane < S::BASE) {
    if constexpr (S::RICH)
      Held<Real, S::LAYERS>{sums, own, node, S::BASE, S::NODES}.apply_law(tables, stage, slot);
#pragma unroll
    for (int i = 0; i < 3 * S::LAYERS; i++)
      own[i * S::BASE + node] =
          update.advance(own[i * S::BASE + node], sums[i / S::LAYERS][i % S::LAYERS]);

    for_each_source(tables, stage, medium, slot, [&](double amplitude, const Pair<double> *rates) {
#pragma unroll 6
      for (int i = node; i < 3 * S::NODES; i += S::BASE) add_source(amplitude, rates + i, own[i]);
    });
  }
  tile.store(out, stage.accumulate);
  outlast_earlier_kernels();
}

template <class S>
cudaError_t launch_stack(const dgm_fused *fused, const dgm_gpu_group *group,
                         const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  return launch(*queue, stack_stage<S>, (stage->count + S::SLOTS - 1) / S::SLOTS, S::THREADS,
                S::SHARED_BYTES, *group->tables, *stage, fused->op,
                Line<S>(group->reference->factors[1]));
}

template <class S>
dgm_fused_kernel describe_stack() {
  return {reinterpret_cast<const void *>(stack_stage<S>),
          launch_stack<S>,
          S::THREADS,
          S::SHARED_BYTES,
          0,
          0};
}

// The more slots a block holds, the more neighbours it finds among them. Take as many as leave a
// few blocks on an H100's multiprocessor, and then as many blocks as leave each the registers it
// needs.
template <class Real, dgm_shape SHAPE, int ORDER, bool CURVED, bool RICH, int SLOTS = 32>
dgm_fused_kernel describe_fitting_stack() {
  using Trial = Stack<Real, SHAPE, ORDER, CURVED, SLOTS, 1>;
  constexpr int SHARED_BYTES = 227 << 10, REGISTERS = 1 << 16;
  constexpr bool IS_LIGHT = ORDER == 2 && !CURVED && !RICH && sizeof(Real) == 4;
  constexpr int MOST_THREADS = IS_LIGHT ? 288 : CURVED && ORDER >= 4 ? 96 : 160;
  if constexpr (SLOTS > 1 &&
                (Trial::THREADS > MOST_THREADS || Trial::SHARED_BYTES > SHARED_BYTES / 3)) {
    return describe_fitting_stack<Real, SHAPE, ORDER, CURVED, RICH, SLOTS / 2>();
  } else {
    constexpr int PAIRS = Trial::LAYERS + 2 + 2 * CURVED + (ORDER > 4 ? 4 : 0) +
                          (Trial::PRISM && ORDER == 1) + 2 * (RICH && !CURVED);
    constexpr int WANTED =
        IS_LIGHT ? 56 + 8 * Trial::PRISM : std::min<int>(255, 2 * PAIRS * sizeof(Real) + 40);
    constexpr int BLOCKS =
        std::min(SHARED_BYTES / Trial::SHARED_BYTES, REGISTERS / WANTED / Trial::THREADS);
    return describe_stack<Stack<Real, SHAPE, ORDER, CURVED, SLOTS, std::max(1, BLOCKS), RICH>>();
  }
}

template <class Real, dgm_shape SHAPE, int ORDER = DGM_MAX_ORDER>
dgm_fused_kernel stack_kernel(int order, bool is_curved, bool is_rich) {
  if constexpr (ORDER > 1)
    if (order < ORDER) return stack_kernel<Real, SHAPE, ORDER - 1>(order, is_curved, is_rich);
  if (is_rich)
    return is_curved ? describe_fitting_stack<Real, SHAPE, ORDER, true, true>()
                     : describe_fitting_stack<Real, SHAPE, ORDER, false, true>();
  return is_curved ? describe_fitting_stack<Real, SHAPE, ORDER, true, false>()
                   : describe_fitting_stack<Real, SHAPE, ORDER, false, false>();
}
