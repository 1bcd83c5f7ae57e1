#include "core/physics/dipole.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/physics/spread.h"
#include "core/physics/triangle.h"

/* The ball's radius in element sizes. A wider one makes less grid noise; this is the widest that
 * radiates within 0.3% of a point at ten points per wavelength, whatever the order. */
static const double reach = 1.5;

/* From bench/dipole_distance.py, rounded up. */
double dgm_dipole_clearance(int order) {
  static const double sizes[DGM_MAX_ORDER] = {12, 4, 3, 3, 2.7, 2.5, 2.5, 2.5};
  return sizes[order - 1];
}

static dgm_status add_shares(const dgm_reference *reference, const dgm_ball *ball,
                             const double *shares, const double moment[3], dgm_context *context,
                             dgm_excitation *excitation) {
  const int nodes = reference->nodes;
  for (int64_t m = 0; m < ball->elements.count; m++, shares += nodes) {
    double moments[3 * DGM_MAX_NODES];
    bool carries_current = false;
    for (int i = 0; i < nodes; i++) {
      carries_current |= shares[i] != 0;
      for (int x = 0; x < 3; x++) moments[x * nodes + i] = moment[x] * shares[i];
    }
    const dgm_current current = {ball->elements.items[m], excitation->signal_count - 1};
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
  dgm_status status = dgm_spread(mesh, reference, ball, shares);
  if (status == DGM_OK)
    status = add_shares(reference, ball, shares, moment, mesh->context, excitation);
  free(shares);
  return status;
}

/* Its image cancels a current along an electric wall, and one across a magnetic wall. */
static bool is_cancelled(const dgm_mesh *mesh, const dgm_assignment *assignment,
                         const dgm_ball *ball, const double direction[3]) {
  for (int64_t m = 0; m < ball->elements.count; m++)
    for (int f = 0; f < 4; f++) {
      const int32_t element = ball->elements.items[m];
      const int wall = assignment->boundary_of[element][f];
      if (wall != DGM_BOUNDARY_PEC && wall != DGM_BOUNDARY_PMC) continue;
      const double across = fabs(dgm_dot(dgm_triangle_of(mesh, element, f).normal, direction));
      if ((wall == DGM_BOUNDARY_PEC ? across : 1 - across) < 1e-9 &&
          dgm_ball_rests_on(mesh, ball, element, f))
        return true;
    }
  return false;
}

static void warn_of_place(const dgm_problem *problem, const dgm_assignment *assignment,
                          const dgm_dipole *dipole, const dgm_balls *balls) {
  if (is_cancelled(problem->mesh, assignment, &balls->items[0], dipole->direction))
    dgm_log(problem->context, DGM_LOG_WARNING,
            "source \"%.100s\" lies along a pec wall or across a pmc wall, where it radiates "
            "nothing; turn it, or move it off the wall",
            dipole->site.name);
  else if (balls->count > 1)
    dgm_log(problem->context, DGM_LOG_NOTE,
            "source \"%.100s\" lies on a sheet or between materials, so each of its %d sides takes "
            "an equal share",
            dipole->site.name, balls->count);
}

dgm_status dgm_dipole_add_currents(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_reference *reference, const dgm_dipole *dipole,
                                   dgm_excitation *excitation) {
  dgm_balls balls;
  dgm_status status = dgm_balls_find(problem->mesh, assignment, &dipole->site, reach, &balls);
  if (status == DGM_OK) warn_of_place(problem, assignment, dipole, &balls);
  for (int b = 0; b < balls.count && status == DGM_OK; b++) {
    double moment[3];
    for (int x = 0; x < 3; x++) moment[x] = dipole->direction[x] / balls.count;
    status = add_ball(problem->mesh, reference, &balls.items[b], moment, excitation);
  }
  dgm_balls_free(&balls);
  return status;
}
