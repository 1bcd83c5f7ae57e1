#include "core/scheme/sources.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/scheme/scalar.h"
#include "core/scheme/surface_currents.h"

static dgm_shape shape_of(const dgm_discretisation *d, const dgm_current *current) {
  return dgm_cell_shape(dgm_mesh_block_of(d->problem->mesh, current->element)->shape);
}

/* dE/dt = -J / eps or dH/dt = -M / mu, with the inverse mass matrix that the stage applies to the
 * curl. */
static void fill_rates(const dgm_discretisation *d, int64_t current, const dgm_cell *cell,
                       double (*rates)[2]) {
  const dgm_reference *r = d->references.of[cell->shape];
  const dgm_material *material = &d->assignment.materials[d->assignment.material_of[cell->element]];
  const int field = d->excitation.currents[current].is_magnetic;
  const double constant = field ? DGM_MU0 * material->mu_r : DGM_EPS0 * material->eps_r;
  double values[DGM_MAX_POINTS][3];
  memcpy(values, d->excitation.moments + current * 3 * d->excitation.most_nodes,
         r->nodes * sizeof *values);
  dgm_reference_apply(r, DGM_INVERSE_MASS, 3, (double *)values);
  if (!cell->is_affine) dgm_reference_apply(r, DGM_TO_POINTS, 3, (double *)values);
  dgm_cell_map map;
  dgm_cell_map_load(&map, d->problem->mesh, cell);
  for (int i = 0; i < (cell->is_affine ? r->nodes : r->rule.count); i++) {
    const dgm_chart chart =
        cell->is_affine ? map.linear : dgm_cell_chart_at(&map, &d->at_points[cell->shape], i);
    double rate[3] = {0}, covariant[3][2];
    for (int c = 0; c < 3; c++)
      for (int x = 0; x < 3; x++)
        rate[x] -= d->seconds / (constant * fabs(chart.det)) * values[i][c] * chart.edges[c][x];
    dgm_to_covariant(d, &chart, rate, rate, covariant);
    for (int c = 0; c < 3; c++) values[i][c] = covariant[c][field];
  }
  if (!cell->is_affine) dgm_reference_apply(r, DGM_FROM_POINTS, 3, (double *)values);
  const dgm_system *system = &d->whole.system;
  const dgm_law *law =
      dgm_part_law(&system->parts[cell->shape], d->whole.slot_of[cell->element] + cell->half);
  for (int i = 0; i < r->nodes; i++) {
    dgm_pair rate[3] = {{0}};
    for (int c = 0; c < 3; c++) rate[c][field] = values[i][c];
    if (law && law->tensor != DGM_NO_TENSOR)
      dgm_multiply((const dgm_pair *)system->tensors[law->tensor][DGM_MIX], rate);
    for (int c = 0; c < 3; c++) rates[c * r->nodes + i][field] = rate[c][field];
  }
}

/* `by_slot` has room for every current. */
static dgm_status fill_part(dgm_discretisation *d, dgm_shape shape, dgm_keyed *by_slot) {
  dgm_context *context = d->problem->context;
  const dgm_current *currents = d->excitation.currents;
  dgm_part *part = &d->whole.system.parts[shape];
  for (int64_t i = 0; i < d->excitation.current_count; i++)
    if (shape_of(d, &currents[i]) == shape)
      by_slot[part->term_count++] =
          (dgm_keyed){d->whole.slot_of[currents[i].element] + currents[i].half, i};
  const int64_t values = dgm_part_slot_values(part);
  DGM_TRY(dgm_sort(context, part->term_count, by_slot));
  DGM_TRY(DGM_NEW(context, part->terms, part->term_count));
  DGM_TRY(DGM_NEW(context, part->term_rates, part->term_count * values));
  for (int32_t t = 0; t < part->term_count; t++) {
    part->terms[t] = (dgm_source_term){(int32_t)by_slot[t].key, currents[by_slot[t].item].signal};
    fill_rates(d, by_slot[t].item, &d->whole.cells[shape][by_slot[t].key],
               (double(*)[2])(part->term_rates + t * values));
  }
  return DGM_OK;
}

dgm_status dgm_fill_source_terms(dgm_discretisation *discretisation) {
  DGM_TRY(dgm_add_surface_currents(discretisation));
  discretisation->whole.system.signal_count = discretisation->excitation.signal_count;
  dgm_keyed *by_slot;
  dgm_status status =
      DGM_NEW(discretisation->problem->context, by_slot, discretisation->excitation.current_count);
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES && status == DGM_OK; shape++)
    status = fill_part(discretisation, shape, by_slot);
  free(by_slot);
  return status;
}
