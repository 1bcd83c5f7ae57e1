/* An operator's elements, its sources and what it records. */
#include "core/operator/operator.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/operator/engine.h"
#include "core/physics/waveform.h"
#include "core/stepping/plan.h"

enum { WORTH_ASKING_BYTES = 64 << 20 };

dgm_status dgm_operator_create(dgm_context *context, int fields, int index_base,
                               const dgm_options *options, dgm_operator **op) {
  if (op) *op = NULL;
  if (!context) return DGM_ERR_STATE;
  if (!op) return dgm_fail(context, DGM_ERR_INPUT, "`op` is null");
  if (fields < 1 || fields > DGM_MAX_FIELDS)
    return dgm_fail(context, DGM_ERR_INPUT, "`fields` is %d; give 1 to %d", fields, DGM_MAX_FIELDS);
  if (index_base != 0 && index_base != 1)
    return dgm_fail(context, DGM_ERR_INPUT, "`index_base` is %d; give 0 or 1", index_base);
  const dgm_options chosen = options ? *options : (dgm_options){0};
  DGM_TRY(dgm_check_options(context, &chosen));
  DGM_TRY(DGM_NEW(context, *op, 1));
  DGM_USE_DEVICE(dgm_chosen_device(context, &chosen));
  **op = (dgm_operator){.context = context,
                        .fields = fields,
                        .base = index_base,
                        .device = context->device,
                        .threads = chosen.threads ? chosen.threads : omp_get_max_threads(),
                        .folds_on_gpu = chosen.backend != DGM_BACKEND_CPU && !dgm_gpu_obstacle()};
  return DGM_OK;
}

void dgm_operator_destroy(dgm_operator *op) {
  if (!op) return;
  dgm_gpu_folder_destroy(op->folder);
  dgm_chunk_drop(&op->chunk);
  dgm_store_free(&op->store);
  for (int64_t s = 0; s < op->signals.count; s++) dgm_waveform_free(&op->signals.items[s]);
  free(op->sets.items);
  free(op->elements);
  free(op->links.items);
  free(op->scales.items);
  free(op->signals.items);
  free(op->sources.items);
  free(op->source_values.items);
  free(op->recorded.items);
  free(op);
}

static dgm_status describe_set(const dgm_operator *op, const int *sizes, dgm_element_set *set) {
  *set = (dgm_element_set){.first = op->element_count};
  for (int f = 0; f < op->fields; f++) {
    if (sizes[f] < 0 || sizes[f] > DGM_MAX_ELEMENT_SIZE - set->size)
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "`sizes` is %d for field %d; an element has 1 to %d unknowns in all",
                      sizes[f], f + op->base, DGM_MAX_ELEMENT_SIZE);
    set->sizes[f] = sizes[f];
    set->first_row[f] = set->size;
    set->first_unknown[f] = dgm_field_size(op, f);
    set->size += sizes[f];
  }
  if (set->size > 0) return DGM_OK;
  return dgm_fail(op->context, DGM_ERR_INPUT, "`sizes` are all 0; an element needs an unknown");
}

dgm_status dgm_operator_add_elements(dgm_operator *op, int64_t count, int fields,
                                     const int *sizes) {
  if (!op) return DGM_ERR_STATE;
  if (op->elements)
    return dgm_fail(op->context, DGM_ERR_STATE,
                    "add all elements before any source, recorded unknown or chunk");
  if (!sizes || fields != op->fields)
    return dgm_fail(op->context, DGM_ERR_INPUT, "`sizes` holds %d sizes, but there are %d fields",
                    sizes ? fields : 0, op->fields);
  dgm_element_set set;
  DGM_TRY(describe_set(op, sizes, &set));
  if (count < 0 || count > (INT32_MAX - dgm_operator_unknowns(op)) / set.size)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`count` is %" PRId64
                    "; give 0 or more elements, with at most %d unknowns in all",
                    count, INT32_MAX);
  if (count == 0) return DGM_OK;
  if (op->sets.count == 0 ||
      memcmp(op->sets.items[op->sets.count - 1].sizes, set.sizes, sizeof set.sizes) != 0)
    DGM_TRY(DGM_APPEND(op->context, op->sets, set));
  op->sets.items[op->sets.count - 1].count += (int32_t)count;
  op->element_count += (int32_t)count;
  for (int f = 0; f < fields; f++)
    op->field_start[f + 1] += (int32_t)count * (set.first_row[f] + set.sizes[f]);
  return DGM_OK;
}

const dgm_element_set *dgm_set_of(const dgm_operator *op, int32_t element) {
  int64_t low = 0, high = op->sets.count - 1;
  while (low < high) {
    const int64_t middle = (low + high + 1) / 2;
    if (op->sets.items[middle].first <= element)
      low = middle;
    else
      high = middle - 1;
  }
  return &op->sets.items[low];
}

dgm_status dgm_check_field(const dgm_operator *op, const char *name, int *field) {
  if (*field < op->base || *field >= op->base + op->fields)
    return dgm_fail(op->context, DGM_ERR_INPUT, "`%s` is %d, but the fields are %d to %d", name,
                    *field, op->base, op->base + op->fields - 1);
  *field -= op->base;
  return DGM_OK;
}

dgm_status dgm_operator_check_room(const dgm_operator *op, double bytes,
                                   const char *use_and_remedy) {
  if (bytes < WORTH_ASKING_BYTES || bytes < (double)dgm_available_memory()) return DGM_OK;
  return dgm_fail(op->context, DGM_ERR_MEMORY, "there is no memory for the %.3g GB of %s",
                  bytes / 1e9, use_and_remedy);
}

dgm_status dgm_operator_prepare_change(dgm_operator *op) {
  if (!op) return DGM_ERR_STATE;
  if (op->is_sealed)
    return dgm_fail(op->context, DGM_ERR_STATE,
                    "a solver has been made from the operator, which can no longer change");
  if (op->element_count == 0)
    return dgm_fail(op->context, DGM_ERR_STATE,
                    "the operator has no elements; call dgm_operator_add_elements() first");
  if (op->elements) return DGM_OK;
  DGM_TRY(dgm_operator_check_room(op, (double)op->element_count * sizeof *op->elements,
                                  "the list of elements; check their `count`"));
  DGM_TRY(DGM_NEW(op->context, op->elements, op->element_count));
  for (int32_t e = 0; e < op->element_count; e++)
    op->elements[e] = (dgm_folded_element){.block = DGM_NONE, .last_source = DGM_NONE};
  return DGM_OK;
}

static dgm_status check_source_vector(const dgm_operator *op, int field, int32_t number, int rows,
                                      const double *vector) {
  if (number < op->base || number - op->base >= op->element_count)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`elements` holds %d, but the elements are %d to %d", number, op->base,
                    op->element_count - 1 + op->base);
  if (op->elements[number - op->base].block != DGM_NONE)
    return dgm_fail(op->context, DGM_ERR_STATE,
                    "element %d is already folded; add the sources before the chunks", number);
  const int size = dgm_set_of(op, number - op->base)->sizes[field];
  if (rows != size)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`vectors` has %d rows, but element %d has %d unknowns in field %d", rows,
                    number, size, field + op->base);
  for (int i = 0; i < rows; i++)
    if (!isfinite(vector[i]))
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "`vectors` holds %g in row %d of element %d; give finite numbers", vector[i],
                      i + op->base, number);
  return DGM_OK;
}

/* There is room for it. */
static void append_source_vector(dgm_operator *op, int field, int32_t element,
                                 const double *vector) {
  const dgm_element_set *set = dgm_set_of(op, element);
  double *values = op->source_values.items + op->source_values.count;
  memset(values, 0, sizeof *values * 2 * set->size);
  memcpy(values + set->first_row[field], vector, sizeof *values * set->sizes[field]);
  op->sources.items[op->sources.count] =
      (dgm_source_vector){element, (int32_t)op->signals.count, op->elements[element].last_source,
                          op->source_values.count};
  op->elements[element].last_source = (int32_t)op->sources.count++;
  op->source_values.count += 2 * set->size;
}

dgm_status dgm_operator_add_source(dgm_operator *op, const dgm_waveform *waveform, int field,
                                   int64_t count, const int32_t *elements, int rows,
                                   const double *vectors) {
  DGM_TRY(dgm_operator_prepare_change(op));
  dgm_context *context = op->context;
  if (!waveform || waveform->kind == DGM_WAVEFORM_PULSE)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "`waveform` is null or the default pulse, which needs a band; give a Gaussian, "
                    "a sine, a table or DGM_WAVEFORM_HOST");
  if (count < 1 || count > INT32_MAX - op->sources.count || !elements || !vectors)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "a source needs `elements`, `vectors` and a positive `count`");
  DGM_TRY(dgm_check_field(op, "field", &field));
  int64_t values = op->source_values.count;
  for (int64_t i = 0; i < count; i++) {
    DGM_TRY(check_source_vector(op, field, elements[i], rows, vectors + i * dgm_max(rows, 0)));
    values += 2 * dgm_set_of(op, elements[i] - op->base)->size;
  }
  DGM_TRY(DGM_GROW(context, op->source_values.items, op->source_values.capacity, values));
  DGM_TRY(DGM_GROW(context, op->sources.items, op->sources.capacity, op->sources.count + count));
  DGM_TRY(DGM_GROW(context, op->signals.items, op->signals.capacity, op->signals.count + 1));
  DGM_TRY(dgm_waveform_copy(context, waveform, &op->signals.items[op->signals.count]));
  for (int64_t i = 0; i < count; i++)
    append_source_vector(op, field, elements[i] - op->base, vectors + i * rows);
  op->signals.count++;
  return DGM_OK;
}

dgm_status dgm_operator_record(dgm_operator *op, int field, int64_t count,
                               const int32_t *unknowns) {
  DGM_TRY(dgm_operator_prepare_change(op));
  if (count < 1 || count > INT32_MAX - op->recorded.count || !unknowns)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "recording needs `unknowns` and a positive `count`");
  DGM_TRY(dgm_check_field(op, "field", &field));
  const int32_t size = dgm_field_size(op, field);
  for (int64_t i = 0; i < count; i++)
    if (unknowns[i] < op->base || unknowns[i] - op->base >= size)
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "entry %" PRId64
                      " of `unknowns` is %d, but field %d has the unknowns %d to %d",
                      i + op->base, unknowns[i], field + op->base, op->base, size - 1 + op->base);
  DGM_TRY(
      DGM_GROW(op->context, op->recorded.items, op->recorded.capacity, op->recorded.count + count));
  for (int64_t i = 0; i < count; i++)
    op->recorded.items[op->recorded.count++] = op->field_start[field] + (unknowns[i] - op->base);
  return DGM_OK;
}

dgm_status dgm_operator_get_info(const dgm_operator *op, dgm_operator_info *info) {
  if (!op) return DGM_ERR_STATE;
  if (!info) return dgm_fail(op->context, DGM_ERR_INPUT, "`info` is null");
  *info = (dgm_operator_info){.elements = op->element_count,
                              .unknowns = dgm_operator_unknowns(op),
                              .recorded = op->recorded.count,
                              .distinct_blocks = op->store.blocks.count,
                              .nonzeros = op->store.nonzeros};
  return DGM_OK;
}
