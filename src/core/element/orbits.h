/* Fully symmetric quadrature rules on triangles and tetrahedra. They need a half to a third of the
 * points of collapsed Gauss rules, and a curved cell stores and works on each point. */
#ifndef DGM_ELEMENT_ORBITS_H
#define DGM_ELEMENT_ORBITS_H

/* A point in barycentric coordinates, standing for all of its permutations. */
typedef struct dgm_orbit {
  int dimension, order;
  double weight; /* Of each point, as a share of the simplex. */
  double point[4];
} dgm_orbit;

extern const dgm_orbit dgm_orbits[];
extern const int dgm_orbit_count;

#endif
