/* The polynomials of one order on the reference tetrahedron, prism or hexahedron of shape.h.
 *
 * They are products of factors: a tetrahedron; a triangle and a line; or three lines. Nodes and
 * quadrature points count with the first factor fastest, and faces count through the factors'
 * sides. So a prism's faces 0 to 2 stand opposite those vertices, and 3 and 4 are its bottom and
 * top. */
#ifndef DGM_ELEMENT_REFERENCE_H
#define DGM_ELEMENT_REFERENCE_H

#include "core/element/factor.h"
#include "core/element/shape.h"

enum {
  DGM_CELL_SHAPES = 3, /* The first of dgm_shape. A pyramid is solved as two tetrahedra. */
  DGM_MAX_NODES = 729,
  DGM_MAX_POINTS = 729,
  DGM_MAX_FACE_NODES = 81,
  DGM_VIEWS_PER_FACE = 8,
  DGM_NO_COMPONENT = 3,
  DGM_MAX_WIDTH = 6,
};

/* A face with two of its edges as axes. Two cells that view their common face along the same edges
 * list its nodes and its two tangential components alike. View DGM_VIEWS_PER_FACE * f is face f's
 * own, which follows the factors. */
typedef struct dgm_view {
  uint8_t corners[4]; /* The vertices at the origin, at the end of each axis and beyond both. */
  uint8_t plus[2], minus[2]; /* An axis is the difference of these two reference axes. */
  int8_t outward;            /* 1 if the axes' cross product points out of the cell, else -1. */
  uint8_t node_count;
  uint16_t nodes[DGM_MAX_FACE_NODES];
} __attribute__((aligned(4))) dgm_view; /* So that a GPU reads the axes as one word. */

typedef struct dgm_reference {
  dgm_shape shape;
  int order, nodes, faces, factor_count;
  dgm_factor factors[3];
  int face_corners[DGM_MAX_FACES], face_nodes[DGM_MAX_FACES];
  dgm_view views[DGM_MAX_FACES * DGM_VIEWS_PER_FACE]; /* A triangle has 6 of its 8. */
  double (*positions)[3];                             /* Of the nodes. */
  dgm_rule rule;
} dgm_reference;

dgm_status dgm_reference_create(dgm_context *context, dgm_shape shape, int order,
                                dgm_reference **reference);
void dgm_reference_destroy(dgm_reference *reference);

/* One for each shape of cell that a mesh has, and NULL for the others. */
typedef struct dgm_references {
  dgm_reference *of[DGM_CELL_SHAPES];
  int most_nodes;
} dgm_references;

/* The value of each basis function at a point. */
void dgm_reference_evaluate(const dgm_reference *reference, const double point[3], double *values);

/* Multiplies each of up to DGM_MAX_WIDTH columns by a matrix, one factor at a time, in place.
 * `values` is [node or point][width], with room for the longer of the two. */
void dgm_reference_apply(const dgm_reference *reference, dgm_matrix matrix, int width,
                         double *values);

/* The view with these three corners, or -1. */
int dgm_reference_find_view(const dgm_reference *reference, const uint8_t corners[3]);

/* The reference point at the coordinates (s, t) of a view, and its two axes. */
void dgm_view_place(const dgm_reference *reference, const dgm_view *view, const double st[2],
                    double point[3], double axes[2][3]);

static inline const dgm_view *dgm_own_view(const dgm_reference *reference, int face) {
  return &reference->views[(ptrdiff_t)DGM_VIEWS_PER_FACE * face];
}

#endif
