// The small kernels around an operator's products.
#include "gpu/launch.cuh"
#include "gpu/operator/kernels.h"

namespace {

constexpr int WARP = 32;

template <class Real>
__global__ void gather(dgm_gpu_window w, const Real *in) {
  await_earlier_kernels();
  const uint32_t size = w.slots.size, columns = size + w.slots.link_count;
  for (uint32_t i = first_item(); i < w.count * columns; i += item_stride()) {
    const int64_t slot = w.first + i / columns;
    const uint32_t column = i % columns;
    const uint32_t position = column < size
                                  ? w.slots.first_unknown + slot * size + column
                                  : w.slots.links[slot * w.slots.link_count + column - size];
    ((Real *)w.inputs)[i] = in[position];
  }
}

template <class Real>
__global__ void update(dgm_gpu_window w, dgm_gpu_sweep sweep) {
  await_earlier_kernels();
  const uint32_t size = w.slots.size, start = w.slots.first_unknown + w.first * size;
  for (uint32_t i = first_item(); i < w.count * size; i += item_stride()) {
    const int64_t slot = w.first + i / size;
    const double scale = sweep.scale * w.slots.scales[slot * w.slots.bands + w.band_of[i % size]];
    const Real kept = sweep.state ? ((const Real *)sweep.state)[start + i] : 0;
    ((Real *)sweep.out)[start + i] = kept + Real(scale) * ((const Real *)w.outputs)[i];
  }
}

template <class Real>
__global__ void add_sources(const dgm_source_entry *sources, int64_t count,
                            const double *amplitudes, const uint32_t *positions, Real *vector) {
  await_earlier_kernels();
  double sum;
  for (int64_t i = first_item(); i < count; i += item_stride())
    if (dgm_sum_sources(sources, count, i, amplitudes, &sum))
      vector[positions[sources[i].unknown]] += sum;
}

template <class Real>
__global__ void copy_unknowns(const int32_t *listed, const dgm_range_exchange copy,
                              const uint32_t *positions, Real *vector) {
  await_earlier_kernels();
  for (int64_t i = first_item(); i < copy.count; i += item_stride()) {
    Real &unknown = vector[positions[listed ? listed[i] : copy.first + i]];
    if (copy.access == DGM_SET)
      unknown = Real(copy.values[i]);
    else if (copy.access == DGM_ADD)
      unknown += dgm_blend_at(&copy.term, i);
    else
      copy.values[i] = unknown;
  }
}

template <class Real>
__global__ void sum_squares(const Real *vector, int64_t count, double *sums) {
  await_earlier_kernels();
  double sum = 0;
  for (int64_t i = first_item(); i < count; i += item_stride())
    sum += double(vector[i]) * vector[i];
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % WARP == 0) sums[first_item() / WARP] = sum;
}

}  // namespace

cudaError_t dgm_gpu_vector_kernels_fit(dgm_gpu_vector_kernels *k) {
  return in_precision(k->precision, [&](auto real) {
    using Real = decltype(real);
    cudaError_t error = fit(gather<Real>, &k->gather);
    if (error == cudaSuccess) error = fit(update<Real>, &k->update);
    if (error == cudaSuccess) error = fit(add_sources<Real>, &k->sources);
    if (error == cudaSuccess) error = fit(copy_unknowns<Real>, &k->copy);
    if (error == cudaSuccess) error = fit(sum_squares<Real>, &k->squares);
    return error;
  });
}

cudaError_t dgm_gpu_gather_window(const dgm_gpu_vector_kernels *k, const dgm_gpu_window *window,
                                  const dgm_gpu_sweep *sweep) {
  const int64_t items = int64_t(window->count) * (window->slots.size + window->slots.link_count);
  return in_precision(k->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*k->queue, gather<Real>, k->gather, items, *window, (const Real *)sweep->in);
  });
}

cudaError_t dgm_gpu_update_window(const dgm_gpu_vector_kernels *k, const dgm_gpu_window *window,
                                  const dgm_gpu_sweep *sweep) {
  const int64_t items = int64_t(window->count) * window->slots.size;
  return in_precision(k->precision, [&](auto real) {
    return launch_over(*k->queue, update<decltype(real)>, k->update, items, *window, *sweep);
  });
}

cudaError_t dgm_gpu_add_sources(const dgm_gpu_vector_kernels *k, const dgm_source_entry *sources,
                                int64_t count, const double *amplitudes, void *vector) {
  return in_precision(k->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*k->queue, add_sources<Real>, k->sources, count, sources, count, amplitudes,
                       k->positions, (Real *)vector);
  });
}

cudaError_t dgm_gpu_copy_unknowns(const dgm_gpu_vector_kernels *k, void *vector,
                                  const int32_t *listed, const dgm_range_exchange *copy) {
  return in_precision(k->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*k->queue, copy_unknowns<Real>, k->copy, copy->count, listed, *copy,
                       k->positions, (Real *)vector);
  });
}

cudaError_t dgm_gpu_sum_squares(const dgm_gpu_vector_kernels *k, const void *vector, int64_t count,
                                double *sums, int *sum_count) {
  const int warps = k->squares.threads / WARP;
  const int blocks = std::min(k->squares.blocks, DGM_PARTIAL_SUMS / warps);
  *sum_count = blocks * warps;
  return in_precision(k->precision, [&](auto real) {
    using Real = decltype(real);
    return launch(*k->queue, sum_squares<Real>, blocks, k->squares.threads, 0, (const Real *)vector,
                  count, sums);
  });
}
