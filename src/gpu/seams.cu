// A warp, or half of one, takes one ghost at a time. Seams work in double precision throughout.
#include "gpu/launch.cuh"
#include "gpu/seams.h"
#include "gpu/view.cuh"

namespace {

using Wide = Pair<double>;

constexpr int SEAM_THREADS = 32;

struct Team {
  int size, lane = threadIdx.x % size, number = threadIdx.x / size;

  __device__ void sync() const { __syncwarp(~0U >> (32 - size) << number * size); }
};

// For both sides' traces and the fluxes.
__host__ __device__ int room_of(const dgm_gpu_seams &seams) {
  return 2 * seams.most_nodes + seams.most_points;
}

// Returns the number of nodes.
template <class Real>
__device__ int load_trace(const Team &team, const dgm_gpu_layout &layout, Pair<Real> *vector,
                          dgm_side side, Wide (*trace)[2]) {
  const Viewer<Real> viewer(of_shape(layout.views, side.shape) + side.view,
                            pairs_of(layout, vector, side.shape, side.slot),
                            of_shape(layout.nodes, side.shape));
  for (int k = team.lane; k < viewer.view->node_count; k += team.size) {
    Pair<Real> along[2];
    viewer.trace(k, along);
    trace[k][0] = along[0].template as<double>(), trace[k][1] = along[1].template as<double>();
  }
  return viewer.view->node_count;
}

__device__ void add_product(double factor, int count, const double *row, const Wide (*values)[2],
                            Wide sum[2]) {
#pragma unroll 4
  for (int k = 0; k < count; k++) {
    const double entry = factor * __ldg(row + k);
    sum[0] = sum[0] + entry * values[k][0], sum[1] = sum[1] + entry * values[k][1];
  }
}

__device__ void add_waves(const dgm_history &history, int waves, const dgm_ray *rays,
                          Wide flux[2]) {
  for (const dgm_ray *ray = rays; ray < rays + waves; ray++) {
    const double value = dgm_history_value(&history, ray->signal, ray->delay);
#pragma unroll
    for (int a = 0; a < 2; a++) flux[a] = flux[a] + value * Wide{ray->flux[a][0], ray->flux[a][1]};
  }
}

__device__ void find_flux(const dgm_gpu_seams &seams, const dgm_seam &seam,
                          const dgm_seam_stage &stage, int point, Wide jump[2], Wide flux[2]) {
  const double *metric = seams.values + seam.metrics + 3 * point;
  if (seam.rungs > 0) {
    double e[2] = {jump[0].e, jump[1].e};
    const double h[2] = {jump[0].h, jump[1].h};
    dgm_step_ladder(&stage, &seam, seams.values, point, metric, e, h);
    jump[0].e = e[0], jump[1].e = e[1];
  }
  const dgm_coupling &coupling = seam.coupling;
  dgm_flux(jump, metric, Wide{coupling.central[0], coupling.central[1]},
           Wide{coupling.penalty[0], coupling.penalty[1]}, flux);
}

template <class Real>
__device__ void add_seam(const Team &team, const dgm_gpu_seams &seams, const dgm_seam &seam,
                         const dgm_seam_stage &stage, const dgm_gpu_layout &layout,
                         Pair<Real> *vector, bool is_first, Pair<Real> *ghost) {
  extern __shared__ Wide shared[][2];
  Wide(*own)[2] = shared + team.number * room_of(seams), (*far)[2] = own + seams.most_nodes,
  (*flux)[2] = far + seams.most_nodes;
  const int own_nodes = load_trace(team, layout, vector, seam.own, own),
            far_nodes = load_trace(team, layout, vector, seam.far, far);
  const int nodes = of_shape(layout.nodes, seam.own.shape);
  const dgm_view *views = of_shape(layout.views, seam.own.shape);
  const Pair<Real> *cell = pairs_of(layout, vector, seam.own.shape, seam.own.slot);
  for (int k = team.lane; k < own_nodes && is_first; k += team.size)
#pragma unroll
    for (int c = 0; c < 3; c++) {
      const int at = c * nodes + views[seam.own.view].nodes[k];
      ghost[at] = cell[at];
    }
  team.sync();
  const bool is_lit = seam.waves > 0 && stage.history.amplitudes;
  const bool is_direct = seam.is_direct && !is_lit;
  for (int q = team.lane; q < (is_direct ? own_nodes : seam.points); q += team.size) {
    Wide jump[2] = {};
    if (is_direct) {
      jump[0] = far[q][0] - own[q][0], jump[1] = far[q][1] - own[q][1];
    } else {
      add_product(1, far_nodes, seams.values + seam.far_values + q * far_nodes, far, jump);
      add_product(-1, own_nodes, seams.values + seam.own_values + q * own_nodes, own, jump);
    }
    find_flux(seams, seam, stage, q, jump, flux[q]);
    if (is_lit)
      add_waves(stage.history, seam.waves, seams.rays + seam.first_ray + q * seam.waves, flux[q]);
  }
  team.sync();
  for (int k = team.lane; k < own_nodes; k += team.size) {
    Wide projected[2] = {};
    if (is_direct)
      projected[0] = flux[k][0], projected[1] = flux[k][1];
    else
      add_product(1, seam.points, seams.values + seam.projection + k * seam.points, flux,
                  projected);
#pragma unroll
    for (int c = 0; c < 3; c++) {
      Pair<Real> &value = ghost[c * nodes + views[seam.own.view].nodes[k]];
      value =
          value +
          (seam.turns[0][c] * projected[0] + seam.turns[1][c] * projected[1]).template as<Real>();
    }
  }
  team.sync();
}

template <class Real>
__global__ void seam_kernel(const dgm_gpu_seams seams, const dgm_gpu_layout layout,
                            const dgm_seam_stage stage, Pair<Real> *vector, int teams) {
  const Team team{SEAM_THREADS / teams};
  await_earlier_kernels();
  for (int32_t g = blockIdx.x * teams + team.number; g < seams.ghost_count;
       g += gridDim.x * teams) {
    const dgm_ghost ghost = seams.ghosts[g];
    const dgm_seam *first = seams.seams + ghost.first_seam;
    for (const dgm_seam *seam = first; seam < first + ghost.seam_count; seam++)
      add_seam(team, seams, *seam, stage, layout, vector, seam == first,
               pairs_of(layout, vector, seam->own.shape, ghost.slot));
  }
}

}  // namespace

cudaError_t dgm_gpu_seams_fit(dgm_gpu_seams *seams, dgm_precision precision) {
  return in_precision(precision, [&](auto real) {
    return fit(seam_kernel<decltype(real)>, &seams->grid, SEAM_THREADS);
  });
}

cudaError_t dgm_gpu_fill_ghosts(const dgm_gpu_seams *seams, const dgm_gpu_queue *queue,
                                const dgm_gpu_layout *layout, const dgm_seam_stage *stage,
                                void *d_vector) {
  // A ghost is a chain of loads, so the more are under way, the better.
  const int teams =
      seams->ghost_count > seams->grid.blocks && seams->most_nodes <= SEAM_THREADS / 2 ? 2 : 1;
  return in_precision(layout->precision, [&](auto real) {
    using Real = decltype(real);
    return launch(*queue, seam_kernel<Real>, std::min(seams->ghost_count, seams->grid.blocks),
                  SEAM_THREADS, teams * room_of(*seams) * sizeof(Wide[2]), *seams, *layout, *stage,
                  static_cast<Pair<Real> *>(d_vector), teams);
  });
}
