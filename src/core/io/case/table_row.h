/* The lines of a table, and their cells. */
#ifndef DGM_CASE_TABLE_ROW_H
#define DGM_CASE_TABLE_ROW_H

#include <stdbool.h>

enum { DGM_ROW_BYTES = 4096, DGM_ROW_CELLS = 256 };

typedef struct dgm_line {
  const char *text; /* Without a comment's opening #, % or !. */
  int number;
  bool is_comment;
} dgm_line;

/* Cells are trimmed and unquoted, and empty ones at the end do not count. */
typedef struct dgm_row {
  int count;
  char *cells[DGM_ROW_CELLS];
  char bytes[DGM_ROW_BYTES];
} dgm_row;

/* Cuts a line with any ending off `rest`, and counts it. False at the end of the text. */
bool dgm_line_next(char **rest, dgm_line *line);

/* For a line of numbers: a semicolon, a tab, a comma, or a space for any run of blanks. */
char dgm_line_separator(dgm_line line);

/* False, with no cells, if the line does not fit in a row. */
bool dgm_row_split(dgm_line line, char separator, dgm_row *row);

#endif
