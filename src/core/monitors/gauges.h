/* The fields as a bounded list of numbers, whatever the mesh's size. Each channel is linear in the
 * fields, and the stored energy and the losses are weighted sums of their squares. */
#ifndef DGM_MONITORS_GAUGES_H
#define DGM_MONITORS_GAUGES_H

#include <complex.h>

#include "core/base/list.h"
#include "core/stepping/solver.h"

/* What a channel's square adds to each integral over the mesh, in the system's units. */
typedef struct dgm_channel {
  double field;    /* E^2 */
  double stored;   /* eps E^2. A mode keeps as much in H, so this is its whole energy. */
  double absorbed; /* The power that conductors and absorbing faces take. */
  double damped;   /* The power that the scheme's penalty on jumps takes. */
  /* If its cell has poles or tensors, which add to those: it is this axis of three in a row. */
  const dgm_details *details;
  int axis;
  double skin; /* On a conductor, its resistance over the cell's impedance at 1 rad/s. */
} dgm_channel;

/* The cells of one shape that are read. */
typedef struct dgm_gauged_cells {
  int32_t count;
  int32_t *slots;
  double *values; /* [count][a slot's coefficients] */
} dgm_gauged_cells;

typedef struct dgm_gauges {
  dgm_solver *solver;
  int64_t count, capacity;
  dgm_channel *channels; /* Those in volumes, then those on faces. */
  bool is_complete;      /* Every element has gauges. */
  int degree;            /* Of the moments that are read. */
  dgm_gauged_cells cells[DGM_CELL_SHAPES];
  double *volume_patterns[DGM_CELL_SHAPES];
  DGM_LIST(struct dgm_volume_gauge) volumes;
  DGM_LIST(struct dgm_face_gauge) faces;
} dgm_gauges;

/* The solver need not be allocated. Release the result with dgm_gauges_free(), on failure too. */
dgm_status dgm_gauges_place(dgm_solver *solver, dgm_gauges *gauges);
void dgm_gauges_free(dgm_gauges *gauges);

/* Waits for the engine, and reads every channel of its state. */
dgm_status dgm_gauges_read(dgm_gauges *gauges, double *readings);

/* What a channel adds to each integral in a mode that goes with exp(s t), s being in SI units. The
 * amplitudes of consecutive channels are `stride` apart. */
dgm_channel dgm_gauges_weigh(const dgm_gauges *gauges, int64_t index, double complex s,
                             const double complex *amplitudes, int64_t stride);

/* The rate at which a field in that channel alone would be absorbed. */
double dgm_gauges_loss_rate(const dgm_gauges *gauges, int64_t index, double complex s);

/* The norm of the difference between two readings. NULL stands for no field. */
double dgm_gauges_distance(const dgm_gauges *gauges, const double *readings, const double *from);

#endif
