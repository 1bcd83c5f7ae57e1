/* Gmsh's element types, up to geometry order 4. */
#ifndef DGM_IO_GMSH_TYPES_H
#define DGM_IO_GMSH_TYPES_H

#include "core/element/shape.h"

typedef struct dgm_gmsh_type {
  int dimension, vertices, nodes;
  dgm_shape shape; /* With `order`, only in three dimensions. */
  int order;
} dgm_gmsh_type;

/* NULL if there is none of that number. */
const dgm_gmsh_type *dgm_gmsh_type_of(int number);

/* The lattice's nodes in Gmsh's order. */
void dgm_gmsh_node_order(const dgm_lattice *lattice, int *nodes);

#endif
