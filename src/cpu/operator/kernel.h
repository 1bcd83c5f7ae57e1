/* What the operator's engine asks of a kernel. */
#ifndef DGM_CPU_OPERATOR_KERNEL_H
#define DGM_CPU_OPERATOR_KERNEL_H

#include "core/operator/system.h"

/* out = keep * state + scale * L in. The tables have one lane. */
typedef struct dgm_operator_sweep {
  const dgm_slot_tables *tables;
  const int64_t *first_values; /* [slot]: where its block starts. */
  const void *values;          /* Laid out like the store's. */
  const void *in, *state;
  void *out;
  double keep, scale;
} dgm_operator_sweep;

/* Works on the group's slots [first, end). */
typedef void dgm_operator_kernel(const dgm_operator_sweep *sweep, const dgm_slot_group *group,
                                 int32_t first, int32_t end);

#endif
