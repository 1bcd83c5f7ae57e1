// A block converts a few cells, with a thread for each node. A host's kernel may have written its
// arrays just before, so they are read only after the wait, and never as read-only data.
#include "core/scheme/cartesian.h"
#include "gpu/element.cuh"
#include "gpu/launch.cuh"
#include "gpu/nodal.h"

namespace {

constexpr int USUAL_THREADS = 128, MOST_THREADS = 736;

using Values = Pair<double>;

struct Job {
  dgm_nodal_exchange exchange;
  dgm_gpu_nodal_part part;
  const uint32_t *places;
  dgm_gpu_stray *stray;
  int32_t element_count;
  dgm_shape shape;
  int halves, cells_per_block;
  double per_volt;
};

// A thread's node. It has none if its element is of another shape, or beyond the selection.
struct Node {
  bool exists = false, is_last = false;
  int index;
  int32_t slot = 0;
  int64_t offset = 0;  // In the host's arrays.

  __device__ Node(const Job &job, int nodes) : index(threadIdx.x % nodes) {
    const int cell = threadIdx.x / nodes;
    const int64_t item = int64_t(blockIdx.x) * job.cells_per_block + cell;
    const int64_t k = item >> (job.halves - 1);
    if (k >= job.exchange.elements.count) return;
    const int64_t element = dgm_selected(&job.exchange.elements, k);
    if (element < -1 || element >= job.element_count)
      *job.stray = {1, int32_t(element + job.exchange.elements.base)};
    if (element < 0 || element >= job.element_count) return;
    const uint32_t place = __ldg(job.places + element);
    const int half = item & (job.halves - 1);
    exists = place % DGM_SHAPE_COUNT == job.shape;
    is_last = index == nodes - 1 && half == job.halves - 1;
    slot = place / DGM_SHAPE_COUNT + half;
    offset = 3 * (k * job.exchange.room + half * nodes + index);
  }
};

DGM_INLINE void load_edges(const Job &job, const dgm_gpu_tables &tables, const Node &node,
                           double edges[3][3]) {
  const bool is_curved = node.slot >= tables.first_curved;
  const int stride = is_curved ? tables.nodes : 1;
  const double *first = is_curved
                            ? job.part.curved_edges +
                                  int64_t(node.slot - tables.first_curved) * 9 * stride + node.index
                            : job.part.affine_edges + int64_t(node.slot) * 9;
#pragma unroll
  for (int i = 0; i < 9; i++) edges[i / 3][i % 3] = __ldg(first + i * stride);
}

// The node's row of a matrix times its cell's values, which the block's threads have shared.
template <class T>
DGM_INLINE void apply(const double *matrix, int span, const Node &node, const T *shared, T out[3]) {
  const int row = node.index % span;
  const T *column = shared + 3 * (threadIdx.x - row);
  out[0] = out[1] = out[2] = T{};
#pragma unroll 2
  for (int j = 0; j < span; j++) {
    const double entry = __ldg(matrix + j * span + row);
#pragma unroll
    for (int c = 0; c < 3; c++) out[c] = out[c] + entry * column[3 * j + c];
  }
}

template <class Real>
DGM_INLINE Pair<Real> &stored(const dgm_gpu_tables &tables, Pair<Real> *part, const Node &node,
                              int component) {
  return part[int64_t(node.slot) * tables.slot_pairs + component * tables.nodes + node.index];
}

DGM_INLINE void write_copies(double *array, int64_t offset, int copies, const double value[3]) {
  if (!array) return;
  for (int i = 0; i < copies; i++)
#pragma unroll
    for (int x = 0; x < 3; x++) array[offset + 3 * i + x] = value[x];
}

template <class Real>
__global__ void __launch_bounds__(MOST_THREADS)
    get_fields(const Job job, const dgm_gpu_tables tables, Pair<Real> *part) {
  extern __shared__ Values pairs[];
  await_earlier_kernels();
  const Node node(job, tables.nodes);
  if (node.exists)
#pragma unroll
    for (int c = 0; c < 3; c++)
      pairs[3 * threadIdx.x + c] = stored(tables, part, node, c).template as<double>();
  __syncthreads();
  if (!node.exists) return;
  double edges[3][3], duals[3][3], e[3], h[3];
  load_edges(job, tables, node, edges);
  Values v[3];
  apply(job.part.to_nodes, job.part.span, node, pairs, v);
  dgm_invert_edges(edges, duals);
  const double covariant[3][2] = {{v[0].e, v[0].h}, {v[1].e, v[1].h}, {v[2].e, v[2].h}};
  dgm_cartesian_of(job.exchange.volts, duals, covariant, e, h);
  const int copies = node.is_last ? 1 + job.exchange.room - job.halves * tables.nodes : 1;
  write_copies(job.exchange.e, node.offset, copies, e);
  write_copies(job.exchange.h, node.offset, copies, h);
}

template <class Real>
__global__ void __launch_bounds__(MOST_THREADS)
    set_fields(const Job job, const dgm_gpu_tables tables, Pair<Real> *part) {
  extern __shared__ Values pairs[];
  await_earlier_kernels();
  const Node node(job, tables.nodes);
  if (node.exists) {
    double edges[3][3], e[3], h[3], covariant[3][2];
    load_edges(job, tables, node, edges);
#pragma unroll
    for (int x = 0; x < 3; x++) {
      e[x] = job.exchange.e ? job.exchange.e[node.offset + x] : 0;
      h[x] = job.exchange.h ? job.exchange.h[node.offset + x] : 0;
    }
    dgm_covariant_of(job.per_volt, edges, e, h, covariant);
#pragma unroll
    for (int c = 0; c < 3; c++) pairs[3 * threadIdx.x + c] = {covariant[c][0], covariant[c][1]};
  }
  __syncthreads();
  if (!node.exists) return;
  Values v[3];
  apply(job.part.from_nodes, job.part.span, node, pairs, v);
#pragma unroll
  for (int c = 0; c < 3; c++) stored(tables, part, node, c) = v[c].template as<Real>();
}

template <class Real>
__global__ void __launch_bounds__(MOST_THREADS)
    add_current(const Job job, const dgm_gpu_tables tables, Pair<Real> *part) {
  extern __shared__ Values pairs[];
  double *shared = reinterpret_cast<double *>(pairs);
  await_earlier_kernels();
  const Node node(job, tables.nodes);
  if (node.exists) {
    const double inverse_eps =
        Medium<Real>(tables, node.slot).at(tables, offsetof(dgm_medium, response)).e;
    double edges[3][3], e[3], covariant[3][2];
    load_edges(job, tables, node, edges);
#pragma unroll
    for (int x = 0; x < 3; x++)
      e[x] =
          dgm_field_of_current(dgm_blend_at(&job.exchange.current, node.offset + x), inverse_eps);
    const double no_h[3] = {};
    dgm_covariant_of(job.per_volt, edges, e, no_h, covariant);
#pragma unroll
    for (int c = 0; c < 3; c++) shared[3 * threadIdx.x + c] = covariant[c][0];
  }
  __syncthreads();
  if (!node.exists) return;
  double v[3];
  apply(job.part.from_nodes, job.part.span, node, shared, v);
#pragma unroll
  for (int c = 0; c < 3; c++)  // Atomic, as a list may repeat an element.
    atomicAdd(&stored(tables, part, node, c).e, Real(v[c]));
}

template <class Real>
auto kernel_for(dgm_access access) {
  return access == DGM_GET   ? get_fields<Real>
         : access == DGM_SET ? set_fields<Real>
                             : add_current<Real>;
}

}  // namespace

cudaError_t dgm_gpu_nodal_load(dgm_precision precision) {
  return in_precision(precision, [](auto real) {
    cudaFuncAttributes attributes;
    cudaError_t error = cudaSuccess;
    for (dgm_access access : {DGM_GET, DGM_SET, DGM_ADD})
      if (!error) error = cudaFuncGetAttributes(&attributes, kernel_for<decltype(real)>(access));
    return error;
  });
}

cudaError_t dgm_gpu_nodal_exchange(const dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue,
                                   const dgm_gpu_tables *tables, dgm_shape shape,
                                   const dgm_nodal_exchange *exchange, void *d_part) {
  const int halves = shape == DGM_PYRAMID ? 2 : 1;
  const int cells = std::max(1, USUAL_THREADS / tables->nodes), threads = cells * tables->nodes;
  const Job job = {*exchange,
                   nodal->parts[tables->shape],
                   nodal->places,
                   nodal->stray,
                   nodal->element_count,
                   shape,
                   halves,
                   cells,
                   1 / exchange->volts};
  const int64_t blocks = (exchange->elements.count * halves + cells - 1) / cells;
  return in_precision(tables->precision, [&](auto real) {
    using Real = decltype(real);
    return launch(*queue, kernel_for<Real>(exchange->access), blocks, threads,
                  3 * threads * sizeof(Values), job, *tables, static_cast<Pair<Real> *>(d_part));
  });
}
