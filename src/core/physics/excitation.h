/* All that drives the fields: fixed current distributions, each times a signal. */
#ifndef DGM_PHYSICS_EXCITATION_H
#define DGM_PHYSICS_EXCITATION_H

#include "core/base/hash_map.h"
#include "core/element/reference.h"
#include "core/physics/incidence.h"
#include "core/physics/problem.h"

/* The part of one distribution that lies in one cell. */
typedef struct dgm_current {
  int32_t element, half, signal;
  bool is_magnetic; /* Then it is M, in dH/dt = -M / mu. */
} dgm_current;

typedef struct dgm_excitation {
  double band[2]; /* The problem's band, or the one chosen in its place; zeros if neither. */
  int signal_count;
  /* Ready to evaluate, with arrays that are borrowed from the problem. The sources' own come first.
   */
  dgm_waveform *signals;
  double *lags; /* [signal]: its value at the time t is its waveform's at t - lag. */
  int64_t current_count;
  dgm_current *currents;
  /* [current][node][component], with room for most_nodes: the integral over the
   * cell of the current density, per unit of its signal, dotted with the gradient of that reference
   * coordinate and times that node's basis function. */
  double *moments;
  int most_nodes;
  int64_t current_capacity;
  dgm_hash_map places; /* Of the currents, which all differ. */
  dgm_incidence incidence;
} dgm_excitation;

/* Release the result with dgm_excitation_free(), on failure too. */
dgm_status dgm_excitation_build(const dgm_problem *problem, const dgm_assignment *assignment,
                                const dgm_references *references, dgm_excitation *excitation);
void dgm_excitation_free(dgm_excitation *excitation);

/* Appends a signal, whose index is then signal_count - 1. A pulse is fitted to the excitation's
 * band, and is an error without one. */
dgm_status dgm_excitation_add_signal(dgm_context *context, dgm_excitation *excitation,
                                     const dgm_waveform *waveform);

/* Appends a source's signal once more, that many seconds later. That of a host is an error. */
dgm_status dgm_excitation_add_lagged(dgm_context *context, dgm_excitation *excitation, int source,
                                     double lag);

/* Adds moments [node][component] to a current, which may be new, given its cell's nodes. */
dgm_status dgm_excitation_add_current(dgm_context *context, dgm_excitation *excitation,
                                      dgm_current current, int nodes, const double *moments);

#endif
