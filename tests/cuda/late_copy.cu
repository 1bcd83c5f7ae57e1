#include "cuda/late_copy.h"

static __global__ void copy(double *to, const double *from, int64_t count, int64_t cycles) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  for (const int64_t start = clock64(); clock64() - start < cycles;) continue;
  for (int64_t i = count - 1 - threadIdx.x; i >= 0; i -= blockDim.x) to[i] = from[i];
}

cudaError_t late_copy(cudaStream_t stream, double *d_to, const double *d_from, int64_t count,
                      int64_t cycles) {
  cudaFuncAttributes attributes;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, copy)) return error;
  cudaLaunchAttribute early = {};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {1, 1024, 0, stream, &early, attributes.ptxVersion >= 90};
  return cudaLaunchKernelEx(&config, copy, d_to, d_from, count, cycles);
}
