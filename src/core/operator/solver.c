/* A solver made from an operator, and the way to its unknowns. */
#include "core/stepping/solver.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/operator/spectrum.h"
#include "core/stepping/amplitudes.h"
#include "core/stepping/plan.h"

static const dgm_operator_ops *ops_of(const dgm_solver *solver) {
  return solver->plan.backend == DGM_BACKEND_GPU ? dgm_gpu_operator_ops() : dgm_cpu_operator_ops();
}

static dgm_status create_engine(dgm_solver *solver, dgm_engine **engine) {
  return ops_of(solver)->create(solver->context, solver->operator_system, &solver->plan, engine);
}

static void convert_samples(const dgm_solver *solver, int count, const double *samples,
                            double *rows, int64_t stride) {
  const int64_t width = solver->sample_values;
  for (int i = 0; i < count; i++)
    memcpy(rows + i * stride, samples + i * width, width * sizeof *rows);
}

static void release(dgm_solver *solver) {
  if (solver->operator_system) dgm_operator_system_free(solver->operator_system);
  free(solver->operator_system);
}

static const dgm_solver_kind OPERATOR_KIND = {create_engine, convert_samples, release};

static dgm_status check_complete(dgm_operator *op) {
  if (op->is_sealed) return DGM_OK;
  DGM_TRY(dgm_operator_prepare_change(op));
  for (int32_t e = 0; e < op->element_count; e++)
    if (op->elements[e].block == DGM_NONE)
      return dgm_fail(op->context, DGM_ERR_STATE,
                      "element %d has no blocks yet; give them in a chunk, and end that with "
                      "dgm_operator_end_chunk()",
                      e + op->base);
  return DGM_OK;
}

static dgm_status set_up(dgm_solver *solver, const dgm_operator *op, const dgm_options *options) {
  solver->seconds = 1;
  solver->signal_count = (int)op->signals.count;
  solver->signals = op->signals.items;
  solver->sample_values = op->recorded.count;
  DGM_TRY(dgm_begin_plan(solver, options));
  dgm_plan *plan = &solver->plan;
  plan->probes = (int)op->recorded.count;
  plan->elements = op->element_count;
  plan->unknowns = dgm_operator_unknowns(op);
  DGM_TRY(DGM_NEW(op->context, solver->operator_system, 1));
  DGM_TRY(dgm_operator_system_build(op, solver->operator_system));
  DGM_TRY(ops_of(solver)->plan(op->context, solver->operator_system, plan));
  double radius;
  DGM_TRY(dgm_operator_radius(solver->operator_system, plan, &radius));
  if (radius == 0 && options->time_step == 0)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "the operator's eigenvalues are all zero, so they set no time step; check its "
                    "blocks, or give the option `time_step`");
  return dgm_choose_time_step(solver, radius, options->time_step);
}

dgm_status dgm_solver_create_from_operator(dgm_operator *op, const dgm_options *options,
                                           dgm_solver **solver) {
  if (solver) *solver = NULL;
  if (!op) return DGM_ERR_STATE;
  if (!solver) return dgm_fail(op->context, DGM_ERR_INPUT, "`solver` is null");
  DGM_TRY(check_complete(op));
  dgm_gpu_folder_destroy(op->folder);
  op->folder = NULL;
  const dgm_options chosen = options ? *options : (dgm_options){0};
  dgm_solver *s;
  DGM_TRY(dgm_solver_new(op->context, &OPERATOR_KIND, &chosen, &s));
  const dgm_status status = set_up(s, op, &chosen);
  if (status != DGM_OK) {
    dgm_solver_destroy(s);
    return status;
  }
  op->is_sealed = true;
  *solver = s;
  return DGM_OK;
}

static dgm_status check_operator(const dgm_solver *solver, const char *call) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->kind == &OPERATOR_KIND) return dgm_solver_check_ready(solver);
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "%s() needs a solver made from an operator, and this one was made from a mesh",
                  call);
}

/* Turns the user's `first` into the number of an unknown. */
static dgm_status check_range(const dgm_solver *solver, int field, int64_t *first, int64_t count,
                              const double *values) {
  const dgm_operator *op = solver->operator_system->op;
  if (!values) return dgm_fail(op->context, DGM_ERR_INPUT, "`values` is null");
  DGM_TRY(dgm_check_field(op, "field", &field));
  const int32_t size = dgm_field_size(op, field);
  if (*first == DGM_WHOLE_FIELD && count != size)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`values` holds %" PRId64 " numbers, but field %d has %d unknowns", count,
                    field + op->base, size);
  if (*first == DGM_WHOLE_FIELD) *first = op->base;
  if (*first < op->base || count < 0 || count > size - (*first - op->base))
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`first` is %" PRId64 " and `count` is %" PRId64
                    ", but field %d has the unknowns %d to %d",
                    *first, count, field + op->base, op->base, size - 1 + op->base);
  *first += op->field_start[field] - op->base;
  return DGM_OK;
}

static int32_t element_with(const dgm_operator *op, int field, int64_t unknown) {
  const dgm_element_set *set = op->sets.items;
  while (unknown >= dgm_first_unknown(op, set, set->first + set->count, field)) set++;
  const int64_t before = unknown - dgm_first_unknown(op, set, set->first, field);
  return set->first + (int32_t)(before / set->sizes[field]);
}

dgm_status dgm_solver_set_unknowns(dgm_solver *solver, int field, int64_t first, int64_t count,
                                   const double *values) {
  DGM_TRY(check_operator(solver, __func__));
  DGM_TRY(check_range(solver, field, &first, count, values));
  const dgm_operator *op = solver->operator_system->op;
  for (int64_t i = 0; i < count; i++)
    if (!isfinite(values[i]))
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "`values` holds %g for element %d; give finite numbers", values[i],
                      element_with(op, field - op->base, first + i) + op->base);
  for (int64_t done = 0; done < count; done += DGM_TRANSFER_VALUES)
    DGM_TRY(ops_of(solver)->set(solver->engine, (int32_t)(first + done),
                                (int32_t)dgm_min(count - done, DGM_TRANSFER_VALUES),
                                values + done));
  return DGM_OK;
}

static dgm_status get_vector(dgm_solver *solver, dgm_vector vector, int field, int64_t first,
                             int64_t count, double *values) {
  DGM_TRY(check_range(solver, field, &first, count, values));
  for (int64_t done = 0; done < count; done += DGM_TRANSFER_VALUES)
    DGM_TRY(ops_of(solver)->get(solver->engine, vector, (int32_t)(first + done),
                                (int32_t)dgm_min(count - done, DGM_TRANSFER_VALUES),
                                values + done));
  return DGM_OK;
}

dgm_status dgm_solver_get_unknowns(dgm_solver *solver, int field, int64_t first, int64_t count,
                                   double *values) {
  DGM_TRY(check_operator(solver, __func__));
  return get_vector(solver, DGM_STATE, field, first, count, values);
}

dgm_status dgm_solver_evaluate_rates(dgm_solver *solver, double time, int signals,
                                     const double *amplitudes) {
  DGM_TRY(check_operator(solver, __func__));
  if (!isfinite(time))
    return dgm_fail(solver->context, DGM_ERR_INPUT, "`time` is %g; give a finite one", time);
  DGM_TRY(dgm_check_host_amplitudes(solver, 1, signals, 1, amplitudes));
  return dgm_evaluate_rate(solver, time, amplitudes);
}

dgm_status dgm_solver_get_rates(dgm_solver *solver, int field, int64_t first, int64_t count,
                                double *values) {
  DGM_TRY(check_operator(solver, __func__));
  if (!solver->holds_rate)
    return dgm_fail(
        solver->context, DGM_ERR_STATE,
        "there are no rates since the last step; call dgm_solver_evaluate_rates() first");
  return get_vector(solver, DGM_SCRATCH, field, first, count, values);
}
