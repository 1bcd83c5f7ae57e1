#include "core/physics/spread.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash_map.h"
#include "core/base/numbers.h"

/* `known` holds the first cell of each element so far. */
static dgm_status add_pieces(dgm_spread *spread, const dgm_member *member, dgm_hash_map *known) {
  const dgm_mesh *mesh = spread->mesh;
  int64_t first = spread->cells.count;
  DGM_TRY(dgm_hash_map_intern(mesh->context, known, (uint64_t)member->element, &first));
  for (int half = 0; half < dgm_mesh_halves(mesh, member->element); half++) {
    if (first + half == spread->cells.count)
      DGM_TRY(DGM_APPEND(mesh->context, spread->cells, dgm_cell_of(mesh, member->element, half)));
    DGM_TRY(DGM_APPEND(mesh->context, spread->pieces, (dgm_piece){first + half, member->centre}));
  }
  return DGM_OK;
}

/* The product rule on a cube that is collapsed into the shape. It integrates the bell to about
 * 1e-5; a prism or a hexahedron takes more of the ball than a tetrahedron of its size. */
static dgm_status make_rule(dgm_spread *spread, dgm_shape shape) {
  enum { EXTRA = 2, MOST = DGM_MAX_ORDER + 3 + EXTRA };
  spread->order = spread->references->of[shape]->order;
  const int n = (int)dgm_max(spread->order + 3, 7) + (shape == DGM_TET ? 0 : EXTRA);
  double points[MOST], weights[MOST];
  dgm_gauss(n, points, weights);
  dgm_rule *rule = &spread->rules[shape];
  rule->count = n * n * n;
  spread->capacity = (int)dgm_max(spread->capacity, rule->count);
  DGM_TRY(DGM_NEW(spread->mesh->context, rule->points, rule->count));
  DGM_TRY(DGM_NEW(spread->mesh->context, rule->weights, rule->count));
  const dgm_reference *reference = spread->references->of[shape];
  DGM_TRY(DGM_NEW(spread->mesh->context, spread->bases[shape],
                  (int64_t)rule->count * reference->nodes));
  for (int q = 0; q < rule->count; q++) {
    double weight = 1;
    for (int d = 0, rest = q; d < 3; d++, rest /= n) {
      rule->points[q][d] = points[rest % n];
      weight *= weights[rest % n];
    }
    rule->weights[q] = weight * dgm_shape_collapse(shape, rule->points[q]);
    dgm_reference_evaluate(reference, rule->points[q],
                           spread->bases[shape] + (int64_t)q * reference->nodes);
  }
  return dgm_tabulate(spread->mesh, shape, rule->count, rule->points, &spread->at_points[shape]);
}

dgm_status dgm_spread_start(dgm_spread *spread, const dgm_ball *ball) {
  free(spread->samples);
  free(spread->moments);
  spread->samples = NULL;
  spread->moments = NULL;
  spread->cells.count = spread->pieces.count = 0;
  spread->ball = ball;
  dgm_hash_map known = {0};
  dgm_status status = DGM_OK;
  for (int64_t m = 0; m < ball->members.count && status == DGM_OK; m++)
    status = add_pieces(spread, &ball->members.items[m], &known);
  dgm_hash_map_release(&known);
  DGM_TRY(status);
  for (int64_t c = 0; c < spread->cells.count; c++)
    if (spread->rules[spread->cells.items[c].shape].count == 0)
      DGM_TRY(make_rule(spread, spread->cells.items[c].shape));
  DGM_TRY(DGM_NEW(spread->mesh->context, spread->samples, spread->capacity));
  return DGM_NEW(spread->mesh->context, spread->moments,
                 spread->cells.count * 3 * spread->references->most_nodes);
}

void dgm_spread_free(dgm_spread *spread) {
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    dgm_rule_free(&spread->rules[shape]);
    dgm_tabulation_free(&spread->at_points[shape]);
    free(spread->bases[shape]);
  }
  free(spread->cells.items);
  free(spread->pieces.items);
  free(spread->samples);
  free(spread->moments);
}

int dgm_spread_sample(dgm_spread *spread, int64_t piece) {
  const double *centre = spread->pieces.items[piece].centre, per_radius = 1 / spread->ball->radius;
  const dgm_cell *cell = &spread->cells.items[spread->pieces.items[piece].cell];
  const dgm_rule *rule = &spread->rules[cell->shape];
  dgm_cell_map map;
  dgm_cell_map_load(&map, spread->mesh, cell);
  int count = 0;
  for (int q = 0; q < rule->count; q++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, &spread->at_points[cell->shape], q);
    dgm_sample *s = &spread->samples[count];
    for (int x = 0; x < 3; x++) s->offset[x] = (chart.point[x] - centre[x]) * per_radius;
    if (dgm_dot(s->offset, s->offset) >= 1) continue;
    s->volume = rule->weights[q] * fabs(chart.det) * per_radius * per_radius * per_radius;
    s->basis = spread->bases[cell->shape] + (int64_t)q * spread->references->of[cell->shape]->nodes;
    memcpy(s->duals, chart.duals, sizeof s->duals);
    count++;
  }
  return count;
}

void dgm_spread_add(dgm_spread *spread, int64_t piece, const dgm_sample *at,
                    const double moment[3]) {
  const int64_t cell = spread->pieces.items[piece].cell;
  const dgm_reference *reference = spread->references->of[spread->cells.items[cell].shape];
  double along[3];
  double *restrict moments = spread->moments + cell * 3 * spread->references->most_nodes;
  for (int c = 0; c < 3; c++) along[c] = dgm_dot(at->duals[c], moment);
  for (int i = 0; i < reference->nodes; i++)
    for (int c = 0; c < 3; c++) *moments++ += along[c] * at->basis[i];
}

void dgm_spread_add_point(dgm_spread *spread, const double moment[3]) {
  double r[3], basis[DGM_MAX_NODES];
  dgm_sample at = {.basis = basis};
  const dgm_cell cell =
      dgm_cell_at(spread->mesh, spread->cells.items[0].element, spread->pieces.items[0].centre, r);
  dgm_reference_evaluate(spread->references->of[cell.shape], r, basis);
  dgm_cell_map map;
  dgm_cell_map_load(&map, spread->mesh, &cell);
  const dgm_chart chart = dgm_cell_chart(&map, r);
  memcpy(at.duals, chart.duals, sizeof at.duals);
  dgm_spread_add(spread, cell.half, &at, moment);
}
