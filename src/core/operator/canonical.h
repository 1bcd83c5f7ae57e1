/* A form of an element's folded block that does not depend on the scales of its bands or on the
 * order of its links, so that equal blocks can be recognised. */
#ifndef DGM_OPERATOR_CANONICAL_H
#define DGM_OPERATOR_CANONICAL_H

#include "core/base/arena.h"
#include "core/operator/sparsity.h"

typedef struct dgm_canonical {
  dgm_outline outline;
  uint64_t outline_hash;
  double *values;     /* [size + links][size], at most 1 in magnitude. */
  double *slack;      /* By how much each of them may be off through rounding. */
  double *scales;     /* [bands] */
  int32_t *unknowns;  /* [links]: what each link reads. */
  double fingerprint; /* Nearly the same for blocks that are nearly the same. */
} dgm_canonical;

/* One thread's scratch space. */
typedef struct dgm_canonical_work {
  double *peaks, *sight, *relative, *slack, *weights;
  struct dgm_link_key *keys;
} dgm_canonical_work;

/* `shape` has the size, the bands and the most links; its band_of is borrowed. */
void dgm_canonical_lay_out(dgm_canonical *block, const dgm_outline *shape, dgm_arena *arena);
void dgm_canonical_work_lay_out(dgm_canonical_work *work, const dgm_outline *shape,
                                dgm_arena *arena);

/* `folded` is [size + links][size], and finite. Links that only multiply zeros are dropped. */
void dgm_canonicalise(const double *folded, int links, const int32_t *unknowns,
                      const dgm_canonical_work *work, dgm_canonical *block);

#endif
