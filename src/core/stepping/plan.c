#include "core/stepping/plan.h"

#include <inttypes.h>
#include <omp.h>

#include "core/base/numbers.h"
#include "core/stepping/spectrum.h"

enum {
  MAX_THREADS = 4096,
  BUFFERED_STEPS = 1024,
  MIN_BUFFERED_STEPS = 64,
  BUFFER_BYTES = 16 << 20
};

/* RK4's stability region reaches between 2.61 and 2.96 into the left half-plane, by direction. So
 * whatever the spectrum's shape, the automatic step is 82% to 93% of the limit. */
static const double STABLE_RADIUS = 2.61, CHOSEN_RADIUS = 2.42;

static dgm_status check_option(dgm_context *context, const char *name, int value, int most) {
  if (value >= 0 && value <= most) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "the option `%s` is %d; give 0 for the default, or at most %d", name, value,
                  most);
}

dgm_status dgm_check_options(dgm_context *context, const dgm_options *options) {
  DGM_TRY(check_option(context, "backend", options->backend, DGM_BACKEND_GPU));
  DGM_TRY(check_option(context, "kernel", options->kernel, DGM_KERNEL_CUBLAS));
  DGM_TRY(check_option(context, "precision", options->precision, DGM_SINGLE));
  DGM_TRY(check_option(context, "threads", options->threads, MAX_THREADS));
  DGM_TRY(check_option(context, "buffered_steps", options->buffered_steps, INT32_MAX / DGM_STAGES));
  if (options->time_step >= 0) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "the time step is %g s; give a positive one, or 0 for the default",
                  options->time_step);
}

static dgm_status choose_backend(dgm_solver *solver, const dgm_options *options) {
  dgm_backend backend = options->backend;
  if (backend == DGM_BACKEND_AUTO && options->kernel == DGM_KERNEL_CUBLAS)
    backend = DGM_BACKEND_GPU;
  if (backend == DGM_BACKEND_AUTO) {
    const char *obstacle = dgm_gpu_obstacle();
    if (obstacle)
      dgm_log(solver->context, DGM_LOG_NOTE, "using the CPU, as there is no usable GPU: %s",
              obstacle);
    backend = obstacle ? DGM_BACKEND_CPU : DGM_BACKEND_GPU;
  }
  solver->plan.backend = backend;
  solver->ops = backend == DGM_BACKEND_GPU ? dgm_gpu_engine() : dgm_cpu_engine();
  if (solver->ops) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_DEVICE,
                  "there is no usable GPU: %s; use the CPU, or build with the CUDA toolkit",
                  dgm_gpu_obstacle());
}

static int choose_buffered_steps(const dgm_system *system) {
  const int64_t row_values =
      6 * (int64_t)system->probe_count + DGM_STAGES * (int64_t)system->signal_count;
  const int64_t fitting = BUFFER_BYTES / (int64_t)sizeof(double) / dgm_max(row_values, 1);
  return (int)dgm_max(MIN_BUFFERED_STEPS, dgm_min(BUFFERED_STEPS, fitting));
}

/* To three digits, so that rounding in the estimate does not tell one machine from another. */
static double round_down(double step) {
  const double scale = pow(10, 2 - floor(log10(step)));
  return floor(step * scale) / scale;
}

static dgm_status choose_time_step(dgm_solver *solver, const dgm_spectrum *spectrum,
                                   double wanted) {
  const dgm_discretisation *d = &solver->discretisation;
  dgm_plan *plan = &solver->plan;
  for (int i = 0; i < DGM_LIMITING_ELEMENTS; i++) {
    plan->limiting_elements[i] = -1;
    if (spectrum->stiffest[i] < 0) continue;
    const int32_t element = d->element_of[spectrum->stiffest[i]];
    const dgm_tet tet = dgm_tet_of(d->problem->mesh, element);
    plan->limiting_elements[i] = dgm_mesh_number(d->problem->mesh, element);
    dgm_tet_centre(&tet, plan->limiting_centres[i]);
  }
  plan->stability_limit = STABLE_RADIUS / spectrum->radius * d->seconds;
  plan->time_step = wanted > 0 ? wanted : round_down(CHOSEN_RADIUS / spectrum->radius * d->seconds);
  if (plan->time_step <= plan->stability_limit) return DGM_OK;
  return dgm_fail(
      solver->context, DGM_ERR_INPUT,
      "the time step of %g s is above the stability limit of %g s, which element %" PRId64
      " sets; shorten it, or give 0 for the default",
      wanted, plan->stability_limit, plan->limiting_elements[0]);
}

dgm_status dgm_make_plan(dgm_solver *solver, const dgm_options *options) {
  const dgm_system *system = &solver->discretisation.system;
  const int64_t elements = solver->discretisation.problem->mesh->element_count;
  dgm_plan *plan = &solver->plan;
  *plan = (dgm_plan){
      .kernel = options->kernel,
      .precision = options->precision,
      .order = system->reference->order,
      .threads = options->threads ? options->threads : omp_get_max_threads(),
      .nodes_per_element = system->reference->nodes,
      .probes = system->probe_count,
      .buffered_steps =
          options->buffered_steps ? options->buffered_steps : choose_buffered_steps(system),
      .elements = elements,
      .unknowns = elements * dgm_system_slot_values(system),
  };
  DGM_TRY(choose_backend(solver, options));
  DGM_TRY(solver->ops->plan(solver->context, system, plan));
  dgm_spectrum spectrum;
  DGM_TRY(dgm_estimate_spectrum(solver->context, system, plan->threads, &spectrum));
  if (plan->backend == DGM_BACKEND_CPU)
    plan->seconds_per_step = DGM_STAGES * spectrum.seconds_per_slot * (double)elements *
                             (plan->precision == DGM_SINGLE ? 0.6 : 1);
  return choose_time_step(solver, &spectrum, options->time_step);
}
