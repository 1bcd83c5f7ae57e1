/* The four reference shapes: their vertices, faces, geometry nodes and maps.
 *
 * All lie in the unit cube, with vertex 0 at the origin and an edge along each axis. */
#ifndef DGM_ELEMENT_SHAPE_H
#define DGM_ELEMENT_SHAPE_H

#include <stdbool.h>

#include "dgmaxwell/mesh.h"

enum {
  DGM_SHAPE_COUNT = 4,
  DGM_MAX_VERTICES = 8,
  DGM_MAX_FACES = 6,
  DGM_MAX_GEOMETRY_ORDER = 4,
  DGM_MAX_GEOMETRY_NODES = 125,
};

typedef struct dgm_topology {
  const char *name;
  int vertex_count, face_count;
  double volume, centre[3];
  uint8_t corners[DGM_MAX_VERTICES][3];
  uint8_t axes[3]; /* The vertex at the end of each axis. */
  uint8_t face_sizes[DGM_MAX_FACES];
  uint8_t faces[DGM_MAX_FACES][4]; /* Anticlockwise, seen from outside. */
} dgm_topology;

extern const dgm_topology dgm_topologies[DGM_SHAPE_COUNT];

/* The geometry nodes, at points / order: first the vertices, then the rest with the first
 * coordinate running fastest and the third slowest. */
typedef struct dgm_lattice {
  dgm_shape shape;
  int order, count;
  uint8_t points[DGM_MAX_GEOMETRY_NODES][3];
} dgm_lattice;

/* A function's value and gradient at one point. */
typedef struct dgm_jet {
  double value, gradient[3];
} dgm_jet;

/* Whether (i, j, k) / order, a point of the unit cube, lies in the shape. */
bool dgm_shape_holds(dgm_shape shape, int order, int i, int j, int k);

int dgm_shape_node_count(dgm_shape shape, int order);

/* Whether an element has that many nodes, and if so which. */
bool dgm_shape_of_size(int64_t size, dgm_shape *shape, int *order);

/* Moves a point that lies outside the shape to a nearby one on its surface. */
void dgm_shape_clamp(dgm_shape shape, double r[3]);

/* Squeezes a point of the unit cube into the shape, and returns that map's determinant. */
double dgm_shape_collapse(dgm_shape shape, double r[3]);

void dgm_shape_face_centre(dgm_shape shape, int face, double r[3]);

dgm_lattice dgm_lattice_of(dgm_shape shape, int order);

/* The node at a lattice point, or -1. */
int dgm_lattice_find(const dgm_lattice *lattice, int i, int j, int k);

void dgm_lattice_point(const dgm_lattice *lattice, int node, double r[3]);

/* Whether a node lies on an edge, vertices included: serendipity elements have only these. */
bool dgm_lattice_on_edge(const dgm_lattice *lattice, int node);

/* Each node's Lagrange function at r. */
void dgm_lattice_basis(const dgm_lattice *lattice, const double r[3], dgm_jet *basis);

/* The Lagrange functions of the vertices alone, at one of the nodes. */
void dgm_lattice_vertex_weights(const dgm_lattice *lattice, int node,
                                double weights[DGM_MAX_VERTICES]);

/* Completes a serendipity element: gives the position of a node that is on no edge as a weighted
 * sum of the nodes that are. A node on a face depends on that face's edges alone. */
void dgm_lattice_blend_edges(const dgm_lattice *lattice, int node,
                             double weights[DGM_MAX_GEOMETRY_NODES]);

#endif
