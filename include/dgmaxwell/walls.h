/** Walls and sheets with loss. Each call assigns a surface as dgm_problem_set_boundary() does, or
 *  with NULL every exterior face that no named surface covers. */
#ifndef DGMAXWELL_WALLS_H
#define DGMAXWELL_WALLS_H

#include "dgmaxwell/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A wall of this surface impedance, or inside the mesh a sheet that carries the current E / R. */
DGM_API dgm_status dgm_problem_set_resistance(dgm_problem *problem, const char *surface,
                                              double ohms_per_square);

/** An exterior wall of a thick, good conductor, whose surface impedance sqrt(j w mu0 / sigma) holds
 *  across the band. */
DGM_API dgm_status dgm_problem_set_conductor(dgm_problem *problem, const char *surface,
                                             double siemens_per_metre);

#ifdef __cplusplus
}
#endif
#endif
