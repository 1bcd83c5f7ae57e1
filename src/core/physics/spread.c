#include "core/physics/spread.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

dgm_status dgm_spread_start(const dgm_mesh *mesh, const dgm_references *references,
                            const dgm_ball *ball, dgm_spread *spread) {
  *spread = (dgm_spread){.mesh = mesh, .references = references, .ball = ball};
  for (int64_t i = 0; i < ball->elements.count; i++)
    for (int half = 0; half < dgm_mesh_halves(mesh, ball->elements.items[i]); half++)
      DGM_TRY(DGM_APPEND(mesh->context, spread->cells,
                         dgm_cell_of(mesh, ball->elements.items[i], half)));
  spread->order = references->of[spread->cells.items[0].shape]->order;
  const int n = (int)dgm_max(spread->order + 3, 7); /* Integrates the bell to about 1e-5. */
  spread->line_count = n;
  spread->capacity = n * n * n;
  dgm_gauss(n, spread->points, spread->weights);
  DGM_TRY(DGM_NEW(mesh->context, spread->samples, spread->capacity));
  return DGM_NEW(mesh->context, spread->moments, spread->cells.count * 3 * references->most_nodes);
}

void dgm_spread_free(dgm_spread *spread) {
  free(spread->cells.items);
  free(spread->samples);
  free(spread->moments);
}

/* The product rule on a cube that is collapsed into the cell. */
int dgm_spread_sample(dgm_spread *spread, int64_t member) {
  const dgm_ball *ball = spread->ball;
  const dgm_cell *cell = &spread->cells.items[member];
  dgm_cell_map map;
  dgm_cell_map_load(&map, spread->mesh, cell);
  const int n = spread->line_count;
  int count = 0;
  for (int q = 0; q < spread->capacity; q++) {
    const int along[3] = {q % n, q / n % n, q / (n * n)};
    dgm_sample s = {.volume = 1};
    for (int d = 0; d < 3; d++) {
      s.r[d] = spread->points[along[d]];
      s.volume *= spread->weights[along[d]] / ball->radius;
    }
    s.volume *= dgm_shape_collapse(cell->shape, s.r);
    const dgm_chart chart = dgm_cell_chart(&map, s.r);
    s.volume *= fabs(chart.det);
    memcpy(s.duals, chart.duals, sizeof s.duals);
    for (int x = 0; x < 3; x++) s.offset[x] = (chart.point[x] - ball->centre[x]) / ball->radius;
    if (dgm_dot(s.offset, s.offset) < 1) spread->samples[count++] = s;
  }
  return count;
}

void dgm_spread_add(dgm_spread *spread, int64_t member, const dgm_sample *at,
                    const double moment[3]) {
  const dgm_reference *reference = spread->references->of[spread->cells.items[member].shape];
  double values[DGM_MAX_NODES], along[3];
  double *moments = spread->moments + member * 3 * spread->references->most_nodes;
  dgm_reference_evaluate(reference, at->r, values);
  for (int c = 0; c < 3; c++) along[c] = dgm_dot(at->duals[c], moment);
  for (int i = 0; i < reference->nodes; i++)
    for (int c = 0; c < 3; c++) *moments++ += along[c] * values[i];
}

void dgm_spread_add_point(dgm_spread *spread, const double moment[3]) {
  dgm_sample at = {0};
  const dgm_cell cell =
      dgm_cell_at(spread->mesh, spread->cells.items[0].element, spread->ball->centre, at.r);
  dgm_cell_map map;
  dgm_cell_map_load(&map, spread->mesh, &cell);
  const dgm_chart chart = dgm_cell_chart(&map, at.r);
  memcpy(at.duals, chart.duals, sizeof at.duals);
  dgm_spread_add(spread, cell.half, &at, moment);
}
