/* The table of the signals' amplitudes in each stage, so that no kernel evaluates a waveform. */
#ifndef DGM_STEPPING_AMPLITUDES_H
#define DGM_STEPPING_AMPLITUDES_H

#include "core/stepping/solver.h"

/* Those of the kind DGM_WAVEFORM_HOST. */
int dgm_count_host_signals(const dgm_solver *solver);

/* DGM_ERR_STATE if the solver cannot step without the host's amplitudes. */
dgm_status dgm_check_no_host_signals(const dgm_solver *solver);

/* Checks a user's array [steps][signals][times]. */
dgm_status dgm_check_host_amplitudes(const dgm_solver *solver, int64_t steps, int signals,
                                     int times, const double *amplitudes);

/* Sees to it that the engine has the next step's rows, which start at `*row`; if they
 * and their history are all zero, that is DGM_NO_SOURCES.
 * `host` is [host signal][start, middle, end], or NULL if there is no such signal. */
dgm_status dgm_send_amplitudes(dgm_solver *solver, const double *host, int *row);

/* Likewise the one row of f(time), per second. `host` is [host signal]. */
dgm_status dgm_send_rate_amplitudes(dgm_solver *solver, double time, const double *host, int *row);

#endif
