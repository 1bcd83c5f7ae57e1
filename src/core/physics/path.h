/* A polyline, followed through the mesh. Lengths are in metres. */
#ifndef DGM_PHYSICS_PATH_H
#define DGM_PHYSICS_PATH_H

#include "core/base/list.h"
#include "core/physics/problem.h"

typedef struct dgm_segment {
  double start[3], tangent[3];
  double length; /* Positive. */
} dgm_segment;

/* The part of a segment that lies in one element. It starts where the one before it ends. */
typedef struct dgm_passing {
  double end;  /* From the segment's start. */
  double size; /* Of the element. */
} dgm_passing;

typedef DGM_LIST(dgm_passing) dgm_passings;

/* The point at a distance from the start. Fails outside the mesh. */
dgm_status dgm_segment_site(dgm_mesh *mesh, const dgm_segment *segment, double along,
                            dgm_site *site);

/* Replaces the list's items. Fails where the segment leaves the mesh, however briefly. */
dgm_status dgm_segment_follow(dgm_mesh *mesh, const dgm_segment *segment, dgm_passings *passings);

/* From a point to the nearest periodic copy of the segment, which is `along` from its start. */
double dgm_segment_distance(const dgm_passages *passages, const dgm_segment *segment,
                            const double point[3], double *along);

#endif
