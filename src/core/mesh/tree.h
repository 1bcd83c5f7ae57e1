/* Nested boxes around elements, to find the one that holds a point. */
#ifndef DGM_MESH_TREE_H
#define DGM_MESH_TREE_H

#include "core/mesh/mesh.h"

typedef struct dgm_element_tree dgm_element_tree;

/* Over the elements that `is_wanted` accepts, or all if it is NULL. The mesh must outlive it. */
dgm_status dgm_element_tree_create(const dgm_mesh *mesh,
                                   bool (*is_wanted)(const dgm_mesh *, int32_t),
                                   dgm_element_tree **tree);

void dgm_element_tree_destroy(dgm_element_tree *tree);

/* The lowest element but `except` that holds a point in the mesh's coordinates, or
 * DGM_NO_ELEMENT. */
int32_t dgm_element_tree_find(const dgm_element_tree *tree, const double point[3], int32_t except);

#endif
