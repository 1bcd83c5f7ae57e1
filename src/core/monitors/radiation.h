/* The far field of the equivalent currents on the horizon. */
#ifndef DGM_MONITORS_RADIATION_H
#define DGM_MONITORS_RADIATION_H

#include "core/monitors/horizon.h"

typedef struct dgm_bearing {
  double out[3], theta[3], phi[3];
  double solid_angle; /* That it stands for in a rule. */
} dgm_bearing;

/* From angles in degrees. */
dgm_bearing dgm_bearing_at(double theta, double phi);

static inline double dgm_wavenumber(const dgm_horizon *horizon, double frequency) {
  return 2 * DGM_PI * frequency * horizon->index / DGM_C0;
}

/* Of up to this size in radians, a horizon's power is taken from its far field. */
enum {
  DGM_SMALL_HORIZON = 6,
  DGM_MOST_RULE_BEARINGS = 2 * (DGM_SMALL_HORIZON + 3) * (DGM_SMALL_HORIZON + 3)
};

/* Fills in a rule for the intensity over all open directions, and returns its length; zero unless
 * the horizon is small. There, a flux would be a small remainder of the reactive near field, and
 * would count what the boundary does to that. */
int dgm_rule_of_bearings(const dgm_horizon *horizon, double frequency, dgm_bearing *bearings);

/* Adds to [bearing][theta, phi] the E r exp(j k r) that the reader's scattered traces give, with r
 * counted from the origin. Below a ground, that is the mirror image of the field above. */
void dgm_radiate(const dgm_horizon *horizon, const dgm_facet_reader *reader, double frequency,
                 int threads, int64_t count, const dgm_bearing *bearings,
                 double complex (*fields)[2]);

#endif
