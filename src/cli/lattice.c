#include "lattice.h"

#include <stdlib.h>

#include "../core/base/numbers.h" /* Constants and inline arithmetic: nothing to link. */
#include "cavity.h"

static const double JITTER = 0.1, WARP = 0.2; /* The first is in cells. */

/* Each node's steps along an element's three axes at geometry order 2, vertices first. */
static const char *const NODES[] = {
    [DGM_TET] = "000 200 020 002 100 010 110 001 101 011",
    [DGM_PRISM] = "000 200 020 002 202 022 100 010 110 001 101 201 011 111 021 102 012 112",
    [DGM_HEX] =
        ("000 200 220 020 002 202 222 022 100 010 110 210 120 001 101 201 011 111 211 021 121 221 "
         "102 012 112 212 122")};
static const int SIZES[][2] = {[DGM_TET] = {4, 10}, [DGM_PRISM] = {6, 18}, [DGM_HEX] = {8, 27}};

/* Where each element's axes end, from its cell's lowest corner: the bits stand for x, y and z. */
static const int AXES[][6][3] = {
    [DGM_TET] = {{1, 3, 7}, {2, 3, 7}, {4, 5, 7}, {1, 5, 7}, {2, 6, 7}, {4, 6, 7}},
    [DGM_PRISM] = {{1, 3, 4}, {3, 2, 4}},
    [DGM_HEX] = {{1, 2, 4}}};

int dgrun_elements_per_cell(dgm_shape shape) {
  return shape == DGM_TET ? 6 : shape == DGM_PRISM ? 2 : 1;
}

/* A node's shift along an axis may depend only on these of its indices, if cells are to stay
 * affine. */
static bool may_depend(dgm_shape shape, int axis, int index) {
  return shape == DGM_TET || axis == index || (shape == DGM_PRISM && axis < 2 && index < 2);
}

static void place_node(const int steps[3], dgm_shape shape, bool is_curved, int64_t node,
                       double point[3]) {
  const int64_t row = steps[0] + 1, plane = row * (steps[1] + 1);
  const int64_t index[3] = {node % row, node % plane / row, node / plane},
                stride[3] = {1, row, plane};
  for (int axis = 0; axis < 3; axis++) {
    int64_t seed = 0;
    for (int d = 0; d < 3; d++) seed += may_depend(shape, axis, d) * index[d] * stride[d];
    const bool is_fixed = is_curved || index[axis] % steps[axis] == 0;
    const double shift = is_fixed ? 0 : JITTER * dgm_noise(3 * seed + axis);
    point[axis] = ((double)index[axis] + shift) / steps[axis];
  }
  if (is_curved) dgrun_warp(WARP, point);
}

static void list_elements(const int cells[3], dgm_shape shape, int order, dgrun_lattice *lattice) {
  const int32_t row = order * cells[0] + 1, plane = row * (order * cells[1] + 1);
  const int per_cell = dgrun_elements_per_cell(shape), size = SIZES[shape][order - 1];
  for (int64_t e = 0; e < lattice->element_count; e++) {
    const int32_t cell = (int32_t)(e / per_cell);
    const int32_t corner = order * (cell % cells[0] + cell / cells[0] % cells[1] * row +
                                    cell / cells[0] / cells[1] * plane);
    lattice->sizes[e] = size;
    for (int n = 0; n < size; n++) {
      int32_t *node = &lattice->elements[e * size + n];
      *node = corner;
      for (int d = 0; d < 3; d++) {
        const int end = AXES[shape][e % per_cell][d];
        *node += (NODES[shape][4 * n + d] - '0') * order / 2 *
                 (end % 2 + end / 2 % 2 * row + end / 4 * plane);
      }
    }
  }
}

bool dgrun_lattice_create(const int cells[3], dgm_shape shape, bool is_curved,
                          dgrun_lattice *lattice) {
  const int order = 1 + is_curved,
            steps[3] = {order * cells[0], order * cells[1], order * cells[2]};
  lattice->node_count = (int64_t)(steps[0] + 1) * (steps[1] + 1) * (steps[2] + 1);
  lattice->element_count = (int64_t)dgrun_elements_per_cell(shape) * cells[0] * cells[1] * cells[2];
  lattice->xyz = calloc(lattice->node_count, sizeof *lattice->xyz);
  lattice->sizes = calloc(lattice->element_count, sizeof *lattice->sizes);
  lattice->elements = calloc(lattice->element_count, SIZES[shape][is_curved] * sizeof(int32_t));
  if (!lattice->xyz || !lattice->sizes || !lattice->elements) return false;
#pragma omp parallel for if (lattice->node_count > DGM_WORTH_THREADS)
  for (int64_t node = 0; node < lattice->node_count; node++)
    place_node(steps, shape, is_curved, node, lattice->xyz[node]);
  list_elements(cells, shape, order, lattice);
  return true;
}

void dgrun_lattice_free(dgrun_lattice *lattice) {
  free(lattice->xyz);
  free(lattice->sizes);
  free(lattice->elements);
}
