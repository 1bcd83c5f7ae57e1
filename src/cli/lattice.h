/* The benchmark's meshes of the unit cube. */
#ifndef DGRUN_LATTICE_H
#define DGRUN_LATTICE_H

#include <stdbool.h>

#include "dgmaxwell.h"

/* The arrays for dgm_mesh_create_mixed(). */
typedef struct dgrun_lattice {
  int64_t node_count, element_count;
  double (*xyz)[3];
  int32_t *sizes, *elements;
} dgrun_lattice;

int dgrun_elements_per_cell(dgm_shape shape);

/* Cuts the cube into cells of one shape, no two of them alike. Either every element is affine, or
 * every one is curved and of geometry order 2. False if the arrays do not fit in the memory.
 * Release them on failure too. */
bool dgrun_lattice_create(const int cells[3], dgm_shape shape, bool is_curved,
                          dgrun_lattice *lattice);
void dgrun_lattice_free(dgrun_lattice *lattice);

#endif
