#include "core/physics/pml_profile.h"

#include "core/mesh/geometry.h"
#include "core/physics/size.h"

/* By order. */
static const int LAYERS[DGM_MAX_ORDER + 1] = {0, 8, 4, 3, 2, 2, 2, 2, 2};

static const double NEPERS = 7, SHIFT = 0.5;

typedef struct side_survey {
  int64_t faces;
  double sizes, lowest_index;
} side_survey;

static void fill_profile(int order, const side_survey *survey, dgm_pml_profile *profile) {
  profile->layers = LAYERS[order];
  for (int l = 0; l < profile->layers; l++) {
    const double share = 2.0 * (l + 1) / (profile->layers * (profile->layers + 1));
    profile->thickness[l] = survey->sizes / (double)survey->faces;
    profile->damping[l] = NEPERS * share * DGM_C0 / (survey->lowest_index * profile->thickness[l]);
  }
}

dgm_status dgm_pml_choose_profiles(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_excitation *excitation, const dgm_pml_faces *faces,
                                   dgm_pml *pml) {
  side_survey surveys[3][2] = {0};
  for (const dgm_pml_face *face = faces->items; face < faces->items + faces->count; face++) {
    side_survey *survey = &surveys[face->axis][face->is_high];
    const dgm_material *m = &assignment->materials[assignment->material_of[face->side.element]];
    const double index = sqrt(m->eps_r * m->mu_r);
    survey->lowest_index = survey->faces++ ? fmin(survey->lowest_index, index) : index;
    survey->sizes += dgm_element_size(problem->mesh, face->side.element);
  }
  for (int s = 0; s < 6; s++)
    if (surveys[s / 2][s % 2].faces > 0)
      fill_profile(problem->order, &surveys[s / 2][s % 2], &pml->sides[s / 2][s % 2]);
  double min[3], max[3];
  dgm_mesh_extent(problem->mesh, min, max);
  const double diagonal = dgm_mesh_metres(problem->mesh) * dgm_distance(min, max);
  pml->shift =
      SHIFT * (excitation->band[0] > 0 ? 2 * DGM_PI * excitation->band[0] : DGM_C0 / diagonal);
  return DGM_OK;
}
