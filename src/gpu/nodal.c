#include "gpu/nodal.h"

#include <stdlib.h>

#include "gpu/upload.h"

enum { EDGE_VALUES = 9 };

/* Two consecutive groups, with the padding between them. */
static dgm_group span_of(const dgm_part *part, dgm_group_index first) {
  const dgm_group *groups = part->groups + first, *last = groups + (groups[1].count > 0);
  return (dgm_group){groups->first, last->first + last->count - groups->first};
}

void dgm_gpu_nodal_lay_out(dgm_gpu_nodal *nodal, const dgm_system *system, dgm_arena *arena) {
  DGM_TAKE(arena, nodal->places, system->element_count);
  DGM_TAKE(arena, nodal->stray, 1);
  for (int shape = 0; shape < DGM_CELL_SHAPES; shape++) {
    const dgm_part *part = &system->parts[shape];
    dgm_gpu_nodal_part *p = &nodal->parts[shape];
    if (!part->reference) continue;
    p->span = shape == DGM_HEX ? 1 : part->reference->factors[0].nodes;
    DGM_TAKE(arena, p->to_nodes, (int64_t)p->span * p->span);
    DGM_TAKE(arena, p->from_nodes, (int64_t)p->span * p->span);
    DGM_TAKE(arena, p->affine_edges, (int64_t)span_of(part, DGM_AFFINE).count * EDGE_VALUES);
    DGM_TAKE(arena, p->curved_edges,
             (int64_t)span_of(part, DGM_RICH_CURVED).count * EDGE_VALUES * part->reference->nodes);
  }
}

/* In these, `chunk` has room for DGM_TRANSFER_VALUES. */
static dgm_status upload_places(dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue,
                                const dgm_system *system, uint32_t *chunk) {
  for (int64_t done = 0; done < system->element_count; done += DGM_TRANSFER_VALUES) {
    const int64_t count = dgm_min(system->element_count - done, DGM_TRANSFER_VALUES);
    for (int64_t k = 0; k < count; k++) {
      chunk[k] = system->place_of(system, (int32_t)(done + k));
      nodal->has_shape[chunk[k] % DGM_SHAPE_COUNT] = true;
    }
    DGM_TRY(DGM_UPLOAD(queue, nodal->places + done, chunk, count));
  }
  return DGM_OK;
}

/* A line's coefficients are its values at the nodes. */
static dgm_status upload_matrix(const dgm_gpu_queue *queue, const dgm_factor *factor,
                                dgm_matrix matrix, int span, double *d_to, double *chunk) {
  for (int j = 0; j < span; j++)
    for (int i = 0; i < span; i++)
      chunk[j * span + i] = span == 1 ? 1 : factor->matrices[matrix][i * span + j];
  return DGM_UPLOAD(queue, d_to, chunk, span * span);
}

typedef struct edge_table {
  dgm_shape shape;
  dgm_group slots;
  int nodes; /* 1 if they are the same at all. */
  double *d_to;
} edge_table;

static dgm_status upload_edges(const dgm_gpu_queue *queue, const dgm_system *system, edge_table t,
                               int threads, double *chunk) {
  const int64_t values = (int64_t)EDGE_VALUES * t.nodes, room = DGM_TRANSFER_VALUES / values;
  for (int64_t done = 0; done < t.slots.count; done += room) {
    const int64_t count = dgm_min(room, t.slots.count - done);
#pragma omp parallel for num_threads(threads) if (count * values > DGM_WORTH_THREADS)
    for (int64_t k = 0; k < count; k++)
      system->node_edges(system, t.shape, (int32_t)(t.slots.first + done + k), t.nodes,
                         chunk + k * values);
    DGM_TRY(DGM_UPLOAD(queue, t.d_to + done * values, chunk, count * values));
  }
  return DGM_OK;
}

static dgm_status upload_part(const dgm_gpu_nodal_part *p, const dgm_gpu_queue *queue,
                              const dgm_system *system, dgm_shape shape, int threads,
                              double *chunk) {
  const dgm_part *part = &system->parts[shape];
  const dgm_reference *r = part->reference;
  if (!r) return DGM_OK;
  DGM_TRY(upload_matrix(queue, r->factors, DGM_TO_NODES, p->span, p->to_nodes, chunk));
  DGM_TRY(upload_matrix(queue, r->factors, DGM_FROM_NODES, p->span, p->from_nodes, chunk));
  const edge_table affine = {shape, span_of(part, DGM_AFFINE), 1, p->affine_edges},
                   curved = {shape, span_of(part, DGM_RICH_CURVED), r->nodes, p->curved_edges};
  DGM_TRY(upload_edges(queue, system, affine, threads, chunk));
  return upload_edges(queue, system, curved, threads, chunk);
}

dgm_status dgm_gpu_nodal_prepare(dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue,
                                 const dgm_system *system, const dgm_plan *plan) {
  nodal->element_count = (int32_t)plan->elements; /* Those of a PML are not the host's. */
  DGM_CUDA(queue->context, dgm_gpu_nodal_load(plan->precision));
  void *chunk = dgm_allocate(queue->context, DGM_TRANSFER_VALUES, sizeof(double));
  dgm_status status = chunk ? upload_places(nodal, queue, system, chunk) : DGM_ERR_MEMORY;
  for (dgm_shape shape = 0; shape < (dgm_shape)DGM_CELL_SHAPES && status == DGM_OK; shape++)
    status = upload_part(&nodal->parts[shape], queue, system, shape, plan->threads, chunk);
  free(chunk);
  return status;
}

dgm_status dgm_gpu_nodal_check_lists(dgm_gpu_nodal *nodal, const dgm_gpu_queue *queue) {
  if (!nodal->has_unchecked_lists) return DGM_OK;
  nodal->has_unchecked_lists = false;
  dgm_gpu_stray stray;
  DGM_TRY(dgm_gpu_download(queue, &stray, nodal->stray, sizeof stray));
  if (!stray.is_set) return DGM_OK;
  DGM_CUDA(queue->context, cudaMemsetAsync(nodal->stray, 0, sizeof stray, queue->stream));
  return dgm_fail(queue->context, DGM_ERR_INPUT,
                  "`d_elements` held %d in an earlier step, which is none of the mesh's %d "
                  "elements, so its current was left out; check the list and `index_base`",
                  stray.entry, nodal->element_count);
}
