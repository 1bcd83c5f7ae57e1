/* Lagrange functions on equally spaced nodes, as products of Silvester's polynomials. */
#include <math.h>

#include "core/element/shape.h"

enum { MAX_FACTORS = DGM_MAX_GEOMETRY_ORDER + 1 };

static const dgm_jet one = {.value = 1};

static dgm_jet times(dgm_jet a, dgm_jet b) {
  dgm_jet product = {.value = a.value * b.value};
  for (int d = 0; d < 3; d++)
    product.gradient[d] = a.gradient[d] * b.value + a.value * b.gradient[d];
  return product;
}

static dgm_jet combine(double a, dgm_jet x, double b, dgm_jet y) {
  dgm_jet sum = {.value = a * x.value + b * y.value};
  for (int d = 0; d < 3; d++) sum.gradient[d] = a * x.gradient[d] + b * y.gradient[d];
  return sum;
}

static dgm_jet minus(dgm_jet x, dgm_jet y) { return combine(1, x, -1, y); }

static dgm_jet coordinate(const double r[3], int d) {
  dgm_jet x = {.value = r[d]};
  x.gradient[d] = 1;
  return x;
}

/* factors[n] vanishes at x = 0, 1 / order, ... and is 1 at the next point, n / order. */
static void silvester(dgm_jet x, int order, dgm_jet factors[MAX_FACTORS]) {
  factors[0] = one;
  for (int n = 1; n <= order; n++)
    factors[n] = times(factors[n - 1], combine((double)order / n, x, (1.0 - n) / n, one));
}

static void line_basis(dgm_jet x, int order, dgm_jet basis[MAX_FACTORS]) {
  dgm_jet rising[MAX_FACTORS], falling[MAX_FACTORS];
  silvester(x, order, rising);
  silvester(minus(one, x), order, falling);
  for (int n = 0; n <= order; n++) basis[n] = times(rising[n], falling[order - n]);
}

/* On a simplex in the first `dimension` coordinates, times a line in each of the others. */
static void product_basis(const dgm_lattice *lattice, int dimension, const double r[3],
                          dgm_jet *basis) {
  dgm_jet factors[4][MAX_FACTORS], rest = one;
  for (int d = 0; d < 3; d++) {
    (d < dimension ? silvester : line_basis)(coordinate(r, d), lattice->order, factors[d]);
    if (d < dimension) rest = minus(rest, coordinate(r, d));
  }
  silvester(rest, lattice->order, factors[3]);
  for (int n = 0; n < lattice->count; n++) {
    const uint8_t *point = lattice->points[n];
    int remainder = lattice->order;
    for (int d = 0; d < dimension; d++) remainder -= point[d];
    basis[n] = factors[3][remainder];
    for (int d = 0; d < 3; d++) basis[n] = times(basis[n], factors[d][point[d]]);
  }
}

/* A basis of the pyramid's rational space (Bergot, Cohen and Durufle, 2010) in which each function
 * is 1 at its node and vanishes at the other nodes of that layer and of all the layers below. */
static void layered_basis(const dgm_lattice *lattice, const double r[3], dgm_jet *basis) {
  const int order = lattice->order;
  dgm_jet width = minus(one, coordinate(r, 2)), heights[MAX_FACTORS];
  width.value = fmax(width.value, 1e-100); /* The functions have limits at the apex. */
  const dgm_jet inverse = {1 / width.value, {0, 0, 1 / (width.value * width.value)}};
  silvester(coordinate(r, 2), order, heights);
  for (int layer = 0; layer <= order; layer++) {
    const int m = order - layer;
    dgm_jet across[2][MAX_FACTORS], scale = heights[layer];
    for (int d = 0; d < 2; d++) line_basis(times(coordinate(r, d), inverse), m, across[d]);
    for (int power = 0; power < m; power++)
      scale = times(scale, combine((double)order / m, width, 0, one));
    for (int n = 0; n < lattice->count; n++) {
      const uint8_t *point = lattice->points[n];
      if (point[2] == layer)
        basis[n] = times(times(scale, across[0][point[0]]), across[1][point[1]]);
    }
  }
}

/* Substitutes from the apex down. At the apex itself, only its own function is not zero. */
static void pyramid_basis(const dgm_lattice *lattice, const double r[3], dgm_jet *basis) {
  layered_basis(lattice, r, basis);
  for (int layer = lattice->order - 1; layer > 0; layer--)
    for (int n = 0; n < lattice->count; n++) {
      if (lattice->points[n][2] != layer) continue;
      double node[3];
      dgm_jet at_node[DGM_MAX_GEOMETRY_NODES];
      dgm_lattice_point(lattice, n, node);
      layered_basis(lattice, node, at_node);
      for (int below = 0; below < lattice->count; below++)
        if (lattice->points[below][2] < layer)
          basis[below] = combine(1, basis[below], -at_node[below].value, basis[n]);
    }
}

void dgm_lattice_basis(const dgm_lattice *lattice, const double r[3], dgm_jet *basis) {
  switch (lattice->shape) {
    case DGM_TET: product_basis(lattice, 3, r, basis); break;
    case DGM_PRISM: product_basis(lattice, 2, r, basis); break;
    case DGM_HEX: product_basis(lattice, 1, r, basis); break;
    case DGM_PYRAMID: pyramid_basis(lattice, r, basis); break;
  }
}

void dgm_lattice_vertex_weights(const dgm_lattice *lattice, int node,
                                double weights[DGM_MAX_VERTICES]) {
  const dgm_lattice vertices = dgm_lattice_of(lattice->shape, 1);
  double r[3];
  dgm_jet basis[DGM_MAX_VERTICES] = {0};
  dgm_lattice_point(lattice, node, r);
  dgm_lattice_basis(&vertices, r, basis);
  for (int v = 0; v < DGM_MAX_VERTICES; v++) /* Zero exactly, where rounding hides it. */
    weights[v] = basis[v].value > 1e-9 ? basis[v].value : 0;
}
