/* An element's face in space, flat or curved. Lengths are in metres. */
#ifndef DGM_PHYSICS_FACE_H
#define DGM_PHYSICS_FACE_H

#include "core/mesh/geometry.h"

/* A unit vector to which no wall or row of a regular mesh is perpendicular: sort places along it.
 */
extern const double dgm_oblique[3];

/* Its coordinates (s, t) run from the first corner to the second and to the last. */
typedef struct dgm_face {
  int size, order; /* Its number of corners, and 1 unless `map` bends it. */
  double corners[4][3];
  double places[4][3]; /* Of the corners, in the element's reference shape. */
  double metres;
  dgm_element_map map;
} dgm_face;

/* The point of a face that is nearest to another. */
typedef struct dgm_foot {
  double point[3], distance;
  double normal[3]; /* Of unit length; the corners run anticlockwise around it. */
} dgm_foot;

/* The side's orientation orders the corners as those of the face that links to it. */
void dgm_face_load(dgm_face *face, const dgm_mesh *mesh, dgm_face_link side);

/* 1 if the element's faces, in orientation 0, run anticlockwise seen from outside, else -1. */
int dgm_element_handedness(const dgm_mesh *mesh, int32_t element);

/* The mean of the corners. */
void dgm_face_middle(const dgm_face *face, double middle[3]);

enum { DGM_MAX_FACE_POINTS = (DGM_MAX_GEOMETRY_ORDER + 1) * (DGM_MAX_GEOMETRY_ORDER + 1) };

/* Evenly spaced points, which fix a face of up to that order. Returns their number. */
int dgm_face_points(const dgm_face *face, int order, double points[DGM_MAX_FACE_POINTS][3]);

dgm_foot dgm_face_foot(const dgm_face *face, const double point[3]);

/* Whether the straight path between two points passes between the face's corners. */
bool dgm_face_parts(const dgm_face *face, const double from[3], const double to[3]);

#endif
