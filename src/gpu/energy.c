#include "gpu/energy.h"

#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/upload.h"

void dgm_gpu_energy_lay_out(dgm_gpu_energy *energy, const dgm_gpu_group *group, dgm_arena *arena) {
  const dgm_reference *r = group->reference;
  energy->layers = r->shape == DGM_TET ? 1 : r->order + 1;
  energy->columns = r->nodes / energy->layers;
  energy->rows = (group->is_curved ? r->rule.count : r->nodes) / energy->layers;
  DGM_TAKE(arena, energy->within, (int64_t)energy->rows * energy->columns);
  DGM_TAKE(arena, energy->across, (int64_t)energy->layers * energy->layers);
}

/* By columns. Returns LAPACK's status. */
static int fill_root(const dgm_factor *f, bool at_points, double *root) {
  const int n = f->nodes, rows = at_points ? f->rule.count : n;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < rows; i++)
      root[j * rows + i] = at_points
                               ? sqrt(f->rule.weights[i]) * f->matrices[DGM_TO_POINTS][i * n + j]
                               : (i <= j) * f->matrices[DGM_MASS][i * n + j];
  return at_points ? 0 : LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, root, n);
}

static int fill_roots(const dgm_gpu_energy *energy, const dgm_gpu_group *group, double *within,
                      double *across) {
  const dgm_reference *r = group->reference;
  const int n = energy->layers;
  across[0] = 1;
  int failed = n > 1 && fill_root(&r->factors[1], true, across);
  if (r->shape != DGM_HEX) return failed || fill_root(&r->factors[0], group->is_curved, within);
  for (int j = 0; j < n * n; j++)
    for (int i = 0; i < n * n; i++)
      within[j * n * n + i] = across[j % n * n + i % n] * across[j / n * n + i / n];
  return failed;
}

dgm_status dgm_gpu_energy_prepare(dgm_gpu_energy *energy, const dgm_gpu_group *group,
                                  const dgm_gpu_queue *queue) {
  DGM_CUDA(queue->context, dgm_gpu_energy_fit(energy, group->tables->precision));
  const int64_t values = (int64_t)energy->rows * energy->columns;
  double *within, across[(DGM_MAX_ORDER + 1) * (DGM_MAX_ORDER + 1)];
  DGM_TRY(DGM_NEW(queue->context, within, values));
  dgm_status status =
      fill_roots(energy, group, within, across)
          ? dgm_fail(queue->context, DGM_ERR_NUMERICS, "LAPACK could not factorise a mass matrix")
          : DGM_UPLOAD(queue, energy->within, within, values);
  if (status == DGM_OK)
    status = DGM_UPLOAD(queue, energy->across, across, energy->layers * energy->layers);
  free(within);
  return status;
}
