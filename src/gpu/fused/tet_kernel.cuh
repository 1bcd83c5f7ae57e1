// A whole stage in one kernel, for tetrahedra.
//
// A block holds a run of slots in shared memory, where it also finds over half of their neighbours.
// A warp takes 8 of them, and each of an element's 4 lanes takes one face. Curl and fluxes go from
// registers straight into tensor-core products with the elevation and the lift. At high orders
// several warps share the 8 elements, and each sums a part of the output nodes. In a curved
// cell the products lead to the quadrature points, and a second one leads back.
#pragma once

#include <array>

#include "gpu/fused/fused.h"
#include "gpu/fused/laws.cuh"
#include "gpu/fused/mma.cuh"
#include "gpu/fused/tile.cuh"
#include "gpu/launch.cuh"
#include "gpu/tet.cuh"

enum Loops { ROLLED, UNROLLED };

// ROWS: sets of 8 elements in a block. PARTS: warps that share one. BLOCKS: on a multiprocessor.
// DEPTH: face nodes whose far traces are on their way at any time.
template <class R, int ORDER, bool CURVED_, int ROWS_, int PARTS_, int BLOCKS_, int DEPTH_,
          Loops LOOPS_>
struct Shape {
  using Real = R;
  static constexpr int ROWS = ROWS_, PARTS = PARTS_, BLOCKS = BLOCKS_, DEPTH = DEPTH_;
  static constexpr Loops LOOPS = LOOPS_;
  static constexpr bool CURVED = CURVED_, RICH = false, EXTRAS = false, LAW_IN_REGISTERS = false;
  static constexpr int NODES = dgm_tet_nodes(ORDER), FACE_NODES = dgm_triangle_nodes(ORDER);
  static constexpr int CURL_CHUNKS = (dgm_tet_nodes(ORDER - 1) + 3) / 4;
  static constexpr int OUTPUTS = CURVED ? dgm_simplex_points(3, ORDER) : NODES;
  static constexpr int TILES =
      (OUTPUTS + 8 * PARTS - 1) / (8 * PARTS);  // Of 8 outputs, in one part.
  static constexpr int SLOTS = 8 * ROWS, SLOT_PAIRS = dgm_gpu_padded_pairs(3 * NODES, sizeof(Real));
  static constexpr int THREADS = 32 * ROWS * PARTS;
  // Short-lived blocks gain from fetching a later block's slots; others only crowd the cache.
  static constexpr bool FETCHES_AHEAD = ORDER <= 2;
  using Slots = Tile<Real, SLOTS * SLOT_PAIRS, THREADS>;

  static_assert(DGM_SLOT_ALIGNMENT % SLOTS == 0 && PARTS <= DGM_FUSED_MAX_PARTS);
};

// Rich cells have kernels of their own, since the plain ones have no register to spare.
template <class Plain>
struct Rich : Plain {
  static constexpr bool RICH = true, EXTRAS = true;
  static constexpr bool LAW_IN_REGISTERS = !Plain::CURVED && Plain::NODES <= 20;
  static constexpr Loops LOOPS = LAW_IN_REGISTERS ? UNROLLED : ROLLED;
  static constexpr int DEPTH = LAW_IN_REGISTERS ? 3 : Plain::DEPTH > 2 ? 2 : 1;
  static constexpr int BLOCKS = LAW_IN_REGISTERS ? Plain::BLOCKS * 3 / 4 : Plain::BLOCKS;
};

// Without extra variables, the law fits in the registers that the fluxes have left.
template <class Plain>
struct Anisotropic : Plain {
  static constexpr bool RICH = true, LAW_IN_REGISTERS = true;
};

// Where a thread sits. Its indices are read afresh each time, so that none has to stay in a
// register.
template <class S>
struct Seat {
  int32_t first_slot;
  int place, part, quad;

  __device__ Seat(const dgm_gpu_stage &stage) {
    uint32_t thread, block;
    asm volatile("mov.u32 %0, %%tid.x; mov.u32 %1, %%ctaid.x;" : "=r"(thread), "=r"(block));
    first_slot = first_slot_of(stage, block, S::SLOTS);
    // Rows in bit-reversed order put the lanes that load together on different banks.
    place = 8 * (thread / 32 % S::ROWS) + (__brev(thread / 4) >> 29);
    part = thread / 32 / S::ROWS % S::PARTS;
    quad = thread % 4;
  }

  __device__ int32_t slot() const { return first_slot + place; }
  __device__ int first_output() const { return 8 * S::TILES * part + quad; }
};

// One lane's share of the product of the operator with an element's curl and fluxes.
template <class S>
struct Product {
  using Real = typename S::Real;
  static constexpr int CHUNK_ENTRIES = 32 * S::TILES * S::PARTS;

  Pair<Real> sums[3][2 * S::TILES] = {};  // At the outputs `quad`, `quad + 4` and so on.
  const Real *entries;
  Real fetched[S::TILES];  // In a rolled loop, the compiler cannot load ahead by itself.

  __device__ Real entry(int chunk, int tile) const {
    return __ldg(entries + chunk * CHUNK_ENTRIES + 32 * tile);
  }

  __device__ Product(const dgm_fused_operator &op, int part, int first_chunk)
      : entries(static_cast<const Real *>(op.entries) + 32 * S::TILES * part + threadIdx.x % 32) {
#pragma unroll
    for (int t = 0; t < S::TILES && S::LOOPS == ROLLED; t++) fetched[t] = entry(first_chunk, t);
  }

  template <bool SMALL_INTEGER>
  __device__ void add(const Pair<Real> inputs[3], int chunk, int next_chunk) {
    const Operand<Real> operands[3] = {inputs[0], inputs[1], inputs[2]};
#pragma unroll
    for (int t = 0; t < S::TILES; t++) {
      const Real factor = S::LOOPS == ROLLED ? fetched[t] : entry(chunk, t);
      if (S::LOOPS == ROLLED) fetched[t] = entry(next_chunk, t);
#pragma unroll
      for (int c = 0; c < 3; c++)
        operands[c].template multiply_add<SMALL_INTEGER>(factor, sums[c] + 2 * t);
    }
  }
};

template <class S, class Real, class FarTrace>
DGM_INLINE Product<S> sum_curl_and_fluxes(const dgm_gpu_tables &tables,
                                          const dgm_fused_operator &op, int part,
                                          const Pair<Real> *own, const TetFace<Real> &face,
                                          FarTrace far_trace) {
  Trace<Real> coming[S::DEPTH];
#pragma unroll
  for (int d = 0; d < S::DEPTH; d++) coming[d] = far_trace(d);

  constexpr bool WHOLE = S::CURVED || S::PARTS == 1 || (S::LOOPS == UNROLLED && S::PARTS == 2);
  const int first_chunk = WHOLE ? 0 : op.first_chunks >> 8 * part & 0xff;
  const int end_chunk = WHOLE ? S::CURL_CHUNKS : op.end_chunks >> 8 * part & 0xff;
  Product<S> product(op, part, first_chunk);
  Pair<Real> inputs[3];
#pragma unroll(S::LOOPS == UNROLLED && WHOLE ? S::CURL_CHUNKS : 1)
  for (int chunk = first_chunk; chunk < end_chunk; chunk++) {
    curl_at(own, S::NODES, __ldg(tables.raised + 4 * chunk + face.number), inputs);
    product.template add<!S::CURVED>(inputs, chunk,
                                     chunk + 1 < end_chunk ? chunk + 1 : S::CURL_CHUNKS);
  }

#pragma unroll(S::LOOPS == UNROLLED ? S::FACE_NODES : 1)
  for (int first = 0; first < S::FACE_NODES; first += S::DEPTH)
#pragma unroll
    for (int d = 0; d < S::DEPTH; d++) {
      const int node = first + d;
      if (S::FACE_NODES % S::DEPTH != 0 && node >= S::FACE_NODES) break;
      face.flux(Trace<Real>(own, S::NODES, face.number, tables.on_face[node]), coming[d], inputs);
      if (node + S::DEPTH < S::FACE_NODES) coming[d] = far_trace(node + S::DEPTH);
      product.template add<false>(inputs, S::CURL_CHUNKS + node,
                                  S::CURL_CHUNKS + min(node + 1, S::FACE_NODES - 1));
    }
  return product;
}

// Replaces the lane's nodes of an affine cell with the stage's result, but for sources.
template <class S, class Real>
DGM_INLINE void update_affine(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                              const Update<Real> &update, const Seat<S> &seat, Product<S> &product,
                              Pair<Real> *own) {
  const Metric<Real> metric = Metric<Real>::of_slot(tables, seat.slot());
  auto &sums = product.sums;
  if constexpr (S::LAW_IN_REGISTERS) {
#pragma unroll
    for (int i = 0; i < 2 * S::TILES; i++)
      update.to_change(metric, sums[0][i], sums[1][i], sums[2][i]);
    Held<Real, 2 * S::TILES>{sums, own, seat.first_output(), 4, S::NODES}
        .template apply_law<S::EXTRAS>(tables, stage, seat.slot());
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 2 * S::TILES; i++) {
    const int node = seat.first_output() + 4 * i;
    if (node >= S::NODES) break;
    if (!S::LAW_IN_REGISTERS) update.to_change(metric, sums[0][i], sums[1][i], sums[2][i]);
#pragma unroll
    for (int c = 0; c < 3; c++)
      own[c * S::NODES + node] = update.advance(own[c * S::NODES + node], sums[c][i]);
  }
}

// The same for a curved cell. Each part's points reach every node, so the parts go round the tiles
// of nodes one behind the other.
template <class S, class Real>
DGM_INLINE void update_curved(const dgm_gpu_tables &tables, const Update<Real> &update,
                              const Seat<S> &seat, const dgm_fused_operator &op,
                              Product<S> &product, Pair<Real> *own) {
  constexpr int NODE_TILES = (S::NODES + 7) / 8,
                CHUNKS = S::PARTS == 1 ? (S::OUTPUTS + 3) / 4 : 2 * S::TILES;
  static_assert(S::PARTS <= NODE_TILES);
  auto &sums = product.sums;
#pragma unroll
  for (int i = 0; i < CHUNKS; i++)
    update.to_change({Metric<Real>::points_of(tables, seat.slot()) +
                          min(seat.first_output() + 4 * i, S::OUTPUTS - 1),
                      S::OUTPUTS},
                     sums[0][i], sums[1][i], sums[2][i]);
  const Real *entries = static_cast<const Real *>(op.entries) +
                        (S::CURL_CHUNKS + S::FACE_NODES) * Product<S>::CHUNK_ENTRIES +
                        32 * NODE_TILES * CHUNKS * seat.part + threadIdx.x % 32;
#pragma unroll(S::LOOPS == UNROLLED ? NODE_TILES : 1)
  for (int round = 0; round < NODE_TILES; round++) {
    const int tile = (round + seat.part) % NODE_TILES;
    Pair<Real> changes[3][2] = {};
#pragma unroll
    for (int i = 0; i < CHUNKS; i++) {
      const Real entry = __ldg(entries + 32 * (NODE_TILES * i + tile));
#pragma unroll
      for (int c = 0; c < 3; c++)
        Operand<Real>(sums[c][i]).template multiply_add<false>(entry, changes[c]);
    }
    if (round == 0 || S::PARTS > 1) __syncthreads();
    const bool is_first = seat.part == min(tile, S::PARTS - 1);
#pragma unroll
    for (int i = 0; i < 6; i++) {
      const int node = 8 * tile + 4 * (i / 3) + seat.quad;
      Pair<Real> &field = own[i % 3 * S::NODES + node];
      if (node < S::NODES)
        field = !is_first ? field + changes[i % 3][i / 3]
                          : update.advance(field, changes[i % 3][i / 3]);
    }
  }
  if (S::PARTS > 1) __syncthreads();
}

template <class S, class Real>
DGM_INLINE void add_sources(const dgm_gpu_tables &tables, const dgm_gpu_stage &stage,
                            const Seat<S> &seat, Pair<Real> *slots) {
  const Medium<Real> medium(tables, seat.slot());
  Pair<Real> *own = slots + seat.place * S::SLOT_PAIRS;
  for_each_source(
      tables, stage, medium, seat.slot(), [&](double amplitude, const Pair<double> *rates) {
#pragma unroll(S::LOOPS == UNROLLED ? 6 * S::TILES : 3)
        for (int i = 0; i < 6 * S::TILES; i++) {
          const int node = seat.first_output() + 4 * (i / 3), at = i % 3 * S::NODES + node;
          if (node < S::NODES) add_source(amplitude, rates + at, own[at]);
        }
      });
}

template <class S>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS)
    tet_stage(const dgm_gpu_tables tables, const dgm_gpu_stage stage, const dgm_fused_operator op) {
#if __CUDA_ARCH__ >= 800
  using Real = typename S::Real;
  using P = Pair<Real>;
  extern __shared__ __align__(128) char shared[];
  const typename S::Slots tile{reinterpret_cast<P *>(shared)};
  const Seat<S> seat(stage);
  const uint32_t link = __ldg(tables.links + 4 * int64_t(seat.slot()) + seat.quad);
  const Metric<Real> metric = Metric<Real>::of_slot(tables, seat.slot());
  const Medium<Real> medium(tables, seat.slot());

  await_all_but_last_if(stage.runs_beside_last);

  const P *in = static_cast<const P *>(stage.in);
  tile.start_loading(in + int64_t(seat.first_slot) * S::SLOT_PAIRS);
  if (S::FETCHES_AHEAD && blockIdx.x + op.blocks_ahead < gridDim.x)
    tile.prefetch(in + int64_t(first_slot_of(stage, blockIdx.x + op.blocks_ahead, S::SLOTS)) *
                           S::SLOT_PAIRS);
  const TetFace<Real> face(tables, metric, medium, seat.quad);
  const P *far = find_slot(link / 4, in, S::SLOT_PAIRS, tile.pairs, seat.first_slot, S::SLOTS);
  const P *own = tile.pairs + seat.place * S::SLOT_PAIRS;
  if constexpr (S::RICH) prefetch_laws<S>(tables, stage, seat.first_slot);
  tile.finish_loading();

  if (S::CURVED)
    prefetch_together(Metric<Real>::points_of(tables, seat.first_slot), S::SLOTS * 3 * S::OUTPUTS);
  Product<S> product = sum_curl_and_fluxes<S>(tables, op, seat.part, own, face, [&](int node) {
    return Trace<Real>(far, S::NODES, link % 4, tables.on_face[node]);
  });
  const Seat<S> same_seat(stage);
  P *out = static_cast<P *>(stage.out) + int64_t(same_seat.first_slot) * S::SLOT_PAIRS;
  if (stage.accumulate) tile.prefetch(out);
  Update<Real> update(tables, stage, Medium<Real>(tables, same_seat.slot()), S::RICH);
  constexpr bool LAW_COMES_LAST = S::RICH && !S::LAW_IN_REGISTERS;
  if (LAW_COMES_LAST) update.keep = 0;
  P *result = tile.pairs + same_seat.place * S::SLOT_PAIRS;
  if constexpr (S::CURVED)
    update_curved(tables, update, same_seat, op, product, result);
  else
    update_affine(tables, stage, update, same_seat, product, result);

  if constexpr (LAW_COMES_LAST) apply_laws<S>(tables, stage, Seat<S>(stage).first_slot, tile.pairs);
  if (stage.amplitudes) add_sources(tables, stage, Seat<S>(stage), tile.pairs);
  tile.store(out, stage.accumulate);
  outlast_earlier_kernels();

#endif
}

template <class S>
cudaError_t launch_tet(const dgm_fused *fused, const dgm_gpu_group *group,
                       const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  return launch(*queue, tet_stage<S>, (stage->count + S::SLOTS - 1) / S::SLOTS, S::THREADS,
                S::Slots::SHARED_BYTES, *group->tables, *stage, fused->op);
}

template <class S>
dgm_fused_kernel describe_tet(const dgm_gpu_group &group) {
  if constexpr (!S::RICH && Rich<S>::LAW_IN_REGISTERS)
    if (group.is_rich && !group.has_extras) return describe_tet<Anisotropic<S>>(group);
  if constexpr (!S::RICH)
    if (group.is_rich) return describe_tet<Rich<S>>(group);
  return {reinterpret_cast<const void *>(tet_stage<S>),
          launch_tet<S>,
          S::THREADS,
          S::Slots::SHARED_BYTES,
          S::PARTS,
          S::TILES};
}
