#include "core/operator/solver.h"

#include <stdlib.h>
#include <string.h>

#include "core/operator/spectrum.h"
#include "core/stepping/plan.h"

static dgm_status create_engine(dgm_solver *solver, dgm_engine **engine) {
  return dgm_operator_ops_of(solver)->create(solver->context, solver->operator_system,
                                             &solver->plan, solver->loan, engine);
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
  DGM_TRY(dgm_operator_ops_of(solver)->plan(op->context, solver->operator_system, plan));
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
  DGM_USE_DEVICE(dgm_chosen_device(op->context, &chosen));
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

dgm_status dgm_solver_check_operator(const dgm_solver *solver, const char *call) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->kind == &OPERATOR_KIND) return dgm_solver_check_ready(solver);
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "%s() needs a solver made from an operator, and this one was made from a mesh",
                  call);
}
