#include "core/physics/groups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/suggest.h"

dgm_label dgm_group_label(const dgm_mesh_group *group) {
  dgm_label label;
  if (group->name[0])
    snprintf(label.text, sizeof label.text, "\"%.100s\" (%d)", group->name, group->tag);
  else
    snprintf(label.text, sizeof label.text, "%d", group->tag);
  return label;
}

void dgm_group_list_add(dgm_group_list *list, const dgm_mesh_group *group) {
  char *end = list->text + list->shown_bytes;
  const size_t room = sizeof list->text - (size_t)list->shown_bytes;
  list->count++;
  if (room < 2 * sizeof(dgm_label)) {
    snprintf(end, room, " and %d more", list->count - list->shown);
    return;
  }
  list->shown_bytes +=
      snprintf(end, room, "%s%s", list->shown ? ", " : "", dgm_group_label(group).text);
  list->shown++;
}

int64_t dgm_surface_find(const dgm_mesh_group *surface, dgm_face_link side) {
  if (surface->count == 0) return -1;
  const dgm_face_link *found =
      bsearch(&side, surface->faces, (size_t)surface->count, sizeof side, dgm_compare_faces);
  return found ? found - surface->faces : -1;
}

typedef struct family {
  const char *noun, *members;
  const dgm_mesh_group *groups;
  int count;
} family;

static family family_of(const dgm_mesh *mesh, dgm_group_kind kind) {
  if (kind == DGM_REGION) return (family){"region", "elements", mesh->regions, mesh->region_count};
  return (family){"surface", "faces", mesh->surfaces, mesh->surface_count};
}

static bool answers_to(const dgm_mesh_group *group, const char *name) {
  char number[16];
  snprintf(number, sizeof number, "%d", group->tag);
  return strcmp(name, number) == 0 || (name[0] && strcmp(name, group->name) == 0);
}

static dgm_status fail_unknown(const dgm_mesh *mesh, dgm_group_kind kind, const char *name) {
  const family own = family_of(mesh, kind);
  const family other = family_of(mesh, kind == DGM_REGION ? DGM_SURFACE : DGM_REGION);
  if (own.count == 0)
    return dgm_fail(
        mesh->context, DGM_ERR_INPUT,
        "the mesh has no %s \"%.100s\", nor any other; use the default, or tag one in the mesh",
        own.noun, name);
  dgm_suggestion suggestion = {.given = name};
  dgm_group_list list = {0};
  for (int g = 0; g < own.count; g++) {
    dgm_suggestion_offer(&suggestion, own.groups[g].name);
    dgm_group_list_add(&list, &own.groups[g]);
  }
  char hint[160] = ".";
  if (suggestion.nearest)
    snprintf(hint, sizeof hint, "; did you mean \"%.100s\"?", suggestion.nearest);
  for (int g = 0; g < other.count; g++)
    if (answers_to(&other.groups[g], name))
      snprintf(hint, sizeof hint, "; that is a %s.", other.noun);
  return dgm_fail(mesh->context, DGM_ERR_INPUT, "the mesh has no %s \"%.100s\"%s Its %ss are %s",
                  own.noun, name, hint, own.noun, list.text);
}

dgm_status dgm_group_find(const dgm_mesh *mesh, dgm_group_kind kind, const char *name, int *index) {
  const family own = family_of(mesh, kind);
  dgm_group_list matches = {0};
  for (int g = 0; g < own.count; g++)
    if (answers_to(&own.groups[g], name)) {
      dgm_group_list_add(&matches, &own.groups[g]);
      *index = g;
    }
  if (matches.count == 0) return fail_unknown(mesh, kind, name);
  if (matches.count > 1)
    return dgm_fail(
        mesh->context, DGM_ERR_INPUT,
        "\"%.100s\" is ambiguous: it fits the %ss %s; give a number or name that fits only one",
        name, own.noun, matches.text);
  if (own.groups[*index].count == 0)
    return dgm_fail(
        mesh->context, DGM_ERR_INPUT,
        "%s %s has no %s, so what it is given would be lost; leave it out or correct the mesh",
        own.noun, matches.text, own.members);
  return DGM_OK;
}
