#include "gpu/monitors.h"

#include "gpu/element.cuh"
#include "gpu/launch.cuh"

namespace {

// A warp takes one component of one probe.
template <class Real>
__global__ void sample_kernel(const dgm_gpu_probes probes, const dgm_gpu_layout layout,
                              const Pair<Real> *state, Pair<double> *row) {
  for (int item = first_item() / 32; item < 3 * probes.count; item += item_stride() / 32) {
    const dgm_probe probe = probes.places[item / 3];
    const int nodes = of_shape(layout.nodes, probe.shape);
    const Pair<Real> *component =
        pairs_of(layout, state, probe.shape, probe.slot) + item % 3 * nodes;
    const double *weights = probes.weights + int64_t(item / 3) * probes.most_nodes;
    await_earlier_kernels();  // After the tables: on a small mesh, every wait lengthens the step.
    Pair<double> sum = {};
    for (int node = threadIdx.x % 32; node < nodes; node += 32)
      sum = sum + __ldg(weights + node) * component[node].template as<double>();
    sum = {warp_sum(sum.e), warp_sum(sum.h)};
    if (threadIdx.x % 32 == 0) row[item] = sum;
  }
}

template <class Real>
__global__ void transfer_kernel(const dgm_gpu_transfer transfer, const dgm_gpu_layout layout,
                                Pair<Real> *vector, dgm_access access) {
  await_earlier_kernels();
  Pair<double> *values = reinterpret_cast<Pair<double> *>(transfer.values);
  const uint32_t pairs = 3 * of_shape(layout.nodes, transfer.shape);
  for (uint32_t item = first_item(); item < transfer.count * pairs; item += item_stride()) {
    Pair<Real> &stored =
        pairs_of(layout, vector, transfer.shape, transfer.slots[item / pairs])[item % pairs];
    if (access == DGM_GET) {
      values[item] = stored.template as<double>();
    } else if (access == DGM_SET) {
      stored = values[item].template as<Real>();
    } else {  // Slots may repeat.
      atomicAdd(&stored.e, Real(values[item].e));
      atomicAdd(&stored.h, Real(values[item].h));
    }
  }
}

}  // namespace

cudaError_t dgm_gpu_code_version(int *version) {
  cudaFuncAttributes attributes = {};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, sample_kernel<double>);
  *version = attributes.ptxVersion;
  return error;
}

cudaError_t dgm_gpu_monitors_fit(dgm_gpu_probes *probes, dgm_gpu_transfer *transfer,
                                 dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    const cudaError_t error = fit(sample_kernel<decltype(real)>, &probes->grid);
    return error ? error : fit(transfer_kernel<decltype(real)>, &transfer->grid);
  });
}

cudaError_t dgm_gpu_sample(const dgm_gpu_probes *probes, const dgm_gpu_queue *queue,
                           const dgm_gpu_layout *layout, const void *d_state, double *d_row) {
  return in_precision(layout->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*queue, sample_kernel<Real>, probes->grid, 96L * probes->count, *probes,
                       *layout, static_cast<const Pair<Real> *>(d_state),
                       reinterpret_cast<Pair<double> *>(d_row));
  });
}

cudaError_t dgm_gpu_copy_slots(const dgm_gpu_transfer *transfer, const dgm_gpu_queue *queue,
                               const dgm_gpu_layout *layout, void *d_vector, dgm_access access) {
  return in_precision(layout->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*queue, transfer_kernel<Real>, transfer->grid,
                       3L * transfer->count * layout->nodes[transfer->shape], *transfer, *layout,
                       static_cast<Pair<Real> *>(d_vector), access);
  });
}
