/* Perfectly matched layers: the user's problem, with elements grown outwards from its PML faces. */
#ifndef DGM_PHYSICS_PML_H
#define DGM_PHYSICS_PML_H

#include "core/physics/excitation.h"

enum { DGM_MOST_LAYERS = 8 };

/* The layers on one side, from the inside outwards. In metres and rad/s. */
typedef struct dgm_pml_profile {
  int layers; /* Zero if that side has none. */
  double thickness[DGM_MOST_LAYERS], damping[DGM_MOST_LAYERS], shift[DGM_MOST_LAYERS];
} dgm_pml_profile;

typedef struct dgm_pml {
  dgm_pml_profile sides[3][2]; /* [axis][low, high] */
  double shift;                /* The least of any layer. */
  dgm_problem problem; /* A copy that owns only its mesh, NULL if there is no PML, and passages. */
  int32_t *roots;      /* [grown element]: the user's element that it continues. */
} dgm_pml;

/* Replaces the problem's assignment by that of pml->problem, unless it has no PML. Release the
 * result with dgm_pml_free(), on failure too. It must not move. */
dgm_status dgm_pml_grow(const dgm_problem *problem, const dgm_excitation *excitation,
                        dgm_assignment *assignment, dgm_pml *pml);
void dgm_pml_free(dgm_pml *pml);

/* The user's element that a grown one continues, or a user's element itself. */
static inline int32_t dgm_pml_root(const dgm_pml *pml, const dgm_assignment *assignment,
                                   int32_t element) {
  return dgm_assignment_stretch(assignment, element)
             ? pml->roots[element - assignment->first_stretched]
             : element;
}

#endif
