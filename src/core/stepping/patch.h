/* The part of a system in which its fastest modes live. */
#ifndef DGM_STEPPING_PATCH_H
#define DGM_STEPPING_PATCH_H

#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

/* A rule of thumb for the largest eigenvalue that an element gives L. */
double dgm_stiffness(const dgm_system *system, int32_t slot);

/* Copies the stiffest elements of each kind, with their neighbourhoods, into a system of one group
 * with no sources. A small system is copied whole. Release the patch on failure too. */
dgm_status dgm_cut_stiffest_patch(dgm_context *context, const dgm_system *system, dgm_system *patch,
                                  int32_t stiffest[DGM_LIMITING_ELEMENTS]);

#endif
