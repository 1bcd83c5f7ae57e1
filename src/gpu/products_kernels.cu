// The kernels before and after the cuBLAS product.
#include "gpu/element.cuh"
#include "gpu/launch.cuh"
#include "gpu/products.h"

namespace {

// With these, a block needs less than the 48 KiB of shared memory that every card gives it.
constexpr int FLUX_THREADS = 128, NODES_PER_THREAD = 3;

// The E entry of a row in a matrix of `slots`; its H entry is `rows` further on.
template <class Real>
__device__ Real *entry_of(void *matrix, int slots, int rows, int component, int place, int row) {
  return static_cast<Real *>(matrix) + (component * slots + place) * 2 * rows + row;
}

// The whole block copies pairs, 16 bytes to a thread.
template <class P>
__device__ void copy_together(P *to, const P *from, int pairs) {
#pragma unroll 4
  for (int i = threadIdx.x; i < pairs * sizeof(P) / sizeof(float4); i += blockDim.x)
    reinterpret_cast<float4 *>(to)[i] = reinterpret_cast<const float4 *>(from)[i];
}

// A block holds a few slots and their columns in shared memory, so that it moves whole cache lines.
template <class Real>
__global__ void __launch_bounds__(FLUX_THREADS, 8)
    flux_kernel(const dgm_gpu_tables tables, const dgm_gpu_stage stage, const dgm_chunk chunk,
                int slots) {
  using P = Pair<Real>;
  extern __shared__ float4 columns[];
  const int rows = chunk.input_rows, first = blockIdx.x * slots;
  const auto put = [&](int component, int place, int row, P value) {
    Real *entry = entry_of<Real>(columns, slots, rows, component, place, row);
    entry[0] = value.e, entry[rows] = value.h;
  };
  const int team = blockDim.x / (4 * slots);  // The threads that share a face.
  const int place = threadIdx.x / (4 * team), face = threadIdx.x / team % 4,
            member = threadIdx.x % team;
  const int32_t slot = stage.first + first + place;
  const uint32_t link = __ldg(tables.links + 4 * int64_t(slot) + face);
  const Element<Real> element(tables, slot);
  await_earlier_kernels();
  const P *in = static_cast<const P *>(stage.in);
  P *copy = reinterpret_cast<P *>(columns) + 3 * slots * rows;
  copy_together(copy, in + int64_t(stage.first + first) * tables.slot_pairs,
                slots * tables.slot_pairs);
  const Face<Real> flux(tables, element, face);
  const P *own = copy + place * tables.slot_pairs;
  const P *far = find_slot(link / 4, in, tables.slot_pairs, copy, stage.first + first, slots);
  __syncthreads();
  P values[3];
#pragma unroll 1
  for (int node = face * team + member; node < tables.curl_nodes; node += 4 * team) {
    curl_at(own, tables.nodes, __ldg(tables.raised + node), values);
#pragma unroll
    for (int c = 0; c < 3; c++) put(c, place, node, values[c]);
  }
#pragma unroll 1
  for (int node = member; node < tables.face_nodes; node += team) {
    const uint32_t on_face = tables.on_face[node];
    flux.flux(Trace<Real>(own, tables.nodes, face, on_face),
              Trace<Real>(far, tables.nodes, link % 4, on_face), values);
#pragma unroll
    for (int c = 0; c < 3; c++)
      if (face != c + 1) put(c, place, dgm_flux_row(&tables, c, face) + node, values[c]);
  }
  if (face < 3 && member == 0)
    for (int row = tables.curl_nodes + 3 * tables.face_nodes; row < rows; row++)
      put(face, place, row, P{});
  __syncthreads();
#pragma unroll
  for (int c = 0; c < 3; c++)
    copy_together(static_cast<P *>(chunk.inputs) + (c * chunk.slots + first) * rows,
                  reinterpret_cast<P *>(columns) + c * slots * rows, slots * rows);
}

template <class Real>
__global__ void update_kernel(const dgm_gpu_tables tables, const dgm_gpu_stage stage,
                              const dgm_chunk chunk) {
  using P = Pair<Real>;
  await_earlier_kernels();
  const uint32_t nodes = tables.nodes;
  for (uint32_t item = first_item(); item < stage.count * nodes; item += item_stride()) {
    const int place = item / nodes, node = item % nodes;
    const int32_t slot = stage.first + place;
    const int64_t offset = int64_t(slot) * tables.slot_pairs + node;
    const P *in = static_cast<const P *>(stage.in) + offset;
    P *out = static_cast<P *>(stage.out) + offset;
    const Element<Real> element(tables, slot);
    P k[3], field[3] = {}, old[3] = {};
#pragma unroll
    for (int c = 0; c < 3; c++) {
      const Real *entry =
          entry_of<Real>(chunk.outputs, chunk.slots, chunk.output_rows, c, place, node);
      k[c] = {entry[0], entry[chunk.output_rows]};
      if (stage.accumulate) old[c] = out[c * nodes];
      if (stage.keep != 0) field[c] = in[c * nodes];
    }
    const Update<Real> update(tables, stage, element);
    if (stage.keep == 0 && (update.loss.e != 0 || update.loss.h != 0))
#pragma unroll
      for (int c = 0; c < 3; c++) field[c] = in[c * nodes];
    update.apply(element, k, field);
    for_each_source(tables, stage, element, slot, [&](double amplitude, const Pair<double> *rates) {
#pragma unroll
      for (int c = 0; c < 3; c++)
        field[c] = field[c] + (amplitude * read_only(rates + c * nodes + node)).template as<Real>();
    });
#pragma unroll
    for (int c = 0; c < 3; c++) out[c * nodes] = old[c] + field[c];
  }
}

}  // namespace

cudaError_t dgm_products_fit(dgm_products *products, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    const cudaError_t error = fit(flux_kernel<decltype(real)>, &products->flux_grid, FLUX_THREADS);
    return error ? error : fit(update_kernel<decltype(real)>, &products->update_grid);
  });
}

cudaError_t dgm_products_flux(const dgm_products *products, const dgm_gpu_queue *queue,
                              const dgm_gpu_tables *tables, const dgm_gpu_stage *stage) {
  int team = 1, slots = 1;
  while (NODES_PER_THREAD * team < tables->face_nodes) team *= 2;
  while (8 * slots * team <= products->flux_grid.threads) slots *= 2;
  const int slot_pairs = 3 * products->chunk.input_rows + tables->slot_pairs;
  return in_precision(tables->precision, [&](auto real) {
    return launch(*queue, flux_kernel<decltype(real)>, stage->count / slots, 4 * slots * team,
                  2 * sizeof real * slots * slot_pairs, *tables, *stage, products->chunk, slots);
  });
}

cudaError_t dgm_products_update(const dgm_products *products, const dgm_gpu_queue *queue,
                                const dgm_gpu_tables *tables, const dgm_gpu_stage *stage) {
  return in_precision(tables->precision, [&](auto real) {
    return launch_over(*queue, update_kernel<decltype(real)>, products->update_grid,
                       int64_t(stage->count) * tables->nodes, *tables, *stage, products->chunk);
  });
}
