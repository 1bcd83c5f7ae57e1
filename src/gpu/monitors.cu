#include "gpu/monitors.h"

#include "gpu/element.cuh"
#include "gpu/launch.cuh"

namespace {

__device__ double warp_sum(double value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

// A warp takes one component of one probe.
template <class Real>
__global__ void sample_kernel(const dgm_gpu_tables tables, const Pair<Real> *state,
                              Pair<double> *row) {
  for (int item = first_item() / 32; item < 3 * tables.probe_count; item += item_stride() / 32) {
    const int64_t probe = item / 3, slot = __ldg(tables.probe_slots + probe);
    const double *weights = tables.probe_weights + probe * tables.nodes;
    await_earlier_kernels();  // After the tables: on a small mesh, every wait lengthens the step.
    const Pair<Real> *component = state + slot * tables.slot_pairs + item % 3 * tables.nodes;
    Pair<double> sum = {};
    for (int node = threadIdx.x % 32; node < tables.nodes; node += 32)
      sum = sum + __ldg(weights + node) * component[node].template as<double>();
    sum = {warp_sum(sum.e), warp_sum(sum.h)};
    if (threadIdx.x % 32 == 0) row[item] = sum;
  }
}

template <class Real>
__device__ double energy_at(const dgm_gpu_tables &tables, const Pair<Real> *state, int32_t slot,
                            int node) {
  const Pair<Real> *own = state + int64_t(slot) * tables.slot_pairs;
  Pair<double> u[3], weighted[3] = {};
  for (int j = 0; j < tables.nodes; j++) {
    const double mass = __ldg(tables.mass + j * tables.nodes + node);
#pragma unroll
    for (int c = 0; c < 3; c++)
      weighted[c] = weighted[c] + mass * own[c * tables.nodes + j].template as<double>();
  }
  const Element<Real> element(tables, slot);
  double g[6];
#pragma unroll
  for (int k = 0; k < 6; k++)
    g[k] = element.g[k], u[k % 3] = own[k % 3 * tables.nodes + node].template as<double>();
  const Pair<double> product = dgm_energy_product(u, weighted, g);
  const auto response =
      element.medium(tables, offsetof(dgm_medium, response)).template as<double>();
  // Reciprocals by way of rsqrt, since a division would need a stack frame.
  return (product.e * rsqrt(response.e * response.e) + product.h * rsqrt(response.h * response.h)) /
         2;
}

template <class Real>
__global__ void energy_kernel(const dgm_gpu_tables tables, const Pair<Real> *state, int32_t slots,
                              double *sums) {
  await_earlier_kernels();
  const uint32_t nodes = tables.nodes, slot_stride = item_stride() / nodes;
  double sum = 0;
  if (first_item() < slot_stride * nodes)
    for (int32_t slot = first_item() / nodes; slot < slots; slot += slot_stride)
      sum += energy_at(tables, state, slot, first_item() % nodes);
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[first_item() / 32] = sum;
}

template <class Real>
__global__ void transfer_kernel(const dgm_gpu_tables tables, Pair<Real> *state,
                                const dgm_gpu_transfer transfer, bool into_state) {
  await_earlier_kernels();
  Pair<double> *values = reinterpret_cast<Pair<double> *>(transfer.values);
  const uint32_t pairs = 3 * tables.nodes;
  for (uint32_t item = first_item(); item < transfer.count * pairs; item += item_stride()) {
    Pair<Real> &stored =
        state[int64_t(transfer.slots[item / pairs]) * tables.slot_pairs + item % pairs];
    if (into_state)
      stored = values[item].template as<Real>();
    else
      values[item] = stored.template as<double>();
  }
}

}  // namespace

cudaError_t dgm_gpu_code_version(int *version) {
  cudaFuncAttributes attributes = {};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, sample_kernel<double>);
  *version = attributes.ptxVersion;
  return error;
}

cudaError_t dgm_gpu_monitors_fit(dgm_gpu_monitors *monitors, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    using Real = decltype(real);
    cudaError_t error = fit(sample_kernel<Real>, &monitors->sample_grid);
    if (!error) error = fit(energy_kernel<Real>, &monitors->energy_grid);
    return error ? error : fit(transfer_kernel<Real>, &monitors->transfer_grid);
  });
}

cudaError_t dgm_gpu_sample(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                           const dgm_gpu_tables *tables, const void *d_state, double *d_row) {
  return in_precision(tables->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*queue, sample_kernel<Real>, monitors->sample_grid,
                       96L * tables->probe_count, *tables, static_cast<const Pair<Real> *>(d_state),
                       reinterpret_cast<Pair<double> *>(d_row));
  });
}

cudaError_t dgm_gpu_energy(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                           const dgm_gpu_tables *tables, const void *d_state, int32_t slots,
                           double *d_sums, int *sum_count) {
  const int threads = monitors->energy_grid.threads, warps = threads / 32;
  const int64_t blocks = std::min<int64_t>({monitors->energy_grid.blocks, DGM_PARTIAL_SUMS / warps,
                                            int64_t(slots) * tables->nodes / threads + 1});
  *sum_count = int(blocks) * warps;
  return in_precision(tables->precision, [&](auto real) {
    using Real = decltype(real);
    return launch(*queue, energy_kernel<Real>, blocks, threads, 0, *tables,
                  static_cast<const Pair<Real> *>(d_state), slots, d_sums);
  });
}

cudaError_t dgm_gpu_copy_slots(const dgm_gpu_monitors *monitors, const dgm_gpu_queue *queue,
                               const dgm_gpu_tables *tables, void *d_state,
                               const dgm_gpu_transfer *transfer, bool into_state) {
  return in_precision(tables->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*queue, transfer_kernel<Real>, monitors->transfer_grid,
                       3L * transfer->count * tables->nodes, *tables,
                       static_cast<Pair<Real> *>(d_state), *transfer, into_state);
  });
}
