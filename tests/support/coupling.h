/* What the tests of embedding share. A failure in any of these calls fails the test. */
#ifndef DGM_TESTS_COUPLING_H
#define DGM_TESTS_COUPLING_H

#include "support/rig.h"

/* Every shape, shuffled, with two materials, walls of each kind, sources and probes. */
rig rig_create_busy(int order, bool is_curved);

/* The doubles in one field of so many elements. */
int64_t rig_field_size(const rig *r, int64_t elements);

/* Uniform in [-scale, scale). Release it with free(). */
double *noise_array(int64_t count, double scale, uint64_t seed);

/* A current density that changes E by about 1 V/m in a step. */
double rig_strong_current(const rig *r);

/* Both release `got`. */
void assert_same_bits(rig_values got, rig_values wanted);
void assert_close_values(rig_values got, rig_values wanted, double tolerance);

#endif
