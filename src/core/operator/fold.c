/* A chunk is folded in batches of bounded size. Threads assemble and canonicalise them, and one
 * thread stores their blocks in order, so the result does not depend on the threads. */
#include "core/operator/fold.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/operator/assemble.h"
#include "core/operator/engine.h"

enum { BATCH_ENTRIES = 1 << 19 };

typedef struct worker {
  _Alignas(128) dgm_column_map map;
  dgm_canonical_work work;
} worker;

typedef struct folding {
  dgm_operator *op;
  bool has_mass;
  int threads;
  dgm_outline shape; /* With the most links of any element. */
  int capacity;      /* Of a batch. */
  void *memory;
  worker *workers;
  dgm_fold_batch batch;
  int *links;            /* [capacity] */
  int32_t *unknowns;     /* [capacity][shape.links] */
  dgm_canonical *blocks; /* [capacity] */
} folding;

/* A band ends wherever the host's own scales may change. */
static void find_bands(folding *f) {
  const dgm_chunk *chunk = &f->op->chunk;
  int32_t *band_of = f->shape.band_of, *starts = band_of;
  for (int field = 0; field < f->op->fields; field++) starts[chunk->set->first_row[field]] = 1;
  for (int64_t t = 0; t < chunk->terms.count; t++) {
    const dgm_term *term = &chunk->terms.items[t];
    f->has_mass |= term->kind == DGM_TERM_INVERSE_MASS;
    if (term->kind == DGM_TERM_INVERSE_MASS || term->has_scales)
      starts[term->first_row] = starts[term->first_row + term->rows] = 1;
  }
  for (int i = 0; i < f->shape.size; i++) {
    f->shape.bands += starts[i];
    band_of[i] = f->shape.bands - 1;
  }
}

static void lay_out(folding *f, dgm_arena *arena) {
  const int64_t size = f->shape.size, entries = dgm_outline_entries(&f->shape);
  DGM_TAKE(arena, f->workers, f->threads);
  DGM_TAKE(arena, f->blocks, f->capacity);
  DGM_TAKE(arena, f->links, f->capacity);
  DGM_TAKE(arena, f->unknowns, (int64_t)f->capacity * f->shape.links);
  DGM_TAKE(arena, f->batch.inverse_masses, f->capacity * size * size);
  DGM_TAKE(arena, f->batch.given, f->capacity * entries);
  f->batch.folded = f->batch.given;
  if (f->has_mass) DGM_TAKE(arena, f->batch.folded, f->capacity * entries);
  for (int t = 0; t < f->threads; t++) {
    worker unplaced, *w = f->workers ? &f->workers[t] : &unplaced;
    dgm_column_map_lay_out(&w->map, f->op, arena);
    dgm_canonical_work_lay_out(&w->work, &f->shape, arena);
  }
  for (int k = 0; k < f->capacity; k++) {
    dgm_canonical unplaced;
    dgm_canonical_lay_out(f->blocks ? &f->blocks[k] : &unplaced, &f->shape, arena);
  }
}

static dgm_status allocate(folding *f) {
  dgm_arena arena = {0};
  lay_out(f, &arena);
  free(f->memory);
  f->memory = dgm_reallocate(f->op->context, NULL, arena.used + DGM_ARENA_ALIGNMENT, 1);
  if (!f->memory) return DGM_ERR_MEMORY;
  const size_t skip = -(uintptr_t)f->memory % DGM_ARENA_ALIGNMENT;
  lay_out(f, &(dgm_arena){.base = (char *)f->memory + skip});
  return DGM_OK;
}

static dgm_status size_batches(folding *f) {
  const dgm_operator *op = f->op;
  int links = 0;
  DGM_TRY(allocate(f)); /* So far, only the workers. */
#pragma omp parallel for num_threads(f->threads) reduction(max : links)
  for (int32_t k = 0; k < op->chunk.count; k++)
    links = (int)dgm_max(links, dgm_count_links(op, k, &f->workers[omp_get_thread_num()].map));
  const int64_t entries = f->shape.size * ((int64_t)f->shape.size + links);
  if (entries > INT32_MAX)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "an element of the chunk from %d reads %d unknowns, which makes its block too "
                    "large; split the element",
                    op->chunk.first + op->base, links);
  f->shape.links = links;
  f->capacity = (int)dgm_min(op->chunk.count, dgm_max(f->threads, BATCH_ENTRIES / entries));
  f->batch = (dgm_fold_batch){.size = f->shape.size, .columns = f->shape.size + links};
  return allocate(f);
}

/* product = matrix times factors, whose many zeros cost nothing. */
static void multiply(int size, int columns, const double *restrict matrix,
                     const double *restrict factors, double *restrict product) {
  memset(product, 0, sizeof *product * size * columns);
  for (int j = 0; j < columns; j++)
    for (int k = 0; k < size; k++) {
      const double factor = factors[j * size + k];
      if (factor == 0) continue;
      for (int i = 0; i < size; i++) product[j * size + i] += matrix[k * size + i] * factor;
    }
}

static bool is_finite(int64_t count, const double *values) {
  bool finite = true;
  for (int64_t i = 0; i < count; i++) finite &= isfinite(values[i]) != 0;
  return finite;
}

static bool fold_sources(const dgm_operator *op, int32_t element, const double *inverse_mass) {
  const int size = op->chunk.set->size;
  for (int32_t s = op->elements[element].last_source; s != DGM_NONE;
       s = op->sources.items[s].previous) {
    double *vector = op->source_values.items + op->sources.items[s].first_value;
    multiply(size, 1, inverse_mass, vector, vector + size);
    if (!is_finite(size, vector + size)) return false;
  }
  return true;
}

static void assemble_batch(folding *f, int32_t first) {
  const dgm_fold_batch *b = &f->batch;
  const int64_t entries = dgm_outline_entries(&f->shape);
#pragma omp parallel for num_threads(f->threads)
  for (int64_t k = 0; k < b->count; k++) {
    double *block = b->given + k * entries, *inverse = b->inverse_masses + k * b->size * b->size;
    memset(block, 0, entries * sizeof *block);
    f->links[k] =
        dgm_assemble_block(f->op, first + (int32_t)k, &f->workers[omp_get_thread_num()].map, block,
                           f->unknowns + k * f->shape.links);
    dgm_assemble_inverse_mass(f->op, first + (int32_t)k, inverse);
    if (f->has_mass && !f->op->folds_on_gpu)
      multiply(b->size, b->size + f->links[k], inverse, block, b->folded + k * entries);
  }
}

static dgm_status canonicalise_batch(folding *f, int32_t first_element) {
  const dgm_fold_batch *b = &f->batch;
  int64_t faulty = b->count;
#pragma omp parallel for num_threads(f->threads) reduction(min : faulty)
  for (int64_t k = 0; k < b->count; k++) {
    const double *folded = b->folded + k * dgm_outline_entries(&f->shape);
    if (is_finite((int64_t)b->size * (b->size + f->links[k]), folded) &&
        fold_sources(f->op, first_element + (int32_t)k, b->inverse_masses + k * b->size * b->size))
      dgm_canonicalise(folded, f->links[k], f->unknowns + k * f->shape.links,
                       &f->workers[omp_get_thread_num()].work, &f->blocks[k]);
    else
      faulty = dgm_min(faulty, k);
  }
  if (faulty == b->count) return DGM_OK;
  return dgm_fail(f->op->context, DGM_ERR_INPUT,
                  "element %d: its inverse mass times its blocks or sources overflows; check them",
                  first_element + (int)faulty + f->op->base);
}

static dgm_status store_element(dgm_operator *op, dgm_canonical *block,
                                dgm_folded_element *element) {
  DGM_TRY(dgm_store_intern(op->context, &op->store, block, &element->block));
  element->first_link = op->links.count;
  element->first_scale = op->scales.count;
  for (int i = 0; i < block->outline.links; i++)
    DGM_TRY(DGM_APPEND(op->context, op->links, block->unknowns[i]));
  for (int i = 0; i < block->outline.bands; i++)
    DGM_TRY(DGM_APPEND(op->context, op->scales, block->scales[i]));
  return DGM_OK;
}

static dgm_status fold_batches(folding *f) {
  dgm_operator *op = f->op;
  DGM_TRY(DGM_NEW(op->context, f->shape.band_of, f->shape.size + 1));
  find_bands(f);
  DGM_TRY(size_batches(f));
  for (int32_t done = 0; done < op->chunk.count; done += f->batch.count) {
    const int32_t first = op->chunk.first + done;
    f->batch.count = (int)dgm_min(f->capacity, op->chunk.count - done);
    assemble_batch(f, done);
    if (f->has_mass && op->folds_on_gpu)
      DGM_TRY(dgm_gpu_fold(op->context, op->device, &op->folder, &f->batch));
    DGM_TRY(canonicalise_batch(f, first));
    for (int k = 0; k < f->batch.count; k++)
      DGM_TRY(store_element(op, &f->blocks[k], &op->elements[first + k]));
  }
  return DGM_OK;
}

dgm_status dgm_fold_chunk(dgm_operator *op) {
  const int size = op->chunk.set->size;
  const bool is_large = (int64_t)op->chunk.count * size * size > DGM_WORTH_THREADS;
  folding f = {.op = op, .shape.size = size, .threads = is_large ? op->threads : 1};
  const dgm_status status = fold_batches(&f);
  free(f.shape.band_of);
  free(f.memory);
  return status;
}
