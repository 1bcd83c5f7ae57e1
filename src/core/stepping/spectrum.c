#include "core/stepping/spectrum.h"

#include "core/base/numbers.h"
#include "core/stepping/patch.h"
#include "core/stepping/plan.h"

static dgm_status fill_with_noise(dgm_engine *engine, const dgm_system *system) {
  const int64_t values = dgm_system_slot_values(system);
  double noise[6 * DGM_MAX_NODES];
  for (int32_t slot = 0; slot < system->groups[0].count; slot++) {
    for (int i = 0; i < values; i++) noise[i] = dgm_noise(slot * values + i);
    DGM_TRY(dgm_cpu_mesh_ops()->scatter(engine, 1, &slot, noise));
  }
  return DGM_OK;
}

static dgm_status measure(dgm_context *context, const dgm_system *patch, int threads,
                          dgm_spectrum *spectrum) {
  const dgm_mesh_ops *ops = dgm_cpu_mesh_ops();
  dgm_plan plan = {.order = patch->reference->order, .threads = threads, .buffered_steps = 1};
  dgm_engine *engine;
  DGM_TRY(ops->plan(context, patch, &plan));
  DGM_TRY(ops->create(context, patch, &plan, &engine));
  dgm_status status = fill_with_noise(engine, patch);
  double seconds = 0;
  if (status == DGM_OK) status = dgm_iterate_radius(engine, &spectrum->radius, &seconds);
  spectrum->seconds_per_slot = seconds / patch->groups[0].count;
  engine->ops->destroy(engine);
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
