#include "core/monitors/gauges.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/monitors/gauge_kinds.h"

enum { SEED = 2 };

dgm_gauged dgm_gauges_include(dgm_gauges *gauges, dgm_shape shape, int32_t slot) {
  dgm_gauged_cells *cells = &gauges->cells[shape];
  int32_t place = 0;
  while (place < cells->count && cells->slots[place] != slot) place++;
  if (place == cells->count) cells->slots[cells->count++] = slot;
  return (dgm_gauged){shape, place};
}

dgm_status dgm_gauges_add_channels(dgm_gauges *gauges, int count, dgm_channel channel) {
  DGM_TRY(
      DGM_GROW(gauges->solver->context, gauges->channels, gauges->capacity, gauges->count + count));
  for (int i = 0; i < count; i++) gauges->channels[gauges->count++] = channel;
  return DGM_OK;
}

static double inner_product(const dgm_rule *rule, const double *a, const double *b) {
  double sum = 0;
  for (int q = 0; q < rule->count; q++) sum += rule->weights[q] * a[q] * b[q];
  return sum;
}

/* Makes a row orthonormal to those from `first` up to it. */
static void orthonormalise(const dgm_rule *rule, const double *first, double *row) {
  for (const double *other = first; other < row; other += rule->count) {
    const double overlap = inner_product(rule, other, row);
    for (int q = 0; q < rule->count; q++) row[q] -= overlap * other[q];
  }
  const double norm = sqrt(inner_product(rule, row, row));
  for (int q = 0; q < rule->count; q++) row[q] /= norm;
}

void dgm_orthonormal_polynomials(const dgm_rule *rule, int dimension, int degree, double *values) {
  double *row = values;
  for (int total = 0; total <= degree; total++)
    for (int k = 0; k <= (dimension == 3 ? total : 0); k++)
      for (int j = 0; j <= total - k; j++, row += rule->count) {
        for (int q = 0; q < rule->count; q++) {
          const double *r = rule->points[q];
          row[q] = pow(r[0] - 0.4, total - j - k) * pow(r[1] - 0.4, j) * pow(r[2] - 0.4, k);
        }
        orthonormalise(rule, values, row);
      }
}

/* Along the slots, whose order does not depend on the mesh's numbering. */
static dgm_status survey_slots(const dgm_discretisation *d, dgm_survey *survey) {
  int32_t *tour, count = 0;
  DGM_TRY(DGM_NEW(d->problem->context, tour, d->problem->mesh->element_count));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    for (int32_t slot = 0; slot < d->whole.system.parts[shape].slot_count; slot++) {
      const dgm_cell *cell = &d->whole.cells[shape][slot];
      if (cell->element != DGM_NO_ELEMENT && cell->half == 0 &&
          !dgm_assignment_stretch(&d->assignment, cell->element))
        tour[count++] = cell->element;
    }
  const dgm_status status = dgm_survey_elements(d->user_problem, &d->assignment, tour,
                                                DGM_SURVEYED_ELEMENTS, SEED, survey);
  free(tour);
  return status;
}

static dgm_status place_on(dgm_gauges *g, const dgm_survey *survey) {
  dgm_context *context = g->solver->context;
  const dgm_discretisation *d = &g->solver->discretisation;
  const int64_t n = survey->count;
  g->is_complete = n == d->user_problem->mesh->element_count;
  g->degree = 1;
  while (g->degree < d->problem->order &&
         n * dgm_tet_nodes(g->degree + 1) <= (int64_t)DGM_SURVEYED_ELEMENTS * dgm_tet_nodes(1))
    g->degree++;
  /* At most, two cells of an element, and two beyond each of its faces. */
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    DGM_TRY(DGM_NEW(context, g->cells[shape].slots, n * 2 * (1 + DGM_MAX_FACES)));
  DGM_TRY(dgm_volume_gauges_add(g, survey));
  DGM_TRY(dgm_face_gauges_add(g, survey));
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++)
    DGM_TRY(DGM_NEW(context, g->cells[shape].values,
                    g->cells[shape].count * dgm_part_slot_values(&d->whole.system.parts[shape])));
  return DGM_OK;
}

dgm_status dgm_gauges_place(dgm_solver *solver, dgm_gauges *gauges) {
  *gauges = (dgm_gauges){.solver = solver};
  dgm_survey survey = {0};
  dgm_status status = survey_slots(&solver->discretisation, &survey);
  if (status == DGM_OK) status = place_on(gauges, &survey);
  free(survey.picks);
  return status;
}

void dgm_gauges_free(dgm_gauges *gauges) {
  free(gauges->channels);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    free(gauges->cells[shape].slots);
    free(gauges->cells[shape].values);
  }
  dgm_volume_gauges_free(gauges);
  dgm_face_gauges_free(gauges);
  *gauges = (dgm_gauges){0};
}

static dgm_status gather(const dgm_solver *solver, dgm_shape shape, dgm_gauged_cells *cells) {
  const int64_t values = dgm_part_slot_values(&solver->discretisation.whole.system.parts[shape]);
  for (int64_t done = 0, chunk; done < cells->count; done += chunk) {
    chunk = dgm_min(DGM_TRANSFER_VALUES / dgm_max(values, 1), cells->count - done);
    DGM_TRY(solver->mesh_ops->gather(solver->engine, DGM_STATE, shape, (int)chunk,
                                     cells->slots + done, cells->values + done * values));
  }
  return DGM_OK;
}

dgm_status dgm_gauges_read(dgm_gauges *gauges, double *readings) {
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES; shape++)
    DGM_TRY(gather(gauges->solver, shape, &gauges->cells[shape]));
  dgm_face_gauges_read(gauges, dgm_volume_gauges_read(gauges, readings));
  return DGM_OK;
}

double dgm_gauges_distance(const dgm_gauges *gauges, const double *readings, const double *from) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t c = 0; c < gauges->count; c++) {
    const double difference = readings[c] - (from ? from[c] : 0);
    sum += difference * difference;
  }
  return sqrt(sum);
}
