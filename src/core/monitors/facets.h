/* Surfaces made of cells' faces, and the phasors on them. */
#ifndef DGM_MONITORS_FACETS_H
#define DGM_MONITORS_FACETS_H

#include <complex.h>

#include "core/base/list.h"
#include "core/scheme/discretisation.h"

static inline double dgm_squared(double complex z) {
  return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* A triangle, a quadrilateral, or the half of one that meets half a pyramid. */
enum { DGM_EXTENTS = 3 };

/* A cell's face, or half of it. Its taps are [own, then far][node][axis]. */
typedef struct dgm_facet {
  dgm_side own, far;
  int32_t beyond; /* As in dgm_facing. */
  int64_t first_tap;
  uint8_t extent;
  int8_t sign; /* 1 if the surface's normal points out of the cell, else -1. */
  bool has_far_side;
  bool is_open; /* What lies beyond it holds only the scattered field. */
} dgm_facet;

typedef DGM_LIST(dgm_facet) dgm_facets;

/* Whether waves leave the user's mesh through this face of one of its elements. */
bool dgm_face_is_open(const dgm_discretisation *discretisation, int32_t element, int face);

/* Appends the facets of an element's face, and their taps to the system's transform. */
dgm_status dgm_facets_add(dgm_discretisation *discretisation, dgm_face_link face, int sign,
                          dgm_facets *facets);

/* A quadrature point. A trace is [axis][E, Z0 H], each times that axis, in volts. */
typedef struct dgm_facet_point {
  double at[3], axes[2][3];
  double weight; /* Times the axes' cross product, this is its area along the surface's normal. */
  double metric[3];
  double complex total[2][2], scattered[2][2];
} dgm_facet_point;

/* Holds one facet at a time. */
typedef struct dgm_facet_reader {
  struct dgm_solver *solver;
  dgm_rule rules[DGM_EXTENTS];
  double *values[2];      /* [own, far]: see dgm_evaluate_trace(). */
  double (*sums)[2][2];   /* Of its taps. */
  double complex *scales; /* [frequency]: from a sum to volts per unit of the source. */
  const dgm_facet *facet;
  int count;
  dgm_facet_point *points;
} dgm_facet_reader;

/* Brings the solver's sums up to date. Close the reader before stepping, and on failure too. */
dgm_status dgm_facet_reader_open(struct dgm_solver *solver, dgm_facet_reader *reader);
void dgm_facet_reader_close(dgm_facet_reader *reader);

dgm_status dgm_facet_load(dgm_facet_reader *reader, const dgm_facet *facet);

/* Fills in the points' traces at one of the transform's frequencies. */
void dgm_facet_evaluate(dgm_facet_reader *reader, int frequency);

/* The power in watts along the surface's normal, of the traces last evaluated. Its real part is the
 * mean, and its imaginary part the reactive power. */
double complex dgm_facet_power(const dgm_facet_reader *reader, bool is_scattered);

#endif
