/* The formulas of pointwise.h on one element in double precision, for work on the host. */
#ifndef DGM_SCHEME_SCALAR_H
#define DGM_SCHEME_SCALAR_H

#include <math.h>

typedef double dgm_scalar;
typedef double dgm_pair __attribute__((vector_size(16), aligned(8)));

static inline dgm_pair dgm_swap(dgm_pair pair) { return (dgm_pair){pair[1], pair[0]}; }
static inline dgm_scalar dgm_rsqrt(dgm_scalar x) { return 1 / sqrt(x); }

#include "core/scheme/pointwise.h"

#endif
