#include "core/io/case/table_row.h"

#include <string.h>

#include "core/io/case/quantity.h"

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool dgm_line_next(char **rest, dgm_line *line) {
  char *start = *rest;
  if (!*start) return false;
  char *end = start + strcspn(start, "\r\n");
  *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
  *end = '\0';
  const char *first = dgm_skip_blanks(start);
  /* A spreadsheet's #N/A or #REF! is a bad number, and no comment. */
  const size_t capitals = *first == '#' ? strspn(first + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
  const bool is_error =
      strncmp(first, "#N/A", 4) == 0 ||
      (capitals > 0 && (first[1 + capitals] == '!' || first[1 + capitals] == '?'));
  line->is_comment = strspn(first, "#%!") > 0 && !is_error;
  line->text = line->is_comment ? first + strspn(first, "#%!") : start;
  line->number++;
  return true;
}

char dgm_line_separator(dgm_line line) {
  if (strchr(line.text, ';')) return ';';
  const char *first = dgm_skip_blanks(line.text);
  const size_t length = strcspn(first, " \t");
  const char *gap = first + length, *second = dgm_skip_blanks(gap);
  dgm_number number;
  const bool quoted = *first == '"';
  const char *end = dgm_scan_number(first + quoted, &number);
  if (!end || end + quoted != gap || !dgm_scan_number(second + (*second == '"'), &number))
    return ',';
  return second == gap + 1 && *gap == '\t' ? '\t' : ' ';
}

/* Among blanks, a unit in brackets belongs to the name before it. */
static bool ends_cell(const char *cell, const char *at, char separator) {
  if (separator != ' ') return *at == separator;
  const char next = *dgm_skip_blanks(at);
  return is_blank(*at) && (*cell == '(' || *cell == '[' || (next != '(' && next != '['));
}

/* Terminates the cell at `*rest`, and moves `*rest` past it, or to NULL after the last. */
static char *cut_cell(char **rest, char separator) {
  char *cell = *rest;
  while (is_blank(*cell) && (*cell != separator || separator == ' ')) cell++;
  char *end = cell;
  for (bool quoted = false; *end && (quoted || !ends_cell(cell, end, separator)); end++)
    quoted ^= *end == '"';
  *rest = *end ? end + 1 : NULL;
  while (end > cell && (is_blank(end[-1]) || end[-1] == '"')) end--;
  *end = '\0';
  return cell + strspn(cell, "\" ");
}

bool dgm_row_split(dgm_line line, char separator, dgm_row *row) {
  row->count = 0;
  if (!memccpy(row->bytes, line.text, '\0', sizeof row->bytes)) return false;
  int count = 0;
  for (char *rest = row->bytes; rest; count++) {
    if (count == DGM_ROW_CELLS) return false;
    row->cells[count] = cut_cell(&rest, separator);
  }
  while (count > 0 && !*row->cells[count - 1]) count--;
  row->count = count;
  return true;
}
