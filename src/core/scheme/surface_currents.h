/* Currents on surfaces, as the currents in the cells on each side that do the same to the flux. */
#ifndef DGM_SCHEME_SURFACE_CURRENTS_H
#define DGM_SCHEME_SURFACE_CURRENTS_H

#include "core/scheme/discretisation.h"

/* Adds them to the excitation, once the whole mesh is assembled. */
dgm_status dgm_add_surface_currents(dgm_discretisation *discretisation);

#endif
