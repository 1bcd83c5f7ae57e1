/* A problem turned into a system, with the way back to the user's elements and to SI units. */
#ifndef DGM_SCHEME_DISCRETISATION_H
#define DGM_SCHEME_DISCRETISATION_H

#include "core/element/tet.h"
#include "core/physics/excitation.h"
#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

typedef struct dgm_discretisation {
  const dgm_problem *problem;
  dgm_reference *reference;
  dgm_assignment assignment;
  dgm_excitation excitation;
  dgm_system system;
  int32_t *slot_of;    /* [element] */
  int32_t *element_of; /* [slot]: DGM_NO_ELEMENT for padding and ghosts. */
  /* The system's units, which keep its numbers near 1 at any scale. */
  double metres, seconds, volts_per_metre, joules;
} dgm_discretisation;

/* Release the result with dgm_discretisation_free(), on failure too. */
dgm_status dgm_discretise(const dgm_problem *problem, dgm_precision precision,
                          dgm_discretisation *discretisation);
void dgm_discretisation_free(dgm_discretisation *discretisation);

/* Between Cartesian E and H in SI units, and the system's components [3][E, H] in an element. */
void dgm_to_covariant(const dgm_discretisation *discretisation, const dgm_tet *tet,
                      const double e[3], const double h[3], double covariant[3][2]);
void dgm_to_cartesian(const dgm_discretisation *discretisation, const dgm_tet *tet,
                      const double covariant[3][2], double e[3], double h[3]);

#endif
