#include "core/stepping/plan.h"

#include <inttypes.h>
#include <omp.h>

#include "core/base/numbers.h"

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
  if (backend == DGM_BACKEND_CPU || dgm_gpu_mesh_ops()) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_DEVICE,
                  "there is no usable GPU: %s; use the CPU, or build with the CUDA toolkit",
                  dgm_gpu_obstacle());
}

static int choose_buffered_steps(const dgm_solver *solver) {
  const int64_t row_values = solver->sample_values + DGM_STAGES * (int64_t)solver->signal_count;
  const int64_t fitting = BUFFER_BYTES / (int64_t)sizeof(double) / dgm_max(row_values, 1);
  return (int)dgm_max(MIN_BUFFERED_STEPS, dgm_min(BUFFERED_STEPS, fitting));
}

dgm_status dgm_begin_plan(dgm_solver *solver, const dgm_options *options) {
  solver->plan = (dgm_plan){
      .kernel = options->kernel,
      .precision = options->precision,
      .threads = options->threads ? options->threads : omp_get_max_threads(),
      .buffered_steps =
          options->buffered_steps ? options->buffered_steps : choose_buffered_steps(solver),
      .device_number = -1,
  };
  DGM_TRY(choose_backend(solver, options));
  solver->plan.device_fields = options->device_fields && solver->plan.backend == DGM_BACKEND_GPU;
  return DGM_OK;
}

/* To three digits, so that rounding in the estimate does not tell one machine from another. */
static double round_down(double step) {
  const double scale = pow(10, 2 - floor(log10(step)));
  return floor(step * scale) / scale;
}

dgm_status dgm_choose_time_step(dgm_solver *solver, double radius, double wanted) {
  dgm_plan *plan = &solver->plan;
  plan->stability_limit = STABLE_RADIUS / radius * solver->seconds;
  plan->time_step = wanted > 0 ? wanted : round_down(CHOSEN_RADIUS / radius * solver->seconds);
  if (plan->time_step <= plan->stability_limit) return DGM_OK;
  return dgm_fail(
      solver->context, DGM_ERR_INPUT,
      "the time step of %g s is above the stability limit of %g s, which element %" PRId64
      " sets; shorten it, or give 0 for the default",
      wanted, plan->stability_limit, plan->limiting_elements[0]);
}

/* A complex pair of eigenvalues makes the growth beat, slowly if L is far from normal. So it is
 * averaged over a few rounds, and the largest average counts. */
enum { ROUNDS = 10, MEASURED_ROUNDS = 3, STAGES_PER_ROUND = 20 };

/* Far beyond any physical system, and still clear of overflow in what follows. */
static const double MAX_RADIUS = 1e100;

dgm_status dgm_iterate_radius(dgm_engine *engine, double *radius, double *seconds_per_stage) {
  const double start = omp_get_wtime();
  double energy, logs[ROUNDS], log_radius = -INFINITY;
  DGM_TRY(engine->ops->energy(engine, &energy));
  for (int round = 0; round < ROUNDS; round++) {
    const double scale = pow(energy, -0.5 / STAGES_PER_ROUND) / *radius;
    for (int k = 0; k < STAGES_PER_ROUND; k++) {
      const dgm_stage stage = {k % 2 ? DGM_SCRATCH : DGM_STATE, 0, scale, DGM_NO_SOURCES};
      DGM_TRY(engine->ops->stage(engine, &stage));
    }
    DGM_TRY(engine->ops->energy(engine, &energy));
    *radius *= pow(energy, 0.5 / STAGES_PER_ROUND);
    logs[round] = log(*radius);
  }
  for (int first = 1; first + MEASURED_ROUNDS <= ROUNDS; first++) {
    double mean = 0;
    for (int k = 0; k < MEASURED_ROUNDS; k++) mean += logs[first + k] / MEASURED_ROUNDS;
    if (!(mean <= log_radius)) log_radius = mean; /* A NaN lasts, to be reported. */
  }

  *seconds_per_stage = (omp_get_wtime() - start) / (ROUNDS * STAGES_PER_ROUND);
  *radius = exp(log_radius);
  if (!(*radius > 1 / MAX_RADIUS && *radius < MAX_RADIUS))
    return dgm_fail(engine->context, DGM_ERR_INPUT,
                    "no time step could be found; check for extreme materials or element sizes");
  return DGM_OK;
}
