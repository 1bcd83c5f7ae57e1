/** Running inside a larger simulator: its GPU, stream, memory, currents and integrator.
 *
 *  A name that starts with `d_` is an address in the memory of the solver's GPU, or in managed
 *  memory. A call that takes one only adds work to the solver's stream: it neither waits nor
 *  allocates, and cannot check the values. Keep the array until the stream has passed that work.
 *  Every call leaves the thread's current CUDA device as it found it. */
#ifndef DGMAXWELL_EMBEDDING_H
#define DGMAXWELL_EMBEDDING_H

#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_CURRENT_DEVICE = -1, DGM_BLOCK_ALIGNMENT = 256 };

/** Returns `bytes` of the plan's back end, aligned to DGM_BLOCK_ALIGNMENT; NULL to refuse. */
typedef void *(*dgm_allocate_fn)(void *user, int64_t bytes);
typedef void (*dgm_release_fn)(void *user, void *block, int64_t bytes);

/** Told the steps that are done and the time reached. It may read the solver, but not step or
 *  destroy it. Anything but 0 cancels the call that is stepping. */
typedef int (*dgm_progress_fn)(void *user, int64_t steps, double seconds);

/** The GPU, by CUDA's number, of the solvers and operators that are made from here on. By default,
 *  a solver keeps the one that is current when it is made. */
DGM_API dgm_status dgm_context_set_device(dgm_context *context, int device);

/** Have the solver work on your cudaStream_t, which must outlive it; NULL is the default stream.
 *  Call this before it is allocated. Otherwise it makes a non-blocking stream of its own. */
DGM_API dgm_status dgm_solver_set_stream(dgm_solver *solver, void *stream);
DGM_API dgm_status dgm_solver_get_stream(const dgm_solver *solver, void **stream);

/** Like dgm_solver_allocate(), in memory of yours, which must outlive the solver. After a refusal
 *  the solver can still be allocated in any way.
 *  @param block  Memory of the plan's back end, aligned to DGM_BLOCK_ALIGNMENT. It need not be
 * zero.
 *  @param bytes  At least the plan's `planned_bytes`. */
DGM_API dgm_status dgm_solver_allocate_in(dgm_solver *solver, void *block, int64_t bytes);

/** Likewise, with one call of `allocate`. The block goes to `release`, unless that is NULL, once it
 *  is refused, or once the solver is destroyed and its work is done. */
DGM_API dgm_status dgm_solver_allocate_with(dgm_solver *solver, dgm_allocate_fn allocate,
                                            dgm_release_fn release, void *user);

/** Call `progress` whenever the steps taken reach a multiple of `every`, after waiting for them. If
 *  it cancels, the stepping call or dgm_run_advance() returns DGM_CANCELLED after that very step.
 *  Nothing is lost, and going on gives the same results.
 *  @param every     0 for about ten calls a second.
 *  @param progress  NULL for none. */
DGM_API dgm_status dgm_solver_set_progress(dgm_solver *solver, int64_t every,
                                           dgm_progress_fn progress, void *user);

/** Like dgm_solver_evaluate_rates() with every source left out: the linear part alone. */
DGM_API dgm_status dgm_solver_evaluate_free_rates(dgm_solver *solver);

/* For a solver made from a mesh. Device arrays need the option `device_fields`. */

/** dgm_solver_set_fields() and dgm_solver_get_fields(), on device arrays. */
DGM_API dgm_status dgm_solver_set_device_fields(dgm_solver *solver, int64_t first, int64_t count,
                                                const double *d_e, const double *d_h);
DGM_API dgm_status dgm_solver_get_device_fields(dgm_solver *solver, int64_t first, int64_t count,
                                                double *d_e, double *d_h);

/** Get the dE/dt and dH/dt that were last evaluated, laid out like the fields. Either may be NULL.
 */
DGM_API dgm_status dgm_solver_get_field_rates(dgm_solver *solver, int64_t first, int64_t count,
                                              double *e, double *h);
DGM_API dgm_status dgm_solver_get_device_field_rates(dgm_solver *solver, int64_t first,
                                                     int64_t count, double *d_e, double *d_h);

/** Take one step with a current density J of yours, in A/m^2, at RK4's fourth order.
 *  @param elements    [count] places in the mesh's order, from `index_base`, which is 0 or 1. Those
 *                     that repeat add up, and index_base - 1 stands for none. NULL lists them all.
 *  @param start, middle, end  [count][nodes_per_element][3]: J at the nodes, at t, t + h/2, t + h.
 *  @param amplitudes  [signals][3], as for dgm_solver_step_driven(); NULL with no such signals. */
DGM_API dgm_status dgm_solver_step_with_current(dgm_solver *solver, int64_t count,
                                                const int32_t *elements, int index_base,
                                                const double *start, const double *middle,
                                                const double *end, int signals,
                                                const double *amplitudes);

/** Likewise. An entry of the list that is no element is skipped, and the next call that
 *  synchronizes or gets fields or the energy to the host returns DGM_ERR_INPUT for it. */
DGM_API dgm_status dgm_solver_step_with_device_current(dgm_solver *solver, int64_t count,
                                                       const int32_t *d_elements, int index_base,
                                                       const double *d_start,
                                                       const double *d_middle, const double *d_end,
                                                       int signals, const double *amplitudes);

/* For a solver made from an operator. Ranges are as in dgm_solver_set_unknowns(). */

DGM_API dgm_status dgm_solver_set_device_unknowns(dgm_solver *solver, int field, int64_t first,
                                                  int64_t count, const double *d_values);
DGM_API dgm_status dgm_solver_get_device_unknowns(dgm_solver *solver, int field, int64_t first,
                                                  int64_t count, double *d_values);
DGM_API dgm_status dgm_solver_get_device_rates(dgm_solver *solver, int field, int64_t first,
                                               int64_t count, double *d_values);

/** Take one step with a term of yours added to du/dt in a range of one field, at fourth order. For
 *  a current, that is minus the inverse mass matrix times its moments.
 *  @param start, middle, end  [count]: the term at t, t + h/2 and t + h. */
DGM_API dgm_status dgm_solver_step_forced(dgm_solver *solver, int field, int64_t first,
                                          int64_t count, const double *start, const double *middle,
                                          const double *end, int signals, const double *amplitudes);
DGM_API dgm_status dgm_solver_step_device_forced(dgm_solver *solver, int field, int64_t first,
                                                 int64_t count, const double *d_start,
                                                 const double *d_middle, const double *d_end,
                                                 int signals, const double *amplitudes);

#ifdef __cplusplus
}
#endif
#endif
