/* Smooth interpolation of samples that does not overshoot at their steps and corners. */
#ifndef DGM_PHYSICS_TABLE_H
#define DGM_PHYSICS_TABLE_H

#include "core/base/context.h"

/* Needs two or more samples at increasing times, and is zero outside them. */
double dgm_table_value(int64_t count, const double *times, const double *values, double time);

/* The frequency above which the spectrum stays below a tenth of its peak. */
dgm_status dgm_table_top_frequency(dgm_context *context, int64_t count, const double *times,
                                   const double *values, double *hertz);

#endif
