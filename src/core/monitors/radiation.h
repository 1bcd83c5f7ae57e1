/* The far field of the equivalent currents on the horizon. */
#ifndef DGM_MONITORS_RADIATION_H
#define DGM_MONITORS_RADIATION_H

#include "core/monitors/horizon.h"

typedef struct dgm_bearing {
  double out[3], theta[3], phi[3];
} dgm_bearing;

/* From angles in degrees. */
dgm_bearing dgm_bearing_at(double theta, double phi);

/* Adds to [bearing][theta, phi] the E r exp(j k r) that the reader's scattered traces give, with r
 * counted from the origin. Nothing is added below the ground. */
void dgm_radiate(const dgm_horizon *horizon, const dgm_facet_reader *reader, double frequency,
                 int threads, int64_t count, const dgm_bearing *bearings,
                 double complex (*fields)[2]);

#endif
