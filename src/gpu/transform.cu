#include "gpu/transform.h"

#include "gpu/element.cuh"
#include "gpu/launch.cuh"

namespace {

using Wide = Pair<double>;

template <class Real>
__global__ void tap_kernel(const dgm_transform tables, const dgm_gpu_layout layout,
                           const Pair<Real> *state, Wide *latest, Wide *changes) {
  await_earlier_kernels();
  for (int64_t t = first_item(); t < tables.tap_count; t += item_stride()) {
    const dgm_tap tap = tables.taps[t];
    const int nodes = of_shape(layout.nodes, tap.shape);
    const Pair<Real> *node = pairs_of(layout, state, tap.shape, tap.slot) + tap.node;
    Wide value = {};
    if (tap.plus != DGM_NO_COMPONENT) value = node[tap.plus * nodes].template as<double>();
    if (tap.minus != DGM_NO_COMPONENT)
      value = value - node[tap.minus * nodes].template as<double>();
    changes[t] = value - latest[t];
    latest[t] = value;
  }
}

// A thread takes one frequency of one tap.
__global__ void fold_kernel(const dgm_transform tables, int rows, const Wide *changes, Wide *sums) {
  await_earlier_kernels();
  const int64_t items = tables.tap_count * tables.frequency_count;
  for (int64_t item = first_item(); item < items; item += item_stride()) {
    const int64_t tap = item / tables.frequency_count;
    const double *turn = tables.turns[item - tap * tables.frequency_count];
    const double cosine = __ldg(turn), sine = __ldg(turn + 1);
    Wide sum[2] = {sums[2 * item], sums[2 * item + 1]};
    for (int row = 0; row < rows; row++)
      dgm_turn_and_add(cosine, sine, changes[row * tables.tap_count + tap], sum);
    sums[2 * item] = sum[0], sums[2 * item + 1] = sum[1];
  }
}

}  // namespace

cudaError_t dgm_gpu_transform_fit(dgm_gpu_transform *transform, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    const cudaError_t error = fit(tap_kernel<decltype(real)>, &transform->tap_grid);
    return error ? error : fit(fold_kernel, &transform->fold_grid);
  });
}

cudaError_t dgm_gpu_tap(const dgm_gpu_transform *transform, const dgm_gpu_queue *queue,
                        const dgm_gpu_layout *layout, const void *d_state, int row) {
  const int64_t taps = transform->tables.tap_count;
  return in_precision(layout->precision, [&](auto real) {
    using Real = decltype(real);
    return launch_over(*queue, tap_kernel<Real>, transform->tap_grid, taps, transform->tables,
                       *layout, static_cast<const Pair<Real> *>(d_state),
                       reinterpret_cast<Wide *>(transform->buffers.latest),
                       reinterpret_cast<Wide *>(transform->buffers.changes) + row * taps);
  });
}

cudaError_t dgm_gpu_fold_traces(const dgm_gpu_transform *transform, const dgm_gpu_queue *queue,
                                int rows) {
  const dgm_transform &tables = transform->tables;
  return launch_over(*queue, fold_kernel, transform->fold_grid,
                     tables.tap_count * tables.frequency_count, tables, rows,
                     reinterpret_cast<const Wide *>(transform->buffers.changes),
                     reinterpret_cast<Wide *>(transform->buffers.sums));
}
