/** The problem: what fills the mesh, what bounds and drives it, and what is asked of it.
 *
 *  A group is given by its name, or by its number written as text. Arguments are copied. */
#ifndef DGMAXWELL_PROBLEM_H
#define DGMAXWELL_PROBLEM_H

#include "dgmaxwell/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_MAX_ORDER = 8 };

typedef struct dgm_problem dgm_problem;

typedef struct dgm_material {
  double eps_r, mu_r; /**< Relative permittivity and permeability; positive. */
  double sigma;       /**< Conductivity in S/m; not negative. */
} dgm_material;

typedef enum dgm_boundary {
  DGM_BOUNDARY_NONE = 0, /**< An interior surface that the fields pass through. */
  DGM_BOUNDARY_PEC = 1,
  DGM_BOUNDARY_PMC = 2,
  DGM_BOUNDARY_ABSORBING = 3, /**< First order: exact at normal incidence. */
  DGM_BOUNDARY_PML = 4,       /**< Open space: layers are grown from flat, axis-aligned faces. */
} dgm_boundary;

typedef enum dgm_waveform_kind {
  DGM_WAVEFORM_PULSE = 0, /**< Covers the band and leaves no charge; peaks at `amplitude`. */
  DGM_WAVEFORM_GAUSSIAN =
      1,                  /**< amplitude exp(-(s / width)^2) cos(2 pi frequency s), s = t - delay */
  DGM_WAVEFORM_SINE = 2,  /**< amplitude sin(2 pi frequency t), switched on over `ramp` seconds. */
  DGM_WAVEFORM_TABLE = 3, /**< `count` values at increasing times; zero outside them. */
  /** Values that dgm_solver_step_driven() is given. They peak at about `amplitude` and reach about
   *  `frequency`; either may be 0 if it is not known. */
  DGM_WAVEFORM_HOST = 4,
  DGM_WAVEFORM_HEIDLER = 5, /**< The sum of `count` terms; zero before t = 0. */
} dgm_waveform_kind;

/** amplitude x / (1 + x) exp(-t / decay), with x = (t / rise)^n and n at least 1. The amplitude is
 *  not corrected to be the peak. */
typedef struct dgm_heidler {
  double amplitude, rise, decay, n;
} dgm_heidler;

/** Each kind reads only the members that its description names. */
typedef struct dgm_waveform {
  dgm_waveform_kind kind;
  double amplitude, delay, width, frequency, ramp;
  int64_t count;
  const double *times, *values;
  const dgm_heidler *terms;
} dgm_waveform;

/** How well the mesh resolves the fields at one place. */
typedef struct dgm_resolution {
  double element_size; /**< In metres. */
  /** Of the shortest wave in the band, or up to the top of the sources' spectra; 0 if unknown. */
  double frequency;
  double points_per_wavelength; /**< At that frequency, in the local material. */
  double source_distance;       /**< From a probe to the nearest source; infinite with none. */
  double source_clearance; /**< The distance from that source beyond which fields hold to 1%. */
} dgm_resolution;

/** Start a problem of order 3 with nothing assigned. It borrows the mesh. */
DGM_API dgm_status dgm_problem_create(dgm_mesh *mesh, dgm_problem **problem);
DGM_API void dgm_problem_destroy(dgm_problem *problem);

/** The polynomial order, 1 to DGM_MAX_ORDER. */
DGM_API dgm_status dgm_problem_set_order(dgm_problem *problem, int order);

/** The frequencies of interest, which set the default pulse and the search for resonances. */
DGM_API dgm_status dgm_problem_set_band(dgm_problem *problem, double low, double high);

/** Where a run ends. Without it, a run ends when its outputs have settled. */
DGM_API dgm_status dgm_problem_set_end_time(dgm_problem *problem, double seconds);

/** Fill a region, or with NULL every element that no named region covers. A mesh of one region is
 *  vacuum until told otherwise. Overlapping regions may not be given different materials. */
DGM_API dgm_status dgm_problem_set_material(dgm_problem *problem, const char *region,
                                            const dgm_material *material);

/** Assign a surface, or with NULL every exterior face that no named surface covers. Every exterior
 *  face and every tagged interior surface must be assigned. */
DGM_API dgm_status dgm_problem_set_boundary(dgm_problem *problem, const char *surface,
                                            dgm_boundary boundary);

/** Let the fields that leave through one exterior surface enter through another, both ways. A
 *  translation, which is found from the mesh, must take each face of one into a face of the other.
 *  This assigns both surfaces; naming the same pair again changes nothing. */
DGM_API dgm_status dgm_problem_set_periodic(dgm_problem *problem, const char *surface,
                                            const char *other);

/** Add a point current anywhere in the mesh.
 *  @param direction  Any length but zero; it is normalised.
 *  @param waveform   The current moment in A m; NULL is the pulse with amplitude 1. */
DGM_API dgm_status dgm_problem_add_dipole(dgm_problem *problem, const char *name,
                                          const double at[3], const double direction[3],
                                          const dgm_waveform *waveform);

/** Record E and H at a point, at the start and after every step. */
DGM_API dgm_status dgm_problem_add_probe(dgm_problem *problem, const char *name,
                                         const double at[3]);

/** Have a run find the resonances in the band, or with no band the lowest ones. With no source,
 *  the library excites every mode itself. */
DGM_API dgm_status dgm_problem_request_resonances(dgm_problem *problem);

/** The resolution in the element that is coarsest for its material. */
DGM_API dgm_status dgm_problem_get_resolution(const dgm_problem *problem,
                                              dgm_resolution *resolution);

/** The resolution at a probe; probes count in the order in which they were added. */
DGM_API dgm_status dgm_problem_get_probe_resolution(const dgm_problem *problem, int probe,
                                                    dgm_resolution *resolution);

#ifdef __cplusplus
}
#endif
#endif
