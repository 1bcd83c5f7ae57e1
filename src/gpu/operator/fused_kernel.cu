// An operator's stage in one kernel. A warp takes one panel of a tile, with an element in each lane
// and the panel's rows in registers.
#include "gpu/launch.cuh"
#include "gpu/operator/kernels.h"

namespace {

constexpr int LANES = 32, LINE_BYTES = 128;
constexpr int MOST_THREADS = 128, LEAST_BLOCKS = 8;  // The registers that this leaves suffice.

// One lane's operands, each of which has its items LANES apart unless it is a shared block.
template <class Real>
struct Operands {
  const Real *in, *own, *values;
  const uint32_t *links;
};

// Shared blocks come from the cache, at the rate at which loads are issued: hence in pairs. Others
// are read once, and must not push the unknowns out of the caches.
template <int ROWS, bool SHARED, class Real>
__device__ inline void add_column(Real x, const Real *&values, Real (&sums)[ROWS]) {
  using Two = std::conditional_t<sizeof(Real) == 8, double2, float2>;
  if constexpr (SHARED) {
#pragma unroll
    for (int i = 0; i < ROWS; i += 2, values += 2) {
      const Two two = __ldg((const Two *)values);
      sums[i] += two.x * x;
      if (i + 1 < ROWS) sums[i + 1] += two.y * x;
    }
  } else {
#pragma unroll
    for (int i = 0; i < ROWS; i++, values += LANES) sums[i] += __ldcs(values) * x;
  }
}

// COUNT columns at a time, as many as the registers hold. Their unknowns are all asked for first,
// so that the waits overlap.
template <int ROWS, bool SHARED, bool OWN, int COUNT = ROWS <= 6 ? 4 : 2, class Real>
__device__ inline void add_columns(const int32_t *columns, int count, Operands<Real> &at,
                                   Real (&sums)[ROWS]) {
#pragma unroll 1
  for (; count >= COUNT; count -= COUNT, columns += COUNT) {
    Real x[COUNT];
#pragma unroll
    for (int j = 0; j < COUNT; j++) {
      const int item = __ldg(columns + j) * LANES;
      x[j] = OWN ? at.own[item] : at.in[__ldg(at.links + item)];
    }
#pragma unroll
    for (int j = 0; j < COUNT; j++) add_column<ROWS, SHARED>(x[j], at.values, sums);
  }
  if constexpr (COUNT > 1) add_columns<ROWS, SHARED, OWN, COUNT / 2>(columns, count, at, sums);
}

// With so little else to read, the waits for these would show. Each lane asks for another line.
template <class Real>
__device__ inline void prefetch(const dgm_gpu_panel &p, const Operands<Real> &at, int lane) {
  const int offset = lane % (LANES / 2) * LINE_BYTES, link = p.panel.own_columns + lane;
  if (offset < p.panel.rows * p.panel.columns * int(sizeof(Real)))
    asm volatile("prefetch.global.L1 [%0];" ::"l"((const char *)at.values + offset));
  if (link < p.panel.columns)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at.links + LANES * __ldg(p.columns + link)));
}

template <int ROWS, bool SHARED, class Real>
__device__ inline void step_panel(const dgm_gpu_panel &p, int64_t tile,
                                  const dgm_gpu_sweep &sweep) {
  if constexpr (ROWS > 1) {
    if (p.panel.rows < ROWS) return step_panel<ROWS - 1, SHARED, Real>(p, tile, sweep);
  }
  const int lane = threadIdx.x % LANES, own = p.panel.own_columns;
  const uint32_t start = p.slots.first_unknown + tile * p.slots.size * LANES + lane;
  const int64_t block = SHARED ? __ldg(p.block_of + tile * LANES + lane) : tile;
  const int64_t first_value = block * p.block_values + p.panel.first_value;
  Operands<Real> at = {(const Real *)sweep.in, (const Real *)sweep.in + start,
                       (const Real *)p.values + (SHARED ? first_value : first_value * LANES + lane),
                       p.slots.links + tile * p.slots.link_count * LANES + lane};
  if (SHARED) prefetch(p, at, lane);
  Real sums[ROWS] = {};
  add_columns<ROWS, SHARED, true>(p.columns, own, at, sums);
  add_columns<ROWS, SHARED, false>(p.columns + own, p.panel.columns - own, at, sums);

  const double *scales = p.slots.scales + tile * p.slots.bands * LANES + lane;
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    sums[i] *= Real(sweep.scale * __ldg(scales + p.panel.band[i] * LANES));
    if (sweep.state) sums[i] += ((const Real *)sweep.state)[start + p.panel.row[i] * LANES];
  }
#pragma unroll
  for (int i = 0; i < ROWS; i++) ((Real *)sweep.out)[start + p.panel.row[i] * LANES] = sums[i];
}

template <class Real, bool SHARED>
__global__ void __launch_bounds__(MOST_THREADS, LEAST_BLOCKS)
    run_tasks(const dgm_gpu_task *__restrict__ tasks, int64_t count,
              const dgm_gpu_panel *__restrict__ panels, dgm_gpu_sweep sweep) {
  await_earlier_kernels();
  // With an odd number of warps at work, each gets large and small panels in turn.
  const uint32_t all = item_stride() / LANES, warps = all - 1 + all % 2,
                 warp = first_item() / LANES;
  for (int64_t i = warp; i < count && warp < warps; i += warps)
    step_panel<DGM_PANEL_ROWS, SHARED, Real>(panels[tasks[i].panel], tasks[i].tile, sweep);
}

template <class Real>
auto kernel_for(const dgm_gpu_tasks &tasks) {
  return tasks.are_shared ? run_tasks<Real, true> : run_tasks<Real, false>;
}

}  // namespace

cudaError_t dgm_gpu_tasks_fit(dgm_gpu_tasks *tasks, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    return fit(kernel_for<decltype(real)>(*tasks), &tasks->grid, MOST_THREADS);
  });
}

cudaError_t dgm_gpu_run_tasks(const dgm_gpu_queue *queue, dgm_precision precision,
                              const dgm_gpu_tasks *tasks, const dgm_gpu_panel *panels,
                              const dgm_gpu_sweep *sweep) {
  if (tasks->count == 0) return cudaSuccess;
  return in_precision(precision, [&](auto real) {
    return launch_over(*queue, kernel_for<decltype(real)>(*tasks), tasks->grid,
                       (tasks->count + 1) * LANES, tasks->list, tasks->count, panels, *sweep);
  });
}
