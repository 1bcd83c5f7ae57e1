/* A point current, as currents in the elements around it. */
#ifndef DGM_PHYSICS_DIPOLE_H
#define DGM_PHYSICS_DIPOLE_H

#include "core/physics/excitation.h"

typedef struct dgm_dipole {
  dgm_site site;       /* Without a name. */
  double direction[3]; /* Of unit length. */
} dgm_dipole;

extern const dgm_source_kind dgm_dipole_kind;

#endif
