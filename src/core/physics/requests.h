/* The outputs over frequency that the user has asked for. */
#ifndef DGM_PHYSICS_REQUESTS_H
#define DGM_PHYSICS_REQUESTS_H

#include "core/base/list.h"
#include "dgmaxwell/spectra.h"

enum { DGM_OUTPUTS = DGM_OUTPUT_FLUX + 1 };

extern const char *const dgm_output_names[DGM_OUTPUTS];

/* A list that is given, or else `count` equal steps from `first`. */
typedef struct dgm_sweep_list {
  int count;
  double *values;
  double first, step;
} dgm_sweep_list;

static inline double dgm_sweep_value(const dgm_sweep_list *list, int i) {
  return list->values ? list->values[i] : list->first + i * list->step;
}

typedef struct dgm_request {
  bool is_wanted;
  dgm_sweep_list frequencies; /* Empty if they are to come from the band. */
  dgm_sweep_list thetas, phis;
} dgm_request;

typedef struct dgm_flux_request {
  char *name;
  int surface;
} dgm_flux_request;

typedef struct dgm_requests {
  dgm_request outputs[DGM_OUTPUTS];
  DGM_LIST(dgm_flux_request) fluxes;
} dgm_requests;

static inline bool dgm_output_has_directions(dgm_output output) {
  return output == DGM_OUTPUT_RCS || output == DGM_OUTPUT_FAR_FIELD;
}

dgm_status dgm_check_output(dgm_context *context, dgm_output output);

/* With the default frequencies filled in; there are none without a band. It borrows the lists. */
dgm_request dgm_problem_request(const dgm_problem *problem, dgm_output output);

void dgm_requests_free(dgm_requests *requests);

#endif
