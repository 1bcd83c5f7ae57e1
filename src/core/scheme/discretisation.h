/* A problem turned into a system, with the way back to the user's elements and to SI units. */
#ifndef DGM_SCHEME_DISCRETISATION_H
#define DGM_SCHEME_DISCRETISATION_H

#include "core/mesh/cell.h"
#include "core/physics/pml.h"
#include "core/scheme/system.h"
#include "dgmaxwell/solver.h"

enum { DGM_LEFT_OUT = -1 };

typedef struct dgm_discretisation dgm_discretisation;

/* The operator L on some of the mesh's elements, or on all. */
typedef struct dgm_assembly {
  dgm_system system;
  const dgm_discretisation *discretisation;
  int32_t *slot_of; /* [element], or DGM_LEFT_OUT. A pyramid's second half is in the next slot. */
  dgm_cell *cells[DGM_CELL_SHAPES]; /* [slot]: padding has DGM_NO_ELEMENT. */
} dgm_assembly;

struct dgm_discretisation {
  /* With a PML, `problem` is a copy of the user's whose mesh has the layers' elements behind the
   * user's own, which keep their indices; `assignment` covers both. Its `choices` and regions do
   * not, so take groups, messages and outputs from `user_problem`. The excitation is built first,
   * on the user's mesh, whose outer faces are still DGM_BOUNDARY_PML then. Afterwards they are
   * DGM_BOUNDARY_NONE, and the element beyond has a dgm_assignment_stretch(). */
  const dgm_problem *problem, *user_problem;
  dgm_references references;
  dgm_tabulation at_nodes[DGM_CELL_SHAPES], at_points[DGM_CELL_SHAPES];
  dgm_assignment assignment;
  dgm_excitation excitation;
  dgm_pml pml;
  dgm_assembly whole; /* With the sources and probes. */
  dgm_chart *probe_charts;
  /* The system's units, which keep its numbers near 1 at any scale. */
  double metres, seconds, volts_per_metre, joules;
};

/* Release the result with dgm_discretisation_free(), on failure too. It must not move. */
dgm_status dgm_discretise(const dgm_problem *problem, dgm_precision precision,
                          dgm_discretisation *discretisation);
void dgm_discretisation_free(dgm_discretisation *discretisation);

/* The unit of the system's components of E. */
static inline double dgm_volts(const dgm_discretisation *discretisation) {
  return discretisation->metres * discretisation->volts_per_metre;
}

/* Between Cartesian E and H in SI units, and the system's components [3][E, H] at a chart's point.
 */
void dgm_to_covariant(const dgm_discretisation *discretisation, const dgm_chart *chart,
                      const double e[3], const double h[3], double covariant[3][2]);
void dgm_to_cartesian(const dgm_discretisation *discretisation, const dgm_chart *chart,
                      const double covariant[3][2], double e[3], double h[3]);

#endif
