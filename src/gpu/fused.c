#include "gpu/fused.h"

#include <stdlib.h>

enum { AMPERE = 80, LANES = 32 };

static dgm_fused_kernel kernel_for(int order, dgm_precision precision) {
  return precision == DGM_SINGLE ? dgm_fused_single(order) : dgm_fused_double(order);
}

dgm_status dgm_fused_fits(dgm_context *context, int order, dgm_precision precision, bool *fits) {
  const dgm_fused_kernel kernel = kernel_for(order, precision);
  struct cudaFuncAttributes attributes;
  int device, shared_bytes;
  DGM_CUDA(context, cudaGetDevice(&device));
  DGM_CUDA(context,
           cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  DGM_CUDA(context, cudaFuncGetAttributes(&attributes, kernel.function));
  *fits = attributes.ptxVersion >= AMPERE && attributes.maxThreadsPerBlock >= kernel.threads &&
          shared_bytes >= kernel.shared_bytes;
  return DGM_OK;
}

static int curl_chunks(const dgm_gpu_tables *tables) { return (tables->curl_nodes + 3) / 4; }

static int64_t entry_count(const dgm_fused_kernel *kernel, const dgm_gpu_tables *tables) {
  return (int64_t)(curl_chunks(tables) + tables->face_nodes) * kernel->parts * kernel->tiles *
         LANES;
}

void dgm_fused_lay_out(dgm_fused *fused, const dgm_gpu_tables *tables, dgm_arena *arena) {
  fused->kernel = kernel_for(tables->order, tables->precision);
  fused->op.entries =
      dgm_arena_take(arena, entry_count(&fused->kernel, tables), dgm_real_bytes(tables->precision));
}

static double entry(const dgm_reference *r, int first_face_chunk, int chunk, int tile, int lane) {
  /* Interleaved columns leave a lane with nodes 4 apart, so that a row's lanes store side by side.
   */
  const int column = lane / 4, node = 8 * tile + column / 2 + 4 * (column % 2), input = lane % 4;
  if (node >= r->nodes) return 0;
  if (chunk >= first_face_chunk)
    return r->lift[(input * r->nodes + node) * r->face_nodes + chunk - first_face_chunk];
  return 4 * chunk + input < r->curl_nodes ? r->elevation[node * r->curl_nodes + 4 * chunk + input]
                                           : 0;
}

static void bound_chunks(dgm_fused *fused, const dgm_reference *r) {
  const int part_nodes = 8 * fused->kernel.tiles;
  for (int part = 0; part < fused->kernel.parts; part++) {
    int64_t first = UINT8_MAX, end = 0;
    for (int node = part * part_nodes; node < dgm_min(r->nodes, (part + 1L) * part_nodes); node++)
      for (int k = 0; k < r->curl_nodes; k++)
        if (r->elevation[node * r->curl_nodes + k] != 0) {
          first = dgm_min(first, k / 4);
          end = dgm_max(end, k / 4 + 1);
        }
    fused->op.first_chunks |= (uint64_t)first << 8 * part;
    fused->op.end_chunks |= (uint64_t)end << 8 * part;
  }
}

dgm_status dgm_fused_prepare(dgm_fused *fused, const dgm_gpu_queue *queue,
                             const dgm_gpu_tables *tables, const dgm_reference *reference) {
  const dgm_fused_kernel *kernel = &fused->kernel;
  DGM_CUDA(queue->context,
           cudaFuncSetAttribute(kernel->function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                kernel->shared_bytes));
  int resident;
  DGM_CUDA(queue->context, cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                               &resident, kernel->function, kernel->threads, kernel->shared_bytes));
  fused->op.blocks_ahead = queue->multiprocessors * resident / 3;
  bound_chunks(fused, reference);
  const int64_t count = entry_count(kernel, tables);
  const int tiles = kernel->parts * kernel->tiles;
  double *entries;
  DGM_TRY(DGM_NEW(queue->context, entries, count));
  for (int i = 0; i < count; i++)
    entries[i] =
        entry(reference, curl_chunks(tables), i / LANES / tiles, i / LANES % tiles, i % LANES);
  const dgm_status status =
      dgm_gpu_upload_reals(queue, tables->precision, fused->op.entries, entries, count);
  free(entries);
  return status;
}
