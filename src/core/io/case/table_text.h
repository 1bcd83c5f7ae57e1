/* Tables of numbers, as spreadsheets, instruments and programs save them. */
#ifndef DGM_CASE_TABLE_TEXT_H
#define DGM_CASE_TABLE_TEXT_H

#include "core/io/case/quantity.h"
#include "core/io/case/text_file.h"

enum { DGM_TABLE_COLUMNS = 2, DGM_MAX_TABLE_ROWS = 5000000 };

/* A column that is wanted. A header may give it one of these names, and a unit. */
typedef struct dgm_table_column {
  const char *names[2];
  dgm_quantity quantity;
} dgm_table_column;

/* In SI units. The first column increases. */
typedef struct dgm_table {
  int64_t rows;
  double *columns[DGM_TABLE_COLUMNS];
} dgm_table;

/* Takes `text` apart in place. Messages start with "name:line". Free the table on failure too. */
dgm_status dgm_table_parse(dgm_context *context, const char *name, dgm_text text,
                           const dgm_table_column wanted[DGM_TABLE_COLUMNS], dgm_table *table);
void dgm_table_free(dgm_table *table);

/* Text that parses to the very same table. */
void dgm_table_print(const dgm_table *table, FILE *stream);

#endif
