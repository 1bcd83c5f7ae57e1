/* Regions and surfaces as users name them. */
#ifndef DGM_PHYSICS_GROUPS_H
#define DGM_PHYSICS_GROUPS_H

#include "core/mesh/mesh.h"

typedef struct dgm_label {
  char text[128];
} dgm_label;

/* For messages: the name in quotes and the number, or the number alone. */
dgm_label dgm_group_label(const dgm_mesh_group *group);

/* The index of the one group with this name or number. Fails if it has no members. */
dgm_status dgm_group_find(const dgm_mesh *mesh, dgm_group_kind kind, const char *name, int *index);

/* The place of a face among a surface's, or -1. */
int64_t dgm_surface_find(const dgm_mesh_group *surface, dgm_face_link side);

/* The labels of some groups, of which a message shows the first few. Start it as {0}. */
typedef struct dgm_group_list {
  char text[512];
  int shown, count, shown_bytes;
} dgm_group_list;

void dgm_group_list_add(dgm_group_list *list, const dgm_mesh_group *group);

#endif
