/* The solver's parts. All but the last few members serve any linear system y' = L y + f(t). */
#ifndef DGM_STEPPING_SOLVER_H
#define DGM_STEPPING_SOLVER_H

#include "core/monitors/probes.h"
#include "core/monitors/spectra.h"
#include "core/scheme/discretisation.h"
#include "core/stepping/mesh_engine.h"

/* What depends on where the equations come from: a mesh, or a host's operator. */
typedef struct dgm_solver_kind {
  /* Makes the planned engine. On failure nothing is left to destroy. */
  dgm_status (*create_engine)(dgm_solver *solver, dgm_engine **engine);

  /* Turns `count` of the engine's rows of samples into the user's, which lie `stride` apart. */
  void (*convert_samples)(const dgm_solver *solver, int count, const double *samples, double *rows,
                          int64_t stride);

  /* Releases what the kind has put into the solver, which may be half built. */
  void (*release)(dgm_solver *solver);
} dgm_solver_kind;

struct dgm_solver {
  dgm_context *context;
  const dgm_solver_kind *kind;
  double seconds; /* The system's unit of time. */
  int signal_count;
  const dgm_waveform *signals;
  const double *lags;    /* [signal], or NULL if none lags. */
  int64_t sample_values; /* In a row, without the time. */

  dgm_plan plan;
  dgm_loan loan;
  dgm_release_fn release; /* Of the loan's block; or NULL. */
  dgm_progress_fn progress;
  void *release_user, *progress_user;
  int64_t progress_every;
  bool is_stepping;
  bool has_given_step; /* The user chose the time step, and so can shorten it. */
  dgm_engine *engine;  /* NULL until allocated. */
  int64_t steps;
  double *amplitudes;  /* The host's copy of the engine's table. */
  int64_t silent_from; /* The first step that no amplitude so far reaches. */
  bool holds_rate;     /* The scratch vector is as an evaluation of the rates left it. */
  dgm_probes probes;
  double *transfer; /* DGM_TRANSFER_VALUES on their way to or from the engine. */

  /* Zero unless the solver was made from a mesh. */
  dgm_discretisation discretisation;
  const dgm_mesh_ops *mesh_ops;
  dgm_spectra spectra;

  /* NULL unless it was made from an operator. */
  struct dgm_operator_system *operator_system;
};

typedef enum dgm_location { DGM_ON_HOST, DGM_ON_DEVICE } dgm_location;

/* A host's own part of f, for one step. */
typedef struct dgm_host_term {
  dgm_location where;
  const double *values[3]; /* At the start, the middle and the end. */
  const void *place;       /* Tells `add` what they belong to. */
  dgm_status (*add)(dgm_solver *solver, const struct dgm_host_term *term, dgm_vector vector,
                    const dgm_blend *blend);
} dgm_host_term;

/* One step of an allocated solver. This checks the user's amplitudes, but not the term. */
dgm_status dgm_solver_step_with_term(dgm_solver *solver, const dgm_host_term *term, int signals,
                                     const double *amplitudes);

/* Checks the options and starts a solver. The caller fills in the members up to the plan. */
dgm_status dgm_solver_new(dgm_context *context, const dgm_solver_kind *kind,
                          const dgm_options *options, dgm_solver **solver);

/* DGM_ERR_STATE, with the remedy, unless the solver exists and is allocated. */
dgm_status dgm_solver_check_ready(const dgm_solver *solver);

/* Likewise, unless an allocated solver holds rates. */
dgm_status dgm_solver_check_rates(const dgm_solver *solver);

/* DGM_ERR_STATE, naming `call`, unless the solver exists and was made from a mesh. */
dgm_status dgm_solver_check_mesh(const dgm_solver *solver, const char *call);

#endif
