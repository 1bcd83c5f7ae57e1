/** Bring your own operator: step a discretisation of your own on the library.
 *
 *  Each element e obeys    M_e du_e/dt = A_e u_e + B_e u[list_e] + the sum of s_e a(t).
 *
 *  The unknowns form fields, such as E and H. A field is one array of yours, which holds its
 *  unknowns element after element. Fields, elements and a field's unknowns count from the
 *  operator's index base. Units are yours, with time in the unit of the waveforms and of the step.
 *
 *  Add all elements, then the sources and what is recorded; give the blocks chunk by chunk; then
 *  make a solver. Arguments are copied, and a call that fails changes nothing unless it says so. */
#ifndef DGMAXWELL_OPERATOR_H
#define DGMAXWELL_OPERATOR_H

#include "dgmaxwell/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DGM_MAX_FIELDS = 16, DGM_WHOLE_FIELD = -1 };

typedef struct dgm_operator dgm_operator;

typedef enum dgm_matrix_order {
  DGM_ROW_MAJOR = 0,    /**< [count][rows][columns] */
  DGM_COLUMN_MAJOR = 1, /**< [count][columns][rows], Fortran's (rows, columns, count). */
} dgm_matrix_order;

typedef enum dgm_lists {
  DGM_LIST_PER_BLOCK = 0, /**< [count][columns]: all rows read the same unknowns. */
  DGM_LIST_PER_ROW = 1,   /**< An unknown for each entry, laid out like the entries. */
} dgm_lists;

/** The shape of an array of matrices, and their place in each element of the chunk. */
typedef struct dgm_block {
  int row_field, column_field;   /**< The field whose equations it is part of, and that it reads. */
  int row_offset, column_offset; /**< How many of the element's unknowns in them come before it. */
  int rows, columns;
  dgm_matrix_order order;
  int64_t count; /**< A matrix for each of the chunk's elements, or 1 that serves them all. */
} dgm_block;

typedef struct dgm_operator_info {
  int64_t elements, unknowns, recorded;
  int64_t distinct_blocks; /**< That the elements folded so far share. */
  int64_t nonzeros;        /**< The entries of those blocks. */
} dgm_operator_info;

/** @param index_base  0 or 1. In a list of unknowns, index_base - 1 stands for none.
 *  @param options     Its back end and threads do the folding; NULL for the defaults. */
DGM_API dgm_status dgm_operator_create(dgm_context *context, int fields, int index_base,
                                       const dgm_options *options, dgm_operator **op);
DGM_API void dgm_operator_destroy(dgm_operator *op);

/** Append `count` elements of one size. Call it again for other sizes.
 *  @param sizes  [fields]: an element's unknowns in each field; some may be 0. */
DGM_API dgm_status dgm_operator_add_elements(dgm_operator *op, int64_t count, int fields,
                                             const int *sizes);

/** Add a source s a(t) to the equations of a field, before the chunks of its elements.
 *  @param waveform  a(t): any kind but the pulse, which needs a band.
 *  @param elements  [count]; the vectors of a repeated element add up.
 *  @param vectors   [count][rows], where each of these elements has `rows` unknowns in the field.
 */
DGM_API dgm_status dgm_operator_add_source(dgm_operator *op, const dgm_waveform *waveform,
                                           int field, int64_t count, const int32_t *elements,
                                           int rows, const double *vectors);

/** Record some of a field's unknowns at the start and after every step. A row of the solver's
 *  samples is the time, then all recorded unknowns in the order in which they were given. */
DGM_API dgm_status dgm_operator_record(dgm_operator *op, int field, int64_t count,
                                       const int32_t *unknowns);

/** Start to give the blocks of `count` elements of one size, from `first`. The library holds a
 *  chunk's arrays until its end, so a few thousand elements are a good chunk. Chunks may come in
 *  any order, and must cover each element once. */
DGM_API dgm_status dgm_operator_begin_chunk(dgm_operator *op, int64_t first, int64_t count);

/** Add factor * scales[e] * values[e] to A_e. Blocks that overlap add up.
 *  @param scales  One for each of the chunk's elements; NULL for ones. */
DGM_API dgm_status dgm_operator_add_block(dgm_operator *op, const dgm_block *block, double factor,
                                          const double *scales, const double *values);

/** Likewise to B_e, whose columns multiply the listed unknowns of the column field. These may
 *  repeat, be none, or be the element's own. The column offset must be 0.
 *  @param unknowns  Lists for each of the chunk's elements, also if one matrix serves them all. */
DGM_API dgm_status dgm_operator_add_gathered(dgm_operator *op, const dgm_block *block,
                                             double factor, const double *scales,
                                             const double *values, dgm_lists lists,
                                             const int32_t *unknowns);

/** Give a square block on the diagonal of M_e, or of its inverse. Rows that no such block covers
 *  have the identity. */
DGM_API dgm_status dgm_operator_set_mass(dgm_operator *op, const dgm_block *block, double factor,
                                         const double *scales, const double *values);
DGM_API dgm_status dgm_operator_set_inverse_mass(dgm_operator *op, const dgm_block *block,
                                                 double factor, const double *scales,
                                                 const double *values);

/** Fold the chunk into one block an element, and keep only the blocks that are new. After a
 *  failure the chunk is dropped, and may be given again. */
DGM_API dgm_status dgm_operator_end_chunk(dgm_operator *op);

DGM_API dgm_status dgm_operator_get_info(const dgm_operator *op, dgm_operator_info *info);

/** Like dgm_solver_create(). To find the stable step it applies the operator about 200 times, on
 *  the planned back end if that is present, and then releases the memory. The plan's `probes` are
 *  the recorded unknowns. Calls that speak of nodes, fields, energy or runs refuse this solver.
 *  @param op  Borrowed, and closed to changes from here on. */
DGM_API dgm_status dgm_solver_create_from_operator(dgm_operator *op, const dgm_options *options,
                                                   dgm_solver **solver);

/** Set or get `count` of a field's unknowns from `first`. If that is DGM_WHOLE_FIELD, `count` must
 *  be the field's size. */
DGM_API dgm_status dgm_solver_set_unknowns(dgm_solver *solver, int field, int64_t first,
                                           int64_t count, const double *values);
DGM_API dgm_status dgm_solver_get_unknowns(dgm_solver *solver, int field, int64_t first,
                                           int64_t count, double *values);

/** Get the du/dt that dgm_solver_evaluate_rates() found, as dgm_solver_get_unknowns() does. */
DGM_API dgm_status dgm_solver_get_rates(dgm_solver *solver, int field, int64_t first, int64_t count,
                                        double *values);

#ifdef __cplusplus
}
#endif
#endif
