/* The gauges' history once the sources have ended, at the lowest rate that keeps one band apart
 * from all else in the fields. If they hold much else, a band-pass filter removes it first. */
#ifndef DGM_MONITORS_RECORD_H
#define DGM_MONITORS_RECORD_H

#include "core/monitors/gauges.h"
#include "core/monitors/harmonic.h"

/* Harmonic inversion of so many takes some seconds, and 300 MB. */
enum { DGM_MOST_SAMPLES = 2048 };

/* In cycles per step. The scheme damps a wave of more than a radian a step within a few periods. */
#define DGM_HIGHEST_FREQUENCY 0.16

/* Frequencies are in cycles per step, and times in steps. */
typedef struct dgm_record_request {
  double band[2];
  double cutoff;   /* The fields hold nothing above this; infinite if that is not known. */
  double duration; /* A guess at the length of record that resolves the band's modes. */
  int64_t start;
} dgm_record_request;

typedef struct dgm_record_plan {
  int64_t start, stride; /* The gauges are read at `start`, and every `stride` steps. */
  int64_t taps;          /* The readings that make a sample; 1 if there is no filter. */
  int64_t decimation;    /* The readings from one sample to the next. */
  double band[2];
} dgm_record_plan;

typedef struct dgm_record {
  dgm_record_plan plan;
  dgm_gauges *gauges;
  dgm_signals signals; /* The samples that are complete. */
  int capacity;
  double peak; /* The largest norm of a reading, those before the start included. */
  double *samples, *reading, *kernel;
} dgm_record;

dgm_record_plan dgm_record_plan_for(const dgm_record_request *request);

/* The steps from one sample to the next. */
static inline int64_t dgm_record_interval(const dgm_record_plan *plan) {
  return plan->decimation * plan->stride;
}

/* The step at which so many samples are complete. */
int64_t dgm_record_step_of(const dgm_record_plan *plan, int samples);

/* The first step after `step` at which the gauges are read. */
int64_t dgm_record_next_step(const dgm_record_plan *plan, int64_t step);

/* Release the result with dgm_record_free(), on failure too. */
dgm_status dgm_record_start(const dgm_record_plan *plan, dgm_gauges *gauges, dgm_record *record);
void dgm_record_free(dgm_record *record);

/* Call it at each of the plan's steps, while the record is below its capacity. */
dgm_status dgm_record_take(dgm_record *record);

/* The logarithm of the factor from one step to the next, of a pole in or near the band. */
double complex dgm_record_exponent(const dgm_record_plan *plan, double complex factor);

/* What the filter multiplies an oscillation of that exponent by. */
double dgm_record_gain(const dgm_record *record, double complex exponent);

#endif
