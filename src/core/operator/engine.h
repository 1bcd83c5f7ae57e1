/* What a back end does for an operator, beside what every engine does. Its samples are the recorded
 * unknowns, and its quadratic form is the sum of the unknowns' squares. */
#ifndef DGM_OPERATOR_ENGINE_H
#define DGM_OPERATOR_ENGINE_H

#include "core/operator/system.h"
#include "core/stepping/exchange.h"

/* For the message of a plan that does not fit. */
#define DGM_OPERATOR_REMEDIES "use single precision, fewer elements or more that are alike"

typedef struct dgm_operator_ops {
  /* As in dgm_mesh_ops. */
  dgm_status (*plan)(dgm_context *context, const dgm_operator_system *system, dgm_plan *plan);
  dgm_status (*create)(dgm_context *context, const dgm_operator_system *system,
                       const dgm_plan *plan, dgm_loan loan, dgm_engine **engine);

  /* Copy up to DGM_TRANSFER_VALUES consecutive unknowns from a vector or into the state, or add
   * to a vector's. */
  dgm_status (*get)(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                    double *values);
  dgm_status (*set)(dgm_engine *engine, int32_t first, int32_t count, const double *values);
  dgm_status (*add)(dgm_engine *engine, dgm_vector vector, int32_t first, int32_t count,
                    const double *values);

  /* Any number of them, on a GPU. */
  dgm_status (*exchange_on_device)(dgm_engine *engine, const dgm_range_exchange *exchange);
} dgm_operator_ops;

const dgm_operator_ops *dgm_cpu_operator_ops(void);

/* NULL in a build without CUDA. */
const dgm_operator_ops *dgm_gpu_operator_ops(void);

/* folded = inverse_masses times given, for `count` column-major matrices of `size` rows. */
typedef struct dgm_fold_batch {
  int count, size, columns;
  double *inverse_masses, *given, *folded;
} dgm_fold_batch;

/* Does that on the GPU. `*folder` starts as NULL, and keeps the device's resources between calls.
 */
dgm_status dgm_gpu_fold(dgm_context *context, int device, struct dgm_gpu_folder **folder,
                        const dgm_fold_batch *batch);
void dgm_gpu_folder_destroy(struct dgm_gpu_folder *folder);

#endif
