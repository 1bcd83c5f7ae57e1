#include "core/physics/source.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/problem.h"
#include "core/physics/waveform.h"

dgm_status dgm_check_vector(dgm_context *context, const char *what, const double vector[3]) {
  const double *v = vector;
  if (!v) return dgm_fail(context, DGM_ERR_INPUT, "the %s is null", what);
  if (!isfinite(v[0]) || !isfinite(v[1]) || !isfinite(v[2]))
    return dgm_fail(context, DGM_ERR_INPUT, "the %s is (%g, %g, %g); give three finite numbers",
                    what, v[0], v[1], v[2]);
  return DGM_OK;
}

dgm_status dgm_unit_vector(dgm_context *context, const char *what, const double vector[3],
                           double unit[3]) {
  DGM_TRY(dgm_check_vector(context, what, vector));
  const double largest = fmax(fmax(fabs(vector[0]), fabs(vector[1])), fabs(vector[2]));
  if (largest == 0)
    return dgm_fail(context, DGM_ERR_INPUT, "the %s is zero; give a vector such as (0, 0, 1)",
                    what);
  for (int x = 0; x < 3; x++) unit[x] = vector[x] / largest; /* Its square may overflow. */
  const double length = dgm_norm(unit);
  for (int x = 0; x < 3; x++) unit[x] /= length;
  return DGM_OK;
}

void dgm_source_free(dgm_source *source) {
  free(source->name);
  free(source->layout);
  dgm_waveform_free(&source->waveform);
}

dgm_status dgm_name_source(const dgm_problem *problem, int source, dgm_status status) {
  if (status != DGM_OK)
    dgm_prefix_message(problem->context, "source \"%.100s\"", problem->sources[source].name);
  return status;
}

static dgm_status append(dgm_problem *problem, const char *name, const dgm_waveform *waveform,
                         dgm_source *source) {
  dgm_context *context = problem->context;
  for (int s = 0; s < problem->source_count; s++)
    if (strcmp(problem->sources[s].name, name) == 0)
      return dgm_fail(context, DGM_ERR_INPUT, "the name is already taken; give each its own");
  source->name = dgm_copy_text(context, name);
  if (!source->name) return DGM_ERR_MEMORY;
  DGM_TRY(dgm_waveform_copy(context, waveform, &source->waveform));
  DGM_TRY(dgm_waveform_top_frequency(context, waveform, &source->top_frequency));
  dgm_source *grown =
      dgm_reallocate(context, problem->sources, problem->source_count + 1, sizeof *grown);
  if (!grown) return DGM_ERR_MEMORY;
  problem->sources = grown;
  grown[problem->source_count++] = *source;
  return DGM_OK;
}

dgm_status dgm_problem_add_source(dgm_problem *problem, const char *name,
                                  const dgm_source_kind *kind, dgm_layout_fn *lay_out,
                                  const void *arguments, const dgm_waveform *waveform) {
  if (!problem) return DGM_ERR_STATE;
  if (!name || !name[0])
    return dgm_fail(problem->context, DGM_ERR_INPUT, "a source has no name; give it one");
  const dgm_waveform pulse = {.kind = DGM_WAVEFORM_PULSE, .amplitude = 1};
  dgm_source source = {.kind = kind};
  dgm_status status = lay_out(problem, arguments, &source.layout);
  if (status == DGM_OK) status = append(problem, name, waveform ? waveform : &pulse, &source);
  if (status != DGM_OK) {
    dgm_source_free(&source);
    dgm_prefix_message(problem->context, "source \"%.100s\"", name);
  }
  return status;
}

double dgm_problem_top_frequency(const dgm_problem *problem) {
  double top = problem->band[1];
  for (int s = 0; s < problem->source_count; s++)
    top = fmax(top, problem->sources[s].top_frequency);
  return top;
}
