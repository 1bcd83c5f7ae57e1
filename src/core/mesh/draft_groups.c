/* Collecting the members of regions and surfaces. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/mesh/draft.h"

static uint64_t key_of(dgm_group_kind kind, int tag) {
  return (uint64_t)kind << 32 | (uint32_t)tag;
}

static dgm_status open_group(dgm_draft *draft, dgm_group_kind kind, int tag,
                             dgm_draft_group **group) {
  int64_t place = draft->groups.count;
  DGM_TRY(dgm_hash_map_intern(draft->context, &draft->group_places, key_of(kind, tag), &place));
  if (place == draft->groups.count)
    DGM_TRY(DGM_APPEND(draft->context, draft->groups, (dgm_draft_group){.kind = kind, .tag = tag}));
  *group = &draft->groups.items[place];
  return DGM_OK;
}

bool dgm_draft_has_group(const dgm_draft *draft, dgm_group_kind kind, int tag) {
  return dgm_hash_map_get(&draft->group_places, key_of(kind, tag)) != DGM_ABSENT;
}

dgm_status dgm_draft_add_group(dgm_draft *draft, dgm_group_kind kind, int tag, const char *name) {
  dgm_draft_group *group = NULL;
  DGM_TRY(open_group(draft, kind, tag, &group));
  if (!name) return DGM_OK;
  free(group->name);
  group->name = dgm_copy_text(draft->context, name);
  return group->name ? DGM_OK : DGM_ERR_MEMORY;
}

dgm_status dgm_draft_tag_element(dgm_draft *draft, int tag, int32_t element) {
  dgm_draft_group *group = NULL;
  DGM_TRY(open_group(draft, DGM_REGION, tag, &group));
  return DGM_APPEND(draft->context, group->members, element);
}

dgm_status dgm_draft_tag_face(dgm_draft *draft, int tag, const int32_t *vertices, int size) {
  dgm_draft_group *group = NULL;
  DGM_TRY(open_group(draft, DGM_SURFACE, tag, &group));
  for (int v = 0; v < 4; v++)
    DGM_TRY(DGM_APPEND(draft->context, group->members, v < size ? vertices[v] : DGM_NO_NODE));
  return DGM_OK;
}

static int compare_elements(const void *a, const void *b) {
  return *(const int32_t *)a - *(const int32_t *)b;
}

static int compare_tags(const void *first, const void *second) {
  const dgm_draft_group *a = first, *b = second;
  return (a->tag > b->tag) - (a->tag < b->tag);
}

/* Sorts items and drops repeats. Returns how many remain. */
static int64_t make_set(void *items, int64_t count, size_t size,
                        int (*compare)(const void *, const void *)) {
  char *bytes = items;
  size_t kept = 1;
  while (kept < (size_t)count && compare(bytes + (kept - 1) * size, bytes + kept * size) < 0)
    kept++;
  if (kept >= (size_t)count) return count;
  qsort(items, (size_t)count, size, compare);
  kept = 1;
  for (size_t i = 1; i < (size_t)count; i++)
    if (compare(bytes + (kept - 1) * size, bytes + i * size) < 0)
      memmove(bytes + kept++ * size, bytes + i * size, size);
  return (int64_t)kept;
}

static void finish_region(dgm_draft_group *drafted, dgm_mesh_group *region) {
  region->elements = drafted->members.items;
  drafted->members.items = NULL;
  region->count = make_set(region->elements, drafted->members.count, sizeof *region->elements,
                           compare_elements);
}

static dgm_status finish_surface(const dgm_face_index *index, const dgm_draft_group *drafted,
                                 dgm_mesh_group *surface) {
  const dgm_mesh *mesh = index->mesh;
  const int64_t listed = drafted->members.count / 4;
  const double *stray = NULL;
  DGM_TRY(DGM_NEW(mesh->context, surface->faces, listed));
  for (int64_t i = 0; i < listed; i++) {
    const int32_t *vertices = drafted->members.items + 4 * i;
    const dgm_face_link face = dgm_face_index_find(index, vertices);
    if (face.element != DGM_NO_ELEMENT)
      surface->faces[surface->count++] = face;
    else if (!stray)
      stray = mesh->xyz[vertices[0]];
  }
  if (stray)
    dgm_log(mesh->context, DGM_LOG_NOTE,
            "surface %d \"%s\": %" PRId64 " of its %" PRId64
            " faces lie on no element and are dropped; the first is at (%g, %g, %g)",
            surface->tag, surface->name, listed - surface->count, listed, stray[0], stray[1],
            stray[2]);
  surface->count =
      make_set(surface->faces, surface->count, sizeof *surface->faces, dgm_compare_faces);
  return DGM_OK;
}

static int count_groups(const dgm_draft *draft, dgm_group_kind kind) {
  int count = 0;
  for (int64_t g = 0; g < draft->groups.count; g++) count += draft->groups.items[g].kind == kind;
  return count;
}

dgm_status dgm_draft_finish_groups(dgm_draft *draft, const dgm_face_index *index) {
  dgm_mesh *mesh = draft->mesh;
  if (count_groups(draft, DGM_REGION) == 0)
    for (int32_t e = 0; e < mesh->element_count; e++) DGM_TRY(dgm_draft_tag_element(draft, 1, e));
  DGM_TRY(DGM_NEW(draft->context, mesh->regions, count_groups(draft, DGM_REGION)));
  DGM_TRY(DGM_NEW(draft->context, mesh->surfaces, count_groups(draft, DGM_SURFACE)));
  qsort(draft->groups.items, (size_t)draft->groups.count, sizeof(dgm_draft_group), compare_tags);
  for (int64_t g = 0; g < draft->groups.count; g++) {
    dgm_draft_group *drafted = &draft->groups.items[g];
    dgm_mesh_group *group = drafted->kind == DGM_REGION ? &mesh->regions[mesh->region_count++]
                                                        : &mesh->surfaces[mesh->surface_count++];
    group->tag = drafted->tag;
    group->name = dgm_copy_text(draft->context, drafted->name ? drafted->name : "");
    if (!group->name) return DGM_ERR_MEMORY;
    if (drafted->kind == DGM_REGION)
      finish_region(drafted, group);
    else
      DGM_TRY(finish_surface(index, drafted, group));
  }
  return DGM_OK;
}
