/* Tables of numbers, as spreadsheets, instruments and programs save them. */
#ifndef DGM_CASE_TABLE_TEXT_H
#define DGM_CASE_TABLE_TEXT_H

#include "core/io/case/quantity.h"
#include "core/io/case/text_file.h"

enum { DGM_TABLE_COLUMNS = 3, DGM_COLUMN_NAMES = 5, DGM_MAX_TABLE_ROWS = 5000000 };

/* A column that is wanted. A header may give it one of these names, and a unit. A list of
 * them may end early, with zeros. */
typedef struct dgm_table_column {
  const char *names[DGM_COLUMN_NAMES];
  dgm_quantity quantity;
  /* Of a first column: frequencies or wavelengths, as its unit says, that rise or fall. They end up
   * as rising frequencies, and every column must be named. */
  bool is_spectrum;
} dgm_table_column;

/* In SI units. The first column increases. */
typedef struct dgm_table {
  int64_t rows;
  double *columns[DGM_TABLE_COLUMNS]; /* NULL beyond those wanted. */
  bool is_spectrum;
} dgm_table;

/* Takes `text` apart in place. Messages start with "name:line". Free the table on failure too. */
typedef dgm_status dgm_table_parser(dgm_context *context, const char *name, dgm_text text,
                                    const dgm_table_column wanted[DGM_TABLE_COLUMNS],
                                    dgm_table *table);
dgm_table_parser dgm_table_parse;
void dgm_table_free(dgm_table *table);

/* Text that parses to the very same table. */
void dgm_table_print(const dgm_table *table, FILE *stream);

#endif
