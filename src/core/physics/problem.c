#include "core/physics/problem.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/waveform.h"

static dgm_status allocate_choices(const dgm_mesh *mesh, dgm_choices *choices) {
  DGM_TRY(DGM_NEW(mesh->context, choices->materials, 1 + mesh->region_count));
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

static void free_dipole(dgm_dipole *dipole) {
  free(dipole->site.name);
  dgm_waveform_free(&dipole->waveform);
}

void dgm_problem_destroy(dgm_problem *problem) {
  if (!problem) return;
  for (int d = 0; d < problem->dipole_count; d++) free_dipole(&problem->dipoles[d]);
  for (int p = 0; p < problem->probe_count; p++) free(problem->probes[p].name);
  free(problem->dipoles);
  free(problem->probes);
  free(problem->choices.materials);
  free(problem->choices.material_of);
  free(problem->choices.boundaries);
  free(problem->choices.boundary_of);
  dgm_passages_free(&problem->choices.passages);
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

static dgm_status check_vector(dgm_context *context, const char *what, const double v[3]) {
  if (!v) return dgm_fail(context, DGM_ERR_INPUT, "the %s is null", what);
  if (!isfinite(v[0]) || !isfinite(v[1]) || !isfinite(v[2]))
    return dgm_fail(context, DGM_ERR_INPUT, "the %s is (%g, %g, %g); give three finite numbers",
                    what, v[0], v[1], v[2]);
  return DGM_OK;
}

static dgm_status normalise(dgm_context *context, const double direction[3], double unit[3]) {
  DGM_TRY(check_vector(context, "direction", direction));
  const double largest = fmax(fmax(fabs(direction[0]), fabs(direction[1])), fabs(direction[2]));
  if (largest == 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the direction is zero; give a vector along the current, such as (0, 0, 1)");
  for (int x = 0; x < 3; x++) unit[x] = direction[x] / largest; /* Its square may overflow. */
  const double length = dgm_norm(unit);
  for (int x = 0; x < 3; x++) unit[x] /= length;
  return DGM_OK;
}

static dgm_status place_site(dgm_problem *problem, const char *name, const double at[3],
                             dgm_site *site) {
  DGM_TRY(check_vector(problem->context, "position", at));
  DGM_TRY(dgm_mesh_locate(problem->mesh, at, &site->element));
  memcpy(site->at, at, sizeof site->at);
  site->name = dgm_copy_text(problem->context, name);
  return site->name ? DGM_OK : DGM_ERR_MEMORY;
}

static dgm_status fail_repeated(dgm_context *context) {
  return dgm_fail(context, DGM_ERR_INPUT, "the name is already taken; give each its own");
}

static dgm_status append_dipole(dgm_problem *problem, const char *name, const double at[3],
                                const double direction[3], const dgm_waveform *waveform,
                                dgm_dipole *dipole) {
  dgm_context *context = problem->context;
  for (int d = 0; d < problem->dipole_count; d++)
    if (strcmp(problem->dipoles[d].site.name, name) == 0) return fail_repeated(context);
  DGM_TRY(normalise(context, direction, dipole->direction));
  DGM_TRY(place_site(problem, name, at, &dipole->site));
  DGM_TRY(dgm_waveform_copy(context, waveform, &dipole->waveform));
  DGM_TRY(dgm_waveform_top_frequency(context, waveform, &dipole->top_frequency));
  dgm_dipole *grown =
      dgm_reallocate(context, problem->dipoles, problem->dipole_count + 1, sizeof *grown);
  if (!grown) return DGM_ERR_MEMORY;
  problem->dipoles = grown;
  grown[problem->dipole_count++] = *dipole;
  return DGM_OK;
}

dgm_status dgm_problem_add_dipole(dgm_problem *problem, const char *name, const double at[3],
                                  const double direction[3], const dgm_waveform *waveform) {
  if (!problem) return DGM_ERR_STATE;
  if (!name || !name[0])
    return dgm_fail(problem->context, DGM_ERR_INPUT, "a source has no name; give it one");
  const dgm_waveform pulse = {.kind = DGM_WAVEFORM_PULSE, .amplitude = 1};
  dgm_dipole dipole = {0};
  const dgm_status status =
      append_dipole(problem, name, at, direction, waveform ? waveform : &pulse, &dipole);
  if (status != DGM_OK) {
    free_dipole(&dipole);
    dgm_prefix_message(problem->context, "source \"%.100s\"", name);
  }
  return status;
}

static dgm_status append_probe(dgm_problem *problem, const char *name, const double at[3]) {
  for (int p = 0; p < problem->probe_count; p++)
    if (strcmp(problem->probes[p].name, name) == 0) return fail_repeated(problem->context);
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
