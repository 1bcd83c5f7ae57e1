/* A mesh of tetrahedra from the caller's arrays. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/mesh/draft.h"

typedef struct arrays {
  int64_t node_count, tet_count, triangle_count;
  const double *xyz;
  const int32_t *tets, *tet_tags, *triangles, *triangle_tags;
  int first_index;
} arrays;

static dgm_status check_arguments(dgm_context *context, const arrays *given) {
  if (given->node_count < 4 || given->tet_count < 1 || given->triangle_count < 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a mesh cannot have %" PRId64 " nodes, %" PRId64 " tetrahedra and %" PRId64
                    " triangles; it needs at least 4 nodes and 1 tetrahedron",
                    given->node_count, given->tet_count, given->triangle_count);
  if (!given->xyz || !given->tets)
    return dgm_fail(context, DGM_ERR_INPUT, "dgm_mesh_create: xyz or tets is null");
  if (given->triangle_count > 0 && (!given->triangles || !given->triangle_tags))
    return dgm_fail(
        context, DGM_ERR_INPUT,
        "dgm_mesh_create: triangles or triangle_tags is null; give both, or a count of 0");
  return dgm_check_first_index(context, given->first_index);
}

static dgm_status tag_triangles(dgm_draft *draft, const arrays *given) {
  int32_t *vertices = NULL;
  DGM_TRY(DGM_NEW(draft->context, vertices, 3 * dgm_min(given->triangle_count, INT64_MAX / 3)));
  dgm_status status =
      dgm_draft_copy_indices(draft, "triangle", given->triangle_count, 3, given->triangles,
                             given->first_index, draft->mesh->node_count, vertices);
  for (int64_t i = 0; i < given->triangle_count && status == DGM_OK; i++)
    status = dgm_draft_tag_face(draft, given->triangle_tags[i], vertices + 3 * i, 3);
  free(vertices);
  return status;
}

static dgm_status fill(dgm_draft *draft, const void *source) {
  const arrays *given = source;
  dgm_mesh *mesh = draft->mesh;
  DGM_TRY(check_arguments(draft->context, given));
  mesh->unit = 1;
  mesh->first_number = given->first_index;

  DGM_TRY(dgm_draft_add_nodes(draft, given->node_count));
  memcpy((void *)mesh->xyz, given->xyz, (size_t)given->node_count * sizeof *mesh->xyz);
  DGM_TRY(dgm_draft_check_nodes(draft, given->first_index));

  int32_t *nodes = NULL;
  DGM_TRY(dgm_draft_add_elements(draft, DGM_TET, 1, given->tet_count, &nodes));
  DGM_TRY(dgm_draft_copy_indices(draft, "tetrahedron", given->tet_count, 4, given->tets,
                                 given->first_index, mesh->node_count, nodes));
  for (int32_t e = 0; given->tet_tags && e < mesh->element_count; e++)
    DGM_TRY(dgm_draft_tag_element(draft, given->tet_tags[e], e));
  return tag_triangles(draft, given);
}

dgm_status dgm_mesh_create(dgm_context *context, int64_t node_count, const double *xyz,
                           int64_t tet_count, const int32_t *tets, const int32_t *tet_tags,
                           int64_t triangle_count, const int32_t *triangles,
                           const int32_t *triangle_tags, int first_index, dgm_mesh **mesh) {
  const arrays given = {node_count, tet_count, triangle_count, xyz,        tets,
                        tet_tags,   triangles, triangle_tags,  first_index};
  return dgm_mesh_build(context, fill, &given, mesh);
}
