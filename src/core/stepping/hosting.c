/* What a host lends a solver: its device, its stream, its memory and a callback. */
#include "core/stepping/hosting.h"

#include <inttypes.h>

#include "core/base/arena.h"
#include "core/stepping/pace.h"

_Static_assert((int)DGM_BLOCK_ALIGNMENT == (int)DGM_ARENA_ALIGNMENT, "An arena fills the block.");

static const double SECONDS_BETWEEN_REPORTS = 0.1;

dgm_status dgm_solver_check_gpu(const dgm_solver *solver, const char *call) {
  if (!solver) return DGM_ERR_STATE;
  if (solver->plan.backend == DGM_BACKEND_GPU) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "%s() needs a solver on a GPU, and this one is on the CPU; see the plan's "
                  "`backend`, and use host arrays there",
                  call);
}

static dgm_status check_address(const dgm_solver *solver, const char *name, const void *address,
                                size_t alignment) {
  if (!address) return dgm_fail(solver->context, DGM_ERR_INPUT, "`%s` is null", name);
  if ((uintptr_t)address % alignment == 0) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_INPUT, "`%s` is at %p; align it to %zu bytes", name,
                  address, alignment);
}

dgm_status dgm_check_device_array(const dgm_solver *solver, const char *name, const void *d_array,
                                  int64_t count, size_t size) {
  if (count == 0) return DGM_OK;
  DGM_TRY(check_address(solver, name, d_array, size));
  return dgm_gpu_check_memory(solver->context, solver->plan.device_number, name, d_array,
                              count * (int64_t)size);
}

const char *dgm_term_name(const dgm_host_term *term, int k) {
  static const char *const NAMES[2][3] = {{"start", "middle", "end"},
                                          {"d_start", "d_middle", "d_end"}};
  return NAMES[term->where][k];
}

dgm_status dgm_check_term(const dgm_solver *solver, const dgm_host_term *term, int64_t count) {
  for (int k = 0; k < 3 && count > 0; k++) {
    const char *name = dgm_term_name(term, k);
    DGM_TRY(term->where == DGM_ON_HOST
                ? check_address(solver, name, term->values[k], 1)
                : dgm_check_device_array(solver, name, term->values[k], count, sizeof(double)));
  }
  return DGM_OK;
}

dgm_status dgm_context_set_device(dgm_context *context, int device) {
  if (!context) return DGM_ERR_STATE;
  if (device < DGM_CURRENT_DEVICE)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "`device` is %d; give CUDA's number of a GPU, or DGM_CURRENT_DEVICE", device);
  const int count = device == DGM_CURRENT_DEVICE ? 0 : dgm_gpu_count();
  if (device >= count)
    return dgm_fail(context, DGM_ERR_DEVICE,
                    "`device` is %d, and CUDA, which counts from 0, finds %d; see nvidia-smi and "
                    "CUDA_VISIBLE_DEVICES",
                    device, count);
  context->device = device;
  return DGM_OK;
}

static dgm_status check_unallocated(const dgm_solver *solver, const char *call) {
  if (!solver) return DGM_ERR_STATE;
  if (!solver->engine) return DGM_OK;
  return dgm_fail(solver->context, DGM_ERR_STATE,
                  "the solver is allocated already; call %s() before that", call);
}

dgm_status dgm_solver_set_stream(dgm_solver *solver, void *stream) {
  DGM_TRY(dgm_solver_check_gpu(solver, __func__));
  DGM_TRY(check_unallocated(solver, __func__));
  solver->loan.has_stream = true;
  solver->loan.stream = stream;
  return DGM_OK;
}

dgm_status dgm_solver_get_stream(const dgm_solver *solver, void **stream) {
  DGM_TRY(dgm_solver_check_gpu(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!stream) return dgm_fail(solver->context, DGM_ERR_INPUT, "`stream` is null");
  *stream = solver->engine->stream;
  return DGM_OK;
}

dgm_status dgm_solver_allocate_in(dgm_solver *solver, void *block, int64_t bytes) {
  DGM_TRY(check_unallocated(solver, __func__));
  const dgm_plan *plan = &solver->plan;
  DGM_TRY(check_address(solver, "block", block, DGM_BLOCK_ALIGNMENT));
  if (bytes < plan->planned_bytes)
    return dgm_fail(solver->context, DGM_ERR_MEMORY,
                    "`bytes` is %" PRId64 ", and the plan needs %" PRId64
                    "; give at least its `planned_bytes`",
                    bytes, plan->planned_bytes);
  if (plan->backend == DGM_BACKEND_GPU)
    DGM_TRY(dgm_check_device_array(solver, "block", block, plan->planned_bytes, 1));
  solver->loan.block = block;
  const dgm_status status = dgm_solver_allocate(solver);
  if (status != DGM_OK) solver->loan.block = NULL;
  return status;
}

dgm_status dgm_solver_allocate_with(dgm_solver *solver, dgm_allocate_fn allocate,
                                    dgm_release_fn release, void *user) {
  DGM_TRY(check_unallocated(solver, __func__));
  if (!allocate) return dgm_fail(solver->context, DGM_ERR_INPUT, "`allocate` is null");
  const int64_t bytes = solver->plan.planned_bytes;
  void *block = allocate(user, bytes);
  if (!block)
    return dgm_fail(solver->context, DGM_ERR_MEMORY,
                    "`allocate` refused the plan's %" PRId64 " bytes; make room and try again",
                    bytes);
  const dgm_status status = dgm_solver_allocate_in(solver, block, bytes);
  if (status == DGM_OK) {
    solver->release = release;
    solver->release_user = user;
    return DGM_OK;
  }
  dgm_prefix_message(solver->context, "what `allocate` returned");
  if (release) release(user, block, bytes);
  return status;
}

dgm_status dgm_solver_set_progress(dgm_solver *solver, int64_t every, dgm_progress_fn progress,
                                   void *user) {
  if (!solver) return DGM_ERR_STATE;
  if (every < 0)
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "`every` is %" PRId64 "; give a number of steps, or 0 for the default", every);
  if (every == 0)
    every = (int64_t)ceil(SECONDS_BETWEEN_REPORTS / dgm_nominal_step_seconds(&solver->plan));
  solver->progress = progress;
  solver->progress_user = user;
  solver->progress_every = every;
  return DGM_OK;
}
