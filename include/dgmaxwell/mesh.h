/** Meshes: from arrays, files or the box mesher. */
#ifndef DGMAXWELL_MESH_H
#define DGMAXWELL_MESH_H

#include "dgmaxwell/context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dgm_shape { DGM_TET = 0, DGM_PRISM = 1, DGM_HEX = 2, DGM_PYRAMID = 3 } dgm_shape;

typedef enum dgm_group_kind { DGM_SURFACE = 2, DGM_REGION = 3 } dgm_group_kind;

typedef struct dgm_mesh dgm_mesh;

/** Lengths here are in the mesh's own coordinates. */
typedef struct dgm_mesh_info {
  int64_t nodes;
  int64_t elements[4]; /**< By dgm_shape. */
  int64_t exterior_faces;
  int geometry_order; /**< The highest of any element. */
  int regions, surfaces;
  double unit; /**< Metres per coordinate; 0 if the mesh stores none, which counts as metres. */
  double volume;
  double min[3], max[3];
} dgm_mesh_info;

typedef struct dgm_group_info {
  int tag;
  const char *name; /**< Empty if it has none; the mesh owns it. */
  int64_t members;  /**< Elements of a region, faces of a surface. */
  int64_t interior; /**< Those faces of a surface that lie between two elements. */
} dgm_group_info;

/** Build a mesh of straight tetrahedra, in any vertex order. All arrays are copied.
 *  @param xyz            [node_count][3], in metres.
 *  @param tets           [tet_count][4] node indices.
 *  @param tet_tags       [tet_count] region numbers; NULL puts all in region 1.
 *  @param triangles      [triangle_count][3] node indices of tagged faces; may be NULL if none.
 *  @param triangle_tags  [triangle_count] surface numbers.
 *  @param first_index    The index of the first node: 0 in C, 1 in Fortran. */
DGM_API dgm_status dgm_mesh_create(dgm_context *context, int64_t node_count, const double *xyz,
                                   int64_t tet_count, const int32_t *tets, const int32_t *tet_tags,
                                   int64_t triangle_count, const int32_t *triangles,
                                   const int32_t *triangle_tags, int first_index, dgm_mesh **mesh);

/** Build a mesh of any shapes, straight or curved, with the other arguments as above.
 *  @param sizes     [element_count] each element's number of nodes, which gives its shape and its
 *                   geometry order of 1 to 4: a tetrahedron has 4, 10, 20 or 35, a prism 6, 18, 40
 *                   or 75, a hexahedron 8, 27, 64 or 125, and a pyramid 5, 14, 30 or 55.
 *  @param elements  All elements' node indices in turn: first the vertices, in Gmsh's order or its
 *                   mirror image, then the other nodes as docs/mesh-format.md lists them.
 *  @param faces     [face_count][4] the vertices around each tagged face. A triangle repeats its
 *                   last one. */
DGM_API dgm_status dgm_mesh_create_mixed(dgm_context *context, int64_t node_count,
                                         const double *xyz, int64_t element_count,
                                         const int32_t *sizes, const int32_t *elements,
                                         const int32_t *element_tags, int64_t face_count,
                                         const int32_t *faces, const int32_t *face_tags,
                                         int first_index, dgm_mesh **mesh);

/** Mesh a box, given in metres, with the region "box" and the surfaces "xmin" to "zmax". */
DGM_API dgm_status dgm_mesh_create_box(dgm_context *context, const double min[3],
                                       const double max[3], const int cells[3], dgm_shape shape,
                                       dgm_mesh **mesh);

/** Read and check a dgmaxwell HDF5, Gmsh or Gambit mesh. The format is known by its content. */
DGM_API dgm_status dgm_mesh_read(dgm_context *context, const char *path, dgm_mesh **mesh);

/** Write the HDF5 format. On failure an existing file is left as it was. */
DGM_API dgm_status dgm_mesh_write(const dgm_mesh *mesh, const char *path);

DGM_API void dgm_mesh_destroy(dgm_mesh *mesh);

/** State the length of one coordinate unit, before any problem is made from the mesh. */
DGM_API dgm_status dgm_mesh_set_unit(dgm_mesh *mesh, double metres);

/** Embed a case file's text, to be stored with the mesh. It is copied; NULL removes it. */
DGM_API dgm_status dgm_mesh_set_case(dgm_mesh *mesh, const char *text);

/** The embedded case, or NULL. The mesh owns it. */
DGM_API const char *dgm_mesh_get_case(const dgm_mesh *mesh);

DGM_API dgm_status dgm_mesh_get_info(const dgm_mesh *mesh, dgm_mesh_info *info);

/** Describe the region or surface at `index`; they are in order of their tags. */
DGM_API dgm_status dgm_mesh_get_group(const dgm_mesh *mesh, dgm_group_kind kind, int index,
                                      dgm_group_info *group);

#ifdef __cplusplus
}
#endif
#endif
