#include "core/physics/requests.h"

#include <stdlib.h>
#include <string.h>

#include "core/physics/groups.h"
#include "core/physics/problem.h"

enum { DEFAULT_FREQUENCIES = 51, LONGEST_LIST = 10000 };

const char *const dgm_output_names[DGM_OUTPUTS] = {"rcs", "cross_sections", "far_field", "flux"};

dgm_status dgm_check_output(dgm_context *context, dgm_output output) {
  if ((unsigned)output < DGM_OUTPUTS) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT, "%d is not an output; use a DGM_OUTPUT constant",
                  (int)output);
}

static void free_request(dgm_request *request) {
  free(request->frequencies.values);
  free(request->thetas.values);
  free(request->phis.values);
}

void dgm_requests_free(dgm_requests *requests) {
  for (int output = 0; output < DGM_OUTPUTS; output++) free_request(&requests->outputs[output]);
  for (int64_t i = 0; i < requests->fluxes.count; i++) free(requests->fluxes.items[i].name);
  free(requests->fluxes.items);
}

static dgm_status copy_list(dgm_context *context, const char *what, int count, const double *values,
                            dgm_sweep_list *list) {
  if (count == 0) return DGM_OK;
  if (count < 0 || count > LONGEST_LIST || !values)
    return dgm_fail(context, DGM_ERR_INPUT, "the list of %s %s %d values; give up to %d", what,
                    values ? "has" : "is null, but should have", count, LONGEST_LIST);
  DGM_TRY(DGM_NEW(context, list->values, count));
  memcpy(list->values, values, sizeof *values * count);
  list->count = count;
  return DGM_OK;
}

static dgm_status check_angles(dgm_context *context, const char *name, const dgm_sweep_list *list) {
  for (int i = 0; i < list->count; i++)
    if (!(fabs(dgm_sweep_value(list, i)) <= 360))
      return dgm_fail(context, DGM_ERR_INPUT, "%s is %g; give degrees from -360 to 360", name,
                      dgm_sweep_value(list, i));
  return DGM_OK;
}

static dgm_status check_request(dgm_context *context, const dgm_request *request) {
  for (int i = 0; i < request->frequencies.count; i++) {
    const double frequency = request->frequencies.values[i];
    if (!(frequency > 0 && isfinite(frequency)))
      return dgm_fail(context, DGM_ERR_INPUT,
                      "a frequency is %g Hz, but must be positive and finite", frequency);
  }
  DGM_TRY(check_angles(context, "theta", &request->thetas));
  return check_angles(context, "phi", &request->phis);
}

dgm_status dgm_problem_request_output(dgm_problem *problem, dgm_output output, int frequency_count,
                                      const double *frequencies, int theta_count,
                                      const double *thetas, int phi_count, const double *phis) {
  if (!problem) return DGM_ERR_STATE;
  dgm_context *context = problem->context;
  DGM_TRY(dgm_check_output(context, output));
  if (!dgm_output_has_directions(output) && (theta_count || phi_count))
    return dgm_fail(context, DGM_ERR_INPUT, "%s has no directions; give no theta and no phi",
                    dgm_output_names[output]);
  dgm_request request = {
      .is_wanted = true, .thetas = {.count = 37, .step = 5}, .phis = {.count = 2, .step = 90}};
  dgm_status status =
      copy_list(context, "frequencies", frequency_count, frequencies, &request.frequencies);
  if (status == DGM_OK) status = copy_list(context, "theta", theta_count, thetas, &request.thetas);
  if (status == DGM_OK) status = copy_list(context, "phi", phi_count, phis, &request.phis);
  if (status == DGM_OK) status = check_request(context, &request);
  free_request(status == DGM_OK ? &problem->requests.outputs[output] : &request);
  if (status == DGM_OK) problem->requests.outputs[output] = request;
  return status;
}

dgm_status dgm_problem_add_flux(dgm_problem *problem, const char *name, const char *surface) {
  if (!problem) return DGM_ERR_STATE;
  dgm_context *context = problem->context;
  dgm_requests *requests = &problem->requests;
  if (!name || !name[0] || !surface)
    return dgm_fail(context, DGM_ERR_INPUT, "a flux needs a name and a surface; give it both");
  bool is_taken = strcmp(name, "frequency") == 0;
  for (int64_t i = 0; i < requests->fluxes.count; i++)
    is_taken |= strcmp(name, requests->fluxes.items[i].name) == 0;
  if (is_taken)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the fluxes already have a column \"%.100s\"; give each its own name", name);
  dgm_flux_request flux = {0};
  DGM_TRY(dgm_group_find(problem->mesh, DGM_SURFACE, surface, &flux.surface));
  DGM_TRY(DGM_GROW(context, requests->fluxes.items, requests->fluxes.capacity,
                   requests->fluxes.count + 1));
  flux.name = dgm_copy_text(context, name);
  if (!flux.name) return DGM_ERR_MEMORY;
  requests->fluxes.items[requests->fluxes.count++] = flux;
  requests->outputs[DGM_OUTPUT_FLUX].is_wanted = true;
  return DGM_OK;
}

dgm_request dgm_problem_request(const dgm_problem *problem, dgm_output output) {
  dgm_request request = problem->requests.outputs[output];
  if (!dgm_output_has_directions(output))
    request.thetas = request.phis = (dgm_sweep_list){.count = 1};
  const double high = problem->band[1];
  const double low = problem->band[0] > 0 ? problem->band[0] : high / DEFAULT_FREQUENCIES;
  if (request.is_wanted && request.frequencies.count == 0 && high > 0)
    request.frequencies = (dgm_sweep_list){.count = DEFAULT_FREQUENCIES,
                                           .first = low,
                                           .step = (high - low) / (DEFAULT_FREQUENCIES - 1)};
  return request;
}
