/* A checked, connected mesh of any shapes and geometry orders, in its author's element order. */
#ifndef DGM_MESH_MESH_H
#define DGM_MESH_MESH_H

#include "core/base/context.h"
#include "core/element/shape.h"
#include "dgmaxwell/mesh.h"

enum { DGM_NO_ELEMENT = -1 };

/* A loop over fewer items than this is not worth waking threads for. */
enum { DGM_MESH_THREAD_THRESHOLD = 20000 };

/* One side of a face. Face f of a tetrahedron lies opposite its vertex f. */
typedef struct dgm_face_link {
  int32_t element; /* DGM_NO_ELEMENT beyond an exterior face. */
  uint8_t face;
  uint8_t orientation; /* Of that face's vertex list against the one it is linked from. */
} dgm_face_link;

/* The order of a surface's members, for qsort() and bsearch(). */
static inline int dgm_compare_faces(const void *first, const void *second) {
  const dgm_face_link *a = (const dgm_face_link *)first, *b = (const dgm_face_link *)second;
  return a->element != b->element ? a->element - b->element : a->face - b->face;
}

/* Consecutive elements of one shape and geometry order. */
typedef struct dgm_mesh_block {
  dgm_shape shape;
  int order, nodes_per_element, faces_per_element;
  int32_t first, count;
  int32_t *nodes;       /* [count][nodes_per_element], as in dgm_lattice: vertices first. */
  dgm_face_link *links; /* [count][faces_per_element]: what lies across each face. */
} dgm_mesh_block;

/* Groups may overlap, be empty and share names. Members ascend and are not repeated. */
typedef struct dgm_mesh_group {
  int tag;
  char *name; /* Empty if it has none. */
  int64_t count;
  int32_t *elements;    /* A region's members. */
  dgm_face_link *faces; /* A surface's members, each seen from its lower element. */
} dgm_mesh_group;

struct dgm_mesh {
  dgm_context *context;
  double unit; /* Metres per coordinate, or 0 if none is stored. */
  int32_t node_count, element_count;
  double (*xyz)[3];
  int block_count, region_count, surface_count;
  dgm_mesh_block *blocks;
  dgm_mesh_group *regions, *surfaces;
  int64_t *element_numbers; /* The author's; NULL if they simply count up from first_number. */
  int64_t first_number;
  char *case_text;
  /* By geometry order, [a node of a pyramid's halves][a node of its own]; NULL if it has none. */
  double *pyramid_weights[DGM_MAX_GEOMETRY_ORDER + 1];
  double volume;                 /* In the mesh's coordinates. */
  double min[3], max[3];         /* Likewise, of the nodes that elements use. */
  struct dgm_element_tree *tree; /* Built by the first dgm_mesh_locate(). */
};

static inline double dgm_mesh_metres(const dgm_mesh *mesh) {
  return mesh->unit > 0 ? mesh->unit : 1;
}

/* The number by which the mesh's author knows an element: use it in every message. */
static inline int64_t dgm_mesh_number(const dgm_mesh *mesh, int32_t element) {
  return mesh->element_numbers ? mesh->element_numbers[element] : mesh->first_number + element;
}

static inline const dgm_mesh_block *dgm_mesh_block_of(const dgm_mesh *mesh, int32_t element) {
  int low = 0, high = mesh->block_count - 1;
  while (low < high) {
    const int middle = (low + high + 1) / 2;
    if (mesh->blocks[middle].first <= element)
      low = middle;
    else
      high = middle - 1;
  }
  return &mesh->blocks[low];
}

static inline const int32_t *dgm_mesh_nodes(const dgm_mesh *mesh, int32_t element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  return block->nodes + (int64_t)(element - block->first) * block->nodes_per_element;
}

static inline const dgm_face_link *dgm_mesh_links(const dgm_mesh *mesh, int32_t element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, element);
  return block->links + (int64_t)(element - block->first) * block->faces_per_element;
}

/* A face's vertices as node indices, in the order of dgm_topology. Returns their number. */
static inline int dgm_mesh_face_vertices(const dgm_mesh *mesh, int32_t element, int face,
                                         int32_t vertices[4]) {
  const dgm_topology *topology = &dgm_topologies[dgm_mesh_block_of(mesh, element)->shape];
  const int32_t *nodes = dgm_mesh_nodes(mesh, element);
  for (int v = 0; v < 4; v++) vertices[v] = nodes[topology->faces[face][v]];
  return topology->face_sizes[face];
}

/* Where vertex `v` of a face of `size` vertices stands in the list of the side that `link` names.
 * An odd orientation means that the two lists run in opposite directions. */
static inline int dgm_face_link_vertex(dgm_face_link link, int size, int v) {
  return (link.orientation / 2 + (link.orientation % 2 ? size - v : v)) % size;
}

/* Whether the element is the image of its reference shape under a linear map. */
bool dgm_mesh_is_affine(const dgm_mesh *mesh, int32_t element);

/* The lowest element that holds a point given in metres, its faces, edges and vertices included
 * with room for rounding. Outside the mesh: DGM_ERR_INPUT, with the point and the mesh's extent. */
dgm_status dgm_mesh_locate(dgm_mesh *mesh, const double point[3], int32_t *element);

#endif
