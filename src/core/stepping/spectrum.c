#include "core/stepping/spectrum.h"

#include "core/base/numbers.h"
#include "core/scheme/assembly.h"
#include "core/stepping/patch.h"
#include "core/stepping/plan.h"

static dgm_status fill_with_noise(dgm_engine *engine, const dgm_system *system) {
  double noise[6 * DGM_MAX_NODES];
  uint64_t seed = 0;
  for (const dgm_part *part = system->parts; part < system->parts + DGM_CELL_SHAPES; part++)
    for (const dgm_group *group = part->groups; group < part->groups + DGM_GROUPS; group++)
      for (int32_t slot = group->first; slot < group->first + group->count; slot++) {
        for (int i = 0; i < dgm_part_slot_values(part); i++) noise[i] = dgm_noise(seed++);
        DGM_TRY(dgm_cpu_mesh_ops()->scatter(engine, part->reference->shape, 1, &slot, noise));
      }
  return DGM_OK;
}

static dgm_status measure(dgm_context *context, const dgm_system *patch, int threads,
                          dgm_spectrum *spectrum) {
  const dgm_mesh_ops *ops = dgm_cpu_mesh_ops();
  dgm_plan plan = {.order = patch->order, .threads = threads, .buffered_steps = 1};
  dgm_engine *engine;
  DGM_TRY(ops->plan(context, patch, &plan));
  DGM_TRY(ops->create(context, patch, &plan, (dgm_loan){0}, &engine));
  dgm_status status = fill_with_noise(engine, patch);
  double seconds = 0;
  if (status == DGM_OK) status = dgm_iterate_radius(engine, &spectrum->radius, &seconds);
  spectrum->seconds_per_unknown = seconds / (double)dgm_system_unknowns(patch);
  engine->ops->destroy(engine);
  return status;
}

dgm_status dgm_estimate_spectrum(const dgm_discretisation *discretisation, int threads,
                                 dgm_spectrum *spectrum) {
  dgm_assembly patch = {0};
  dgm_status status = dgm_cut_stiffest_patch(discretisation, &patch, spectrum);
  if (status == DGM_OK)
    status = measure(discretisation->problem->context, &patch.system, threads, spectrum);
  dgm_assembly_free(&patch);
  return status;
}
