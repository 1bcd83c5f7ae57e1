/* The solver's parts, for the monitors that work on it. */
#ifndef DGM_STEPPING_SOLVER_H
#define DGM_STEPPING_SOLVER_H

#include "core/monitors/probes.h"
#include "core/scheme/discretisation.h"
#include "core/stepping/engine.h"

struct dgm_solver {
  dgm_context *context;
  dgm_discretisation discretisation;
  dgm_plan plan;
  const dgm_engine_ops *ops;
  dgm_engine *engine; /* NULL until allocated. */
  int64_t steps;
  double *amplitudes; /* The host's copy of the engine's table. */
  dgm_probes probes;
  double *transfer; /* DGM_TRANSFER_VALUES on their way to or from the engine. */
};

/* DGM_ERR_STATE, with the remedy, unless the solver exists and is allocated. */
dgm_status dgm_solver_check_ready(const dgm_solver *solver);

#endif
