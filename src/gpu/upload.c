#include "gpu/upload.h"

#include <stdlib.h>

enum { MEDIUM_VALUES = sizeof(dgm_medium) / sizeof(double) };

#define UPLOAD(d_to, from, count) \
  dgm_gpu_upload(queue, d_to, from, (int64_t)(count) * (int64_t)sizeof *(d_to))

void dgm_gpu_tables_lay_out(dgm_gpu_tables *tables, const dgm_system *system,
                            dgm_precision precision, dgm_arena *arena) {
  const dgm_reference *r = system->reference;
  const int real_bytes = dgm_real_bytes(precision);
  const int64_t slots = system->slot_count, nodes = r->nodes;
  *tables = (dgm_gpu_tables){.precision = precision,
                             .order = r->order,
                             .nodes = r->nodes,
                             .face_nodes = r->face_nodes,
                             .curl_nodes = r->curl_nodes,
                             .slot_pairs = dgm_gpu_slot_pairs(r->order, real_bytes),
                             .probe_count = system->probe_count};
  for (int i = 0; i < r->face_nodes; i++)
    for (int f = 0; f < 4; f++) tables->on_face[i] |= (uint32_t)r->on_face[f][i] << 8 * f;
  DGM_TAKE(arena, tables->raised, DGM_MAX_NODES);
  DGM_TAKE(arena, tables->mass, nodes * nodes);
  DGM_TAKE(arena, tables->links, 4 * slots);
  DGM_TAKE(arena, tables->medium_of, slots);
  tables->metrics = dgm_arena_take(arena, 6 * slots, real_bytes);
  tables->media = dgm_arena_take(arena, (int64_t)MEDIUM_VALUES * system->medium_count, real_bytes);
  DGM_TAKE(arena, tables->first_term, system->term_count ? slots + 1 : 0);
  DGM_TAKE(arena, tables->term_signals, system->term_count);
  DGM_TAKE(arena, tables->term_rates, system->term_count * dgm_system_slot_values(system));
  DGM_TAKE(arena, tables->probe_slots, system->probe_count);
  DGM_TAKE(arena, tables->probe_weights, system->probe_count * nodes);
}

static dgm_status upload_reference(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                   const dgm_reference *r) {
  uint32_t raised[DGM_MAX_NODES] = {0};
  for (int v = 0; v < 4; v++)
    for (int i = 0; i < r->curl_nodes; i++) raised[i] |= (uint32_t)r->raised[i][v] << 8 * v;
  DGM_TRY(UPLOAD(tables->raised, raised, DGM_MAX_NODES));
  return UPLOAD(tables->mass, r->mass, r->nodes * r->nodes);
}

/* `words` has room for a word for each slot and one more, or for each term. */
static dgm_status upload_sources(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system, uint32_t *words) {
  for (int32_t slot = 0; slot < system->slot_count; slot++) words[slot] = system->medium_of[slot];
  for (int32_t t = 0; t < system->term_count; t++) words[system->terms[t].slot] |= DGM_HAS_SOURCES;
  DGM_TRY(UPLOAD(tables->medium_of, words, system->slot_count));
  if (system->term_count == 0) return DGM_OK;
  for (int32_t slot = 0, t = 0; slot <= system->slot_count; slot++) {
    while (t < system->term_count && system->terms[t].slot < slot) t++;
    words[slot] = t;
  }
  DGM_TRY(UPLOAD(tables->first_term, words, system->slot_count + 1));
  for (int32_t t = 0; t < system->term_count; t++) words[t] = system->terms[t].signal;
  DGM_TRY(UPLOAD(tables->term_signals, words, system->term_count));
  return UPLOAD(tables->term_rates, system->term_rates,
                system->term_count * dgm_system_slot_values(system));
}

dgm_status dgm_gpu_tables_upload(const dgm_gpu_tables *tables, const dgm_gpu_queue *queue,
                                 const dgm_system *system) {
  const int64_t slots = system->slot_count;
  DGM_TRY(upload_reference(tables, queue, system->reference));
  DGM_TRY(UPLOAD(tables->links, system->links, 4 * slots));
  DGM_TRY(dgm_gpu_upload_reals(queue, tables->precision, tables->metrics,
                               (const double *)system->metrics, 6 * slots));
  DGM_TRY(dgm_gpu_upload_reals(queue, tables->precision, tables->media,
                               (const double *)system->media,
                               (int64_t)MEDIUM_VALUES * system->medium_count));
  DGM_TRY(UPLOAD(tables->probe_slots, system->probe_slots, system->probe_count));
  DGM_TRY(UPLOAD(tables->probe_weights, system->probe_weights,
                 (int64_t)system->probe_count * tables->nodes));
  uint32_t *words;
  DGM_TRY(DGM_NEW(queue->context, words, dgm_max(slots + 1, system->term_count)));
  const dgm_status status = upload_sources(tables, queue, system, words);
  free(words);
  return status;
}
