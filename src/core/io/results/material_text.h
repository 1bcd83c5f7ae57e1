/* A material in the words of the plan. */
#ifndef DGM_RESULTS_MATERIAL_TEXT_H
#define DGM_RESULTS_MATERIAL_TEXT_H

#include "core/physics/problem.h"

typedef struct dgm_material_text {
  char text[640];
} dgm_material_text;

dgm_material_text dgm_describe_material(const dgm_material *material, const dgm_details *details);

#endif
