/* Folding: an element's terms become one block, the inverse mass times [A, B]. */
#ifndef DGM_OPERATOR_FOLD_H
#define DGM_OPERATOR_FOLD_H

#include "core/operator/operator.h"

/* Folds the open chunk and its sources, and stores the blocks. A failure leaves part of it done. */
dgm_status dgm_fold_chunk(dgm_operator *op);

#endif
