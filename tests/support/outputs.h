/* Runs of a rig for its outputs over frequency. */
#ifndef DGM_TESTS_OUTPUTS_H
#define DGM_TESTS_OUTPUTS_H

#include "support/rig.h"

/* Vacuum in the mesh, which it takes over, with this boundary all round. */
rig rig_around(dgm_context *context, dgm_mesh *mesh, int order, dgm_boundary boundary);

/* Starts a solver and runs it until it stops by itself. */
dgm_stop rig_run(rig *r, dgm_options options);

#endif
