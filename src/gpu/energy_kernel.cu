// A thread takes one row of the root in every layer.

#include "gpu/energy.h"
#include "gpu/launch.cuh"
#include "gpu/laws.cuh"

namespace {

constexpr int FEW_LAYERS = 5, MOST_LAYERS = DGM_MAX_ORDER + 1;

// The fields of a slot, or one of its extra variables.
template <class Real>
struct Values {
  const Real *first;
  int step, second;  // From one pair to the next, and to a pair's second member.
  int32_t tensor;

  __device__ Pair<double> operator[](int i) const {
    return {first[i * step], first[i * step + second]};
  }
};

template <class Real, int LAYERS>
__device__ Pair<double> sum_row(const dgm_gpu_tables &tables, const dgm_gpu_energy &energy,
                                bool is_curved, const Values<Real> &own, int32_t slot, int row) {
  Pair<double> layers[LAYERS][3] = {}, sum = {};
#pragma unroll(LAYERS == 1 ? 4 : 1)
  for (int j = 0; j < energy.columns; j++) {
    const double entry = __ldg(energy.within + j * energy.rows + row);
#pragma unroll
    for (int i = 0; i < 3 * LAYERS; i++)
      if (i / 3 < energy.layers)
        layers[i / 3][i % 3] =
            layers[i / 3][i % 3] + entry * own[i % 3 * tables.nodes + i / 3 * energy.columns + j];
  }
#pragma unroll 1
  for (int k = 0; k < energy.layers; k++) {
    Pair<double> v[3] = {};
#pragma unroll
    for (int i = 0; i < 3 * LAYERS; i++)
      if (i / 3 < energy.layers)
        v[i % 3] =
            v[i % 3] + __ldg(energy.across + i / 3 * energy.layers + k) * layers[i / 3][i % 3];
    const Metric<Real> metric =
        is_curved ? Metric<Real>(Metric<Real>::points_of(tables, slot) + k * energy.rows + row,
                                 tables.points)
                  : Metric<Real>::of_slot(tables, slot);
    double g[6];
#pragma unroll
    for (int i = 0; i < 6; i++) g[i] = metric.g[i];
    Pair<double> unmixed[3] = {v[0], v[1], v[2]};
    if (own.tensor != DGM_NO_TENSOR) {
      Pair<double> unmix[9];
      load_tensor<Real>(tables, DGM_UNMIX, own.tensor, unmix);
      dgm_multiply(unmix, unmixed);
    }
    sum = sum + dgm_energy_product(v, unmixed, g);
  }
  return sum;
}

template <class Real, int LAYERS>
__global__ void energy_kernel(const dgm_gpu_tables tables, const dgm_gpu_energy energy,
                              dgm_group slots, bool is_curved, const void *state,
                              const void *extras, double *sums) {
  await_earlier_kernels();
  const uint32_t rows = energy.rows, slot_stride = item_stride() / rows;
  double sum = 0;
  if (first_item() < slot_stride * rows)
    for (int32_t slot = slots.first + first_item() / rows; slot < slots.first + slots.count;
         slot += slot_stride) {
      const Law<Real> law = extras ? Law<Real>(tables, slot) : Law<Real>();
      if (law.extra_count > 0 && read_only(law.entries(tables, 0) + DGM_WEIGHT).e < 0) continue;
      const auto response = Medium<Real>(tables, slot)
                                .at(tables, offsetof(dgm_medium, response))
                                .template as<double>();
      // Reciprocals by way of rsqrt, since a division would need a stack frame.
      Pair<double> weight = {rsqrt(4 * response.e * response.e),
                             rsqrt(4 * response.h * response.h)};
      Values<Real> values = {
          static_cast<const Real *>(state) + 2 * int64_t(slot) * tables.slot_pairs, 2, 1,
          law.tensor};
      for (int m = 0;; m++) {
        if (weight.e != 0) {
          const Pair<double> part =
              weight *
              sum_row<Real, LAYERS>(tables, energy, is_curved, values, slot, first_item() % rows);
          sum += part.e + part.h;
        }
        if (m == law.extra_count) break;
        weight = read_only(law.entries(tables, m) + DGM_WEIGHT).template as<double>();
        values = {static_cast<const Real *>(extras) + law.start(m, tables.nodes), 1,
                  3 * tables.nodes, DGM_NO_TENSOR};
      }
    }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[first_item() / 32] = sum;
}

template <class Real>
auto kernel_for(int layers) {
  if (layers == 1) return energy_kernel<Real, 1>;
  return layers <= FEW_LAYERS ? energy_kernel<Real, FEW_LAYERS> : energy_kernel<Real, MOST_LAYERS>;
}

}  // namespace

cudaError_t dgm_gpu_energy_fit(dgm_gpu_energy *energy, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    return fit(kernel_for<decltype(real)>(energy->layers), &energy->grid);
  });
}

cudaError_t dgm_gpu_energy_sum(const dgm_gpu_energy *energy, const dgm_gpu_group *group,
                               const dgm_gpu_queue *queue, const void *d_state,
                               const void *d_extras, int room, double *d_sums, int *sum_count) {
  const int threads = energy->grid.threads, warps = threads / 32;
  const int64_t most = std::clamp(energy->grid.blocks, energy->rows / threads + 1, room / warps);
  const int64_t blocks = std::min(most, int64_t(group->slots.count) * energy->rows / threads + 1);
  *sum_count = int(blocks) * warps;
  return in_precision(group->tables->precision, [&](auto real) {
    return launch(*queue, kernel_for<decltype(real)>(energy->layers), blocks, threads, 0,
                  *group->tables, *energy, group->slots, group->is_curved, d_state, d_extras,
                  d_sums);
  });
}
