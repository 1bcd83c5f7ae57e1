/* A host's kernel at its most awkward for whatever follows it on the stream. */
#ifndef DGM_TESTS_LATE_COPY_H
#define DGM_TESTS_LATE_COPY_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where the card allows, it starts early and lets the next kernel start at once. It then waits for
 * the kernel before, idles for so many cycles, and only then copies. */
cudaError_t late_copy(cudaStream_t stream, double *d_to, const double *d_from, int64_t count,
                      int64_t cycles);

#ifdef __cplusplus
}
#endif
#endif
