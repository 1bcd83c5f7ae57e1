/* What the library supplies when asked for resonances: a band, and currents that stir every mode.
 */
#ifndef DGM_PHYSICS_STIRRING_H
#define DGM_PHYSICS_STIRRING_H

#include "core/physics/excitation.h"

/* A band that holds the lowest handful of modes, and may hold many more. */
dgm_status dgm_stirring_choose_band(const dgm_problem *problem, const dgm_assignment *assignment,
                                    double band[2]);

/* Appends signals and currents that excite every mode in the excitation's band, to about 1 V/m. */
dgm_status dgm_stirring_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                     const dgm_references *references, dgm_excitation *excitation);

#endif
