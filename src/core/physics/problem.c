#include "core/physics/problem.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

static dgm_status allocate_choices(const dgm_mesh *mesh, dgm_choices *choices) {
  DGM_TRY(DGM_NEW(mesh->context, choices->materials, 1 + mesh->region_count));
  DGM_TRY(DGM_NEW(mesh->context, choices->details, 1 + mesh->region_count));
  choices->material_count = 1 + mesh->region_count;
  DGM_TRY(DGM_NEW(mesh->context, choices->material_of, mesh->element_count));
  DGM_TRY(DGM_NEW(mesh->context, choices->boundaries, 1 + mesh->surface_count));
  return DGM_NEW(mesh->context, choices->boundary_of, mesh->element_count);
}

dgm_status dgm_problem_create(dgm_mesh *mesh, dgm_problem **problem) {
  if (problem) *problem = NULL;
  if (!mesh) return DGM_ERR_STATE;
  if (!problem)
    return dgm_fail(mesh->context, DGM_ERR_INPUT, "the place for the new problem is null");
  dgm_problem *p;
  DGM_TRY(DGM_NEW(mesh->context, p, 1));
  *p = (dgm_problem){.context = mesh->context, .mesh = mesh, .order = 3};
  const dgm_status status = allocate_choices(mesh, &p->choices);
  if (status == DGM_OK)
    *problem = p;
  else
    dgm_problem_destroy(p);
  return status;
}

void dgm_problem_destroy(dgm_problem *problem) {
  if (!problem) return;
  for (int s = 0; s < problem->source_count; s++) dgm_source_free(&problem->sources[s]);
  for (int p = 0; p < problem->probe_count; p++) free(problem->probes[p].name);
  free(problem->sources);
  free(problem->probes);
  for (int m = 0; m < problem->choices.material_count; m++) free(problem->choices.details[m].poles);
  free(problem->choices.details);
  free(problem->choices.materials);
  free(problem->choices.material_of);
  free(problem->choices.boundaries);
  free(problem->choices.boundary_of);
  free(problem->choices.lossy_walls.items);
  dgm_passages_free(&problem->choices.passages);
  dgm_requests_free(&problem->requests);
  free(problem);
}

dgm_status dgm_problem_set_order(dgm_problem *problem, int order) {
  if (!problem) return DGM_ERR_STATE;
  if (order < 1 || order > DGM_MAX_ORDER)
    return dgm_fail(problem->context, DGM_ERR_INPUT, "the order is %d, but must be from 1 to %d",
                    order, DGM_MAX_ORDER);
  problem->order = order;
  return DGM_OK;
}

dgm_status dgm_problem_set_band(dgm_problem *problem, double low, double high) {
  if (!problem) return DGM_ERR_STATE;
  if (!(low >= 0 && low < high && isfinite(high)))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the band is [%g, %g] Hz; give finite frequencies with 0 <= low < high", low,
                    high);
  for (int m = 0; m < problem->choices.material_count; m++)
    if (dgm_is_fitted(&problem->choices.details[m].fit) &&
        (low != problem->band[0] || high != problem->band[1]))
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "a material has been fitted to the band [%g, %g] Hz; set the band first",
                      problem->band[0], problem->band[1]);
  problem->band[0] = low;
  problem->band[1] = high;
  return DGM_OK;
}

dgm_status dgm_problem_set_end_time(dgm_problem *problem, double seconds) {
  if (!problem) return DGM_ERR_STATE;
  if (!(seconds > 0 && isfinite(seconds)))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the end time is %g s, but must be positive and finite", seconds);
  problem->end_time = seconds;
  return DGM_OK;
}

dgm_status dgm_problem_request_resonances(dgm_problem *problem) {
  if (!problem) return DGM_ERR_STATE;
  problem->wants_resonances = true;
  return DGM_OK;
}

static dgm_status place_site(dgm_problem *problem, const char *name, const double at[3],
                             dgm_site *site) {
  DGM_TRY(dgm_check_vector(problem->context, "position", at));
  DGM_TRY(dgm_mesh_locate(problem->mesh, at, &site->element));
  memcpy(site->at, at, sizeof site->at);
  site->name = dgm_copy_text(problem->context, name);
  return site->name ? DGM_OK : DGM_ERR_MEMORY;
}

static dgm_status append_probe(dgm_problem *problem, const char *name, const double at[3]) {
  for (int p = 0; p < problem->probe_count; p++)
    if (strcmp(problem->probes[p].name, name) == 0)
      return dgm_fail(problem->context, DGM_ERR_INPUT,
                      "the name is already taken; give each its own");
  dgm_site *grown =
      dgm_reallocate(problem->context, problem->probes, problem->probe_count + 1, sizeof *grown);
  if (!grown) return DGM_ERR_MEMORY;
  problem->probes = grown;
  DGM_TRY(place_site(problem, name, at, &grown[problem->probe_count]));
  problem->probe_count++;
  return DGM_OK;
}

dgm_status dgm_problem_add_probe(dgm_problem *problem, const char *name, const double at[3]) {
  if (!problem) return DGM_ERR_STATE;
  if (!name || !name[0])
    return dgm_fail(problem->context, DGM_ERR_INPUT, "a probe has no name; give it one");
  const dgm_status status = append_probe(problem, name, at);
  if (status != DGM_OK) dgm_prefix_message(problem->context, "probe \"%.100s\"", name);
  return status;
}
