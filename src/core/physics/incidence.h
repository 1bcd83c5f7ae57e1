/* The incident field: plane waves in the background that the mesh's open faces continue. The user's
 * elements hold the total field, and the absorbing layers the scattered field. In SI units. */
#ifndef DGM_PHYSICS_INCIDENCE_H
#define DGM_PHYSICS_INCIDENCE_H

#include "core/physics/problem.h"

/* E = e f(t - delay - slowness direction . x) for its signal f, and H = direction x E / impedance.
 */
typedef struct dgm_wave {
  double direction[3], e[3]; /* Of unit length. */
  double delay;
  int signal;    /* In the excitation. */
  bool is_image; /* Of the wave before it, in the ground plane. */
} dgm_wave;

/* The plane normal . x = offset, with the unit normal pointing into the mesh. */
typedef struct dgm_ground {
  dgm_boundary wall; /* Pec or pmc; none if no wave has an image. */
  double normal[3], offset;
} dgm_ground;

typedef struct dgm_incidence {
  DGM_LIST(dgm_wave) waves; /* If there are none, the rest is zero. */
  dgm_material background;
  double slowness, impedance; /* The background's, in s/m and ohms. */
  dgm_ground ground;
  double crossing; /* No open face is reached later than this. */
} dgm_incidence;

/* Given each source's wave, finds the rest, or fails if the waves do not suit the mesh. */
dgm_status dgm_incidence_complete(const dgm_problem *problem, const dgm_assignment *assignment,
                                  dgm_incidence *incidence);

/* How long after its signal a wave reaches a point. */
static inline double dgm_wave_delay(const dgm_incidence *incidence, const dgm_wave *wave,
                                    const double point[3]) {
  return wave->delay + incidence->slowness * dgm_dot(wave->direction, point);
}

#endif
