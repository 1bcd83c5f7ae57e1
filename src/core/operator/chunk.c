/* Checking and keeping the arrays that the host gives for a chunk. */
#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

#include "core/operator/fold.h"
#include "core/operator/inverse.h"

/* One call's arguments, with the fields counted from 0 once they are checked. */
typedef struct given {
  dgm_term_kind kind;
  bool is_mass;
  dgm_block block;
  double factor;
  const double *scales, *values;
  dgm_lists lists;
  const int32_t *unknowns;
} given;

void dgm_chunk_drop(dgm_chunk *chunk) {
  for (int64_t t = 0; t < chunk->terms.count; t++) {
    free(chunk->terms.items[t].values);
    free(chunk->terms.items[t].unknowns);
  }
  free(chunk->terms.items);
  *chunk = (dgm_chunk){0};
}

dgm_status dgm_operator_begin_chunk(dgm_operator *op, int64_t first, int64_t count) {
  DGM_TRY(dgm_operator_prepare_change(op));
  if (op->chunk.set)
    return dgm_fail(op->context, DGM_ERR_STATE,
                    "the chunk from element %d is open; call dgm_operator_end_chunk() first",
                    op->chunk.first + op->base);
  if (first < op->base || count < 1 || count > op->element_count - (first - op->base))
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`first` is %" PRId64 " and `count` is %" PRId64
                    ", but a chunk holds one or more of the elements %d to %d",
                    first, count, op->base, op->element_count - 1 + op->base);
  const int32_t start = (int32_t)(first - op->base);
  const dgm_element_set *set = dgm_set_of(op, start);
  if (start + count > set->first + set->count)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "element %d has other sizes than element %" PRId64 "; end the chunk before it",
                    set->first + set->count + op->base, first);
  for (int32_t e = start; e < start + count; e++)
    if (op->elements[e].block != DGM_NONE)
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "element %d was in an earlier chunk; give all its blocks in one",
                      e + op->base);
  op->chunk = (dgm_chunk){.set = set, .first = start, .count = (int32_t)count};
  return DGM_OK;
}

static dgm_status check_open(const dgm_operator *op) {
  if (!op) return DGM_ERR_STATE;
  if (op->chunk.set) return DGM_OK;
  return dgm_fail(op->context, DGM_ERR_STATE,
                  "no chunk is open; call dgm_operator_begin_chunk() first");
}

static dgm_status check_extent(const dgm_operator *op, const char *name, int field, int offset,
                               int count) {
  const int size = op->chunk.set->sizes[field];
  if (offset >= 0 && count >= 1 && count <= size - offset) return DGM_OK;
  return dgm_fail(op->context, DGM_ERR_INPUT,
                  "the block has %d %s at offset %d, but element %d has %d unknowns in field %d",
                  count, name, offset, op->chunk.first + op->base, size, field + op->base);
}

static dgm_status check_mass_place(const dgm_operator *op, const dgm_block *b) {
  if (b->row_field != b->column_field || b->row_offset != b->column_offset || b->rows != b->columns)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "the mass block is %d by %d; it must be square, with the same field and offset "
                    "for its rows and columns",
                    b->rows, b->columns);
  const int first = op->chunk.set->first_row[b->row_field] + b->row_offset;
  for (int64_t t = 0; t < op->chunk.terms.count; t++) {
    const dgm_term *other = &op->chunk.terms.items[t];
    if (other->kind == DGM_TERM_INVERSE_MASS && first < other->first_row + other->rows &&
        other->first_row < first + b->rows)
      return dgm_fail(op->context, DGM_ERR_INPUT,
                      "some of these rows of field %d already have a mass in this chunk",
                      b->row_field + op->base);
  }
  return DGM_OK;
}

static dgm_status check_lists(const dgm_operator *op, const given *g) {
  if (!g->unknowns) return dgm_fail(op->context, DGM_ERR_INPUT, "`unknowns` is null");
  if (g->lists != DGM_LIST_PER_BLOCK && g->lists != DGM_LIST_PER_ROW)
    return dgm_fail(op->context, DGM_ERR_INPUT, "`lists` is %d; use a DGM_LIST constant",
                    (int)g->lists);
  if (g->block.column_offset == 0 && g->block.columns >= 1 &&
      g->block.columns <= INT32_MAX / g->block.rows)
    return DGM_OK;
  return dgm_fail(op->context, DGM_ERR_INPUT,
                  "the gathered block has %d columns at offset %d; give one or more, at offset 0",
                  g->block.columns, g->block.column_offset);
}

static dgm_status check_shape(const dgm_operator *op, given *g) {
  dgm_block *b = &g->block;
  DGM_TRY(dgm_check_field(op, "row_field", &b->row_field));
  DGM_TRY(dgm_check_field(op, "column_field", &b->column_field));
  if (b->order != DGM_ROW_MAJOR && b->order != DGM_COLUMN_MAJOR)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`order` is %d; give DGM_ROW_MAJOR or DGM_COLUMN_MAJOR", (int)b->order);
  if (b->count != 1 && b->count != op->chunk.count)
    return dgm_fail(op->context, DGM_ERR_INPUT,
                    "`values` holds %" PRId64
                    " matrices, but the chunk from element %d has %d "
                    "elements; give one for each, or one for all",
                    b->count, op->chunk.first + op->base, op->chunk.count);
  DGM_TRY(check_extent(op, "rows", b->row_field, b->row_offset, b->rows));
  if (g->kind == DGM_TERM_GATHERED) return check_lists(op, g);
  DGM_TRY(check_extent(op, "columns", b->column_field, b->column_offset, b->columns));
  return g->kind == DGM_TERM_OWN ? DGM_OK : check_mass_place(op, b);
}

/* Where an entry lies in one of the host's matrices. */
static int64_t place_of(const dgm_block *b, int row, int column) {
  return b->order == DGM_ROW_MAJOR ? row * b->columns + column : column * b->rows + row;
}

/* These three do one element, and report a fault to `context` unless that is NULL. */
#define REFUSE(context, ...) \
  ((context) ? dgm_fail(context, DGM_ERR_INPUT, __VA_ARGS__) : DGM_ERR_INPUT)

static dgm_status copy_values(dgm_context *context, const dgm_operator *op, const given *g,
                              int64_t k, double *to) {
  const dgm_block *b = &g->block;
  const double scale = g->factor * (g->scales ? g->scales[k] : 1);
  if (!isfinite(scale))
    return REFUSE(context, "`factor` times `scales` is %g; give finite numbers", scale);
  const double *from = g->values + (b->count == 1 ? 0 : k) * b->rows * b->columns;
  for (int j = 0; j < b->columns; j++)
    for (int i = 0; i < b->rows; i++, to++) {
      *to = scale * from[place_of(b, i, j)];
      if (!isfinite(*to))
        return REFUSE(context, "`values` comes to %g in row %d, column %d; give finite numbers",
                      *to, i + op->base, j + op->base);
    }
  return DGM_OK;
}

static dgm_status copy_lists(dgm_context *context, const dgm_operator *op, const given *g,
                             int64_t k, const dgm_term *term) {
  const int field = g->block.column_field, length = term->list_rows * term->columns;
  const int32_t *from = g->unknowns + k * length, size = dgm_field_size(op, field);
  int32_t *to = term->unknowns + k * length;
  for (int j = 0; j < term->columns; j++)
    for (int i = 0; i < term->list_rows; i++) {
      const int32_t number = from[term->list_rows == 1 ? j : place_of(&g->block, i, j)];
      if (number < op->base - 1 || number - op->base >= size)
        return REFUSE(context,
                      "`unknowns` holds %d in column %d, but field %d has the unknowns %d to %d, "
                      "and %d stands for none",
                      number, j + op->base, field + op->base, op->base, size - 1 + op->base,
                      op->base - 1);
      *to++ = number < op->base ? DGM_NONE : op->field_start[field] + (number - op->base);
    }
  return DGM_OK;
}

static dgm_status copy_element(dgm_context *context, const dgm_operator *op, const given *g,
                               int64_t k, const dgm_term *term, double *work) {
  double *values = term->values + k * term->rows * term->columns;
  DGM_TRY(copy_values(context, op, g, k, values));
  if (g->kind == DGM_TERM_GATHERED) return copy_lists(context, op, g, k, term);
  if (!g->is_mass || dgm_invert(term->rows, values, work)) return DGM_OK;
  return REFUSE(context,
                "the mass matrix of field %d is singular; check the element and its material",
                g->block.row_field + op->base);
}

/* The threads find the first faulty element, and doing that one again gives the message. */
static dgm_status copy_elements(const dgm_operator *op, const given *g, const dgm_term *term) {
  const int64_t count = op->chunk.count, share = dgm_round_up(2 * term->rows, 16);
  double *work;
  DGM_TRY(DGM_NEW(op->context, work, op->threads * share));
  int64_t faulty = count;
#pragma omp parallel for num_threads(op->threads) \
    reduction(min                                 \
              : faulty) if (count * term->rows * term->columns > DGM_WORTH_THREADS)
  for (int64_t k = 0; k < count; k++)
    if (copy_element(NULL, op, g, k, term, work + omp_get_thread_num() * share) != DGM_OK)
      faulty = dgm_min(faulty, k);
  dgm_status status = DGM_OK;
  if (faulty < count) {
    status = copy_element(op->context, op, g, faulty, term, work);
    dgm_prefix_message(op->context, "element %" PRId64, op->chunk.first + faulty + op->base);
  }
  free(work);
  return status;
}

static dgm_status keep_term(dgm_operator *op, const given *g, dgm_term *term) {
  const int64_t columns = (int64_t)op->chunk.count * term->columns;
  DGM_TRY(dgm_operator_check_room(op, (double)columns * (8.0 * term->rows + 4 * term->list_rows),
                                  "this chunk's `values`; use smaller chunks"));
  DGM_TRY(DGM_NEW(op->context, term->values, columns * term->rows));
  if (g->kind == DGM_TERM_GATHERED)
    DGM_TRY(DGM_NEW(op->context, term->unknowns, columns * term->list_rows));
  DGM_TRY(copy_elements(op, g, term));
  return DGM_APPEND(op->context, op->chunk.terms, *term);
}

static dgm_status add_term(dgm_operator *op, const dgm_block *block, given g) {
  DGM_TRY(check_open(op));
  if (!block || !g.values)
    return dgm_fail(op->context, DGM_ERR_INPUT, "`block` or `values` is null");
  g.block = *block;
  DGM_TRY(check_shape(op, &g));
  const int *first_row = op->chunk.set->first_row;
  dgm_term term = {.kind = g.kind,
                   .has_scales = g.scales != NULL,
                   .first_row = first_row[g.block.row_field] + block->row_offset,
                   .first_column = first_row[g.block.column_field] + block->column_offset,
                   .rows = block->rows,
                   .columns = block->columns,
                   .list_rows = g.lists == DGM_LIST_PER_ROW ? block->rows : 1};
  const dgm_status status = keep_term(op, &g, &term);
  if (status != DGM_OK) {
    free(term.values);
    free(term.unknowns);
  }
  return status;
}

dgm_status dgm_operator_add_block(dgm_operator *op, const dgm_block *block, double factor,
                                  const double *scales, const double *values) {
  return add_term(op, block,
                  (given){DGM_TERM_OWN, .factor = factor, .scales = scales, .values = values});
}

dgm_status dgm_operator_add_gathered(dgm_operator *op, const dgm_block *block, double factor,
                                     const double *scales, const double *values, dgm_lists lists,
                                     const int32_t *unknowns) {
  return add_term(op, block,
                  (given){DGM_TERM_GATHERED, .factor = factor, .scales = scales, .values = values,
                          .lists = lists, .unknowns = unknowns});
}

dgm_status dgm_operator_set_mass(dgm_operator *op, const dgm_block *block, double factor,
                                 const double *scales, const double *values) {
  return add_term(op, block,
                  (given){DGM_TERM_INVERSE_MASS, .is_mass = true, .factor = factor,
                          .scales = scales, .values = values});
}

dgm_status dgm_operator_set_inverse_mass(dgm_operator *op, const dgm_block *block, double factor,
                                         const double *scales, const double *values) {
  return add_term(
      op, block,
      (given){DGM_TERM_INVERSE_MASS, .factor = factor, .scales = scales, .values = values});
}

dgm_status dgm_operator_end_chunk(dgm_operator *op) {
  DGM_TRY(check_open(op));
  const int64_t links = op->links.count, scales = op->scales.count;
  const dgm_status status = dgm_fold_chunk(op);
  if (status != DGM_OK) {
    for (int32_t k = 0; k < op->chunk.count; k++)
      op->elements[op->chunk.first + k].block = DGM_NONE;
    op->links.count = links;
    op->scales.count = scales;
  }
  dgm_chunk_drop(&op->chunk);
  return status;
}
