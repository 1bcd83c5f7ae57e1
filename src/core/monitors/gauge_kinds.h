/* The gauges in volumes and on faces, and what they share. */
#ifndef DGM_MONITORS_GAUGE_KINDS_H
#define DGM_MONITORS_GAUGE_KINDS_H

#include "core/monitors/gauges.h"
#include "core/physics/survey.h"
#include "core/scheme/scalar.h"

enum { DGM_SURVEYED_ELEMENTS = 512 }; /* Fewer elements get more channels each. */

/* A cell, by its place among the gauged ones of its shape. */
typedef struct dgm_gauged {
  dgm_shape shape;
  int32_t place;
} dgm_gauged;

/* Finds a slot among the gauged cells, which gain it if need be. */
dgm_gauged dgm_gauges_include(dgm_gauges *gauges, dgm_shape shape, int32_t slot);

dgm_status dgm_gauges_add_channels(dgm_gauges *gauges, int count, dgm_channel channel);

/* [component][node], as last read. */
static inline const dgm_pair *dgm_gauged_values(const dgm_gauges *gauges, dgm_gauged cell) {
  const dgm_part *part = &gauges->solver->discretisation.whole.system.parts[cell.shape];
  return (const dgm_pair *)(gauges->cells[cell.shape].values +
                            cell.place * dgm_part_slot_values(part));
}

/* Fills [polynomial][point] with the values of orthonormal polynomials, by rising degree. */
void dgm_orthonormal_polynomials(const dgm_rule *rule, int dimension, int degree, double *values);

/* Each kind adds the gauges of a survey's cells, and reads them into consecutive channels,
 * returning the end of these. */
dgm_status dgm_volume_gauges_add(dgm_gauges *gauges, const dgm_survey *survey);
double *dgm_volume_gauges_read(const dgm_gauges *gauges, double *readings);
void dgm_volume_gauges_free(dgm_gauges *gauges);

dgm_status dgm_face_gauges_add(dgm_gauges *gauges, const dgm_survey *survey);
double *dgm_face_gauges_read(const dgm_gauges *gauges, double *readings);
void dgm_face_gauges_free(dgm_gauges *gauges);

#endif
