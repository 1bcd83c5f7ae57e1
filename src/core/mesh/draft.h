/* A mesh under construction. Every source of meshes fills a draft and has it checked. */
#ifndef DGM_MESH_DRAFT_H
#define DGM_MESH_DRAFT_H

#include "core/base/hash_map.h"
#include "core/base/list.h"
#include "core/mesh/connect.h"

typedef struct dgm_draft_group {
  dgm_group_kind kind;
  int tag;
  char *name;
  DGM_LIST(int32_t) members; /* Elements, or four vertices for each face. */
} dgm_draft_group;

typedef struct dgm_draft {
  dgm_context *context;
  dgm_mesh *mesh;
  int64_t node_capacity, block_capacity, last_block_capacity, number_capacity;
  DGM_LIST(dgm_draft_group) groups;
  dgm_hash_map group_places;
} dgm_draft;

typedef dgm_status (*dgm_draft_filler)(dgm_draft *draft, const void *source);

/* Has `fill` describe a mesh, then connects and checks it. `*mesh` is NULL after a failure. */
dgm_status dgm_mesh_build(dgm_context *context, dgm_draft_filler fill, const void *source,
                          dgm_mesh **mesh);

/* Appends room for nodes to mesh->xyz. The caller fills it with finite numbers. */
dgm_status dgm_draft_add_nodes(dgm_draft *draft, int64_t count);

/* Fails unless every node is finite. The message counts them from `first_index`. */
dgm_status dgm_draft_check_nodes(const dgm_draft *draft, int first_index);

/* Appends elements. The caller fills `*nodes` with valid indices before it adds more. */
dgm_status dgm_draft_add_elements(dgm_draft *draft, dgm_shape shape, int order, int64_t count,
                                  int32_t **nodes);

/* Gives the author's number to an element. Number all of them in turn, or none. */
dgm_status dgm_draft_number_element(dgm_draft *draft, int32_t element, int64_t number);

/* Copies indices that count `limit` things from `first_index`, so that they count from 0. They come
 * in rows of `width`, which a message calls `row_name` and counts on from `first_row`. `from` and
 * `to` may be the same. */
dgm_status dgm_draft_copy_indices(const dgm_draft *draft, const char *row_name, int64_t first_row,
                                  int64_t rows, int width, const int32_t *from, int first_index,
                                  int32_t limit, int32_t *to);

/* Creates the group if it is new, even if it stays empty. A NULL name leaves its name alone. */
dgm_status dgm_draft_add_group(dgm_draft *draft, dgm_group_kind kind, int tag, const char *name);

bool dgm_draft_has_group(const dgm_draft *draft, dgm_group_kind kind, int tag);

dgm_status dgm_draft_tag_element(dgm_draft *draft, int tag, int32_t element);

/* The `size` vertices, three or four, run around the face in either direction. */
dgm_status dgm_draft_tag_face(dgm_draft *draft, int tag, const int32_t *vertices, int size);

/* For dgm_mesh_build(): moves the groups into the connected mesh. */
dgm_status dgm_draft_finish_groups(dgm_draft *draft, const dgm_face_index *index);

#endif
