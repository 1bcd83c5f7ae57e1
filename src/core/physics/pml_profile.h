/* How many layers a PML has, how thick they are and how they stretch space. */
#ifndef DGM_PHYSICS_PML_PROFILE_H
#define DGM_PHYSICS_PML_PROFILE_H

#include "core/physics/pml.h"
#include "core/physics/pml_faces.h"

/* Fills the PML's sides and shift. */
dgm_status dgm_pml_choose_profiles(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_excitation *excitation, const dgm_pml_faces *faces,
                                   dgm_pml *pml);

#endif
