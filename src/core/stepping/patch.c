#include "core/stepping/patch.h"

#include <stdlib.h>

#include "core/base/list.h"
#include "core/base/sort.h"
#include "core/scheme/assembly.h"
#include "core/scheme/laws.h"

enum {
  PATCH_UNKNOWNS = 300000,
  MOST_UNKNOWNS = 1500000,
  WANTED_CELLS = 1500,
  NEIGHBOURHOOD = 24,
  KIND_BITS = 22
};

/* The rule of thumb ranks the cells of one group to within this factor. */
static const double CANDIDATE_SHARE = 0.7;

/* Keys count down from this logarithm, in steps of 1%. */
static const double TOP_LOGARITHM = 1000, STEPS_PER_E = 100;

typedef struct selection {
  const dgm_discretisation *d;
  DGM_LIST(int32_t) elements;
  int64_t budget;
  bool *is_chosen; /* [element] */
  dgm_keyed *ranking;
  dgm_keyed stiffest[2 * DGM_LIMITING_ELEMENTS];
} selection;

/* The cell's surface over its volume, were it like this throughout, and its largest face's share.
 */
static double steepness(const dgm_reference *r, const dgm_chart *chart, double *share) {
  double sum = 0, largest = 0;
  for (int f = 0; f < r->faces; f++) {
    const dgm_view *view = dgm_own_view(r, f);
    double axes[2][3], normal[3];
    for (int a = 0; a < 2; a++)
      for (int x = 0; x < 3; x++)
        axes[a][x] = chart->edges[view->plus[a]][x] -
                     (view->minus[a] < 3 ? chart->edges[view->minus[a]][x] : 0);
    dgm_cross(axes[0], axes[1], normal);
    const double area = dgm_norm(normal) * (r->face_corners[f] - 2) / 2;
    sum += area;
    largest = fmax(largest, area);
  }
  *share = largest / sum;
  return sum / (fabs(chart->det) * dgm_topologies[r->shape].volume);
}

/* Stiffest first. Cells that also agree in shape and medium get the same key. */
static uint64_t rank_key(const dgm_discretisation *d, const dgm_part *part, int32_t slot) {
  const dgm_reference *r = part->reference;
  dgm_cell_map map;
  dgm_cell_map_load(&map, d->problem->mesh, &d->whole.cells[r->shape][slot]);
  double steepest = 0, share = 0;
  for (int q = 0; q < (map.is_affine ? 1 : r->rule.count); q++) {
    const dgm_chart chart = dgm_cell_chart_at(&map, &d->at_points[r->shape], q);
    steepest = fmax(steepest, d->metres * steepness(r, &chart, &share));
  }
  const dgm_medium *medium = &d->whole.system.media[part->medium_of[slot]];
  const double speed = sqrt(-medium->response[0] * medium->response[1]);
  const double by_shape[DGM_CELL_SHAPES] = {0.1, 0.13, 0.16};
  const double eigenvalue =
      by_shape[r->shape] * (r->order + 1) * (r->order + 3) * speed * steepest + medium->loss[0] +
      dgm_law_stiffness(&d->whole.system, part, slot);
  const uint64_t kind = dgm_mix(64 * (uint64_t)part->medium_of[slot] + (uint64_t)(50 * share));
  return (uint64_t)(STEPS_PER_E * (TOP_LOGARITHM - log(eigenvalue))) << KIND_BITS |
         kind >> (64 - KIND_BITS);
}

static double stiffness_of(uint64_t key) {
  return exp(TOP_LOGARITHM - (double)(key >> KIND_BITS) / STEPS_PER_E);
}

static void choose(selection *s, int32_t element) {
  if (s->is_chosen[element] || s->elements.count == s->budget) return;
  s->elements.items[s->elements.count++] = element;
  s->is_chosen[element] = true;
}

static void choose_neighbours(selection *s, int32_t element) {
  const dgm_mesh *mesh = s->d->problem->mesh;
  for (int f = 0; f < dgm_mesh_block_of(mesh, element)->faces_per_element; f++)
    if (s->d->assignment.boundary_of[element][f] == DGM_BOUNDARY_NONE)
      choose(s, dgm_assignment_across(&s->d->assignment, mesh, element, f).element);
}

static void choose_around(selection *s, int64_t seed, int64_t size) {
  const int64_t first = s->elements.count;
  choose(s, (int32_t)seed);
  choose_neighbours(s, (int32_t)seed);
  for (int64_t i = first; i < s->elements.count && s->elements.count < first + size; i++)
    choose_neighbours(s, s->elements.items[i]);
}

static void choose_by_rank(selection *s, int32_t cells, int64_t wanted) {
  const dgm_keyed *ranking = s->ranking;
  /* Where all cells are alike, the fastest mode spreads over many. */
  choose_around(s, ranking[0].item, wanted / 3);
  const double lowest = CANDIDATE_SHARE * stiffness_of(ranking[0].key);
  for (int32_t i = 1; i < cells && s->elements.count < s->budget; i++) {
    if (stiffness_of(ranking[i].key) < lowest) break;
    if (ranking[i].key != ranking[i - 1].key) choose_around(s, ranking[i].item, NEIGHBOURHOOD);
  }
  for (int32_t i = 0; i < cells && s->elements.count < s->budget; i++)
    choose_around(s, ranking[i].item, NEIGHBOURHOOD);
}

static dgm_status note_stiffest(selection *s, int32_t cells) {
  dgm_keyed *spare = s->stiffest + DGM_LIMITING_ELEMENTS;
  for (int i = 0, noted = 0; i < cells && noted < DGM_LIMITING_ELEMENTS; i++) {
    bool is_new = true; /* Both halves of a pyramid may rank high. */
    for (int k = 0; k < noted; k++) is_new &= spare[k].item != s->ranking[i].item;
    if (is_new) spare[noted++] = s->ranking[i];
  }
  DGM_TRY(dgm_sort(s->d->problem->context, 2L * DGM_LIMITING_ELEMENTS, s->stiffest));
  for (int i = 0; i < DGM_LIMITING_ELEMENTS; i++)
    spare[i] = (dgm_keyed){UINT64_MAX, DGM_NO_ELEMENT};
  return DGM_OK;
}

/* Each group has a budget of its own, so the rule of thumb need not compare unlike cells. */
static dgm_status choose_from(selection *s, const dgm_part *part, const dgm_group *group) {
  dgm_context *context = s->d->problem->context;
  const int64_t values = 6L * part->reference->nodes;
  const int64_t wanted =
      dgm_max(PATCH_UNKNOWNS / values, dgm_min(WANTED_CELLS, MOST_UNKNOWNS / values));
  s->budget = s->elements.count + wanted;
  DGM_TRY(DGM_GROW(context, s->elements.items, s->elements.capacity, s->budget));
  free(s->ranking);
  DGM_TRY(DGM_NEW(context, s->ranking, group->count));
#pragma omp parallel for if (group->count > DGM_WORTH_THREADS)
  for (int32_t i = 0; i < group->count; i++)
    s->ranking[i] =
        (dgm_keyed){rank_key(s->d, part, group->first + i),
                    s->d->whole.cells[part->reference->shape][group->first + i].element};
  DGM_TRY(dgm_sort(context, group->count, s->ranking));
  choose_by_rank(s, group->count, wanted);
  return note_stiffest(s, group->count);
}

static dgm_status cut(selection *s, dgm_assembly *patch, dgm_spectrum *spectrum) {
  const dgm_part *parts = s->d->whole.system.parts;
  DGM_TRY(DGM_NEW(s->d->problem->context, s->is_chosen, s->d->problem->mesh->element_count));
  for (int i = 0; i < 2 * DGM_LIMITING_ELEMENTS; i++)
    s->stiffest[i] = (dgm_keyed){UINT64_MAX, DGM_NO_ELEMENT};
  for (const dgm_part *part = parts; part < parts + DGM_CELL_SHAPES; part++)
    for (const dgm_group *group = part->groups; group < part->groups + DGM_GROUPS; group++)
      if (group->count > 0) DGM_TRY(choose_from(s, part, group));
  for (int i = 0; i < DGM_LIMITING_ELEMENTS; i++)
    spectrum->stiffest[i] = (int32_t)s->stiffest[i].item;
  spectrum->radius = stiffness_of(s->stiffest[0].key);
  return dgm_assemble(s->d, (int32_t)s->elements.count, s->elements.items, patch);
}

dgm_status dgm_cut_stiffest_patch(const dgm_discretisation *discretisation, dgm_assembly *patch,
                                  dgm_spectrum *spectrum) {
  selection s = {.d = discretisation};
  const dgm_status status = cut(&s, patch, spectrum);
  free(s.elements.items);
  free(s.is_chosen);
  free(s.ranking);
  return status;
}
