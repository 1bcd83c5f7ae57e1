#include "gpu/upload.h"

#include <stdlib.h>
#include <string.h>

enum {
  VIEWS = DGM_MAX_FACES * DGM_VIEWS_PER_FACE,
  MEDIUM_VALUES = sizeof(dgm_medium) / sizeof(double),
  MATRIX_VALUES = 2 * 9
};

static void lay_out_tet(dgm_gpu_tables *tables, const dgm_factor *tet, dgm_arena *arena) {
  tables->face_nodes = tet->side_nodes;
  tables->curl_nodes = tet->lower_nodes;
  for (int i = 0; i < tet->side_nodes; i++)
    for (int f = 0; f < 4; f++) tables->on_face[i] |= (uint32_t)tet->on_side[f][i] << 8 * f;
  DGM_TAKE(arena, tables->raised, DGM_MAX_TET_NODES);
}

void dgm_gpu_shared_lay_out(dgm_gpu_tables *shared, const dgm_system *system,
                            dgm_precision precision, dgm_arena *arena) {
  const int real_bytes = dgm_real_bytes(precision);
  *shared = (dgm_gpu_tables){.precision = precision, .tensor_count = system->tensor_count};
  shared->media = dgm_arena_take(arena, (int64_t)MEDIUM_VALUES * system->medium_count, real_bytes);
  shared->extras = dgm_arena_take(arena, 2L * DGM_EXTRA_PAIRS * system->extra_count, real_bytes);
  shared->tensors = dgm_arena_take(
      arena, (int64_t)DGM_TENSOR_MATRICES * MATRIX_VALUES * system->tensor_count, real_bytes);
  for (int32_t t = 0; t < system->tensor_count; t++)
    for (int i = 0; i < 9; i++)
      shared->tensors_conduct |= system->tensors[t][DGM_CONDUCTION][i][0] != 0;
}

/* Matrices of one kind lie together, as a stage mostly reads just one. */
static dgm_status upload_tensors(const dgm_gpu_tables *shared, const dgm_gpu_queue *queue,
                                 const dgm_system *system) {
  const int64_t values = (int64_t)MATRIX_VALUES * system->tensor_count;
  double *matrices;
  dgm_status status = DGM_NEW(queue->context, matrices, values);
  for (int kind = 0; kind < DGM_TENSOR_MATRICES && status == DGM_OK; kind++) {
    for (int64_t t = 0; t < system->tensor_count; t++)
      memcpy(matrices + t * MATRIX_VALUES, system->tensors[t][kind], sizeof **system->tensors);
    char *d_matrices = (char *)shared->tensors + kind * values * dgm_real_bytes(shared->precision);
    status = dgm_gpu_upload_reals(queue, shared->precision, d_matrices, matrices, values);
  }
  free(matrices);
  return status;
}

dgm_status dgm_gpu_shared_upload(const dgm_gpu_tables *shared, const dgm_gpu_queue *queue,
                                 const dgm_system *system) {
  DGM_TRY(dgm_gpu_upload_reals(queue, shared->precision, shared->media,
                               (const double *)system->media,
                               (int64_t)MEDIUM_VALUES * system->medium_count));
  DGM_TRY(dgm_gpu_upload_reals(queue, shared->precision, shared->extras,
                               (const double *)system->extras,
                               2L * DGM_EXTRA_PAIRS * system->extra_count));
  return upload_tensors(shared, queue, system);
}

void dgm_gpu_tables_lay_out(dgm_gpu_tables *tables, const dgm_part *part, dgm_arena *arena) {
  const dgm_reference *r = part->reference;
  const int real_bytes = dgm_real_bytes(tables->precision);
  const int64_t slots = part->slot_count;
  tables->shape = r->shape;
  tables->nodes = r->nodes;
  tables->points = r->rule.count;
  tables->faces = r->faces;
  tables->slot_pairs = dgm_gpu_padded_pairs(3 * r->nodes, real_bytes);
  tables->first_curved = dgm_part_first_curved(part);
  tables->first_rich = part->groups[DGM_RICH_AFFINE].first;
  DGM_TAKE(arena, tables->laws, dgm_part_rich_slots(part));
  if (r->shape == DGM_TET) lay_out_tet(tables, &r->factors[0], arena);
  DGM_TAKE(arena, tables->views, VIEWS);
  DGM_TAKE(arena, tables->links, slots * r->faces);
  DGM_TAKE(arena, tables->medium_of, slots);
  tables->metrics = dgm_arena_take(arena, 6 * slots, real_bytes);
  tables->face_metrics =
      dgm_arena_take(arena, part->face_metrics ? 3 * slots * r->faces : 0, real_bytes);
  tables->point_metrics =
      dgm_arena_take(arena, 6 * (slots - tables->first_curved) * tables->points, real_bytes);
  DGM_TAKE(arena, tables->first_term, part->term_count ? slots + 1 : 0);
  DGM_TAKE(arena, tables->term_signals, part->term_count);
  DGM_TAKE(arena, tables->term_rates, part->term_count * dgm_part_slot_values(part));
}

static dgm_status upload_raised(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                const dgm_factor *tet) {
  uint32_t raised[DGM_MAX_TET_NODES] = {0};
  for (int v = 0; v < 4; v++)
    for (int i = 0; i < tet->lower_nodes; i++) raised[i] |= (uint32_t)tet->raised[i][v] << 8 * v;
  return DGM_UPLOAD(queue, tables->raised, raised, DGM_MAX_TET_NODES);
}

/* `words` has room for a word for each slot and one more, or for each term. */
static dgm_status upload_sources(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_part *part, uint32_t *words) {
  for (int32_t slot = 0; slot < part->slot_count; slot++) words[slot] = part->medium_of[slot];
  for (int32_t t = 0; t < part->term_count; t++) words[part->terms[t].slot] |= DGM_HAS_SOURCES;
  DGM_TRY(DGM_UPLOAD(queue, tables->medium_of, words, part->slot_count));
  if (part->term_count == 0) return DGM_OK;
  for (int32_t slot = 0, t = 0; slot <= part->slot_count; slot++) {
    while (t < part->term_count && part->terms[t].slot < slot) t++;
    words[slot] = t;
  }
  DGM_TRY(DGM_UPLOAD(queue, tables->first_term, words, part->slot_count + 1));
  for (int32_t t = 0; t < part->term_count; t++) words[t] = part->terms[t].signal;
  DGM_TRY(DGM_UPLOAD(queue, tables->term_signals, words, part->term_count));
  return DGM_UPLOAD(queue, tables->term_rates, part->term_rates,
                    part->term_count * dgm_part_slot_values(part));
}

static dgm_status upload_point_metrics(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                       const dgm_system *system, int threads) {
  const int64_t points = tables->points, values = 6 * points, room = DGM_TRANSFER_VALUES / values;
  const int64_t slots = system->parts[tables->shape].slot_count - tables->first_curved;
  double *chunk;
  dgm_status status = DGM_NEW(queue->context, chunk, dgm_min(room, slots) * values);
  for (int64_t done = 0; done < slots && status == DGM_OK; done += room) {
    const int64_t count = dgm_min(room, slots - done);
#pragma omp parallel for num_threads(threads) if (count * values > DGM_WORTH_THREADS)
    for (int64_t k = 0; k < count; k++) {
      double metrics[DGM_MAX_POINTS][6];
      system->point_metrics(system, tables->shape, (int32_t)(tables->first_curved + done + k),
                            metrics);
      for (int64_t q = 0; q < points; q++)
        for (int i = 0; i < 6; i++)
          chunk[k * values + 2 * (i / 2 * points + q) + i % 2] = metrics[q][i];
    }
    char *d_chunk =
        (char *)tables->point_metrics + done * values * dgm_real_bytes(tables->precision);
    status = dgm_gpu_upload_reals(queue, tables->precision, d_chunk, chunk, count * values);
  }
  free(chunk);
  return status;
}

dgm_status dgm_gpu_tables_upload(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system, int threads) {
  const dgm_part *part = &system->parts[tables->shape];
  const int64_t slots = part->slot_count, faces = slots * tables->faces;
  DGM_TRY(DGM_UPLOAD(queue, tables->views, part->reference->views, VIEWS));
  DGM_TRY(DGM_UPLOAD(queue, tables->laws, part->laws, dgm_part_rich_slots(part)));
  DGM_TRY(DGM_UPLOAD(queue, tables->links, part->links, faces));
  DGM_TRY(dgm_gpu_upload_reals(queue, tables->precision, tables->metrics,
                               (const double *)part->metrics, 6 * slots));
  DGM_TRY(tables->shape == DGM_TET
              ? upload_raised(tables, queue, &part->reference->factors[0])
              : dgm_gpu_upload_reals(queue, tables->precision, tables->face_metrics,
                                     (const double *)part->face_metrics, 3 * faces));
  DGM_TRY(upload_point_metrics(tables, queue, system, threads));
  uint32_t *words;
  DGM_TRY(DGM_NEW(queue->context, words, dgm_max(slots + 1, part->term_count)));
  const dgm_status status = upload_sources(tables, queue, part, words);
  free(words);
  return status;
}
