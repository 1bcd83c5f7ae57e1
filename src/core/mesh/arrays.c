/* A mesh from the caller's arrays. */
#include <inttypes.h>
#include <string.h>

#include "core/mesh/draft.h"

/* What one of the public calls takes, and how it names that. */
typedef struct form {
  const char *call, *element, *elements, *face, *faces, *element_arrays, *face_arrays;
  int face_width;
  bool has_sizes;
} form;

static const form TETRAHEDRA = {.call = "dgm_mesh_create",
                                .element = "tetrahedron",
                                .elements = "tetrahedra",
                                .face = "triangle",
                                .faces = "triangles",
                                .element_arrays = "xyz or tets",
                                .face_arrays = "triangles or triangle_tags",
                                .face_width = 3};
static const form MIXED = {.call = "dgm_mesh_create_mixed",
                           .element = "element",
                           .elements = "elements",
                           .face = "face",
                           .faces = "faces",
                           .element_arrays = "xyz, sizes or elements",
                           .face_arrays = "faces or face_tags",
                           .face_width = 4,
                           .has_sizes = true};

typedef struct arrays {
  const form *form;
  int64_t node_count, element_count, face_count;
  const double *xyz;
  const int32_t *sizes, *elements, *element_tags, *faces, *face_tags;
  int first_index;
} arrays;

static dgm_status check_arguments(dgm_context *context, const arrays *given) {
  const form *f = given->form;
  if (given->node_count < 4 || given->element_count < 1 || given->face_count < 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a mesh cannot have %" PRId64 " nodes, %" PRId64 " %s and %" PRId64
                    " %s; it needs at least 4 nodes and 1 %s",
                    given->node_count, given->element_count, f->elements, given->face_count,
                    f->faces, f->element);
  if (!given->xyz || !given->elements || (f->has_sizes && !given->sizes))
    return dgm_fail(context, DGM_ERR_INPUT, "%s: %s is null", f->call, f->element_arrays);
  if (given->face_count > 0 && (!given->faces || !given->face_tags))
    return dgm_fail(context, DGM_ERR_INPUT, "%s: %s is null; give both, or a count of 0", f->call,
                    f->face_arrays);
  return dgm_check_first_index(context, given->first_index);
}

/* Adds `count` elements of one size. */
static dgm_status add_run(dgm_draft *draft, const arrays *given, int size, int64_t count,
                          const int32_t *listed) {
  const int64_t first = draft->mesh->element_count;
  dgm_shape shape;
  int order;
  if (!dgm_shape_of_size(size, &shape, &order))
    return dgm_fail(draft->context, DGM_ERR_INPUT,
                    "element %" PRId64
                    " has the size %d; a tetrahedron has 4, 10, 20 or 35 nodes, a prism 6, 18, 40 "
                    "or 75, a hexahedron 8, 27, 64 or 125, and a pyramid 5, 14, 30 or 55",
                    first + given->first_index, size);
  int32_t *nodes = NULL;
  DGM_TRY(dgm_draft_add_elements(draft, shape, order, count, &nodes));
  return dgm_draft_copy_indices(draft, given->form->element, first, count, size, listed,
                                given->first_index, draft->mesh->node_count, nodes);
}

static dgm_status add_elements(dgm_draft *draft, const arrays *given) {
  const int32_t *listed = given->elements, *sizes = given->sizes;
  if (!sizes) return add_run(draft, given, 4, given->element_count, listed);
  for (int64_t first = 0, end = 0; first < given->element_count; first = end) {
    while (end < given->element_count && sizes[end] == sizes[first]) end++;
    DGM_TRY(add_run(draft, given, sizes[first], end - first, listed));
    listed += (end - first) * sizes[first];
  }
  return DGM_OK;
}

static dgm_status tag_faces(dgm_draft *draft, const arrays *given) {
  const int width = given->form->face_width;
  for (int64_t i = 0; i < given->face_count; i++) {
    int32_t vertices[4];
    DGM_TRY(dgm_draft_copy_indices(draft, given->form->face, i, 1, width, given->faces + width * i,
                                   given->first_index, draft->mesh->node_count, vertices));
    DGM_TRY(dgm_draft_tag_face(draft, given->face_tags[i], vertices,
                               vertices[width - 1] == vertices[2] ? 3 : 4));
  }
  return DGM_OK;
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

  DGM_TRY(add_elements(draft, given));
  for (int32_t e = 0; given->element_tags && e < mesh->element_count; e++)
    DGM_TRY(dgm_draft_tag_element(draft, given->element_tags[e], e));
  return tag_faces(draft, given);
}

dgm_status dgm_mesh_create(dgm_context *context, int64_t node_count, const double *xyz,
                           int64_t tet_count, const int32_t *tets, const int32_t *tet_tags,
                           int64_t triangle_count, const int32_t *triangles,
                           const int32_t *triangle_tags, int first_index, dgm_mesh **mesh) {
  const arrays given = {&TETRAHEDRA, node_count, tet_count, triangle_count, xyz,        NULL,
                        tets,        tet_tags,   triangles, triangle_tags,  first_index};
  return dgm_mesh_build(context, fill, &given, mesh);
}

dgm_status dgm_mesh_create_mixed(dgm_context *context, int64_t node_count, const double *xyz,
                                 int64_t element_count, const int32_t *sizes,
                                 const int32_t *elements, const int32_t *element_tags,
                                 int64_t face_count, const int32_t *faces, const int32_t *face_tags,
                                 int first_index, dgm_mesh **mesh) {
  const arrays given = {&MIXED,   node_count,   element_count, face_count, xyz,        sizes,
                        elements, element_tags, faces,         face_tags,  first_index};
  return dgm_mesh_build(context, fill, &given, mesh);
}
