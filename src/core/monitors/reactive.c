#include "core/monitors/reactive.h"

#include "core/stepping/solver.h"

/* The error goes with the reactive power over the real one and over k R, where R is the distance to
 * the source. Around a dipole, it passes about 5% at these values, from order 1. */
static const double LIMITS[] = {0.4, 2, 8, 20};
enum { LIMIT_COUNT = sizeof LIMITS / sizeof *LIMITS, SAMPLED_CURRENTS = 64 };

/* Beyond this k R, reactive power is that of a standing wave, which does no harm. */
static const double NEAR_ZONE = 1.5;

/* A near field's reactive power is about k R times its capacity. Below this part of that, E or H
 * vanishes on the surface by symmetry. */
static const double VANISHING = 0.02;

/* For sheets of current, which do not know their distance. */
static double distance_to_currents(const dgm_discretisation *d, const double at[3]) {
  const int64_t count = d->excitation.current_count;
  double nearest = INFINITY, centre[3];
  for (int64_t i = 0; i < count; i += 1 + count / SAMPLED_CURRENTS) {
    dgm_mesh_centre(d->problem->mesh, d->excitation.currents[i].element, centre);
    nearest = fmin(nearest, dgm_distance(at, centre));
  }
  return nearest;
}

dgm_status dgm_reactive_closeness(const dgm_facet_reader *reader, double *closeness) {
  const dgm_discretisation *d = &reader->solver->discretisation;
  const dgm_problem *problem = d->user_problem;
  const bool is_wall = reader->facet->beyond < 0 && !reader->facet->is_open;
  *closeness = 0;
  if (is_wall || !d->assignment.stretches) return DGM_OK;
  dgm_site middle = {.element = DGM_NO_ELEMENT};
  for (int q = 0; q < reader->count; q++)
    for (int x = 0; x < 3; x++) middle.at[x] += reader->points[q].at[x] / reader->count;
  dgm_resolution here = {.source_distance = INFINITY};
  for (const dgm_source *s = problem->sources; s < problem->sources + problem->source_count; s++)
    if (s->kind->approach) DGM_TRY(s->kind->approach(problem, s, &middle, &here));
  *closeness =
      1 / (isinf(here.source_distance) ? distance_to_currents(d, middle.at) : here.source_distance);
  return DGM_OK;
}

void dgm_reactive_add(const dgm_facet_reader *reader, double closeness, dgm_reactive *sum) {
  sum->power += dgm_facet_power(reader, false);
  sum->closeness = fmax(sum->closeness, closeness);
  for (const dgm_facet_point *p = reader->points; p < reader->points + reader->count; p++)
    for (int k = 0; k < 4; k++)
      sum->capacity += fabs(p->weight) * dgm_squared(p->total[k / 2][k % 2]) / (2 * DGM_Z0);
}

static bool is_swamped(const dgm_reactive *sum, double frequency, int order) {
  if (sum->closeness == 0) return false;
  const double kr = 2 * DGM_PI * frequency / (DGM_C0 * sum->closeness);
  const double reactive = fabs(cimag(sum->power));
  return kr < NEAR_ZONE && reactive > VANISHING * kr * sum->capacity &&
         reactive > LIMITS[dgm_min(order, LIMIT_COUNT) - 1] * kr * fabs(creal(sum->power));
}

void dgm_reactive_check(const dgm_solver *solver, int flux, const dgm_reactive *sums) {
  const dgm_problem *problem = solver->discretisation.user_problem;
  const dgm_request *request = &solver->spectra.requests[DGM_OUTPUT_FLUX];
  double lowest = INFINITY, highest = 0;
  for (int f = 0; f < request->frequencies.count; f++) {
    const double frequency = dgm_sweep_value(&request->frequencies, f);
    if (!is_swamped(&sums[f], frequency, problem->order)) continue;
    lowest = fmin(lowest, frequency);
    highest = fmax(highest, frequency);
  }
  if (highest > 0)
    dgm_log(solver->context, DGM_LOG_WARNING,
            "flux \"%.100s\" may be far off from %.4g Hz to %.4g Hz, where it lies in a source's "
            "reactive field, part of which the PML takes as real power; use far_field for the "
            "radiated power, move the surface and the PML further out, or raise the order",
            problem->requests.fluxes.items[flux].name, lowest, highest);
}
