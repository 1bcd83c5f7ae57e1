/** Materials that depend on direction or on frequency. Frequencies and dampings are in Hz, and
 *  phasors are exp(+j 2 pi f t), so a loss is a negative imaginary part. */
#ifndef DGMAXWELL_MATERIAL_H
#define DGMAXWELL_MATERIAL_H

#include "dgmaxwell/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_MAX_POLES = 32 };

/** Adds delta / (1 + j 2 pi f tau) to eps_r. */
typedef struct dgm_debye {
  double delta, tau;
} dgm_debye;

/** Adds -plasma^2 / (f^2 - j f damping). */
typedef struct dgm_drude {
  double plasma, damping;
} dgm_drude;

/** Adds delta resonance^2 / (resonance^2 - f^2 + j f damping). */
typedef struct dgm_lorentz {
  double delta, resonance, damping;
} dgm_lorentz;

/** A measured refractive index n - j k. */
typedef struct dgm_measured_index {
  double frequency, n, k;
} dgm_measured_index;

/** Start from {.eps_r = 1, .mu_r = 1}; whatever is zero or NULL is absent. */
typedef struct dgm_material_model {
  double eps_r, mu_r, sigma; /**< As in dgm_material. Poles add to eps_r, in every direction. */
  /** [3][3] in place of the number: symmetric and positive, which for sigma includes zero. */
  const double *eps_r_tensor, *mu_r_tensor, *sigma_tensor;
  /** Held across the band by Debye poles; eps_r then holds at the band's geometric centre. */
  double loss_tangent;
  int debye_count, drude_count, lorentz_count, table_count;
  const dgm_debye *debye;
  const dgm_drude *drude;
  const dgm_lorentz *lorentz;
  /** By rising frequency, and covering the band, over which it is fitted with passive poles. It is
   *  the whole permittivity: only mu_r may stand beside it. */
  const dgm_measured_index *table;
} dgm_material_model;

/** Like dgm_problem_set_material(). A model that is not passive is refused. With a loss tangent or
 *  a table, set the band first; it cannot be changed afterwards. */
DGM_API dgm_status dgm_problem_set_material_model(dgm_problem *problem, const char *region,
                                                  const dgm_material_model *model);

/** The relative permittivity that is simulated, fitted poles and conductivity included; of a
 *  tensor, the mean of the diagonal.
 *  @param region  One that was given a material, or NULL for the default.
 *  @param eps     The real and the imaginary part. */
DGM_API dgm_status dgm_problem_get_permittivity(const dgm_problem *problem, const char *region,
                                                double frequency, double eps[2]);

#ifdef __cplusplus
}
#endif
#endif
