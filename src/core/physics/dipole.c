#include "core/physics/dipole.h"

#include "core/element/tet.h"

dgm_status dgm_dipole_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_reference *reference, const dgm_dipole *dipole,
                                   dgm_excitation *excitation) {
  (void)assignment;
  const dgm_tet tet = dgm_tet_of(problem->mesh, dipole->site.element);
  double barycentric[4], values[DGM_MAX_NODES], moments[3 * DGM_MAX_NODES];
  dgm_tet_barycentric(&tet, dipole->site.at, barycentric);
  dgm_reference_evaluate(reference, barycentric, values);
  for (int x = 0; x < 3; x++)
    for (int i = 0; i < reference->nodes; i++)
      moments[x * reference->nodes + i] = dipole->direction[x] * values[i];
  const dgm_current current = {dipole->site.element, excitation->signal_count - 1};
  return dgm_excitation_add_current(problem->context, excitation, current, reference->nodes,
                                    moments);
}
