/** Outputs over frequency: radar cross-sections, cross-sections, far fields and fluxes.
 *
 *  The solver transforms the fields on the faces that these need as it steps, and a run stops once
 *  they have settled. Each is the response to the first source as a sinusoid exp(+j w t) of
 *  amplitude 1; other sources keep their ratio to it. docs/monitors.md has the definitions. */
#ifndef DGMAXWELL_SPECTRA_H
#define DGMAXWELL_SPECTRA_H

#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Each is a table with these columns. Rows count with phi fastest, then theta, then frequency. */
typedef enum dgm_output {
  /** frequency, theta, phi, rcs, and its parts polarised along theta and phi. */
  DGM_OUTPUT_RCS = 0,
  /** frequency, scattering, absorption, extinction. */
  DGM_OUTPUT_CROSS_SECTIONS = 1,
  /** frequency, theta, phi, the real and imaginary parts of r E_theta and then of r E_phi,
   *  directivity, gain. */
  DGM_OUTPUT_FAR_FIELD = 2,
  /** frequency, then the watts through each surface in the order in which they were added. */
  DGM_OUTPUT_FLUX = 3,
} dgm_output;

/** Ask for an output, in place of an earlier request for it. The lists are copied, and one with a
 *  count of 0 takes its default.
 *  @param frequencies  In Hz; by default 51 across the band.
 *  @param thetas       Degrees from the z axis; by default 0 to 180 in steps of 5.
 *  @param phis         Degrees from the x axis towards y; by default 0 and 90. */
DGM_API dgm_status dgm_problem_request_output(dgm_problem *problem, dgm_output output,
                                              int frequency_count, const double *frequencies,
                                              int theta_count, const double *thetas, int phi_count,
                                              const double *phis);

/** Ask for the power through a surface: out of the mesh on its outside, out of a closed surface,
 *  and otherwise along the positive axis that the surface faces most. */
DGM_API dgm_status dgm_problem_add_flux(dgm_problem *problem, const char *name,
                                        const char *surface);

/** The shape of an output's table; it has no rows if it was not asked for. */
DGM_API dgm_status dgm_solver_get_output_shape(const dgm_solver *solver, dgm_output output,
                                               int64_t *rows, int *columns);

/** Fill `table` [rows][columns] from the steps taken so far. This waits for the device. */
DGM_API dgm_status dgm_solver_get_output(dgm_solver *solver, dgm_output output, int64_t rows,
                                         int columns, double *table);

#ifdef __cplusplus
}
#endif
#endif
