/* The whole domain at a glance: its size as a wave sees it, and a few elements that stand for all.
 */
#ifndef DGM_PHYSICS_SURVEY_H
#define DGM_PHYSICS_SURVEY_H

#include "core/physics/problem.h"

/* With poles, at the band's top; a metal counts with what remains of it far above. */
double dgm_refractive_index(const dgm_problem *problem, const dgm_assignment *assignment,
                            int32_t element);

/* Optical lengths are lengths times the refractive index. */
typedef struct dgm_domain {
  double volume, optical_volume; /* In cubic metres. */
  double optical_diagonal;       /* Of the bounding box, in the slowest material. */
  bool is_lossless;              /* Nothing in it conducts or absorbs. */
} dgm_domain;

dgm_status dgm_survey_domain(const dgm_problem *problem, const dgm_assignment *assignment,
                             dgm_domain *domain);

/* In cubic metres, as if the element were affine. */
double dgm_rough_volume(const dgm_mesh *mesh, int32_t element);

/* The sum of weight times any quantity over the picks estimates its sum over all elements. */
typedef struct dgm_pick {
  int32_t element;
  double weight;
} dgm_pick;

typedef struct dgm_survey {
  int32_t count;
  dgm_pick *picks; /* In the order of the tour. Release them with free(), on failure too. */
} dgm_survey;

/* Picks about `budget` elements, or all if there are no more, the same for the same seed. Every
 * walled-off chamber has its picks, and so have its conducting and its absorbing elements.
 * They are spread evenly along `tour`, which lists each element once; NULL is the mesh's own order.
 */
dgm_status dgm_survey_elements(const dgm_problem *problem, const dgm_assignment *assignment,
                               const int32_t *tour, int budget, uint64_t seed, dgm_survey *survey);

#endif
