/* Inverting many small matrices from many threads, which not every LAPACK is built to allow. */
#ifndef DGM_OPERATOR_INVERSE_H
#define DGM_OPERATOR_INVERSE_H

#include <stdbool.h>

/* In place, on a column-major matrix. `work` holds 2 n numbers. Returns false if the matrix is
 * singular to working precision, however its rows are scaled. */
bool dgm_invert(int n, double *matrix, double *work);

#endif
