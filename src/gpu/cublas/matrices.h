/* The reference's operators as the dense matrices that cuBLAS multiplies. */
#ifndef DGM_GPU_MATRICES_H
#define DGM_GPU_MATRICES_H

#include "gpu/tables.h"

enum { DGM_PROJECTION = 3 }; /* Beside the matrices of the three components. */

/* The rows of a column of inputs, without padding. */
int dgm_input_rows(const dgm_gpu_group *group);

/* Fills one column of a matrix, given zeros with room for DGM_MAX_POINTS. */
void dgm_matrix_column(const dgm_gpu_group *group, int matrix, int column, double *values);

#endif
