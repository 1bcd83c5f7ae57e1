/* What a cell's face meets, and how the two sides line up. */
#ifndef DGM_SCHEME_FACES_H
#define DGM_SCHEME_FACES_H

#include "core/scheme/discretisation.h"

typedef struct dgm_facing {
  dgm_boundary boundary;
  int32_t beyond;  /* The material across the face, or minus its dgm_boundary. */
  int32_t element; /* Across the face; the cell's own across the cut of a pyramid. */
  int corners;     /* Of the far cells' faces. */
  uint8_t
      far_vertex[DGM_MAX_VERTICES]; /* That element's number of each of this one's on the face. */
  int face;      /* The element's that holds the cell's, or -1 for the cut of a pyramid. */
  bool is_sheet; /* A resistive one, which has both a boundary and a far side. */
} dgm_facing;

dgm_facing dgm_facing_of(const dgm_discretisation *discretisation, const dgm_cell *cell, int face);

/* The far cell's view along the same edges as `view`, if it has one. */
bool dgm_find_far_side(const dgm_assembly *assembly, const dgm_cell *cell, const dgm_facing *facing,
                       const dgm_view *view, dgm_side *far);

/* The metric that dgm_flux() takes for a face with these axes, in a cell with this determinant. */
void dgm_axes_metric(const double axes[2][3], double det, double metric[3]);

/* That of the triangle on a view's corners, or with 4 of the parallelogram nearest to them. */
void dgm_straight_face_metric(const dgm_mesh *mesh, const dgm_cell *cell, const dgm_view *view,
                              int corners, double det, double metric[3]);

/* The rule where faces with so many corners meet, which a seam there uses. Release it on failure
 * too. */
dgm_status dgm_rule_on_face(dgm_context *context, int order, int corners, int far_corners,
                            dgm_rule *rule);

/* Fills [point][the view's nodes] with the basis functions that have a trace on the face. */
void dgm_evaluate_trace(const dgm_reference *r, int view, const dgm_rule *rule, double *values);

#endif
