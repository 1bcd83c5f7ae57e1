/* The public calls that take values at a mesh's nodes, from the host's memory or the device's. */
#include <inttypes.h>

#include "core/stepping/fields.h"
#include "core/stepping/hosting.h"

static dgm_status check_solver(const dgm_solver *solver, dgm_location where, const char *call) {
  DGM_TRY(dgm_solver_check_mesh(solver, call));
  DGM_TRY(dgm_solver_check_ready(solver));
  if (where == DGM_ON_HOST) return DGM_OK;
  DGM_TRY(dgm_solver_check_gpu(solver, call));
  if (solver->plan.device_fields) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "%s() needs the nodes' geometry on the GPU; make the solver with the option "
                  "`device_fields`",
                  call);
}

static dgm_status check_range(const dgm_solver *solver, int64_t first, int64_t count) {
  if (first >= 0 && count >= 0 && count <= solver->plan.elements - first) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_INPUT,
                  "%" PRId64 " elements after the first %" PRId64
                  " are not all among the mesh's %" PRId64,
                  count, first, solver->plan.elements);
}

static dgm_status check_finite(const dgm_solver *solver, const dgm_selection *elements,
                               const double *field, const char *name) {
  const dgm_mesh *mesh = solver->discretisation.problem->mesh;
  for (int64_t k = 0; field && k < elements->count;
       k++, field += 3L * solver->plan.nodes_per_element) {
    const int32_t element = (int32_t)dgm_selected(elements, k);
    if (element < 0) continue;
    const int values = 3 * solver->plan.shape_nodes[dgm_mesh_block_of(mesh, element)->shape];
    for (int i = 0; i < values; i++)
      if (!isfinite(field[i]))
        return dgm_fail(solver->context, DGM_ERR_INPUT,
                        "`%s` is %g in element %" PRId64 "; values at the nodes must be finite",
                        name, field[i], dgm_mesh_number(mesh, element));
  }
  return DGM_OK;
}

static dgm_status check_device_field(const dgm_solver *solver, const dgm_selection *elements,
                                     const double *d_field, const char *name) {
  if (!d_field) return DGM_OK;
  return dgm_check_device_array(
      solver, name, d_field, 3 * elements->count * solver->plan.nodes_per_element, sizeof *d_field);
}

static dgm_status exchange(dgm_solver *solver, dgm_location where, dgm_nodal_exchange x) {
  x.room = solver->plan.nodes_per_element;
  x.volts = dgm_volts(&solver->discretisation);
  if (x.elements.count == 0) return DGM_OK;
  return where == DGM_ON_HOST ? dgm_exchange_on_host(solver, &x)
                              : solver->mesh_ops->exchange_on_device(solver->engine, &x);
}

static dgm_status move_fields(dgm_solver *solver, dgm_location where, const char *call,
                              dgm_nodal_exchange x) {
  DGM_TRY(check_solver(solver, where, call));
  if (x.vector == DGM_SCRATCH) DGM_TRY(dgm_solver_check_rates(solver));
  DGM_TRY(check_range(solver, x.elements.first, x.elements.count));
  if (where == DGM_ON_DEVICE) {
    DGM_TRY(check_device_field(solver, &x.elements, x.e, "d_e"));
    DGM_TRY(check_device_field(solver, &x.elements, x.h, "d_h"));
  } else if (x.access == DGM_SET) {
    DGM_TRY(check_finite(solver, &x.elements, x.e, "e"));
    DGM_TRY(check_finite(solver, &x.elements, x.h, "h"));
  }
  return exchange(solver, where, x);
}

static dgm_nodal_exchange setting(int64_t first, int64_t count, const double *e, const double *h) {
  return (dgm_nodal_exchange){.access = DGM_SET,
                              .elements = {.first = first, .count = count},
                              .e = (double *)e,
                              .h = (double *)h};
}

static dgm_nodal_exchange getting(dgm_vector vector, int64_t first, int64_t count, double *e,
                                  double *h) {
  return (dgm_nodal_exchange){.access = DGM_GET,
                              .vector = vector,
                              .elements = {.first = first, .count = count},
                              .e = e,
                              .h = h};
}

dgm_status dgm_solver_get_nodes(const dgm_solver *solver, int64_t first, int64_t count,
                                double *xyz) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  if (!xyz) return dgm_fail(solver->context, DGM_ERR_INPUT, "`xyz` is null");
  DGM_TRY(check_range(solver, first, count));
  dgm_place_nodes(solver, (dgm_selection){.first = first, .count = count}, xyz);
  return DGM_OK;
}

dgm_status dgm_solver_set_fields(dgm_solver *solver, int64_t first, int64_t count, const double *e,
                                 const double *h) {
  return move_fields(solver, DGM_ON_HOST, __func__, setting(first, count, e, h));
}

dgm_status dgm_solver_set_device_fields(dgm_solver *solver, int64_t first, int64_t count,
                                        const double *d_e, const double *d_h) {
  return move_fields(solver, DGM_ON_DEVICE, __func__, setting(first, count, d_e, d_h));
}

dgm_status dgm_solver_get_fields(dgm_solver *solver, int64_t first, int64_t count, double *e,
                                 double *h) {
  return move_fields(solver, DGM_ON_HOST, __func__, getting(DGM_STATE, first, count, e, h));
}

dgm_status dgm_solver_get_device_fields(dgm_solver *solver, int64_t first, int64_t count,
                                        double *d_e, double *d_h) {
  return move_fields(solver, DGM_ON_DEVICE, __func__, getting(DGM_STATE, first, count, d_e, d_h));
}

dgm_status dgm_solver_get_field_rates(dgm_solver *solver, int64_t first, int64_t count, double *e,
                                      double *h) {
  return move_fields(solver, DGM_ON_HOST, __func__, getting(DGM_SCRATCH, first, count, e, h));
}

dgm_status dgm_solver_get_device_field_rates(dgm_solver *solver, int64_t first, int64_t count,
                                             double *d_e, double *d_h) {
  return move_fields(solver, DGM_ON_DEVICE, __func__, getting(DGM_SCRATCH, first, count, d_e, d_h));
}

static dgm_status check_list(const dgm_solver *solver, dgm_location where, const dgm_selection *s) {
  dgm_context *context = solver->context;
  const int64_t all = solver->plan.elements;
  if (s->base != 0 && s->base != 1)
    return dgm_fail(context, DGM_ERR_INPUT, "`index_base` is %d; give 0 or 1", s->base);
  if (s->count < 0 || s->count > INT32_MAX)
    return dgm_fail(context, DGM_ERR_INPUT, "`count` is %" PRId64 "; give 0 to %d", s->count,
                    INT32_MAX);
  if (!s->list && s->count != all && s->count != 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "`count` is %" PRId64 " with no list of elements, and the mesh has %" PRId64
                    "; give the current in all, or list those that have one",
                    s->count, all);
  if (s->list && where == DGM_ON_DEVICE)
    return dgm_check_device_array(solver, "d_elements", s->list, s->count, sizeof *s->list);
  for (int64_t k = 0; s->list && k < s->count; k++)
    if (dgm_selected(s, k) < -1 || dgm_selected(s, k) >= all)
      return dgm_fail(context, DGM_ERR_INPUT,
                      "entry %" PRId64 " of `elements` is %d; give %d to %" PRId64
                      ", or %d for none",
                      k + s->base, s->list[k], s->base, all - 1 + s->base, s->base - 1);
  return DGM_OK;
}

static dgm_status check_current(const dgm_solver *solver, const dgm_host_term *current) {
  const dgm_selection *elements = current->place;
  if (solver->discretisation.whole.system.tensor_count > 0)
    return dgm_fail(
        solver->context, DGM_ERR_INPUT,
        "a host's current density is not supported beside tensor materials in this version; "
        "drive dipoles with DGM_WAVEFORM_HOST");
  DGM_TRY(check_list(solver, current->where, elements));
  DGM_TRY(dgm_check_term(solver, current, 3 * elements->count * solver->plan.nodes_per_element));
  for (int k = 0; k < 3 && current->where == DGM_ON_HOST; k++)
    DGM_TRY(check_finite(solver, elements, current->values[k], dgm_term_name(current, k)));
  return DGM_OK;
}

static dgm_status add_current(dgm_solver *solver, const dgm_host_term *current, dgm_vector vector,
                              const dgm_blend *blend) {
  const dgm_selection *elements = current->place;
  return exchange(
      solver, current->where,
      (dgm_nodal_exchange){
          .access = DGM_ADD, .vector = vector, .elements = *elements, .current = *blend});
}

static dgm_status step_with(dgm_solver *solver, const char *call, const dgm_host_term *current,
                            int signals, const double *amplitudes) {
  DGM_TRY(check_solver(solver, current->where, call));
  DGM_TRY(check_current(solver, current));
  return dgm_solver_step_with_term(solver, current, signals, amplitudes);
}

dgm_status dgm_solver_step_with_current(dgm_solver *solver, int64_t count, const int32_t *elements,
                                        int index_base, const double *start, const double *middle,
                                        const double *end, int signals, const double *amplitudes) {
  const dgm_selection place = {0, count, elements, index_base};
  const dgm_host_term current = {DGM_ON_HOST, {start, middle, end}, &place, add_current};
  return step_with(solver, __func__, &current, signals, amplitudes);
}

dgm_status dgm_solver_step_with_device_current(dgm_solver *solver, int64_t count,
                                               const int32_t *d_elements, int index_base,
                                               const double *d_start, const double *d_middle,
                                               const double *d_end, int signals,
                                               const double *amplitudes) {
  const dgm_selection place = {0, count, d_elements, index_base};
  const dgm_host_term current = {DGM_ON_DEVICE, {d_start, d_middle, d_end}, &place, add_current};
  return step_with(solver, __func__, &current, signals, amplitudes);
}
