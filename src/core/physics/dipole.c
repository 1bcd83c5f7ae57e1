#include "core/physics/dipole.h"

#include <stdio.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/face.h"
#include "core/physics/size.h"

/* In element sizes, by order. */
typedef struct sizing {
  /* The ball's radius. A narrower one makes more grid noise; a wider one radiates less like a
   * point, and would itself reach the probes. */
  double reach[DGM_MAX_ORDER];
  /* Of a fitted and of a round density: at least the worst that bench/dipole_distance.py finds. */
  double clearances[2][DGM_MAX_ORDER];
} sizing;

static const sizing in_tetrahedra = {
    {1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5},
    {{11, 4, 3, 2.7, 2.4, 2, 2, 1.8}, {11, 4, 2.7, 2.2, 2.2, 1.6, 1.5, 1.5}}};

/* Prisms and hexahedra hold the gradients of polynomials of their order, and tetrahedra those of
 * one more. So their static fields need smoother charges. */
static const sizing in_products = {
    {4, 3.5, 2.9, 2.6, 2.1, 2, 1.85, 1.65},
    {{27, 12, 8, 5.7, 5, 4, 3.8, 3.8}, {27, 10, 6, 3.5, 3, 2.8, 2.1, 1.8}}};

static bool has_products(const dgm_mesh *mesh, const dgm_balls *balls) {
  for (const dgm_ball *ball = balls->items; ball < balls->items + balls->count; ball++)
    for (int64_t m = 0; m < ball->members.count; m++)
      if (dgm_cell_shape(dgm_mesh_block_of(mesh, ball->members.items[m].element)->shape) != DGM_TET)
        return true;
  return false;
}

/* Release the balls on failure too. */
static dgm_status find_balls(const dgm_problem *problem, const dgm_site *site, dgm_balls *balls,
                             const sizing **used) {
  *used = &in_tetrahedra;
  DGM_TRY(dgm_balls_find(problem, site, (*used)->reach[problem->order - 1], balls));
  if (!has_products(problem->mesh, balls)) return DGM_OK;
  dgm_balls_free(balls);
  *used = &in_products;
  return dgm_balls_find(problem, site, (*used)->reach[problem->order - 1], balls);
}

dgm_status dgm_dipole_clearance(const dgm_problem *problem, const dgm_site *site,
                                dgm_resolution *resolution) {
  dgm_balls balls;
  const sizing *used;
  const dgm_status status = find_balls(problem, site, &balls, &used);
  bool is_round = true;
  for (int b = 0; b < balls.count; b++) is_round &= balls.items[b].is_round;
  /* The elements at the source set its spread; those at the probe must follow its near field. */
  resolution->source_clearance =
      used->clearances[is_round][problem->order - 1] *
      fmax(dgm_element_size(problem->mesh, site->element), resolution->element_size);
  dgm_balls_free(&balls);
  return status;
}

static dgm_status add_moments(const dgm_spread *spread, const dgm_drive *drive,
                              dgm_excitation *excitation) {
  for (int64_t m = 0; m < spread->cells.count; m++) {
    const dgm_cell *cell = &spread->cells.items[m];
    const int nodes = spread->references->of[cell->shape]->nodes;
    const double *moments = spread->moments + m * 3 * spread->references->most_nodes;
    bool carries_current = false;
    for (int i = 0; i < 3 * nodes; i++) carries_current |= moments[i] != 0;
    for (int k = 0; k < drive->count && carries_current; k++) {
      const dgm_current current = {
          .element = cell->element, .half = cell->half, .signal = drive->signals[k]};
      double weighted[3 * DGM_MAX_NODES];
      for (int i = 0; i < 3 * nodes; i++) weighted[i] = drive->weights[k] * moments[i];
      DGM_TRY(
          dgm_excitation_add_current(spread->mesh->context, excitation, current, nodes, weighted));
    }
  }
  return DGM_OK;
}

static dgm_status add_ball(dgm_spread *spread, const dgm_ball *ball, const double moment[3],
                           const dgm_drive *drive, dgm_excitation *excitation) {
  DGM_TRY(dgm_spread_start(spread, ball));
  if (!(ball->is_round && dgm_spread_round(spread, moment)))
    DGM_TRY(dgm_spread_fitted(spread, moment));
  return add_moments(spread, drive, excitation);
}

/* Its image cancels a current along an electric wall, and one across a magnetic wall. */
static bool is_cancelled(const dgm_problem *problem, const dgm_dipole *dipole,
                         const dgm_ball *ball) {
  const dgm_mesh *mesh = problem->mesh;
  for (const dgm_member *m = ball->members.items; m < ball->members.items + ball->members.count;
       m++)
    for (int f = 0; f < dgm_mesh_block_of(mesh, m->element)->faces_per_element; f++) {
      const dgm_boundary wall = dgm_problem_boundary(problem, m->element, f);
      if (wall != DGM_BOUNDARY_PEC && wall != DGM_BOUNDARY_PMC) continue;
      dgm_face face;
      dgm_face_load(&face, mesh, (dgm_face_link){m->element, (uint8_t)f, 0});
      const dgm_foot foot = dgm_face_foot(&face, m->centre);
      const double across = fabs(dgm_dot(foot.normal, dipole->direction));
      const double remnant = (wall == DGM_BOUNDARY_PEC ? across : sqrt(fabs(1 - across * across))) +
                             foot.distance / ball->radius;
      if (remnant < 1e-6) return true;
    }
  return false;
}

dgm_status dgm_dipole_spread(const dgm_problem *problem, const dgm_dipole *dipole,
                             const dgm_drive *drive, dgm_spread *spread, dgm_excitation *excitation,
                             dgm_placing *placing) {
  dgm_balls balls;
  const sizing *used;
  dgm_status status = find_balls(problem, &dipole->site, &balls, &used);
  *placing = (dgm_placing){balls.count,
                           status == DGM_OK && is_cancelled(problem, dipole, &balls.items[0])};
  for (int b = 0; b < balls.count && status == DGM_OK; b++) {
    double moment[3];
    for (int x = 0; x < 3; x++) moment[x] = dipole->direction[x] / balls.count;
    status = add_ball(spread, &balls.items[b], moment, drive, excitation);
  }
  dgm_balls_free(&balls);
  return status;
}

void dgm_warn_of_silence(dgm_context *context, const char *source) {
  dgm_log(context, DGM_LOG_WARNING,
          "source \"%.100s\" lies along a pec wall or across a pmc wall, where it radiates "
          "nothing; turn it, or move it off the wall",
          source);
}

static dgm_status add_currents(const dgm_problem *problem, const dgm_references *references,
                               int source, dgm_excitation *excitation) {
  dgm_spread spread = {.mesh = problem->mesh, .references = references};
  dgm_placing placing;
  const dgm_status status =
      dgm_dipole_spread(problem, problem->sources[source].layout, &(dgm_drive){1, {source}, {1}},
                        &spread, excitation, &placing);
  dgm_spread_free(&spread);
  DGM_TRY(status);
  const char *name = problem->sources[source].name;
  if (placing.is_cancelled)
    dgm_warn_of_silence(problem->context, name);
  else if (placing.sides > 1)
    dgm_log(problem->context, DGM_LOG_NOTE,
            "source \"%.100s\" lies on a sheet or between materials, so each of its %d sides takes "
            "an equal share",
            name, placing.sides);
  return DGM_OK;
}

static void describe(const dgm_source *source, char *text, size_t room) {
  const dgm_dipole *dipole = source->layout;
  const double *at = dipole->site.at, *along = dipole->direction;
  snprintf(text, room, "dipole at (%g, %g, %g) m along (%g, %g, %g)", at[0], at[1], at[2], along[0],
           along[1], along[2]);
}

static dgm_status approach(const dgm_problem *problem, const dgm_source *source,
                           const dgm_site *probe, dgm_resolution *resolution) {
  const dgm_dipole *dipole = source->layout;
  const double distance =
      dgm_periodic_distance(&problem->choices.passages, probe->at, dipole->site.at);
  if (distance >= resolution->source_distance) return DGM_OK;
  resolution->source_distance = distance;
  return dgm_dipole_clearance(problem, &dipole->site, resolution);
}

const dgm_source_kind dgm_dipole_kind = {"A m", DGM_Z0, -2, add_currents, describe, approach};

typedef struct arguments {
  const double *at, *direction;
} arguments;

static dgm_status lay_out(const dgm_problem *problem, const void *given, void **layout) {
  const arguments *a = given;
  dgm_dipole *dipole;
  DGM_TRY(DGM_NEW(problem->context, dipole, 1));
  *layout = dipole;
  DGM_TRY(dgm_unit_vector(problem->context, "direction", a->direction, dipole->direction));
  DGM_TRY(dgm_check_vector(problem->context, "position", a->at));
  memcpy(dipole->site.at, a->at, sizeof dipole->site.at);
  return dgm_mesh_locate(problem->mesh, a->at, &dipole->site.element);
}

dgm_status dgm_problem_add_dipole(dgm_problem *problem, const char *name, const double at[3],
                                  const double direction[3], const dgm_waveform *waveform) {
  return dgm_problem_add_source(problem, name, &dgm_dipole_kind, lay_out,
                                &(arguments){at, direction}, waveform);
}
