#include "core/monitors/facets.h"

#include <stdlib.h>
#include <string.h>

#include "core/monitors/spectra.h"
#include "core/scheme/faces.h"
#include "core/scheme/media.h"
#include "core/scheme/scalar.h"
#include "core/stepping/solver.h"

enum { TRIANGLE, QUADRILATERAL, HALF_QUADRILATERAL };

static const dgm_view *view_of(const dgm_discretisation *d, dgm_side side) {
  return &d->references.of[side.shape]->views[side.view];
}

bool dgm_face_is_open(const dgm_discretisation *discretisation, int32_t element, int face) {
  const dgm_assignment *assignment = &discretisation->assignment;
  const dgm_boundary boundary = assignment->boundary_of[element][face];
  if (boundary != DGM_BOUNDARY_NONE) return boundary == DGM_BOUNDARY_ABSORBING;
  const dgm_face_link across =
      dgm_assignment_across(assignment, discretisation->problem->mesh, element, face);
  return dgm_assignment_stretch(assignment, across.element) != NULL;
}

static dgm_status add_taps(dgm_discretisation *d, dgm_side side) {
  dgm_transform *transform = &d->whole.system.transform;
  const dgm_view *view = view_of(d, side);
  DGM_TRY(DGM_GROW(d->problem->context, transform->taps, transform->tap_capacity,
                   transform->tap_count + 2L * view->node_count));
  for (int k = 0; k < view->node_count; k++)
    for (int a = 0; a < 2; a++)
      transform->taps[transform->tap_count++] =
          (dgm_tap){side.slot, view->nodes[k], side.shape, view->plus[a], view->minus[a]};
  return DGM_OK;
}

static dgm_status add_facet(dgm_discretisation *d, dgm_facet facet, dgm_facets *facets) {
  facet.first_tap = d->whole.system.transform.tap_count;
  DGM_TRY(add_taps(d, facet.own));
  if (facet.has_far_side) DGM_TRY(add_taps(d, facet.far));
  return DGM_APPEND(d->problem->context, *facets, facet);
}

static dgm_status add_cell_face(dgm_discretisation *d, const dgm_cell *cell,
                                const dgm_facing *facing, dgm_facet facet, dgm_facets *facets) {
  const int corners =
      d->references.of[cell->shape]->face_corners[facet.own.view / DGM_VIEWS_PER_FACE];
  facet.beyond = facing->beyond;
  facet.extent = corners == 3 ? TRIANGLE : QUADRILATERAL;
  facet.has_far_side = facing->beyond >= 0 || facing->is_sheet;
  if (!facet.has_far_side) return add_facet(d, facet, facets);
  /* Half a quadrilateral is viewed from the corner that the cut misses, as in a seam. */
  const bool is_cut = facing->corners != corners;
  if (is_cut) facet.extent = HALF_QUADRILATERAL;
  for (int corner = 0; corner < (is_cut ? corners : 1); corner++, facet.own.view += 2)
    if (dgm_find_far_side(&d->whole, cell, facing, view_of(d, facet.own), &facet.far))
      DGM_TRY(add_facet(d, facet, facets));
  return DGM_OK;
}

dgm_status dgm_facets_add(dgm_discretisation *discretisation, dgm_face_link face, int sign,
                          dgm_facets *facets) {
  dgm_discretisation *d = discretisation;
  const dgm_mesh *mesh = d->problem->mesh;
  const dgm_shape shape = dgm_cell_shape(dgm_mesh_block_of(mesh, face.element)->shape);
  dgm_facet facet = {.sign = (int8_t)sign, .is_open = dgm_face_is_open(d, face.element, face.face)};
  for (int half = 0; half < dgm_mesh_halves(mesh, face.element); half++)
    for (int f = 0; f < d->references.of[shape]->faces; f++) {
      const int32_t slot = d->whole.slot_of[face.element] + half;
      const dgm_cell *cell = &d->whole.cells[shape][slot];
      const dgm_facing facing = dgm_facing_of(d, cell, f);
      facet.own = (dgm_side){slot, (uint8_t)shape, (uint8_t)(DGM_VIEWS_PER_FACE * f)};
      if (facing.face == face.face) DGM_TRY(add_cell_face(d, cell, &facing, facet, facets));
    }
  return DGM_OK;
}

dgm_status dgm_facet_reader_open(dgm_solver *solver, dgm_facet_reader *reader) {
  dgm_context *context = solver->context;
  const int order = solver->plan.order, nodes = (order + 1) * (order + 1);
  const int64_t frequencies = solver->spectra.frequencies.count;
  *reader = (dgm_facet_reader){.solver = solver};
  DGM_TRY(dgm_rule_on_face(context, order, 3, 3, &reader->rules[TRIANGLE]));
  DGM_TRY(dgm_rule_on_face(context, order, 4, 4, &reader->rules[QUADRILATERAL]));
  DGM_TRY(dgm_rule_on_face(context, order, 4, 3, &reader->rules[HALF_QUADRILATERAL]));
  for (int side = 0; side < 2; side++)
    DGM_TRY(DGM_NEW(context, reader->values[side], (int64_t)DGM_MAX_SEAM_POINTS * nodes));
  DGM_TRY(DGM_NEW(context, reader->points, DGM_MAX_SEAM_POINTS));
  DGM_TRY(DGM_NEW(context, reader->sums, frequencies * 4 * nodes));
  DGM_TRY(DGM_NEW(context, reader->scales, frequencies));
  return dgm_spectra_catch_up(solver, reader->scales);
}

void dgm_facet_reader_close(dgm_facet_reader *reader) {
  for (int extent = 0; extent < DGM_EXTENTS; extent++) dgm_rule_free(&reader->rules[extent]);
  for (int side = 0; side < 2; side++) free(reader->values[side]);
  free(reader->points);
  free(reader->sums);
  free(reader->scales);
}

static void place_points(dgm_facet_reader *reader, const dgm_rule *rule) {
  const dgm_discretisation *d = &reader->solver->discretisation;
  const dgm_side own = reader->facet->own;
  dgm_cell_map map;
  dgm_cell_map_load(&map, d->problem->mesh, &d->whole.cells[own.shape][own.slot]);
  for (int q = 0; q < rule->count; q++) {
    double r[3], along[2][3], axes[2][3];
    dgm_view_place(d->references.of[own.shape], view_of(d, own), rule->points[q], r, along);
    const dgm_chart chart = dgm_cell_chart(&map, r);
    dgm_facet_point *point = &reader->points[q];
    for (int x = 0; x < 3; x++) {
      const double edges[3] = {chart.edges[0][x], chart.edges[1][x], chart.edges[2][x]};
      point->at[x] = chart.point[x];
      for (int a = 0; a < 2; a++) axes[a][x] = dgm_dot(along[a], edges);
    }
    point->weight =
        copysign(rule->weights[q], chart.det) * view_of(d, own)->outward * reader->facet->sign;
    memcpy(point->axes, axes, sizeof axes);
    dgm_axes_metric(axes, chart.det, point->metric);
  }
}

dgm_status dgm_facet_load(dgm_facet_reader *reader, const dgm_facet *facet) {
  const dgm_solver *solver = reader->solver;
  const dgm_discretisation *d = &solver->discretisation;
  const dgm_rule *rule = &reader->rules[facet->extent];
  reader->facet = facet;
  reader->count = rule->count;
  place_points(reader, rule);
  int taps = 0;
  for (int s = 0; s < (facet->has_far_side ? 2 : 1); s++) {
    const dgm_side side = s ? facet->far : facet->own;
    dgm_evaluate_trace(d->references.of[side.shape], side.view, rule, reader->values[s]);
    taps += 2 * view_of(d, side)->node_count;
  }
  return solver->mesh_ops->read_sums(solver->engine, facet->first_tap, taps, reader->sums);
}

static void evaluate_side(const dgm_facet_reader *reader, int side, int point, int frequency,
                          double complex trace[2][2]) {
  const dgm_discretisation *d = &reader->solver->discretisation;
  const int64_t frequencies = reader->solver->spectra.frequencies.count;
  const int64_t own_nodes = view_of(d, reader->facet->own)->node_count;
  const int64_t nodes = side ? view_of(d, reader->facet->far)->node_count : own_nodes;
  for (int a = 0; a < 2; a++) {
    dgm_pair real = {0}, imaginary = {0};
    for (int k = 0; k < nodes; k++) {
      const dgm_pair *sum =
          (const dgm_pair *)
              reader->sums[(2 * (side * own_nodes + k) + a) * frequencies + frequency];
      real += reader->values[side][point * nodes + k] * sum[0];
      imaginary += reader->values[side][point * nodes + k] * sum[1];
    }
    for (int h = 0; h < 2; h++)
      trace[a][h] = reader->scales[frequency] * (real[h] + I * imaginary[h]);
  }
}

/* Moves a cell's own trace to the state that the scheme's flux takes on the face. Both sides share
 * that state, it meets a wall's condition, and integrals of it converge faster than of a trace. */
static void apply_flux(const dgm_coupling *coupling, int outward, const double metric[3],
                       const double complex own[2][2], const double complex far[2][2],
                       double complex state[2][2]) {
  dgm_pair jump[2][2], flux[2][2]; /* [real, imaginary][axis] */
  for (int a = 0; a < 2; a++) {
    const double complex e = far[a][0] - own[a][0], h = far[a][1] - own[a][1];
    jump[0][a] = (dgm_pair){creal(e), creal(h)};
    jump[1][a] = (dgm_pair){cimag(e), cimag(h)};
  }
  for (int part = 0; part < 2; part++)
    dgm_flux(jump[part], metric, (dgm_pair){coupling->central[0], coupling->central[1]},
             (dgm_pair){coupling->penalty[0], coupling->penalty[1]}, flux[part]);
  for (int h = 0; h < 2; h++) {
    state[0][h] += outward * (flux[0][1][h] + I * flux[1][1][h]);
    state[1][h] -= outward * (flux[0][0][h] + I * flux[1][0][h]);
  }
}

static void evaluate_incident(const dgm_solver *solver, const dgm_facet_point *point, int frequency,
                              double complex trace[2][2]) {
  double complex fields[2][3];
  dgm_spectra_incident(solver, frequency, point->at, fields);
  for (int a = 0; a < 2; a++)
    for (int h = 0; h < 2; h++)
      for (int x = 0; x < 3; x++) trace[a][h] += point->axes[a][x] * fields[h][x];
}

/* Turns the state on a wall with the coupling's resistance into that on a conductor, for the same
 * wave arriving. */
static void apply_skin(const dgm_coupling *coupling, const dgm_lossy_wall *conductor, double hertz,
                       double complex state[2][2]) {
  const double own = fabs(coupling->central[0]) / coupling->penalty[1];
  const double complex wall = dgm_skin_factor(conductor) * csqrt(2 * DGM_PI * I * hertz) / DGM_Z0;
  for (int a = 0; a < 2; a++) {
    state[a][0] *= wall / ((own + wall) * fabs(coupling->central[1]));
    state[a][1] *= own / ((own + wall) * fabs(coupling->central[0]));
  }
}

static int32_t material_at(const dgm_discretisation *d, dgm_side side) {
  return d->assignment.material_of[d->whole.cells[side.shape][side.slot].element];
}

/* With the far side, and then with no field, which only a resistive sheet adds. */
static void find_couplings(const dgm_discretisation *d, const dgm_facet *facet,
                           const dgm_lossy_wall *wall, dgm_coupling couplings[2]) {
  const int32_t own = material_at(d, facet->own);
  if (wall && facet->has_far_side)
    dgm_sheet_couplings(&d->assignment, (int32_t[]){own, material_at(d, facet->far)}, wall,
                        view_of(d, facet->own), couplings);
  else
    couplings[0] = dgm_coupling_of(&d->assignment, own, facet->beyond, view_of(d, facet->own));
}

void dgm_facet_evaluate(dgm_facet_reader *reader, int frequency) {
  static const double complex NO_FIELD[2][2];
  const dgm_discretisation *d = &reader->solver->discretisation;
  const dgm_facet *facet = reader->facet;
  const int outward = (int)view_of(d, facet->own)->outward;
  const dgm_lossy_wall *wall = dgm_lossy_wall_of(d->assignment.lossy_walls, -facet->beyond);
  dgm_coupling couplings[2] = {0};
  find_couplings(d, facet, wall, couplings);
  for (int q = 0; q < reader->count; q++) {
    dgm_facet_point *point = &reader->points[q];
    double complex own[2][2], far[2][2] = {{0}}, incident[2][2] = {{0}};
    evaluate_side(reader, 0, q, frequency, own);
    if (facet->has_far_side) evaluate_side(reader, 1, q, frequency, far);
    if (facet->is_open) evaluate_incident(reader->solver, point, frequency, incident);
    for (int k = 0; k < 4; k++) far[k / 2][k % 2] += incident[k / 2][k % 2];
    memcpy(point->total, own, sizeof own);
    apply_flux(&couplings[0], outward, point->metric, own, far, point->total);
    if (wall) apply_flux(&couplings[1], outward, point->metric, own, NO_FIELD, point->total);
    if (wall && wall->conductivity > 0)
      apply_skin(&couplings[0], wall, reader->solver->spectra.frequencies.items[frequency],
                 point->total);
    for (int k = 0; k < 4; k++)
      point->scattered[k / 2][k % 2] = point->total[k / 2][k % 2] - incident[k / 2][k % 2];
  }
}

double complex dgm_facet_power(const dgm_facet_reader *reader, bool is_scattered) {
  double complex power = 0;
  for (const dgm_facet_point *p = reader->points; p < reader->points + reader->count; p++) {
    const double complex(*u)[2] = is_scattered ? p->scattered : p->total;
    power += p->weight * (u[0][0] * conj(u[1][1]) - u[1][0] * conj(u[0][1]));
  }
  return power / (2 * DGM_Z0);
}
