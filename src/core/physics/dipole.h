/* A point current, as currents in the elements around it. */
#ifndef DGM_PHYSICS_DIPOLE_H
#define DGM_PHYSICS_DIPOLE_H

#include "core/physics/excitation.h"

/* Appends the dipole's currents, driven by the excitation's latest signal. */
dgm_status dgm_dipole_add_currents(const dgm_problem *problem, const dgm_references *references,
                                   const dgm_dipole *dipole, dgm_excitation *excitation);

/* In element sizes: the distance beyond which its fields hold to 1%. */
dgm_status dgm_dipole_clearance(const dgm_problem *problem, const dgm_dipole *dipole,
                                double *sizes);

#endif
