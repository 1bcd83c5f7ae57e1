/* The sources as the back ends add them. Compiles as C and as CUDA. */
#ifndef DGM_OPERATOR_SOURCE_ENTRY_H
#define DGM_OPERATOR_SOURCE_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

/* What one source adds to the rate of one unknown, per unit of its signal. */
typedef struct dgm_source_entry {
  int32_t unknown, signal;
  double rate;
} dgm_source_entry;

/* In a list sorted by unknown, adds up the entries of an unknown if entry `i` is its first. */
#ifdef __CUDACC__
__device__
#endif
    static inline bool
    dgm_sum_sources(const dgm_source_entry *entries, int64_t count, int64_t i,
                    const double *amplitudes, double *sum) {
  const int32_t unknown = entries[i].unknown;
  if (i > 0 && entries[i - 1].unknown == unknown) return false;
  for (*sum = 0; i < count && entries[i].unknown == unknown; i++)
    *sum += entries[i].rate * amplitudes[entries[i].signal];
  return true;
}

#endif
