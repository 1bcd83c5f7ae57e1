#include "gpu/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/numbers.h"

enum { HOPPER = 90 };

/* For the forecast only: the launches of a step, and the bandwidth of a card that is not here. */
static const double STEP_LATENCY = 2e-5, TYPICAL_BANDWIDTH = 1e12, REACHED_SHARE = 0.7;

dgm_status dgm_gpu_check(dgm_context *context, cudaError_t error, const char *call) {
  if (error == cudaSuccess) return DGM_OK;
  (void)cudaGetLastError(); /* Leave no stale error for the host's own checks. */
  return dgm_fail(context, error == cudaErrorMemoryAllocation ? DGM_ERR_MEMORY : DGM_ERR_DEVICE,
                  "the GPU reported \"%s\" in %s; check it with nvidia-smi, or use the CPU",
                  cudaGetErrorString(error), call);
}

const char *dgm_gpu_obstacle(void) {
  int driver = 0, version;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return "no NVIDIA driver is installed";
  const cudaError_t error = dgm_gpu_code_version(&version);
  if (error == cudaSuccess) return NULL;
  (void)cudaGetLastError();
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction)
    return "this build has no code for the card (see CMAKE_CUDA_ARCHITECTURES)";
  return cudaGetErrorString(error);
}

int dgm_gpu_count(void) {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  (void)cudaGetLastError();
  return 0;
}

int dgm_gpu_enter(int device) {
  int previous = -1;
  if (device < 0 || (cudaGetDevice(&previous) == cudaSuccess && previous == device)) return -1;
  if (cudaSetDevice(device) != cudaSuccess) (void)cudaGetLastError();
  return previous;
}

void dgm_gpu_leave(const int *previous) { (void)dgm_gpu_enter(*previous); }

static dgm_status check_usable(dgm_context *context) {
  const char *obstacle = dgm_gpu_obstacle();
  if (!obstacle) return DGM_OK;
  return dgm_fail(context, DGM_ERR_DEVICE, "there is no usable GPU: %s; use the CPU", obstacle);
}

static bool is_reachable(const struct cudaPointerAttributes *memory, int device) {
  return memory->type == cudaMemoryTypeManaged ||
         (memory->type == cudaMemoryTypeDevice && memory->device == device);
}

dgm_status dgm_gpu_check_memory(dgm_context *context, int device, const char *name,
                                const void *address, int64_t bytes) {
  if (device < 0) DGM_TRY(check_usable(context));
  DGM_USE_DEVICE(device);
  struct cudaPointerAttributes first, last;
  DGM_CUDA(context, cudaPointerGetAttributes(&first, address));
  if (!is_reachable(&first, device))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "`%s` points into %s memory; give an address on the solver's GPU, which is "
                    "number %d",
                    name, first.type == cudaMemoryTypeDevice ? "another GPU's" : "the host's",
                    device);
  DGM_CUDA(context, cudaPointerGetAttributes(&last, (const char *)address + bytes - 1));
  if (is_reachable(&last, device)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "`%s` ends before the %" PRId64 " bytes that this call needs; check its size",
                  name, bytes);
}

/* Older runtimes cannot tell a stream's device, and refuse the first launch on a wrong one. */
static dgm_status borrow_stream(dgm_gpu_queue *queue, cudaStream_t stream) {
#if CUDART_VERSION >= 12080
  int device;
  DGM_CUDA(queue->context, cudaStreamGetDevice(stream, &device));
  if (device != queue->device)
    return dgm_fail(queue->context, DGM_ERR_INPUT,
                    "`stream` belongs to GPU %d and the solver to GPU %d; give one of the latter's",
                    device, queue->device);
#endif
  queue->stream = stream;
  return DGM_OK;
}

dgm_status dgm_gpu_queue_open(dgm_context *context, dgm_loan loan, dgm_gpu_queue *queue) {
  *queue = (dgm_gpu_queue){.context = context, .device = -1};
  DGM_TRY(check_usable(context));
  int version;
  DGM_CUDA(context, dgm_gpu_code_version(&version));
  queue->overlaps_launches = version >= HOPPER;
  DGM_CUDA(context, cudaGetDevice(&queue->device));
  DGM_CUDA(context, cudaDeviceGetAttribute(&queue->multiprocessors, cudaDevAttrMultiProcessorCount,
                                           queue->device));
  if (loan.has_stream) return borrow_stream(queue, loan.stream);
  DGM_CUDA(context, cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking));
  queue->owns_stream = true;
  return DGM_OK;
}

void dgm_gpu_queue_close(dgm_gpu_queue *queue) {
  if (queue->owns_stream)
    (void)dgm_gpu_check(queue->context, cudaStreamDestroy(queue->stream), "cudaStreamDestroy");
}

dgm_status dgm_gpu_describe(dgm_context *context, double bytes_per_step, dgm_plan *plan) {
  double bandwidth = TYPICAL_BANDWIDTH;
  snprintf(plan->device, sizeof plan->device, "none here");
  if (!dgm_gpu_obstacle()) {
    int device, kilohertz;
    struct cudaDeviceProp properties;
    DGM_CUDA(context, cudaGetDevice(&device));
    DGM_CUDA(context, cudaGetDeviceProperties(&properties, device));
    DGM_CUDA(context, cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device));
    snprintf(plan->device, sizeof plan->device, "%.127s", properties.name);
    plan->device_number = device;
    if (kilohertz > 0) bandwidth = 2e3 * kilohertz * properties.memoryBusWidth / 8;
  }
  plan->seconds_per_step = STEP_LATENCY + bytes_per_step / (REACHED_SHARE * bandwidth);
  return DGM_OK;
}

dgm_status dgm_gpu_allocate(const dgm_gpu_queue *queue, int64_t bytes, const char *remedies,
                            void **block) {
  const dgm_status status = dgm_gpu_check(queue->context, cudaMalloc(block, bytes), "cudaMalloc");
  if (status == DGM_ERR_MEMORY) {
    size_t available, total;
    DGM_CUDA(queue->context, cudaMemGetInfo(&available, &total));
    return dgm_fail(
        queue->context, status,
        "the case needs %.3g GB of the GPU's memory, and %.3g GB of its %.3g GB are free; %s",
        (double)bytes / 1e9, (double)available / 1e9, (double)total / 1e9, remedies);
  }
  DGM_TRY(status);
  DGM_CUDA(queue->context, cudaMemsetAsync(*block, 0, bytes, queue->stream));
  return DGM_OK;
}

/* A copy from pageable memory returns once the driver has staged it. */
dgm_status dgm_gpu_upload(const dgm_gpu_queue *queue, void *d_to, const void *from, int64_t bytes) {
  DGM_CUDA(queue->context,
           cudaMemcpyAsync(d_to, from, bytes, cudaMemcpyHostToDevice, queue->stream));
  return DGM_OK;
}

dgm_status dgm_gpu_download(const dgm_gpu_queue *queue, void *to, const void *d_from,
                            int64_t bytes) {
  DGM_CUDA(queue->context,
           cudaMemcpyAsync(to, d_from, bytes, cudaMemcpyDeviceToHost, queue->stream));
  DGM_CUDA(queue->context, cudaStreamSynchronize(queue->stream));
  return DGM_OK;
}

dgm_status dgm_gpu_upload_reals(const dgm_gpu_queue *queue, dgm_precision precision, void *d_to,
                                const double *from, int64_t count) {
  if (precision == DGM_DOUBLE) return dgm_gpu_upload(queue, d_to, from, count * 8);
  float *rounded;
  DGM_TRY(DGM_NEW(queue->context, rounded, dgm_min(count, DGM_TRANSFER_VALUES)));
  dgm_status status = DGM_OK;
  for (int64_t done = 0; done < count && status == DGM_OK; done += DGM_TRANSFER_VALUES) {
    const int64_t size = dgm_min(count - done, DGM_TRANSFER_VALUES);
    for (int64_t i = 0; i < size; i++) rounded[i] = (float)from[done + i];
    status = dgm_gpu_upload(queue, (float *)d_to + done, rounded, size * 4);
  }
  free(rounded);
  return status;
}
