/* A current along a polyline. */
#ifndef DGM_PHYSICS_LINE_H
#define DGM_PHYSICS_LINE_H

#include "core/physics/excitation.h"
#include "core/physics/path.h"

typedef struct dgm_line {
  double speed, decay; /* Infinite if there is no delay, or no decay. */
  int count;
  dgm_segment segments[];
} dgm_line;

/* As dgm_source_kind's add_currents. */
dgm_status dgm_line_add_currents(const dgm_problem *problem, const dgm_references *references,
                                 int source, dgm_excitation *excitation);

#endif
