/* The matrices that act within a layer of a prism or hexahedron, in rounds (see fused.h): the two
 * derivatives and each side's lift; in a curved cell, then the passes to the points and back. */
#include <assert.h>

#include "gpu/fused/fused.h"

typedef struct rounds {
  int lanes, count;
  double (*entries)[2]; /* NULL to count only. */
} rounds;

/* Adds a matrix that acts on one index of the layer's nodes, whose step is `stride`. Its inputs are
 * `columns` long where its outputs are `rows` long. */
static void add_matrix(rounds *r, int width, const double *matrix, int rows, int columns,
                       int stride, int outputs) {
  for (int lane = 0; lane < outputs && r->entries; lane++) {
    const int inner = lane % stride, row = lane / stride % rows, outer = lane / stride / rows;
    int round = r->count;
    for (int column = 0; column < columns; column++) {
      if (matrix[row * columns + column] == 0) continue;
      assert(round < r->count + width);
      double *entry = r->entries[round++ * r->lanes + lane];
      entry[0] = matrix[row * columns + column];
      entry[1] = (outer * columns + column) * stride + inner;
    }
  }
  r->count += width;
}

int64_t dgm_stack_entries(const dgm_gpu_group *group, double *entries) {
  const dgm_shape shape = group->reference->shape;
  const dgm_factor *f = &group->reference->factors[0];
  const int n = f->nodes, points = f->rule.count, nodes = dgm_layer_nodes(shape, f->order);
  const int factors = shape == DGM_HEX ? 2 : 1, strides[2] = {1, n};
  rounds r = {.lanes = dgm_layer_lanes(shape, f->order, group->is_curved)};
  r.entries = (double(*)[2])entries;
  for (int k = 0; k < factors; k++)
    for (int64_t axis = 0; axis < f->dimension; axis++)
      add_matrix(&r, dgm_derivative_width(shape, f->order), f->derivatives + axis * n * n, n, n,
                 strides[k], nodes);
  for (int k = 0; k < factors; k++)
    for (int64_t side = 0; side <= f->dimension; side++)
      add_matrix(&r, dgm_lift_width(shape, f->order), f->lift + side * n * f->side_nodes, n,
                 f->side_nodes, strides[k], nodes);
  for (int k = 0; k < factors && group->is_curved; k++)
    add_matrix(&r, n, f->matrices[DGM_TO_POINTS], points, n, strides[k], r.lanes);
  for (int k = 0; k < factors && group->is_curved; k++)
    add_matrix(&r, points, f->matrices[DGM_FROM_POINTS], n, points, strides[k], nodes);
  return 2L * r.count * r.lanes;
}
