/* Materials and walls as the coefficients of the flux. */
#ifndef DGM_SCHEME_MEDIA_H
#define DGM_SCHEME_MEDIA_H

#include "core/scheme/discretisation.h"

enum { DGM_BEYOND_SEAM = INT32_MIN };

/* All that sets a cell's medium. */
typedef struct dgm_surroundings {
  int32_t material;
  int32_t beyond[DGM_MAX_FACES]; /* A material, minus a dgm_boundary, or DGM_BEYOND_SEAM. */
} dgm_surroundings;

/* Relative to that of vacuum. */
double dgm_impedance(const dgm_material *material);

dgm_coupling dgm_coupling_of(const dgm_assignment *assignment, int32_t material, int32_t beyond,
                             const dgm_view *view);

/* A resistive sheet's flux is a blend of that through an open face, between the own and the far
 * material, and that of a pec wall. This gives the coupling to the far side, then that to the wall.
 */
void dgm_sheet_couplings(const dgm_assignment *assignment, const int32_t materials[2],
                         const dgm_lossy_wall *sheet, const dgm_view *view,
                         dgm_coupling couplings[2]);

/* Appends to the system's media and fills the part's medium_of, with one medium for all of its
 * cells that are alike. */
dgm_status dgm_add_media(dgm_assembly *assembly, dgm_shape shape,
                         const dgm_surroundings *surroundings);

#endif
