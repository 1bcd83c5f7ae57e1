/* Cartesian fields at the nodes, to and from the engine's coefficients, a bounded chunk at a time.
 */
#include <inttypes.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/stepping/solver.h"

typedef double node_values[3][2];

static const double ZERO[3] = {0};

static dgm_status check_range(const dgm_solver *solver, int64_t first, int64_t count) {
  if (first >= 0 && count >= 0 && count <= solver->plan.elements - first) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_INPUT,
                  "%" PRId64 " elements after the first %" PRId64
                  " are not all among the mesh's %" PRId64,
                  count, first, solver->plan.elements);
}

static dgm_status check_finite(const dgm_solver *solver, int64_t first, int64_t count,
                               const double *field, const char *name) {
  const int64_t per_element = 3 * (int64_t)solver->plan.nodes_per_element;
  for (int64_t i = 0; field && i < count * per_element; i++)
    if (!isfinite(field[i]))
      return dgm_fail(solver->context, DGM_ERR_INPUT,
                      "%s is %g in element %" PRId64 "; fields must be finite", name, field[i],
                      dgm_mesh_number(solver->discretisation.problem->mesh,
                                      (int32_t)(first + i / per_element)));
  return DGM_OK;
}

static void apply_row(int n, const double *row, const node_values *in, node_values out) {
  double sum[6] = {0};
  for (int j = 0; j < n; j++)
    for (int k = 0; k < 6; k++) sum[k] += row[j] * in[j][k / 2][k % 2];
  memcpy(out, sum, sizeof sum);
}

static void to_coefficients(const dgm_discretisation *d, int32_t element, const double *e,
                            const double *h, double (*coefficients)[2]) {
  const int64_t n = d->reference->nodes;
  const dgm_tet tet = dgm_tet_of(d->problem->mesh, element);
  node_values nodal[DGM_MAX_NODES], out;
  for (int64_t i = 0; i < n; i++)
    dgm_to_covariant(d, &tet, e ? e + 3 * i : ZERO, h ? h + 3 * i : ZERO, nodal[i]);
  for (int64_t i = 0; i < n; i++) {
    apply_row((int)n, d->reference->from_nodal + i * n, nodal, out);
    for (int c = 0; c < 3; c++) memcpy(coefficients[c * n + i], out[c], sizeof out[c]);
  }
}

static void from_coefficients(const dgm_discretisation *d, int32_t element,
                              const double (*coefficients)[2], double *e, double *h) {
  const int64_t n = d->reference->nodes;
  const dgm_tet tet = dgm_tet_of(d->problem->mesh, element);
  node_values by_node[DGM_MAX_NODES], out;
  double unwanted[3];
  for (int64_t i = 0; i < n; i++)
    for (int c = 0; c < 3; c++) memcpy(by_node[i][c], coefficients[c * n + i], sizeof out[c]);
  for (int64_t i = 0; i < n; i++) {
    apply_row((int)n, d->reference->to_nodal + i * n, by_node, out);
    dgm_to_cartesian(d, &tet, out, e ? e + 3 * i : unwanted, h ? h + 3 * i : unwanted);
  }
}

dgm_status dgm_solver_get_nodes(const dgm_solver *solver, int64_t first, int64_t count,
                                double *xyz) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  if (!xyz) return dgm_fail(solver->context, DGM_ERR_INPUT, "`xyz` is null");
  DGM_TRY(check_range(solver, first, count));
  const dgm_discretisation *d = &solver->discretisation;
  const int n = d->reference->nodes;
#pragma omp parallel for num_threads(solver->plan.threads) if (count * n > DGM_WORTH_THREADS)
  for (int64_t k = 0; k < count; k++) {
    const dgm_tet tet = dgm_tet_of(d->problem->mesh, (int32_t)(first + k));
    for (int i = 0; i < n; i++) dgm_tet_point(&tet, d->reference->points[i], xyz + 3 * (k * n + i));
  }
  return DGM_OK;
}

dgm_status dgm_solver_set_fields(dgm_solver *solver, int64_t first, int64_t count, const double *e,
                                 const double *h) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(check_range(solver, first, count));
  DGM_TRY(check_finite(solver, first, count, e, "E"));
  DGM_TRY(check_finite(solver, first, count, h, "H"));
  const dgm_discretisation *d = &solver->discretisation;
  const int64_t values = dgm_system_slot_values(&d->system), chunk = DGM_TRANSFER_VALUES / values;
  for (int64_t done = 0; done < count; done += chunk) {
    const int size = (int)dgm_min(chunk, count - done);
#pragma omp parallel for num_threads(solver->plan.threads) if (size * values > DGM_WORTH_THREADS)
    for (int k = 0; k < size; k++) {
      const int64_t at = (done + k) * values / 2;
      to_coefficients(d, (int32_t)(first + done + k), e ? e + at : NULL, h ? h + at : NULL,
                      (double(*)[2])(solver->transfer + k * values));
    }
    DGM_TRY(solver->mesh_ops->scatter(solver->engine, size, d->slot_of + first + done,
                                      solver->transfer));
  }
  return DGM_OK;
}

dgm_status dgm_solver_get_fields(dgm_solver *solver, int64_t first, int64_t count, double *e,
                                 double *h) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  DGM_TRY(check_range(solver, first, count));
  const dgm_discretisation *d = &solver->discretisation;
  const int64_t values = dgm_system_slot_values(&d->system), chunk = DGM_TRANSFER_VALUES / values;
  for (int64_t done = 0; done < count; done += chunk) {
    const int size = (int)dgm_min(chunk, count - done);
    DGM_TRY(solver->mesh_ops->gather(solver->engine, size, d->slot_of + first + done,
                                     solver->transfer));
#pragma omp parallel for num_threads(solver->plan.threads) if (size * values > DGM_WORTH_THREADS)
    for (int k = 0; k < size; k++) {
      const int64_t at = (done + k) * values / 2;
      from_coefficients(d, (int32_t)(first + done + k),
                        (const double(*)[2])(solver->transfer + k * values), e ? e + at : NULL,
                        h ? h + at : NULL);
    }
  }
  return DGM_OK;
}
