/* A solver made from a problem on a mesh. */
#include "core/base/numbers.h"
#include "core/stepping/plan.h"
#include "core/stepping/spectrum.h"

enum { MOST_HISTORY_STEPS = 10000000 };

static dgm_status create_engine(dgm_solver *solver, dgm_engine **engine) {
  return solver->mesh_ops->create(solver->context, &solver->discretisation.whole.system,
                                  &solver->plan, solver->loan, engine);
}

static void convert_samples(const dgm_solver *solver, int count, const double *samples,
                            double *rows, int64_t stride) {
  const dgm_discretisation *d = &solver->discretisation;
  for (int64_t p = 0; p < solver->plan.probes; p++) {
    for (int i = 0; i < count; i++) {
      const double *covariant = samples + i * solver->sample_values + 6 * p;
      double *e = rows + i * stride + 6 * p;
      dgm_to_cartesian(d, &d->probe_charts[p], (const double(*)[2])covariant, e, e + 3);
    }
  }
}

static void release(dgm_solver *solver) {
  dgm_spectra_free(&solver->spectra);
  dgm_discretisation_free(&solver->discretisation);
}

static const dgm_solver_kind MESH_KIND = {create_engine, convert_samples, release};

/* A PML's element goes by the one that it continues. */
static void name_limiting_elements(const dgm_discretisation *d, const dgm_spectrum *spectrum,
                                   dgm_plan *plan) {
  int named = 0;
  for (int i = 0; i < DGM_LIMITING_ELEMENTS && spectrum->stiffest[i] >= 0; i++) {
    const int32_t element = dgm_pml_root(&d->pml, &d->assignment, spectrum->stiffest[i]);
    const int64_t number = dgm_mesh_number(d->problem->mesh, element);
    bool is_new = true;
    for (int k = 0; k < i; k++)
      is_new &= dgm_pml_root(&d->pml, &d->assignment, spectrum->stiffest[k]) != element;
    if (!is_new) continue;
    plan->limiting_elements[named] = number;
    dgm_mesh_centre(d->problem->mesh, element, plan->limiting_centres[named++]);
  }
  while (named < DGM_LIMITING_ELEMENTS) plan->limiting_elements[named++] = -1;
}

static void count_nodes(const dgm_discretisation *d, dgm_plan *plan) {
  const dgm_mesh *mesh = d->user_problem->mesh;
  for (const dgm_mesh_block *block = mesh->blocks; block < mesh->blocks + mesh->block_count;
       block++) {
    const int nodes =
        dgm_mesh_halves(mesh, block->first) * d->references.of[dgm_cell_shape(block->shape)]->nodes;
    plan->shape_nodes[block->shape] = nodes;
    plan->nodes_per_element = (int)dgm_max(plan->nodes_per_element, nodes);
  }
}

/* The history takes memory, and its length depends on the step. */
static dgm_status plan_history(dgm_solver *solver) {
  const dgm_discretisation *d = &solver->discretisation;
  dgm_plan *plan = &solver->plan;
  if (d->whole.system.ray_count == 0) return DGM_OK;
  const double steps = d->excitation.incidence.crossing / plan->time_step;
  if (steps > MOST_HISTORY_STEPS)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "a plane wave would take %.2g steps of %g s to cross the mesh; take a longer "
                    "step, or improve the mesh near element %lld",
                    steps, plan->time_step, (long long)plan->limiting_elements[0]);
  plan->history_steps = (int)steps + 3;
  const double seconds_per_step = plan->seconds_per_step;
  DGM_TRY(solver->mesh_ops->plan(solver->context, &d->whole.system, plan));
  plan->seconds_per_step = seconds_per_step;
  return DGM_OK;
}

static dgm_status make_plan(dgm_solver *solver, const dgm_options *options) {
  const dgm_system *system = &solver->discretisation.whole.system;
  dgm_plan *plan = &solver->plan;
  DGM_TRY(dgm_begin_plan(solver, options));
  plan->order = system->order;
  count_nodes(&solver->discretisation, plan);
  plan->probes = system->probe_count;
  plan->elements = solver->discretisation.user_problem->mesh->element_count;
  plan->unknowns = dgm_system_unknowns(system);
  solver->mesh_ops = plan->backend == DGM_BACKEND_GPU ? dgm_gpu_mesh_ops() : dgm_cpu_mesh_ops();
  DGM_TRY(solver->mesh_ops->plan(solver->context, system, plan));
  dgm_spectrum spectrum;
  DGM_TRY(dgm_estimate_spectrum(&solver->discretisation, plan->threads, &spectrum));
  if (plan->backend == DGM_BACKEND_CPU)
    plan->seconds_per_step = DGM_STAGES * spectrum.seconds_per_unknown * (double)plan->unknowns *
                             (plan->precision == DGM_SINGLE ? 0.6 : 1);
  name_limiting_elements(&solver->discretisation, &spectrum, plan);
  /* The patch may have no conductor. */
  const dgm_ladder *ladder = &solver->discretisation.assignment.ladder;
  if (ladder->rungs > 0)
    spectrum.radius = fmax(spectrum.radius, ladder->rates[ladder->rungs - 1] * solver->seconds);
  solver->has_given_step = options->time_step > 0;
  DGM_TRY(dgm_choose_time_step(solver, spectrum.radius, options->time_step));
  return plan_history(solver);
}

static dgm_status set_up(dgm_solver *solver, const dgm_problem *problem,
                         const dgm_options *options) {
  dgm_discretisation *d = &solver->discretisation;
  DGM_TRY(dgm_discretise(problem, options->precision, d));
  solver->seconds = d->seconds;
  solver->signal_count = d->excitation.signal_count;
  solver->signals = d->excitation.signals;
  solver->lags = d->excitation.lags;
  solver->sample_values = 6 * (int64_t)d->whole.system.probe_count;
  DGM_TRY(dgm_spectra_place(solver));
  DGM_TRY(make_plan(solver, options));
  return dgm_spectra_time(solver);
}

dgm_status dgm_solver_create(const dgm_problem *problem, const dgm_options *options,
                             dgm_solver **solver) {
  if (solver) *solver = NULL;
  if (!problem) return DGM_ERR_STATE;
  if (!solver) return dgm_fail(problem->context, DGM_ERR_INPUT, "`solver` is null");
  const dgm_options chosen = options ? *options : (dgm_options){0};
  DGM_USE_DEVICE(dgm_chosen_device(problem->context, &chosen));
  dgm_solver *s;
  DGM_TRY(dgm_solver_new(problem->context, &MESH_KIND, &chosen, &s));
  const dgm_status status = set_up(s, problem, &chosen);
  if (status == DGM_OK)
    *solver = s;
  else
    dgm_solver_destroy(s);
  return status;
}

dgm_status dgm_solver_check_mesh(const dgm_solver *solver, const char *call) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->kind == &MESH_KIND) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "%s() needs a solver made from a mesh, and this one was made from an operator",
                  call);
}

dgm_status dgm_solver_get_energy(dgm_solver *solver, double *joules) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!joules) return dgm_fail(solver->context, DGM_ERR_INPUT, "`joules` is null");
  DGM_TRY(solver->engine->ops->energy(solver->engine, joules));
  *joules *= solver->discretisation.joules;
  return DGM_OK;
}
