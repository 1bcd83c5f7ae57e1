/* An operator's parts. Inside the library everything counts from 0, and the unknowns of all fields
 * are numbered on, one field after the other. An element's rows are its unknowns, field by field.
 */
#ifndef DGM_OPERATOR_OPERATOR_H
#define DGM_OPERATOR_OPERATOR_H

#include "core/operator/store.h"
#include "dgmaxwell/operator.h"

enum { DGM_NONE = -1, DGM_MAX_ELEMENT_SIZE = 1 << 14 };

/* Consecutive elements of one size. */
typedef struct dgm_element_set {
  int32_t first, count;
  int size;
  int sizes[DGM_MAX_FIELDS], first_row[DGM_MAX_FIELDS];
  int32_t first_unknown[DGM_MAX_FIELDS]; /* Within each field. */
} dgm_element_set;

typedef struct dgm_folded_element {
  int32_t block;       /* DGM_NONE until it is folded. */
  int32_t last_source; /* Or DGM_NONE. */
  int64_t first_link, first_scale;
} dgm_folded_element;

/* A source's share in one element: its vector as given, then as folded, each of all its rows. */
typedef struct dgm_source_vector {
  int32_t element, signal;
  int32_t previous; /* Of the same element, or DGM_NONE. */
  int64_t first_value;
} dgm_source_vector;

typedef enum dgm_term_kind { DGM_TERM_OWN, DGM_TERM_GATHERED, DGM_TERM_INVERSE_MASS } dgm_term_kind;

/* An array of the host's, for each element of the chunk and with its factors multiplied in. */
typedef struct dgm_term {
  dgm_term_kind kind;
  bool has_scales;
  int first_row, first_column, rows, columns;
  int list_rows;     /* 1, or `rows`. */
  double *values;    /* [element][column][row] */
  int32_t *unknowns; /* [element][column][list row], or DGM_NONE. */
} dgm_term;

typedef struct dgm_chunk {
  const dgm_element_set *set; /* NULL between chunks. */
  int32_t first, count;
  DGM_LIST(dgm_term) terms;
} dgm_chunk;

struct dgm_operator {
  dgm_context *context;
  int fields, base, threads;
  int device; /* That folds; or DGM_CURRENT_DEVICE. */
  bool folds_on_gpu, is_sealed;
  struct dgm_gpu_folder *folder;

  int32_t element_count;
  int32_t field_start[DGM_MAX_FIELDS + 1];
  DGM_LIST(dgm_element_set) sets;
  dgm_folded_element *elements; /* NULL while elements may still be added. */

  dgm_chunk chunk;
  dgm_store store;
  DGM_LIST(int32_t) links; /* The unknowns that the elements' links read. */
  DGM_LIST(double) scales;

  DGM_LIST(dgm_waveform) signals;
  DGM_LIST(dgm_source_vector) sources;
  DGM_LIST(double) source_values;
  DGM_LIST(int32_t) recorded;
};

static inline int32_t dgm_operator_unknowns(const dgm_operator *op) {
  return op->field_start[op->fields];
}

static inline int32_t dgm_field_size(const dgm_operator *op, int field) {
  return op->field_start[field + 1] - op->field_start[field];
}

/* The first of an element's unknowns in a field. */
static inline int32_t dgm_first_unknown(const dgm_operator *op, const dgm_element_set *set,
                                        int32_t element, int field) {
  return op->field_start[field] + set->first_unknown[field] +
         (element - set->first) * set->sizes[field];
}

const dgm_element_set *dgm_set_of(const dgm_operator *op, int32_t element);

/* Checks the user's number of a field, called `name`, and makes it count from 0. */
dgm_status dgm_check_field(const dgm_operator *op, const char *name, int *field);

/* Linux promises more memory than it has and kills the program that uses it, so ask first. */
dgm_status dgm_operator_check_room(const dgm_operator *op, double bytes,
                                   const char *use_and_remedy);

/* Fails unless the operator exists, has elements and may change. No more can be added afterwards.
 */
dgm_status dgm_operator_prepare_change(dgm_operator *op);

void dgm_chunk_drop(dgm_chunk *chunk);

#endif
