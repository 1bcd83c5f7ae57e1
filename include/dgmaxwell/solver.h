/** The solver: plan, allocate once, then step from your own time loop. */
#ifndef DGMAXWELL_SOLVER_H
#define DGMAXWELL_SOLVER_H

#include "dgmaxwell/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_LIMITING_ELEMENTS = 3 };

typedef enum dgm_backend {
  DGM_BACKEND_AUTO = 0, /**< A usable GPU, else the CPU. */
  DGM_BACKEND_CPU = 1,
  DGM_BACKEND_GPU = 2,
} dgm_backend;

typedef enum dgm_kernel {
  DGM_KERNEL_AUTO = 0,   /**< The faster of those that the device can run. */
  DGM_KERNEL_FUSED = 1,  /**< One kernel a stage; the CPU's only kind. */
  DGM_KERNEL_CUBLAS = 2, /**< Flux and update kernels around cuBLAS products; any GPU. */
} dgm_kernel;

typedef enum dgm_precision { DGM_DOUBLE = 0, DGM_SINGLE = 1 } dgm_precision;

/** Zero is the default of every member. */
typedef struct dgm_options {
  dgm_backend backend;
  dgm_kernel kernel;
  dgm_precision precision;
  int threads;        /**< CPU threads; by default, OpenMP's choice. */
  int buffered_steps; /**< Rows that the probes' buffer holds; by default, about a thousand. */
  double time_step;   /**< By default, close to the stability limit. A longer one is refused. */
  int device_fields; /**< Not 0: keep what a GPU needs to take fields and currents in its arrays. */
} dgm_options;

/** What the solver will do, known before it allocates. */
typedef struct dgm_plan {
  dgm_backend backend; /**< Never AUTO. */
  dgm_kernel kernel;   /**< Never AUTO. */
  dgm_precision precision;
  int order, threads, nodes_per_element, probes, buffered_steps;
  int history_steps; /**< How far back plane waves look up their signals; 0 without any. */
  /** The nodes of each dgm_shape in the mesh, or 0. `nodes_per_element` is the largest of these. */
  int shape_nodes[4];
  int64_t elements, unknowns;
  int64_t planned_bytes;   /**< All that dgm_solver_allocate() takes, on the GPU or the CPU. */
  int64_t workspace_bytes; /**< The part of that which does not grow with the mesh. */
  double time_step;
  double stability_limit;  /**< The longest step that is estimated to be stable. */
  double seconds_per_step; /**< A rough forecast of the wall time. */
  /** The mesh's own numbers of the elements that limit the step most; -1 where it has too few. */
  int64_t limiting_elements[DGM_LIMITING_ELEMENTS];
  double limiting_centres[DGM_LIMITING_ELEMENTS][3];
  int device_number; /**< CUDA's number of the GPU; -1 on the CPU, or if there is none here. */
  int device_fields; /**< As asked for; 0 on the CPU. */
  char device[128];  /**< The GPU's name, or the CPU's instruction set. */
} dgm_plan;

typedef struct dgm_solver dgm_solver;

/** Receives `count` rows of samples: the time, then Ex, Ey, Ez, Hx, Hy, Hz of each probe, or
 *  an operator's recorded unknowns. */
typedef void (*dgm_samples_fn)(void *user, int64_t count, const double *rows);

/** Check and discretise the problem, choose the time step and plan the memory. This allocates no
 *  fields, and a build with CUDA can plan for a GPU that is not there.
 *  @param problem  Borrowed, and not to be changed while the solver lives.
 *  @param options  NULL for the defaults. */
DGM_API dgm_status dgm_solver_create(const dgm_problem *problem, const dgm_options *options,
                                     dgm_solver **solver);
DGM_API void dgm_solver_destroy(dgm_solver *solver);

DGM_API dgm_status dgm_solver_get_plan(const dgm_solver *solver, dgm_plan *plan);

/** Take the planned memory, with all fields zero. Every call below needs this first. */
DGM_API dgm_status dgm_solver_allocate(dgm_solver *solver);

/** Take classical RK4 steps. This allocates nothing, and waits for the GPU only once every
 *  `buffered_steps`. If the probes' samples would overflow their buffer and no sink is set, it
 *  takes no step and returns DGM_ERR_STATE: no sample is ever dropped. */
DGM_API dgm_status dgm_solver_step(dgm_solver *solver, int64_t steps);

/** Step like dgm_solver_step() when there are sources of the waveform DGM_WAVEFORM_HOST. This does
 *  not wait for the GPU, and keeps RK4's fourth order.
 *  @param signals     How many such sources there are; they count in the order of their adding.
 *  @param amplitudes  [steps][signals][3]: the values at each step's start, middle and end. */
DGM_API dgm_status dgm_solver_step_driven(dgm_solver *solver, int64_t steps, int signals,
                                          const double *amplitudes);

/** Evaluate the time derivative of the present fields or unknowns, with the sources as they are at
 *  `time`, for an integrator of your own. It can be read until the next step or evaluation.
 *  @param amplitudes  [signals]: of the sources with the waveform DGM_WAVEFORM_HOST. */
DGM_API dgm_status dgm_solver_evaluate_rates(dgm_solver *solver, double time, int signals,
                                             const double *amplitudes);

/** Wait until the steps taken so far are done. */
DGM_API dgm_status dgm_solver_synchronize(dgm_solver *solver);

/** The steps taken and the time reached. Either pointer may be NULL. */
DGM_API dgm_status dgm_solver_get_time(const dgm_solver *solver, int64_t *steps, double *seconds);

/** The stored electromagnetic energy, in joules. */
DGM_API dgm_status dgm_solver_get_energy(dgm_solver *solver, double *joules);

/** The most memory that the back end has held, in bytes. */
DGM_API dgm_status dgm_solver_get_peak_bytes(const dgm_solver *solver, int64_t *bytes);

/** The nodes of `count` elements from `first`, in the mesh's element order.
 *  @param xyz  [count][nodes_per_element][3]. An element with fewer nodes repeats its last one; the
 *              calls below ignore those repeats when they set, and fill them when they get. */
DGM_API dgm_status dgm_solver_get_nodes(const dgm_solver *solver, int64_t first, int64_t count,
                                        double *xyz);

/** Set E (V/m) and H (A/m) at those nodes, laid out like them. NULL stands for zero. */
DGM_API dgm_status dgm_solver_set_fields(dgm_solver *solver, int64_t first, int64_t count,
                                         const double *e, const double *h);

/** Get E and H at those nodes. Either may be NULL. */
DGM_API dgm_status dgm_solver_get_fields(dgm_solver *solver, int64_t first, int64_t count,
                                         double *e, double *h);

/** Take the oldest unread samples out of the buffer.
 *  @param rows   [capacity][1 + 6 * probes], or from an operator [capacity][1 + probes], as for
 * dgm_samples_fn.
 *  @param count  The rows written; fewer than `capacity` once the buffer is empty. */
DGM_API dgm_status dgm_solver_read_samples(dgm_solver *solver, int64_t capacity, double *rows,
                                           int64_t *count);

/** Have stepping hand a full buffer to `sink`. The rest stays for dgm_solver_read_samples(). */
DGM_API dgm_status dgm_solver_set_sink(dgm_solver *solver, dgm_samples_fn sink, void *user);

#ifdef __cplusplus
}
#endif
#endif
