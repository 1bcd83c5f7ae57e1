#include "core/physics/dipole.h"

#include <stdlib.h>

#include "core/physics/spread.h"

static dgm_status add_shares(const dgm_reference *reference, const dgm_ball *ball,
                             const double *shares, const double moment[3], dgm_context *context,
                             dgm_excitation *excitation) {
  const int nodes = reference->nodes;
  for (int32_t m = 0; m < ball->elements.count; m++, shares += nodes) {
    double moments[3 * DGM_MAX_NODES];
    bool carries_current = false;
    for (int i = 0; i < nodes; i++) {
      carries_current |= shares[i] != 0;
      for (int x = 0; x < 3; x++) moments[x * nodes + i] = moment[x] * shares[i];
    }
    const dgm_current current = {ball->elements.list[m], excitation->signal_count - 1};
    if (carries_current)
      DGM_TRY(dgm_excitation_add_current(context, excitation, current, nodes, moments));
  }
  return DGM_OK;
}

static dgm_status add_ball(const dgm_mesh *mesh, const dgm_reference *reference,
                           const dgm_ball *ball, const double moment[3],
                           dgm_excitation *excitation) {
  double *shares;
  DGM_TRY(DGM_NEW(mesh->context, shares, (int64_t)ball->elements.count * reference->nodes));
  dgm_status status = dgm_spread(mesh, reference, ball, reference->order, shares);
  if (status == DGM_OK)
    status = add_shares(reference, ball, shares, moment, mesh->context, excitation);
  free(shares);
  return status;
}

dgm_status dgm_dipole_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_reference *reference, const dgm_dipole *dipole,
                                   dgm_excitation *excitation) {
  dgm_balls balls;
  dgm_status status = dgm_balls_find(problem->mesh, assignment, &dipole->site, 1, &balls);
  for (int p = 0; p < balls.count && status == DGM_OK; p++) {
    double moment[3];
    for (int x = 0; x < 3; x++) moment[x] = dipole->direction[x] / balls.count;
    status = add_ball(problem->mesh, reference, &balls.list[p], moment, excitation);
  }
  dgm_balls_free(&balls);
  return status;
}
double dgm_dipole_clearance(int order) { return 7.0 / order; }
