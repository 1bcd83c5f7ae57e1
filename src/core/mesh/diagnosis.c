/* Faults in the way that elements meet. */
#include "core/mesh/diagnosis.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/hash_map.h"
#include "core/base/numbers.h"
#include "core/mesh/geometry.h"
#include "core/mesh/tree.h"

/* A face's centre, moved outwards by `beyond` times its distance from the element's centre. */
static dgm_frame face_centre(const dgm_mesh *mesh, int32_t element, int face, double beyond) {
  const dgm_shape shape = dgm_mesh_block_of(mesh, element)->shape;
  double r[3];
  dgm_shape_face_centre(shape, face, r);
  for (int d = 0; d < 3; d++) r[d] += beyond * (r[d] - dgm_topologies[shape].centre[d]);
  return dgm_mesh_frame(mesh, element, r);
}

static int vertex_count(const dgm_mesh *mesh, int32_t element) {
  return dgm_topologies[dgm_mesh_block_of(mesh, element)->shape].vertex_count;
}

/* Pairs of vertices, one from each of two elements. */
typedef struct vertex_pairs {
  int shared;     /* One node. */
  int coincident; /* Two nodes in one place. */
} vertex_pairs;

static vertex_pairs compare_vertices(const dgm_mesh *mesh, int32_t a, int32_t b) {
  const int32_t *of_a = dgm_mesh_nodes(mesh, a), *of_b = dgm_mesh_nodes(mesh, b);
  const dgm_frame frame = dgm_mesh_linear_frame(mesh, a);
  const double near = 1e-6 * cbrt(fabs(dgm_frame_det(&frame)));
  vertex_pairs pairs = {0};
  for (int i = 0; i < vertex_count(mesh, a); i++)
    for (int j = 0; j < vertex_count(mesh, b); j++) {
      double gap[3];
      for (int c = 0; c < 3; c++) gap[c] = mesh->xyz[of_a[i]][c] - mesh->xyz[of_b[j]][c];
      pairs.shared += of_a[i] == of_b[j];
      pairs.coincident += of_a[i] != of_b[j] && dgm_norm(gap) <= near;
    }
  return pairs;
}

static dgm_status report_pair(const dgm_mesh *mesh, dgm_face_link side, int32_t other,
                              const char *fault, const char *remedy) {
  const dgm_frame at = face_centre(mesh, side.element, side.face, 0);
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "elements %" PRId64 " and %" PRId64 " %s at (%g, %g, %g); %s",
                  dgm_mesh_number(mesh, side.element), dgm_mesh_number(mesh, other), fault,
                  at.point[0], at.point[1], at.point[2], remedy);
}

static dgm_status check_distinct(const dgm_mesh *mesh, dgm_face_link side, int32_t other) {
  if (compare_vertices(mesh, side.element, other).shared < vertex_count(mesh, other)) return DGM_OK;
  return report_pair(mesh, side, other, "are one element doubled", "remove one of them");
}

dgm_status dgm_mesh_report_crowded_face(const dgm_mesh *mesh, const dgm_face_link sides[3]) {
  for (int a = 0; a < 3; a++)
    for (int b = a + 1; b < 3; b++) DGM_TRY(check_distinct(mesh, sides[a], sides[b].element));
  const dgm_frame at = face_centre(mesh, sides[0].element, sides[0].face, 0);
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "the face at (%g, %g, %g) has three owners, elements %" PRId64 ", %" PRId64
                  " and %" PRId64
                  ", so volumes overlap; cut them apart (in Gmsh, with "
                  "BooleanFragments) and mesh again",
                  at.point[0], at.point[1], at.point[2], dgm_mesh_number(mesh, sides[0].element),
                  dgm_mesh_number(mesh, sides[1].element), dgm_mesh_number(mesh, sides[2].element));
}

/* Neighbours of one handedness list their common face in opposite directions. */
dgm_status dgm_mesh_check_folds(const dgm_mesh *mesh, const double *volumes) {
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const dgm_face_link *links = dgm_mesh_links(mesh, e);
    for (int face = 0; face < dgm_mesh_block_of(mesh, e)->faces_per_element; face++) {
      const int32_t other = links[face].element;
      if (other < e || ((volumes[e] > 0) == (volumes[other] > 0)) == links[face].orientation % 2)
        continue;
      const dgm_face_link side = {.element = e, .face = (uint8_t)face};
      DGM_TRY(check_distinct(mesh, side, other));
      return report_pair(mesh, side, other,
                         "are folded over each other: both lie on one side of their common face",
                         "the mesh is tangled, and no order of vertices repairs it: mesh again");
    }
  }
  return DGM_OK;
}

static int32_t root_of(int32_t *parents, int32_t element) {
  while (parents[element] != element) element = parents[element] = parents[parents[element]];
  return element;
}

static dgm_status count_parts(const dgm_mesh *mesh, int32_t *parts) {
  int32_t *parents = NULL;
  DGM_TRY(DGM_NEW(mesh->context, parents, mesh->element_count));
  *parts = mesh->element_count;
  for (int32_t e = 0; e < mesh->element_count; e++) {
    const dgm_face_link *links = dgm_mesh_links(mesh, e);
    int32_t root = parents[e] = e;
    for (int face = 0; face < dgm_mesh_block_of(mesh, e)->faces_per_element; face++) {
      if (links[face].element == DGM_NO_ELEMENT || links[face].element > e) continue;
      const int32_t other = root_of(parents, links[face].element);
      *parts -= other != root;
      root = parents[root] = parents[other] = (int32_t)dgm_min(root, other);
    }
  }
  free(parents);
  return DGM_OK;
}

static bool has_exterior_face(const dgm_mesh *mesh, int32_t element) {
  const dgm_face_link *links = dgm_mesh_links(mesh, element);
  for (int face = 0; face < dgm_mesh_block_of(mesh, element)->faces_per_element; face++)
    if (links[face].element == DGM_NO_ELEMENT) return true;
  return false;
}

/* An element that lies just beyond one of this one's exterior faces, and that face. */
static dgm_face_link find_contact(const dgm_mesh *mesh, const dgm_element_tree *tree,
                                  int32_t element) {
  const dgm_face_link *links = dgm_mesh_links(mesh, element);
  for (int face = 0; face < dgm_mesh_block_of(mesh, element)->faces_per_element; face++) {
    if (links[face].element != DGM_NO_ELEMENT) continue;
    const dgm_frame beyond = face_centre(mesh, element, face, 1e-6);
    const int32_t other = dgm_element_tree_find(tree, beyond.point, element);
    if (other != DGM_NO_ELEMENT) return (dgm_face_link){.element = other, .face = (uint8_t)face};
  }
  return (dgm_face_link){.element = DGM_NO_ELEMENT};
}

static dgm_status report_contact(const dgm_mesh *mesh, int32_t element, dgm_face_link contact) {
  const dgm_face_link side = {.element = element, .face = contact.face};
  const vertex_pairs pairs = compare_vertices(mesh, element, contact.element);
  if (pairs.coincident)
    return report_pair(mesh, side, contact.element, "touch but do not share their nodes",
                       "the parts were meshed separately: join them before meshing (in Gmsh, with "
                       "BooleanFragments or Coherence)");
  if (pairs.shared)
    return report_pair(mesh, side, contact.element, "meet in only a part of a face",
                       "hanging nodes and faces that are split on one side are not supported: "
                       "make the mesh conforming");
  return report_pair(mesh, side, contact.element, "touch or overlap but share no nodes",
                     "remove any hanging nodes, and join parts before meshing (in Gmsh, with "
                     "BooleanFragments)");
}

static uint64_t segment_key(int32_t a, int32_t b) {
  return (uint64_t)dgm_min(a, b) << 32 | (uint64_t)dgm_max(a, b);
}

static bool has_faces_of_size(const dgm_mesh *mesh, int size) {
  for (int b = 0; b < mesh->block_count; b++)
    for (int face = 0; face < mesh->blocks[b].faces_per_element; face++)
      if (dgm_topologies[mesh->blocks[b].shape].face_sizes[face] == size) return true;
  return false;
}

static dgm_status add_diagonals(const dgm_mesh *mesh, int32_t element, dgm_hash_map *owners) {
  const dgm_face_link *links = dgm_mesh_links(mesh, element);
  for (int face = 0; face < dgm_mesh_block_of(mesh, element)->faces_per_element; face++) {
    int32_t v[4];
    if (links[face].element != DGM_NO_ELEMENT ||
        dgm_mesh_face_vertices(mesh, element, face, v) != 4)
      continue;
    for (int k = 0; k < 2; k++)
      DGM_TRY(dgm_hash_map_intern(mesh->context, owners, segment_key(v[k], v[k + 2]),
                                  &(int64_t){element}));
  }
  return DGM_OK;
}

static dgm_status check_triangles(const dgm_mesh *mesh, int32_t element,
                                  const dgm_hash_map *owners) {
  const dgm_face_link *links = dgm_mesh_links(mesh, element);
  for (int face = 0; face < dgm_mesh_block_of(mesh, element)->faces_per_element; face++) {
    int32_t v[4];
    if (links[face].element != DGM_NO_ELEMENT ||
        dgm_mesh_face_vertices(mesh, element, face, v) != 3)
      continue;
    for (int k = 0; k < 3; k++) {
      const int64_t other = dgm_hash_map_get(owners, segment_key(v[k], v[(k + 1) % 3]));
      if (other != DGM_ABSENT)
        return report_contact(mesh, element,
                              (dgm_face_link){.element = (int32_t)other, .face = (uint8_t)face});
    }
  }
  return DGM_OK;
}

/* Two triangles on a warped quadrilateral may leave a gap, in which no element is found. They give
 * themselves away by an edge along its diagonal. */
static dgm_status check_split_quadrilaterals(const dgm_mesh *mesh) {
  if (!has_faces_of_size(mesh, 3) || !has_faces_of_size(mesh, 4)) return DGM_OK;
  dgm_hash_map owners = {0};
  dgm_status status = DGM_OK;
  for (int32_t e = 0; e < mesh->element_count && status == DGM_OK; e++)
    status = add_diagonals(mesh, e, &owners);
  for (int32_t e = 0; e < mesh->element_count && status == DGM_OK; e++)
    status = check_triangles(mesh, e, &owners);
  dgm_hash_map_release(&owners);
  return status;
}

dgm_status dgm_mesh_check_contacts(const dgm_mesh *mesh) {
  int32_t parts = 0, first = INT32_MAX;
  DGM_TRY(count_parts(mesh, &parts));
  dgm_element_tree *tree = NULL; /* Only a separate part can lie wholly inside another. */
  DGM_TRY(dgm_element_tree_create(mesh, parts == 1 ? has_exterior_face : NULL, &tree));
#pragma omp parallel for if (mesh->element_count > DGM_MESH_THREAD_THRESHOLD) \
    schedule(dynamic, 1024) reduction(min                                     \
                                      : first)
  for (int32_t e = 0; e < mesh->element_count; e++)
    if (e < first && find_contact(mesh, tree, e).element != DGM_NO_ELEMENT) first = e;
  const dgm_status status =
      first == INT32_MAX ? DGM_OK : report_contact(mesh, first, find_contact(mesh, tree, first));
  dgm_element_tree_destroy(tree);
  return status == DGM_OK ? check_split_quadrilaterals(mesh) : status;
}
