/* What a material has beyond three numbers, and the stretching of an absorbing layer. In SI units,
 * with rates in rad/s. */
#ifndef DGM_PHYSICS_MEDIUM_H
#define DGM_PHYSICS_MEDIUM_H

#include <stdbool.h>

/* Adds to the relative permittivity, at the angular frequency w: strength / (1 + j w / damping) if
 * it relaxes, and otherwise strength / (resonance^2 - w^2 + j w damping). Nothing is negative. */
typedef struct dgm_material_pole {
  bool relaxes;
  double strength, damping, resonance;
} dgm_material_pole;

/* What poles were fitted to, over the band; zeros if none were. */
typedef struct dgm_material_fit {
  double loss_tangent, eps_r;
  int table_rows;
  double error; /* The largest, relative to the loss tangent or to the table's permittivity. */
} dgm_material_fit;

static inline bool dgm_is_fitted(const dgm_material_fit *fit) {
  return fit->loss_tangent > 0 || fit->table_rows > 0;
}

/* Stands beside a dgm_material, whose eps_r and mu_r are then the limits at high frequency. With
 * tensors they are the means of the diagonals, which set the flux, and its sigma is zero. */
typedef struct dgm_details {
  int pole_count;
  dgm_material_pole *poles;
  bool has_tensors;
  double eps_r[3][3], mu_r[3][3], sigma[3][3]; /* Symmetric. */
  dgm_material_fit fit;
} dgm_details;

/* Coordinate x is stretched by 1 + damping[x] / (shift[x] + j w). The element must have an axis
 * along each coordinate that is, and its other axes across it. */
typedef struct dgm_stretch {
  double damping[3], shift[3];
} dgm_stretch;

#endif
