/* In a cell, gauges read the lowest orthogonal moments of E and the mean of H, in Cartesian
 * components and times the root of the map's determinant. */
#include <stdlib.h>

#include "core/monitors/gauge_kinds.h"
#include "core/physics/material.h"

typedef struct dgm_volume_gauge {
  dgm_gauged cell;
  double scale[2];   /* The roots of eps and mu, and of the pick's weight. */
  double axes[3][3]; /* In an affine cell: from the covariant moments to those that are read. */
  double *rows;      /* In a curved one: [moment][axis][node][component]. */
} volume_gauge;

typedef struct builder {
  dgm_gauges *gauges;
  const dgm_discretisation *d;
  int moments;
  double *polynomials[DGM_CELL_SHAPES]; /* [moment][point] */
} builder;

/* From a function's values at the points to its integral against each basis function. */
static void integrate(const dgm_reference *r, int width, double *values) {
  dgm_reference_apply(r, DGM_FROM_POINTS, width, values);
  dgm_reference_apply(r, DGM_MASS, width, values);
}

static dgm_status make_patterns(builder *b, const dgm_reference *r) {
  const int64_t points = r->rule.count;
  double **polynomials = &b->polynomials[r->shape],
         **patterns = &b->gauges->volume_patterns[r->shape];
  DGM_TRY(DGM_NEW(b->d->problem->context, *polynomials, b->moments * points));
  DGM_TRY(DGM_NEW(b->d->problem->context, *patterns, b->moments * points));
  dgm_orthonormal_polynomials(&r->rule, 3, b->gauges->degree, *polynomials);
  for (int64_t m = 0; m < b->moments; m++) {
    double *pattern = *patterns + m * r->nodes;
    for (int q = 0; q < points; q++) pattern[q] = (*polynomials)[m * points + q];
    integrate(r, 1, pattern);
  }
  return DGM_OK;
}

static void fill_axes(const dgm_discretisation *d, const dgm_chart *chart, double axes[3][3]) {
  const double root = sqrt(fabs(chart->det) / d->metres);
  for (int x = 0; x < 3; x++)
    for (int c = 0; c < 3; c++) axes[x][c] = root * chart->duals[c][x];
}

static dgm_status fill_rows(const builder *b, const dgm_cell_map *map, volume_gauge *gauge) {
  const dgm_reference *r = b->d->references.of[gauge->cell.shape];
  DGM_TRY(DGM_NEW(b->d->problem->context, gauge->rows,
                  9L * b->moments * r->nodes + 3L * r->rule.count));
  double axes[DGM_MAX_POINTS][3][3];
  for (int q = 0; q < r->rule.count; q++) {
    const dgm_chart chart = dgm_cell_chart_at(map, &b->d->at_points[r->shape], q);
    fill_axes(b->d, &chart, axes[q]);
  }
  for (int64_t k = 0; k < 3L * b->moments; k++) {
    const double *polynomial = b->polynomials[r->shape] + k / 3 * r->rule.count;
    double *row = gauge->rows + 3 * k * r->nodes;
    for (int q = 0; q < r->rule.count; q++)
      for (int c = 0; c < 3; c++) row[3 * q + c] = polynomial[q] * axes[q][k % 3][c];
    integrate(r, 3, row);
  }
  return DGM_OK;
}

static dgm_status add_cell(builder *b, dgm_pick pick, int half) {
  dgm_gauges *g = b->gauges;
  const dgm_mesh *mesh = b->d->problem->mesh;
  const dgm_system *system = &b->d->whole.system;
  const dgm_shape shape = dgm_cell_shape(dgm_mesh_block_of(mesh, pick.element)->shape);
  const int32_t slot = b->d->whole.slot_of[pick.element] + half;
  const dgm_medium *medium = &system->media[system->parts[shape].medium_of[slot]];
  if (!b->polynomials[shape]) DGM_TRY(make_patterns(b, system->parts[shape].reference));
  const dgm_assignment *assignment = &b->d->assignment;
  const dgm_details *details =
      dgm_assignment_details(assignment, assignment->material_of[pick.element]);
  for (int i = 0; i < 3 * b->moments; i++)
    DGM_TRY(
        dgm_gauges_add_channels(g, 1,
                                (dgm_channel){.field = medium->response[0],
                                              .stored = 1,
                                              .absorbed = medium->loss[0],
                                              .details = dgm_has_details(details) ? details : NULL,
                                              .axis = i % 3}));
  /* The mean of H only helps to tell modes apart. */
  DGM_TRY(dgm_gauges_add_channels(g, 3, (dgm_channel){0}));
  DGM_TRY(DGM_GROW(mesh->context, g->volumes.items, g->volumes.capacity, g->volumes.count + 1));
  volume_gauge *gauge = &g->volumes.items[g->volumes.count++];
  *gauge = (volume_gauge){.cell = dgm_gauges_include(g, shape, slot)};
  for (int k = 0; k < 2; k++) gauge->scale[k] = sqrt(pick.weight / fabs(medium->response[k]));
  dgm_cell_map map;
  dgm_cell_map_load(&map, mesh, &b->d->whole.cells[shape][slot]);
  if (!map.is_affine) return fill_rows(b, &map, gauge);
  fill_axes(b->d, &map.linear, gauge->axes);
  return DGM_OK;
}

dgm_status dgm_volume_gauges_add(dgm_gauges *gauges, const dgm_survey *survey) {
  builder b = {gauges, &gauges->solver->discretisation, dgm_tet_nodes(gauges->degree), {0}};
  dgm_status status = DGM_OK;
  for (const dgm_pick *pick = survey->picks; pick < survey->picks + survey->count; pick++)
    for (int half = 0; half < dgm_mesh_halves(b.d->problem->mesh, pick->element); half++)
      if (status == DGM_OK) status = add_cell(&b, *pick, half);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) free(b.polynomials[shape]);
  return status;
}

static void read_moment(const dgm_gauges *g, const volume_gauge *gauge, int64_t moment,
                        dgm_pair field[3]) {
  const int64_t n = g->solver->discretisation.references.of[gauge->cell.shape]->nodes;
  const dgm_pair *u = dgm_gauged_values(g, gauge->cell);
  dgm_pair sum[3] = {0};
  if (gauge->rows) {
    for (int64_t i = 0; i < n; i++)
      for (int x = 0; x < 3; x++) {
        const double *row = gauge->rows + 3 * ((3 * moment + x) * n + i);
        sum[x] += row[0] * u[i] + row[1] * u[n + i] + row[2] * u[2 * n + i];
      }
    for (int x = 0; x < 3; x++) field[x] = sum[x];
    return;
  }
  const double *pattern = g->volume_patterns[gauge->cell.shape] + moment * n;
  for (int i = 0; i < n; i++)
    for (int c = 0; c < 3; c++) sum[c] += pattern[i] * u[c * n + i];
  for (int x = 0; x < 3; x++)
    field[x] = gauge->axes[x][0] * sum[0] + gauge->axes[x][1] * sum[1] + gauge->axes[x][2] * sum[2];
}

double *dgm_volume_gauges_read(const dgm_gauges *gauges, double *readings) {
  const int moments = dgm_tet_nodes(gauges->degree);
  for (int64_t i = 0; i < gauges->volumes.count; i++, readings += 3L * (moments + 1)) {
    const volume_gauge *gauge = &gauges->volumes.items[i];
    for (int moment = 0; moment < moments; moment++) {
      dgm_pair field[3];
      read_moment(gauges, gauge, moment, field);
      for (int x = 0; x < 3; x++) {
        readings[3 * moment + x] = gauge->scale[0] * field[x][0];
        if (moment == 0) readings[3 * moments + x] = gauge->scale[1] * field[x][1];
      }
    }
  }
  return readings;
}

void dgm_volume_gauges_free(dgm_gauges *gauges) {
  for (int64_t i = 0; i < gauges->volumes.count; i++) free(gauges->volumes.items[i].rows);
  free(gauges->volumes.items);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) free(gauges->volume_patterns[shape]);
}
