#include "core/stepping/patch.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/scheme/scalar.h"

enum { PATCH_UNKNOWNS = 300000, MIN_PATCH_SLOTS = 1500, NEIGHBOURHOOD = 24, KIND_BITS = 22 };

/* The rule of thumb ranks elements to within this factor. */
static const double CANDIDATE_SHARE = 0.7;

typedef struct selection {
  const dgm_system *system;
  int32_t count, budget;
  int32_t *slots;    /* [budget] */
  int32_t *place_of; /* [slot]: its index in `slots` plus 1. */
  dgm_keyed *ranking;
} selection;

/* The sum of the reciprocal heights, and the largest one's share of it. */
static double steepness(const double g[6], double *share) {
  double sum = 0, largest = 0;
  for (int f = 0; f < 4; f++) {
    double metric[3];
    const double slope = 1 / dgm_face_metric(f, g, metric);
    sum += slope;
    largest = fmax(largest, slope);
  }
  *share = largest / sum;
  return sum;
}

static double stiffness_and_share(const dgm_system *system, int32_t slot, double *share) {
  const dgm_medium *medium = &system->media[system->medium_of[slot]];
  const double speed = sqrt(-medium->response[0] * medium->response[1]);
  const int n = system->reference->order;
  return 0.3 * (n + 1) * (n + 3) * speed * steepness(system->metrics[slot], share) +
         medium->loss[0];
}

double dgm_stiffness(const dgm_system *system, int32_t slot) {
  double share;
  return stiffness_and_share(system, slot, &share);
}

/* Stiffest first, in steps of 1%. Elements that also agree in shape and medium get the same key. */
static uint64_t rank_key(const dgm_system *system, int32_t slot) {
  double share;
  const double softness = 1e5 - 100 * log(stiffness_and_share(system, slot, &share));
  const uint64_t kind = dgm_mix(64 * (uint64_t)system->medium_of[slot] + (uint64_t)(50 * share));
  return (uint64_t)softness << KIND_BITS | kind >> (64 - KIND_BITS);
}

static void choose(selection *s, int32_t slot) {
  if (s->place_of[slot] || s->count == s->budget) return;
  s->slots[s->count++] = slot;
  s->place_of[slot] = s->count;
}

static void choose_neighbours(selection *s, int32_t slot) {
  for (int f = 0; f < 4; f++) {
    const uint32_t link = s->system->links[slot][f];
    if (link != dgm_system_wall(s->system)) choose(s, (int32_t)(link / 4));
  }
}

static void choose_around(selection *s, int32_t seed, int32_t size) {
  const int32_t first = s->count;
  choose(s, seed);
  choose_neighbours(s, seed);
  for (int32_t i = first; i < s->count && s->count < first + size; i++)
    choose_neighbours(s, s->slots[i]);
}

static void choose_by_rank(selection *s, int32_t elements) {
  const dgm_keyed *ranking = s->ranking;
  /* Where all elements are alike, the fastest mode spreads over many. */
  choose_around(s, (int32_t)ranking[0].item, s->budget / 3);
  const double lowest = CANDIDATE_SHARE * dgm_stiffness(s->system, (int32_t)ranking[0].item);
  for (int32_t i = 1; i < elements && s->count < s->budget; i++) {
    if (ranking[i].key == ranking[i - 1].key) continue;
    if (dgm_stiffness(s->system, (int32_t)ranking[i].item) < lowest) break;
    choose_around(s, (int32_t)ranking[i].item, NEIGHBOURHOOD);
  }
  for (int32_t i = 0; i < elements && s->count < s->budget; i++)
    choose_around(s, (int32_t)ranking[i].item, NEIGHBOURHOOD);
}

/* A face that is cut sees a zero field with its flux unchanged: the patch is a diagonal block of L.
 */
static dgm_status copy_selection(dgm_context *context, const selection *s, dgm_system *patch) {
  const dgm_system *system = s->system;
  patch->slot_count = dgm_system_slots_with_ghosts(s->count);
  patch->medium_count = s->count;
  patch->group_count = 1;
  DGM_TRY(dgm_system_allocate_slots(context, patch));
  DGM_TRY(DGM_NEW(context, patch->media, s->count));
  DGM_TRY(DGM_NEW(context, patch->groups, 1));
  patch->groups[0] = (dgm_group){.shape = DGM_TET, .count = s->count};
  for (int32_t i = 0; i < s->count; i++) {
    const int32_t slot = s->slots[i];
    memcpy(patch->metrics[i], system->metrics[slot], sizeof *patch->metrics);
    patch->media[i] = system->media[system->medium_of[slot]];
    patch->medium_of[i] = i;
    for (int f = 0; f < 4; f++) {
      const uint32_t link = system->links[slot][f];
      const int32_t place = s->place_of[link / 4];
      if (place) patch->links[i][f] = dgm_system_link(place - 1, (int)(link % 4));
    }
  }
  return DGM_OK;
}

static dgm_status cut(dgm_context *context, selection *s, dgm_system *patch, int32_t *stiffest) {
  const dgm_system *system = s->system;
  DGM_TRY(DGM_NEW(context, s->slots, s->budget));
  DGM_TRY(DGM_NEW(context, s->place_of, system->slot_count));
  DGM_TRY(DGM_NEW(context, s->ranking, system->slot_count));
  int32_t elements = 0;
  for (const dgm_group *g = system->groups; g < system->groups + system->group_count; g++) {
#pragma omp parallel for if (g->count > DGM_WORTH_THREADS)
    for (int32_t i = 0; i < g->count; i++)
      s->ranking[elements + i] = (dgm_keyed){rank_key(system, g->first + i), g->first + i};
    elements += g->count;
  }
  DGM_TRY(dgm_sort(context, elements, s->ranking));
  for (int i = 0; i < DGM_LIMITING_ELEMENTS; i++)
    stiffest[i] = i < elements ? (int32_t)s->ranking[i].item : -1;
  choose_by_rank(s, elements);
  return copy_selection(context, s, patch);
}

dgm_status dgm_cut_stiffest_patch(dgm_context *context, const dgm_system *system, dgm_system *patch,
                                  int32_t stiffest[DGM_LIMITING_ELEMENTS]) {
  *patch = (dgm_system){.reference = system->reference};
  const int64_t budget = dgm_max(MIN_PATCH_SLOTS, PATCH_UNKNOWNS / dgm_system_slot_values(system));
  selection s = {.system = system, .budget = (int32_t)budget};
  const dgm_status status = cut(context, &s, patch, stiffest);
  free(s.slots);
  free(s.place_of);
  free(s.ranking);
  return status;
}
