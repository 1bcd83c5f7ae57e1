/* Between Cartesian E and H in SI units and the system's components [3][E, H] at one point, for the
 * host and the device. `volts` is the system's unit of those components. */
#ifndef DGM_SCHEME_CARTESIAN_H
#define DGM_SCHEME_CARTESIAN_H

#include "core/base/numbers.h"

DGM_ANYWHERE void dgm_covariant_of(double per_volt, const double edges[3][3], const double e[3],
                                   const double h[3], double covariant[3][2]) {
  for (int c = 0; c < 3; c++) {
    covariant[c][0] = per_volt * dgm_dot(edges[c], e);
    covariant[c][1] = per_volt * DGM_Z0 * dgm_dot(edges[c], h);
  }
}

DGM_ANYWHERE void dgm_cartesian_of(double volts, const double duals[3][3],
                                   const double covariant[3][2], double e[3], double h[3]) {
  for (int x = 0; x < 3; x++) {
    e[x] = h[x] = 0;
    for (int c = 0; c < 3; c++) {
      e[x] += volts * covariant[c][0] * duals[c][x];
      h[x] += volts * (1 / DGM_Z0) * covariant[c][1] * duals[c][x];
    }
  }
}

/* What a current density's integral over time adds to E. */
DGM_ANYWHERE double dgm_field_of_current(double integral, double inverse_eps_r) {
  return -(1 / DGM_EPS0) * inverse_eps_r * integral;
}

#endif
