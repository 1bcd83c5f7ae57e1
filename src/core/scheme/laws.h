/* Poles, tensors and absorbing layers as the laws of rich cells. */
#ifndef DGM_SCHEME_LAWS_H
#define DGM_SCHEME_LAWS_H

#include "core/scheme/discretisation.h"

/* The extra variables that an element has for each component. */
int dgm_count_extras(const dgm_assignment *assignment, int32_t element);

bool dgm_is_rich(const dgm_assignment *assignment, int32_t element);

/* Fills a part's laws, and appends to the system's extras and tensors. */
dgm_status dgm_add_laws(dgm_assembly *assembly, dgm_shape shape);

/* About the largest rate that a slot's law adds to L. */
double dgm_law_stiffness(const dgm_system *system, const dgm_part *part, int32_t slot);

#endif
