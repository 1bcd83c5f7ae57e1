/* The public calls that take an operator's unknowns, from the host's memory or the device's. */
#include <inttypes.h>
#include <string.h>

#include "core/operator/solver.h"
#include "core/stepping/hosting.h"

/* The user's range. Checking it turns `first` into the number of an unknown. */
typedef struct range {
  int field;
  int64_t first, count;
} range;

static dgm_status check_range(const dgm_operator *op, const char *name, range *r) {
  int field = r->field;
  DGM_TRY(dgm_check_field(op, "field", &field));
  const int32_t size = dgm_field_size(op, field);
  if (r->first == DGM_WHOLE_FIELD && r->count != size)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`%s` holds %" PRId64 " numbers, but field %d has %d unknowns", name, r->count,
                    r->field, size);
  if (r->first == DGM_WHOLE_FIELD) r->first = op->base;
  if (r->first < op->base || r->count < 0 || r->count > size - (r->first - op->base))
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`first` is %" PRId64 " and `count` is %" PRId64
                    ", but field %d has the unknowns %d to %d",
                    r->first, r->count, r->field, op->base, size - 1 + op->base);
  r->first += op->field_start[field] - op->base;
  return DGM_OK;
}

static dgm_status check_call(const dgm_solver *solver, dgm_location where, const char *call,
                             const char *name, range *r) {
  DGM_TRY(dgm_solver_check_operator(solver, call));
  if (where == DGM_ON_DEVICE) DGM_TRY(dgm_solver_check_gpu(solver, call));
  return check_range(solver->operator_system->op, name, r);
}

static int32_t element_with(const dgm_operator *op, int field, int64_t unknown) {
  const dgm_element_set *set = op->sets.items;
  while (unknown >= dgm_first_unknown(op, set, set->first + set->count, field)) set++;
  const int64_t before = unknown - dgm_first_unknown(op, set, set->first, field);
  return set->first + (int32_t)(before / set->sizes[field]);
}

static dgm_status check_finite(const dgm_solver *solver, const range *r, const char *name,
                               const double *values) {
  const dgm_operator *op = solver->operator_system->op;
  for (int64_t i = 0; i < r->count; i++)
    if (!isfinite(values[i]))
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "`%s` holds %g for element %d; give finite numbers", name, values[i],
                      element_with(op, r->field - op->base, r->first + i) + op->base);
  return DGM_OK;
}

static dgm_status exchange_piece(dgm_solver *solver, const dgm_range_exchange *x, int32_t done,
                                 int32_t count) {
  const dgm_operator_ops *ops = dgm_operator_ops_of(solver);
  const int32_t first = x->first + done;
  if (x->access == DGM_GET)
    return ops->get(solver->engine, x->vector, first, count, x->values + done);
  if (x->access == DGM_SET) {
    /* Through our buffer: from an array that the host has pinned, a GPU would copy after we return.
     */
    memcpy(solver->transfer, x->values + done, count * sizeof *x->values);
    return ops->set(solver->engine, first, count, solver->transfer);
  }
  for (int32_t i = 0; i < count; i++) solver->transfer[i] = dgm_blend_at(&x->term, done + i);
  return ops->add(solver->engine, x->vector, first, count, solver->transfer);
}

static dgm_status exchange(dgm_solver *solver, dgm_location where, const range *r,
                           dgm_range_exchange x) {
  x.first = (int32_t)r->first;
  x.count = (int32_t)r->count;
  if (where == DGM_ON_DEVICE)
    return dgm_operator_ops_of(solver)->exchange_on_device(solver->engine, &x);
  for (int64_t done = 0; done < x.count; done += DGM_TRANSFER_VALUES)
    DGM_TRY(exchange_piece(solver, &x, (int32_t)done,
                           (int32_t)dgm_min(x.count - done, DGM_TRANSFER_VALUES)));
  return DGM_OK;
}

static dgm_status move(dgm_solver *solver, dgm_location where, const char *call, range r,
                       dgm_range_exchange x) {
  const char *name = where == DGM_ON_HOST ? "values" : "d_values";
  DGM_TRY(check_call(solver, where, call, name, &r));
  if (x.vector == DGM_SCRATCH) DGM_TRY(dgm_solver_check_rates(solver));
  if (!x.values) return dgm_fail(solver->context, DGM_ERR_INPUT, "`%s` is null", name);
  if (where == DGM_ON_DEVICE)
    DGM_TRY(dgm_check_device_array(solver, name, x.values, r.count, sizeof *x.values));
  else if (x.access == DGM_SET)
    DGM_TRY(check_finite(solver, &r, name, x.values));
  return exchange(solver, where, &r, x);
}

static dgm_range_exchange setting(const double *values) {
  return (dgm_range_exchange){.access = DGM_SET, .values = (double *)values};
}

static dgm_range_exchange getting(dgm_vector vector, double *values) {
  return (dgm_range_exchange){.access = DGM_GET, .vector = vector, .values = values};
}

dgm_status dgm_solver_set_unknowns(dgm_solver *solver, int field, int64_t first, int64_t count,
                                   const double *values) {
  return move(solver, DGM_ON_HOST, __func__, (range){field, first, count}, setting(values));
}

dgm_status dgm_solver_set_device_unknowns(dgm_solver *solver, int field, int64_t first,
                                          int64_t count, const double *d_values) {
  return move(solver, DGM_ON_DEVICE, __func__, (range){field, first, count}, setting(d_values));
}

dgm_status dgm_solver_get_unknowns(dgm_solver *solver, int field, int64_t first, int64_t count,
                                   double *values) {
  return move(solver, DGM_ON_HOST, __func__, (range){field, first, count},
              getting(DGM_STATE, values));
}

dgm_status dgm_solver_get_device_unknowns(dgm_solver *solver, int field, int64_t first,
                                          int64_t count, double *d_values) {
  return move(solver, DGM_ON_DEVICE, __func__, (range){field, first, count},
              getting(DGM_STATE, d_values));
}

dgm_status dgm_solver_get_rates(dgm_solver *solver, int field, int64_t first, int64_t count,
                                double *values) {
  return move(solver, DGM_ON_HOST, __func__, (range){field, first, count},
              getting(DGM_SCRATCH, values));
}

dgm_status dgm_solver_get_device_rates(dgm_solver *solver, int field, int64_t first, int64_t count,
                                       double *d_values) {
  return move(solver, DGM_ON_DEVICE, __func__, (range){field, first, count},
              getting(DGM_SCRATCH, d_values));
}

static dgm_status add_term(dgm_solver *solver, const dgm_host_term *term, dgm_vector vector,
                           const dgm_blend *blend) {
  return exchange(solver, term->where, term->place,
                  (dgm_range_exchange){.access = DGM_ADD, .vector = vector, .term = *blend});
}

static dgm_status step_forced(dgm_solver *solver, const char *call, range r, dgm_host_term term,
                              int signals, const double *amplitudes) {
  DGM_TRY(check_call(solver, term.where, call, dgm_term_name(&term, 0), &r));
  DGM_TRY(dgm_check_term(solver, &term, r.count));
  for (int k = 0; k < 3 && term.where == DGM_ON_HOST; k++)
    DGM_TRY(check_finite(solver, &r, dgm_term_name(&term, k), term.values[k]));
  term.place = &r;
  term.add = add_term;
  return dgm_solver_step_with_term(solver, &term, signals, amplitudes);
}

dgm_status dgm_solver_step_forced(dgm_solver *solver, int field, int64_t first, int64_t count,
                                  const double *start, const double *middle, const double *end,
                                  int signals, const double *amplitudes) {
  const dgm_host_term term = {.where = DGM_ON_HOST, .values = {start, middle, end}};
  return step_forced(solver, __func__, (range){field, first, count}, term, signals, amplitudes);
}

dgm_status dgm_solver_step_device_forced(dgm_solver *solver, int field, int64_t first,
                                         int64_t count, const double *d_start,
                                         const double *d_middle, const double *d_end, int signals,
                                         const double *amplitudes) {
  const dgm_host_term term = {.where = DGM_ON_DEVICE, .values = {d_start, d_middle, d_end}};
  return step_forced(solver, __func__, (range){field, first, count}, term, signals, amplitudes);
}
