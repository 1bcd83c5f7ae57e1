/* The discrete equations y' = L y + f(t) as host tables: all that a back end is told.
 *
 * Everything is dimensionless here: light speed and the vacuum impedance are 1. Elements sit in
 * slots, sorted by group and along a space-filling curve. The coefficients of a slot are exchanged
 * as doubles in the order [component][node][E, H]; a back end may store them as it likes. */
#ifndef DGM_SCHEME_SYSTEM_H
#define DGM_SCHEME_SYSTEM_H

#include "core/element/reference.h"
#include "dgmaxwell/mesh.h"

/* Groups start at multiples of this. The slots that pad them have valid tables and stay zero. */
enum { DGM_SLOT_ALIGNMENT = 128 };

/* Slots that one kernel steps. */
typedef struct dgm_group {
  dgm_shape shape;
  int32_t first, count;
} dgm_group;

/* An element's material and its coupling through each face, as (E, H) pairs for pointwise.h.
 * Elements share these, so a uniform mesh reads a handful from cache. */
typedef struct dgm_medium {
  double response[2]; /* 1 / eps and -1 / mu. */
  double loss[2];     /* sigma / eps and 0. */
  struct {
    double central[2], penalty[2];
  } faces[4];
} dgm_medium;

/* A source's share of dy/dt in one slot, to be multiplied by its signal's amplitude. */
typedef struct dgm_source_term {
  int32_t slot, signal;
} dgm_source_term;

typedef struct dgm_system {
  const dgm_reference *reference;
  int group_count;
  dgm_group *groups;
  /* A multiple of DGM_SLOT_ALIGNMENT. The slots behind the last group are ghosts: no stage writes
   * them, and irregular faces read their far trace there. Walls read the last, which is zero. */
  int32_t slot_count;
  uint32_t (*links)[4]; /* [slot][face]: 4 * the far slot + its face. */
  double (*metrics)[6]; /* [slot]: products of the edges over their determinant; see pointwise.h. */
  int32_t *medium_of;   /* [slot] */
  int32_t medium_count;
  dgm_medium *media;

  int32_t signal_count, term_count;
  dgm_source_term *terms; /* Sorted by slot. */
  double *term_rates;     /* [term][a slot's coefficients] */

  int32_t probe_count;
  int32_t *probe_slots;
  double *probe_weights; /* [probe][node] */
} dgm_system;

#ifdef __cplusplus
extern "C" {
#endif

/* The slot count of a system whose last group ends before `end`. */
int32_t dgm_system_slots_with_ghosts(int32_t end);

/* Allocates the tables of slot_count slots, each as padding: walled in, and of medium 0. */
dgm_status dgm_system_allocate_slots(dgm_context *context, dgm_system *system);

/* Releases every table; the reference is only borrowed. */
void dgm_system_free(dgm_system *system);

#ifdef __cplusplus
}
#endif

static inline uint32_t dgm_system_link(int32_t slot, int face) { return 4U * slot + face; }

static inline uint32_t dgm_system_wall(const dgm_system *system) {
  return dgm_system_link(system->slot_count - 1, 3);
}

static inline int64_t dgm_system_slot_values(const dgm_system *system) {
  return 6 * (int64_t)system->reference->nodes;
}

#endif
