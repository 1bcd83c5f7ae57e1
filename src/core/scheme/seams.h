/* The faces that a link cannot express, as seams and their ghosts. */
#ifndef DGM_SCHEME_SEAMS_H
#define DGM_SCHEME_SEAMS_H

#include "core/base/hash_map.h"
#include "core/scheme/media.h"

/* What lasts from one part of an assembly to the next. */
typedef struct dgm_seam_store {
  int64_t ghost_capacity, seam_capacity, value_capacity, ray_capacity;
  dgm_hash_map matrices; /* Those made so far, and their offsets. */
} dgm_seam_store;

/* Gives each face that is marked DGM_BEYOND_SEAM a ghost, and links it there. */
dgm_status dgm_add_seams(dgm_assembly *assembly, dgm_shape shape,
                         const dgm_surroundings *surroundings, dgm_seam_store *store);

#endif
