#include "core/stepping/spectrum.h"

#include <omp.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/stepping/engine.h"
#include "core/stepping/patch.h"

/* The growth is averaged over the last rounds, since a complex pair of eigenvalues makes it beat.
 */
enum { ROUNDS = 10, MEASURED_ROUNDS = 3, STAGES_PER_ROUND = 20 };

static dgm_status fill_with_noise(dgm_engine *engine, const dgm_system *system) {
  const int64_t values = dgm_system_slot_values(system);
  double noise[6 * DGM_MAX_NODES];
  for (int32_t slot = 0; slot < system->groups[0].count; slot++) {
    for (int i = 0; i < values; i++) noise[i] = dgm_noise(slot * values + i);
    DGM_TRY(engine->ops->scatter(engine, 1, &slot, noise));
  }
  return DGM_OK;
}

/* Multiplies the state by L again and again; `radius` starts as a guess that keeps it in range. */
static dgm_status iterate(dgm_engine *engine, double *radius) {
  double energy, log_radius = 0;
  DGM_TRY(engine->ops->energy(engine, &energy));
  for (int round = 0; round < ROUNDS; round++) {
    const double scale = pow(energy, -0.5 / STAGES_PER_ROUND) / *radius;
    for (int k = 0; k < STAGES_PER_ROUND; k++) {
      const dgm_stage stage = {k % 2 ? DGM_SCRATCH : DGM_STATE, 0, scale, DGM_NO_SOURCES};
      DGM_TRY(engine->ops->stage(engine, &stage));
    }
    DGM_TRY(engine->ops->energy(engine, &energy));
    *radius *= pow(energy, 0.5 / STAGES_PER_ROUND);
    if (round >= ROUNDS - MEASURED_ROUNDS) log_radius += log(*radius) / MEASURED_ROUNDS;
  }
  *radius = exp(log_radius);
  if (!isnormal(*radius))
    return dgm_fail(engine->context, DGM_ERR_NUMERICS,
                    "no time step could be found; check for extreme materials or element sizes");
  return DGM_OK;
}

static dgm_status measure(dgm_context *context, const dgm_system *patch, int threads,
                          dgm_spectrum *spectrum) {
  const dgm_engine_ops *ops = dgm_cpu_engine();
  dgm_plan plan = {.order = patch->reference->order, .threads = threads, .buffered_steps = 1};
  dgm_engine *engine;
  DGM_TRY(ops->plan(context, patch, &plan));
  DGM_TRY(ops->create(context, patch, &plan, &engine));
  dgm_status status = fill_with_noise(engine, patch);
  const double start = omp_get_wtime();
  if (status == DGM_OK) status = iterate(engine, &spectrum->radius);
  spectrum->seconds_per_slot =
      (omp_get_wtime() - start) / (ROUNDS * STAGES_PER_ROUND) / patch->groups[0].count;
  ops->destroy(engine);
  return status;
}

dgm_status dgm_estimate_spectrum(dgm_context *context, const dgm_system *system, int threads,
                                 dgm_spectrum *spectrum) {
  dgm_system patch;
  dgm_status status = dgm_cut_stiffest_patch(context, system, &patch, spectrum->stiffest);
  if (status == DGM_OK) {
    spectrum->radius = dgm_stiffness(system, spectrum->stiffest[0]);
    status = measure(context, &patch, threads, spectrum);
  }
  dgm_system_free(&patch);
  return status;
}
