// The kernels before and after the cuBLAS product.
#include "gpu/cublas/products.h"
#include "gpu/launch.cuh"
#include "gpu/laws.cuh"
#include "gpu/tet.cuh"
#include "gpu/view.cuh"

namespace {

// With these, a block needs less than the 48 KiB of shared memory that every card gives it.
constexpr int FLUX_THREADS = 128, NODES_PER_THREAD = 3;

// A row's pair in a matrix of `slots`.
template <class Real>
struct Entry {
  Real *e, *h;

  __device__ Entry(void *matrix, int slots, int rows, int component, int place, int row)
      : e(static_cast<Real *>(matrix) + (component * slots + place) * 2 * rows + row),
        h(e + rows) {}
  __device__ Pair<Real> get() const { return {*e, *h}; }
  __device__ void set(Pair<Real> value) const { *e = value.e, *h = value.h; }
};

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
    tet_flux_kernel(const dgm_gpu_tables tables, const dgm_gpu_stage stage, const dgm_chunk chunk,
                    int slots) {
  using P = Pair<Real>;
  extern __shared__ float4 columns[];
  const int rows = chunk.input_rows, first = blockIdx.x * slots;
  const auto put = [&](int component, int place, int row, P value) {
    Entry<Real>(columns, slots, rows, component, place, row).set(value);
  };
  const int team = blockDim.x / (4 * slots);  // The threads that share a face.
  const int place = threadIdx.x / (4 * team), face = threadIdx.x / team % 4,
            member = threadIdx.x % team;
  const int32_t slot = stage.first + first + place;
  const uint32_t link = __ldg(tables.links + 4 * int64_t(slot) + face);
  const Metric<Real> metric = Metric<Real>::of_slot(tables, slot);
  const Medium<Real> medium(tables, slot);
  await_earlier_kernels();
  const P *in = static_cast<const P *>(stage.in);
  P *copy = reinterpret_cast<P *>(columns) + 3 * slots * rows;
  copy_together(copy, in + int64_t(stage.first + first) * tables.slot_pairs,
                slots * tables.slot_pairs);
  const TetFace<Real> flux(tables, metric, medium, face);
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

// A thread takes one row of a slot's three columns.
template <class Real>
__global__ void stack_flux_kernel(const dgm_gpu_tables tables, const dgm_gpu_stage stage,
                                  const dgm_chunk chunk) {
  using P = Pair<Real>;
  await_earlier_kernels();
  const uint32_t rows = chunk.input_rows, nodes = tables.nodes,
                 face_rows = tables.views->node_count;
  const auto slot_pairs = [&](uint32_t slot) {
    return static_cast<const P *>(stage.in) + int64_t(slot) * tables.slot_pairs;
  };
  for (uint32_t item = first_item(); item < stage.count * rows; item += item_stride()) {
    const uint32_t place = item / rows, row = item % rows, slot = stage.first + place;
    const int number = (row - 2 * nodes) / face_rows, k = (row - 2 * nodes) % face_rows;
    P values[3] = {};
    if (row < 2 * nodes) {
#pragma unroll
      for (int c = 0; c < 3; c++)
        values[c] = slot_pairs(slot)[((c + 1) * nodes + row) % (3 * nodes)];
    } else if (number < tables.faces && k < tables.views[DGM_VIEWS_PER_FACE * number].node_count) {
      const ViewedFace<Real> face(tables, slot, number,
                                  __ldg(tables.links + int64_t(slot) * tables.faces + number),
                                  slot_pairs);
      P far[2], flux[2];
      face.far.trace(k, far);
      face.flux(k, far, flux);
#pragma unroll
      for (int c = 0; c < 3; c++)
        values[c] = Real((face.own.plus(0) == c) - (face.own.minus(0) == c)) * flux[0] +
                    Real(face.own.plus(1) == c) * flux[1];
    }
#pragma unroll
    for (int c = 0; c < 3; c++)
      Entry<Real>(chunk.inputs, chunk.slots, rows, c, place, row).set(values[c]);
  }
}

template <class Real>
__global__ void metric_kernel(const dgm_gpu_tables tables, const dgm_gpu_stage stage,
                              const dgm_chunk chunk) {
  await_earlier_kernels();
  const uint32_t points = tables.points;
  for (uint32_t item = first_item(); item < stage.count * points; item += item_stride()) {
    const int place = item / points, point = item % points;
    const int32_t slot = stage.first + place;
    const auto entry = [&](int c) {
      return Entry<Real>(chunk.points, chunk.slots, chunk.point_rows, c, place, point);
    };
    Pair<Real> k[3] = {entry(0).get(), entry(1).get(), entry(2).get()};
    Update<Real>(tables, stage, Medium<Real>(tables, slot), stage.extras_in)
        .to_change({Metric<Real>::points_of(tables, slot) + point, tables.points}, k[0], k[1],
                   k[2]);
#pragma unroll
    for (int c = 0; c < 3; c++) entry(c).set(k[c]);
  }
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
    const Metric<Real> metric = Metric<Real>::of_slot(tables, slot);
    const Medium<Real> medium(tables, slot);
    P k[3], field[3] = {}, old[3] = {};
#pragma unroll
    for (int c = 0; c < 3; c++) {
      k[c] = Entry<Real>(chunk.nodes, chunk.slots, chunk.node_rows, c, place, node).get();
      if (stage.accumulate) old[c] = out[c * nodes];
      if (stage.keep != 0) field[c] = in[c * nodes];
    }
    const Update<Real> update(tables, stage, medium, stage.extras_in);
    if (stage.keep == 0 && (update.loss.e != 0 || update.loss.h != 0))
#pragma unroll
      for (int c = 0; c < 3; c++) field[c] = in[c * nodes];
    if (!chunk.points) update.to_change(metric, k[0], k[1], k[2]);
    if (stage.extras_in) {
      P changes[3][1] = {{k[0]}, {k[1]}, {k[2]}};
      Held<Real, 1>{changes, in - node, node, 0, tables.nodes}.apply_law(tables, stage, slot);
      k[0] = changes[0][0], k[1] = changes[1][0], k[2] = changes[2][0];
    }
#pragma unroll
    for (int c = 0; c < 3; c++) field[c] = update.advance(field[c], k[c]);

    for_each_source(tables, stage, medium, slot, [&](double amplitude, const Pair<double> *rates) {
#pragma unroll
      for (int c = 0; c < 3; c++) add_source(amplitude, rates + c * nodes + node, field[c]);
    });
#pragma unroll
    for (int c = 0; c < 3; c++) out[c * nodes] = old[c] + field[c];
  }
}

}  // namespace

cudaError_t dgm_products_fit(dgm_products *products, const dgm_gpu_tables *tables) {
  return in_precision(tables->precision, [&](auto real) {
    using Real = decltype(real);
    cudaError_t error = tables->shape == DGM_TET
                            ? fit(tet_flux_kernel<Real>, &products->flux_grid, FLUX_THREADS)
                            : fit(stack_flux_kernel<Real>, &products->flux_grid);
    if (!error) error = fit(metric_kernel<Real>, &products->metric_grid);
    return error ? error : fit(update_kernel<Real>, &products->update_grid);
  });
}

cudaError_t dgm_products_tet_flux(const dgm_products *products, const dgm_gpu_tables *tables,
                                  const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  int team = 1, slots = 1;
  while (NODES_PER_THREAD * team < tables->face_nodes) team *= 2;
  while (8 * slots * team <= products->flux_grid.threads) slots *= 2;
  const int slot_pairs = 3 * products->chunk.input_rows + tables->slot_pairs;
  return in_precision(tables->precision, [&](auto real) {
    return launch(*queue, tet_flux_kernel<decltype(real)>, stage->count / slots, 4 * slots * team,
                  2 * sizeof real * slots * slot_pairs, *tables, *stage, products->chunk, slots);
  });
}

cudaError_t dgm_products_stack_flux(const dgm_products *products, const dgm_gpu_tables *tables,
                                    const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  return in_precision(tables->precision, [&](auto real) {
    return launch_over(*queue, stack_flux_kernel<decltype(real)>, products->flux_grid,
                       int64_t(stage->count) * products->chunk.input_rows, *tables, *stage,
                       products->chunk);
  });
}

cudaError_t dgm_products_metric(const dgm_products *products, const dgm_gpu_tables *tables,
                                const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  return in_precision(tables->precision, [&](auto real) {
    return launch_over(*queue, metric_kernel<decltype(real)>, products->metric_grid,
                       int64_t(stage->count) * tables->points, *tables, *stage, products->chunk);
  });
}

cudaError_t dgm_products_update(const dgm_products *products, const dgm_gpu_tables *tables,
                                const dgm_gpu_queue *queue, const dgm_gpu_stage *stage) {
  return in_precision(tables->precision, [&](auto real) {
    return launch_over(*queue, update_kernel<decltype(real)>, products->update_grid,
                       int64_t(stage->count) * tables->nodes, *tables, *stage, products->chunk);
  });
}
