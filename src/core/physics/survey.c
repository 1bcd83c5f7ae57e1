#include "core/physics/survey.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/mesh/geometry.h"
#include "core/physics/material.h"

typedef enum loss_kind { LOSSLESS, CONDUCTING, ABSORBING, LOSS_KINDS } loss_kind;

/* Further chambers share strata, which bounds the picks. */
enum { CHAMBERS = 32, STRATA = CHAMBERS * LOSS_KINDS, FEWEST_PICKS = 8, UNVISITED = UINT8_MAX };

/* Elements that are sampled apart from all others. */
typedef struct stratum {
  int32_t count, picks, taken;
  double optical_volume;
  double covered; /* The picks that are expected in the elements passed so far. */
} stratum;

static const dgm_material *material_of(const dgm_assignment *assignment, int32_t element) {
  return &assignment->materials[assignment->material_of[element]];
}

static const dgm_details *details_of(const dgm_assignment *assignment, int32_t element) {
  return dgm_assignment_details(assignment, assignment->material_of[element]);
}

double dgm_refractive_index(const dgm_problem *problem, const dgm_assignment *assignment,
                            int32_t element) {
  const dgm_material *material = material_of(assignment, element);
  const dgm_details *details = details_of(assignment, element);
  const double top = details->pole_count > 0 ? problem->band[1] : 0;
  const double eps = top > 0 ? creal(dgm_permittivity(material, details, top)) : 0;
  return sqrt(fmax(isfinite(eps) ? eps : 0, material->eps_r) * material->mu_r);
}

double dgm_rough_volume(const dgm_mesh *mesh, int32_t element) {
  const dgm_frame frame = dgm_mesh_linear_frame(mesh, element);
  const double metres = dgm_mesh_metres(mesh);
  return fabs(dgm_frame_det(&frame)) * metres * metres * metres *
         dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].volume;
}

static double optical_volume(const dgm_problem *problem, const dgm_assignment *assignment,
                             int32_t element) {
  const double index = dgm_refractive_index(problem, assignment, element);
  return index * index * index * dgm_rough_volume(problem->mesh, element);
}

/* The mesh is the user's, while the assignment may already cover the layers beyond it. */
static bool faces_pml(const dgm_mesh *mesh, const dgm_assignment *assignment, int32_t element,
                      int face) {
  const int boundary = assignment->boundary_of[element][face];
  return boundary == DGM_BOUNDARY_PML ||
         (boundary == DGM_BOUNDARY_NONE &&
          dgm_assignment_across(assignment, mesh, element, face).element == DGM_NO_ELEMENT);
}

static loss_kind loss_in(const dgm_mesh *mesh, const dgm_assignment *assignment, int32_t element) {
  for (int f = 0; f < dgm_mesh_block_of(mesh, element)->faces_per_element; f++)
    if (assignment->boundary_of[element][f] == DGM_BOUNDARY_ABSORBING ||
        faces_pml(mesh, assignment, element, f) ||
        assignment->boundary_of[element][f] >= DGM_FIRST_LOSSY)
      return ABSORBING;
  return dgm_is_lossy(material_of(assignment, element), details_of(assignment, element))
             ? CONDUCTING
             : LOSSLESS;
}

dgm_status dgm_survey_domain(const dgm_problem *problem, const dgm_assignment *assignment,
                             dgm_domain *domain) {
  const dgm_mesh *mesh = problem->mesh;
  dgm_mesh_info info;
  DGM_TRY(dgm_mesh_get_info(mesh, &info));
  const double metres = dgm_mesh_metres(mesh);
  *domain = (dgm_domain){.volume = info.volume * pow(metres, 3), .is_lossless = true};
  double slowest = 0, rough_volume = 0;
  for (int32_t e = 0; e < mesh->element_count; e++) {
    slowest = fmax(slowest, dgm_refractive_index(problem, assignment, e));
    domain->optical_volume += optical_volume(problem, assignment, e);
    rough_volume += dgm_rough_volume(mesh, e);
    domain->is_lossless &= loss_in(mesh, assignment, e) == LOSSLESS;
  }
  domain->optical_volume *= domain->volume / rough_volume;
  domain->optical_diagonal = slowest * metres * dgm_distance(info.min, info.max);
  return DGM_OK;
}

/* Marks all that a wave can reach from one element. */
static void flood(const dgm_mesh *mesh, const dgm_assignment *assignment, int32_t from, int chamber,
                  int32_t *stack, uint8_t *stratum_of) {
  int32_t height = 0;
  stack[height++] = from;
  stratum_of[from] = 0;
  while (height > 0) {
    const int32_t e = stack[--height];
    stratum_of[e] = (uint8_t)(chamber % CHAMBERS * LOSS_KINDS + loss_in(mesh, assignment, e));
    for (int f = 0; f < dgm_mesh_block_of(mesh, e)->faces_per_element; f++) {
      if (assignment->boundary_of[e][f] != DGM_BOUNDARY_NONE || faces_pml(mesh, assignment, e, f))
        continue;
      const int32_t next = dgm_assignment_across(assignment, mesh, e, f).element;
      if (stratum_of[next] != UNVISITED) continue;
      stratum_of[next] = 0;
      stack[height++] = next;
    }
  }
}

static dgm_status stratify(const dgm_problem *problem, const dgm_assignment *assignment,
                           uint8_t *stratum_of, stratum strata[STRATA]) {
  const dgm_mesh *mesh = problem->mesh;
  int32_t *stack;
  DGM_TRY(DGM_NEW(mesh->context, stack, mesh->element_count));
  for (int32_t e = 0; e < mesh->element_count; e++) stratum_of[e] = UNVISITED;
  for (int32_t e = 0, chambers = 0; e < mesh->element_count; e++) {
    if (stratum_of[e] == UNVISITED) flood(mesh, assignment, e, chambers++, stack, stratum_of);
    strata[stratum_of[e]].count++;
    strata[stratum_of[e]].optical_volume += optical_volume(problem, assignment, e);
  }
  free(stack);
  return DGM_OK;
}

/* Each kind of loss that occurs gets an equal part, which its chambers share by size. Returns the
 * sum. */
static int32_t share_budget(int32_t elements, int budget, stratum strata[STRATA]) {
  int32_t of_kind[LOSS_KINDS] = {0}, sum = 0;
  int kinds = 0;
  for (int s = 0; s < STRATA; s++) of_kind[s % LOSS_KINDS] += strata[s].count;
  for (int kind = 0; kind < LOSS_KINDS; kind++) kinds += of_kind[kind] > 0;
  for (int s = 0; s < STRATA; s++) {
    const int64_t count = strata[s].count;
    const int64_t share = budget * count / dgm_max(1, (int64_t)kinds * of_kind[s % LOSS_KINDS]);
    strata[s].picks =
        (int32_t)(elements <= budget ? count : dgm_min(count, dgm_max(FEWEST_PICKS, share)));
    sum += strata[s].picks;
  }
  return sum;
}

/* The weight of a stratum's next element, or zero if it is passed over. One pick falls at random
 * in each equal part of the stratum. Parts are measured half by volume, which is where modes live,
 * and half by count, as small elements mark where a field is concentrated. */
static double draw(stratum *s, double volume, uint64_t seed) {
  if (s->picks == s->count) return 1;
  const double expected = s->picks * (1.0 / s->count + volume / s->optical_volume) / 2;
  s->covered += expected;
  int hits = 0;
  for (; s->taken < s->picks; s->taken++, hits++)
    if (s->taken + (1 + dgm_noise(seed + (uint64_t)s->taken)) / 2 >= s->covered) break;
  return hits / expected;
}

static dgm_status pick(const dgm_problem *problem, const dgm_assignment *assignment,
                       const int32_t *tour, int budget, uint64_t seed, uint8_t *stratum_of,
                       dgm_survey *survey) {
  const dgm_mesh *mesh = problem->mesh;
  stratum strata[STRATA] = {0};
  DGM_TRY(stratify(problem, assignment, stratum_of, strata));
  DGM_TRY(DGM_NEW(mesh->context, survey->picks, share_budget(mesh->element_count, budget, strata)));
  for (int32_t i = 0; i < mesh->element_count; i++) {
    const int32_t e = tour ? tour[i] : i;
    const double weight = draw(&strata[stratum_of[e]], optical_volume(problem, assignment, e),
                               dgm_mix(dgm_mix(seed) + stratum_of[e]));
    if (weight > 0) survey->picks[survey->count++] = (dgm_pick){e, weight};
  }
  return DGM_OK;
}

dgm_status dgm_survey_elements(const dgm_problem *problem, const dgm_assignment *assignment,
                               const int32_t *tour, int budget, uint64_t seed, dgm_survey *survey) {
  *survey = (dgm_survey){0};
  uint8_t *stratum_of;
  DGM_TRY(DGM_NEW(problem->context, stratum_of, problem->mesh->element_count));
  const dgm_status status = pick(problem, assignment, tour, budget, seed, stratum_of, survey);
  free(stratum_of);
  return status;
}
