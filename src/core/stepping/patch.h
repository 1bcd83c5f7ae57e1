/* The part of a mesh in which its fastest modes live. */
#ifndef DGM_STEPPING_PATCH_H
#define DGM_STEPPING_PATCH_H

#include "core/stepping/spectrum.h"

/* Assembles the stiffest elements of each kind with their neighbourhoods, and a small mesh whole.
 * Sets the spectrum's stiffest elements, and its radius by a rule of thumb. */
dgm_status dgm_cut_stiffest_patch(const dgm_discretisation *discretisation, dgm_assembly *patch,
                                  dgm_spectrum *spectrum);

#endif
