#include "core/physics/walls.h"

#include <complex.h>
#include <stdio.h>

#include "core/physics/problem.h"

/* The ladder's relative error at the edges of a band that is at most this many times its bottom. */
static const double LADDER_ERROR = 0.006, WIDEST_BAND = 1000;

/* The least ratio of conduction to displacement current in a good conductor. */
static const double GOOD_CONDUCTOR = 10;

dgm_boundary_name dgm_name_boundary(const dgm_lossy_walls *walls, int boundary) {
  static const char *const words[] = {"none", "pec", "pmc", "absorbing", "pml", "periodic"};
  const dgm_lossy_wall *wall = dgm_lossy_wall_of(walls, boundary);
  dgm_boundary_name name;
  if (!wall)
    snprintf(name.text, sizeof name.text, "%s", words[boundary]);
  else if (wall->conductivity > 0)
    snprintf(name.text, sizeof name.text, "a conductor of %g S/m", wall->conductivity);
  else
    snprintf(name.text, sizeof name.text, "a resistance of %g ohms per square", wall->resistance);
  return name;
}

static dgm_status set_wall(dgm_problem *problem, const char *surface, dgm_lossy_wall wall) {
  dgm_lossy_walls *walls = &problem->choices.lossy_walls;
  const int64_t known = walls->count;
  int index = 0;
  while (index < known && (walls->items[index].resistance != wall.resistance ||
                           walls->items[index].conductivity != wall.conductivity))
    index++;
  if (index == DGM_MOST_LOSSY)
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "there are more than %d different resistances and conductors; round them to "
                    "fewer values",
                    DGM_MOST_LOSSY);
  if (index == known) DGM_TRY(DGM_APPEND(problem->context, *walls, wall));
  const dgm_status status = dgm_problem_bound(problem, surface, DGM_FIRST_LOSSY + index);
  if (status != DGM_OK) walls->count = known;
  return status;
}

dgm_status dgm_problem_set_resistance(dgm_problem *problem, const char *surface,
                                      double ohms_per_square) {
  if (!problem) return DGM_ERR_STATE;
  if (!(ohms_per_square >= 1e-30 && ohms_per_square <= 1e30))
    return dgm_fail(problem->context, DGM_ERR_INPUT,
                    "the resistance is %g ohms per square, but must be from 1e-30 to 1e30; a "
                    "perfect conductor is pec",
                    ohms_per_square);
  return set_wall(problem, surface, (dgm_lossy_wall){.resistance = ohms_per_square});
}

dgm_status dgm_problem_set_conductor(dgm_problem *problem, const char *surface,
                                     double siemens_per_metre) {
  if (!problem) return DGM_ERR_STATE;
  if (!(siemens_per_metre > 0 && isfinite(siemens_per_metre)))
    return dgm_fail(
        problem->context, DGM_ERR_INPUT,
        "the conductivity is %g S/m, but must be positive and finite; copper has 5.8e7, "
        "and a perfect conductor is pec",
        siemens_per_metre);
  return set_wall(problem, surface, (dgm_lossy_wall){.conductivity = siemens_per_metre});
}

/* Pade's approximant of w = sqrt(s / middle) is w (1 + q^n) / (1 - q^n), with q = (1 - w) / (1 +
 * w). For odd n, these are its partial fractions. */
static dgm_ladder fit_ladder(const double band[2]) {
  const double top = 2 * DGM_PI * band[1];
  const double middle = top * sqrt(fmax(band[0] / band[1], 1 / WIDEST_BAND));
  const double complex w = csqrt(I * top / middle);
  const double q = cabs((1 - w) / (1 + w));
  dgm_ladder ladder = {.rungs = 1};
  while (ladder.rungs < DGM_MOST_RUNGS && 2 * pow(q, 2 * ladder.rungs + 1) > LADDER_ERROR)
    ladder.rungs++;
  const int n = 2 * ladder.rungs + 1;
  ladder.limit = n * sqrt(middle);
  for (int k = 0; k < ladder.rungs; k++) {
    const double square = pow(tan((k + 1) * DGM_PI / n), 2);
    ladder.rates[k] = middle * square;
    ladder.drops[k] = 2 * sqrt(middle) * (1 + square) / n;
  }
  return ladder;
}

static dgm_status check_conductor(dgm_context *context, double conductivity, const double band[2]) {
  if (band[1] == 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a conductor's surface impedance is fitted across the band, but no band is "
                    "given; give one");
  if (conductivity >= GOOD_CONDUCTOR * 2 * DGM_PI * band[1] * DGM_EPS0) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "a wall of %g S/m is no good conductor at %g Hz; check the unit, or mesh it as a "
                  "material with that sigma",
                  conductivity, band[1]);
}

/* A layer does not stretch a surface impedance. A conductor's is small enough to leave out. */
static dgm_status continue_into_layers(const dgm_problem *problem, dgm_assignment *assignment) {
  for (int32_t e = assignment->first_stretched; e < problem->mesh->element_count; e++)
    for (int f = 0; f < DGM_MAX_FACES; f++) {
      uint8_t *boundary = &assignment->boundary_of[e][f];
      const dgm_lossy_wall *wall = dgm_lossy_wall_of(assignment->lossy_walls, *boundary);
      if (wall && wall->resistance > 0)
        return dgm_fail(problem->context, DGM_ERR_INPUT,
                        "%s runs into a PML, which is not supported in this version; end it inside "
                        "the mesh, or give absorbing to the faces that it meets",
                        dgm_name_boundary(assignment->lossy_walls, *boundary).text);
      if (wall) *boundary = DGM_BOUNDARY_PEC;
    }
  return DGM_OK;
}

dgm_status dgm_walls_complete(const dgm_problem *problem, const double band[2],
                              dgm_assignment *assignment) {
  const dgm_lossy_walls *walls = assignment->lossy_walls;
  for (int64_t w = 0; w < walls->count; w++) {
    if (walls->items[w].conductivity == 0) continue;
    DGM_TRY(check_conductor(problem->context, walls->items[w].conductivity, band));
    assignment->ladder = fit_ladder(band);
  }
  return assignment->stretches ? continue_into_layers(problem, assignment) : DGM_OK;
}
