/* The first row of numbers decides the separator, and the two lines above it may name the columns
 * and their units. Anything else above it is a title. Below it, nothing but an empty line or a
 * comment is ever skipped. */
#include "core/io/case/table_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/io/case/table_row.h"
#include "core/io/case/words.h"
#include "core/io/decimal.h"

/* How a point or a comma has been used so far. */
typedef struct marks {
  bool has_sure;
  dgm_line doubtful; /* The first. */
} marks;

typedef struct parser {
  dgm_context *context;
  const dgm_table_column *wanted;
  dgm_table *table;
  int64_t capacity;
  dgm_line line;                    /* The one that a message is about. */
  dgm_line above[2];                /* The last two before the numbers, the nearer first. */
  char separator;                   /* Zero until the numbers begin. */
  bool knows_unit, has_wavelengths; /* Of a spectrum. */
  int columns, width, cell_of[DGM_TABLE_COLUMNS];
  dgm_unit units[DGM_TABLE_COLUMNS];
  marks points, commas;
  dgm_row row, header;
} parser;

static bool scan_cell(const char *cell, dgm_number *number) {
  const char *rest = dgm_scan_number(cell, number);
  return rest && !*dgm_skip_blanks(rest);
}

static bool is_number(const char *cell) {
  dgm_number number;
  return scan_cell(cell, &number);
}

static int count_numbers(const dgm_row *row) {
  int numbers = 0;
  for (int i = 0; i < row->count; i++) numbers += is_number(row->cells[i]);
  return numbers;
}

static bool starts_the_numbers(const dgm_row *row) {
  int first = 0;
  while (first < row->count && !*row->cells[first]) first++;
  return count_numbers(row) >= 2 && is_number(row->cells[first]);
}

static bool has_name(const char *cell, const dgm_table_column *column) {
  for (int n = 0; n < DGM_COLUMN_NAMES && column->names[n]; n++) {
    const char *name = column->names[n];
    if (strcspn(cell, " ,([/_") == strlen(name) && dgm_starts_with_word(cell, name)) return true;
  }
  return false;
}

static bool find_unit(parser *p, int column, const char *text) {
  const dgm_table_column *wanted = &p->wanted[column];
  const bool is_length = wanted->is_spectrum && dgm_find_unit(text, DGM_LENGTH, &p->units[column]);
  if (!is_length && !dgm_find_unit(text, wanted->quantity, &p->units[column])) return false;
  p->knows_unit |= wanted->is_spectrum;
  if (wanted->is_spectrum) p->has_wavelengths = is_length;
  return true;
}

static dgm_status demand_unit(parser *p, int column, const char *text) {
  if (find_unit(p, column, text)) return DGM_OK;
  if (p->wanted[column].is_spectrum)
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "\"%.20s\" is no unit of frequency or wavelength; use one like THz, um or nm",
                    text);
  return dgm_parse_unit(p->context, text, p->wanted[column].quantity, &p->units[column]);
}

/* From "t (ns)", "t [ns]", "t/ns", "t_ns", "t in ns", or a cell that holds nothing else. */
static dgm_status read_unit(parser *p, int column, char *cell, bool holds_only_unit) {
  char *bracket = strpbrk(cell, "([");
  if (bracket && (bracket[1] != 't' || bracket[2] != ')')) { /* "i(t)" has none. */
    bracket[strcspn(bracket, ")]")] = '\0';
    return demand_unit(p, column, bracket + 1);
  }
  if (holds_only_unit && *cell && strcmp(cell, "-") != 0) return demand_unit(p, column, cell);
  if (p->wanted[column].is_spectrum && dgm_same_word(cell, "wl")) /* refractiveindex.info's. */
    return demand_unit(p, column, "um");
  for (const char *gap = cell; (gap = strpbrk(gap, " /_")); gap++)
    if (find_unit(p, column, gap + 1)) break;
  return DGM_OK;
}

/* Splits a line above the numbers into `header`; false if its cells do not line up with theirs. */
static bool split_header(parser *p, int which) {
  if (!p->above[which].text) return false;
  dgm_row_split(p->above[which], p->separator, &p->header);
  return p->separator == ' ' ? p->header.count == p->row.count : p->header.count >= p->row.count;
}

static bool find_named_columns(parser *p) {
  bool found = false;
  for (int c = 0; c < p->columns; c++)
    for (int i = 0; i < p->header.count && p->cell_of[c] < 0; i++)
      if (has_name(p->header.cells[i], &p->wanted[c])) {
        p->cell_of[c] = i;
        found = true;
      }
  return found;
}

static dgm_status fail_unnamed_spectrum(parser *p) {
  return dgm_fail(p->context, DGM_ERR_INPUT,
                  "the columns or the first one's unit are not named; put a header like "
                  "\"wavelength (nm), n, k\" or \"frequency (THz), n, k\" above \"%.60s\"",
                  p->line.text);
}

/* Columns that no header names are the remaining numbers, in order. */
static dgm_status find_other_columns(parser *p) {
  int spare = 0, unnamed = 0;
  for (int c = 0; c < p->columns; c++) unnamed += p->cell_of[c] < 0;
  if (p->wanted->is_spectrum && p->row.count == 2 && (p->cell_of[1] < 0) != (p->cell_of[2] < 0))
    return dgm_fail(p->context, DGM_ERR_INPUT, "the column %s",
                    p->cell_of[2] < 0 ? "k is missing; add it, with zeros if there is no loss"
                                      : "n is missing; add it");
  if (p->wanted->is_spectrum && unnamed > (p->cell_of[0] < 0)) return fail_unnamed_spectrum(p);
  for (int i = 0; i < p->row.count; i++) {
    bool taken = !is_number(p->row.cells[i]);
    for (int c = 0; c < p->columns; c++) taken |= p->cell_of[c] == i;
    spare += !taken;
    for (int c = 0; c < p->columns && !taken; c++) {
      taken = p->cell_of[c] < 0;
      if (taken) p->cell_of[c] = i;
    }
  }
  if (unnamed == 0 || spare == unnamed) return DGM_OK;
  return dgm_fail(p->context, DGM_ERR_INPUT,
                  "\"%.60s\" has %d numbers; name the columns to use \"%s\" and \"%s\" in a "
                  "header, or separate them with semicolons if their commas are decimal",
                  p->line.text, count_numbers(&p->row), p->wanted[0].names[0],
                  p->wanted[1].names[0]);
}

static dgm_status read_units(parser *p, int which, bool only_units) {
  if (!split_header(p, which)) return DGM_OK;
  const dgm_line numbers = p->line;
  p->line = p->above[which];
  p->width = p->header.count > p->width ? p->header.count : p->width;
  for (int c = 0; c < p->columns; c++)
    if (p->cell_of[c] < p->header.count)
      DGM_TRY(read_unit(p, c, p->header.cells[p->cell_of[c]], only_units));
  p->line = numbers;
  return DGM_OK;
}

static bool starts_with_unit(const parser *p) {
  dgm_unit unit;
  return dgm_find_unit(p->header.cells[0], p->wanted[0].quantity, &unit) ||
         (p->wanted->is_spectrum && dgm_find_unit(p->header.cells[0], DGM_LENGTH, &unit));
}

static bool is_like_a_row(const parser *p) {
  return count_numbers(&p->header) > 0 &&
         (p->header.count == p->row.count || is_number(p->header.cells[0]));
}

static dgm_status read_header(parser *p) {
  const dgm_line nearest = p->above[0];
  const bool nearest_fits = split_header(p, 0);
  if (nearest.text && !nearest.is_comment && is_like_a_row(p)) {
    p->line = nearest; /* Skipping it could lose a row. */
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "\"%.60s\" is neither a header nor a row of numbers; correct it, or start it "
                    "with #",
                    nearest.text);
  }
  const bool nearest_has_units = nearest_fits && starts_with_unit(p);
  const bool nearest_has_names = nearest_fits && find_named_columns(p);
  const bool upper_has_names = !nearest_has_names && split_header(p, 1) && find_named_columns(p);
  p->width = p->row.count;
  DGM_TRY(find_other_columns(p));
  if (upper_has_names) DGM_TRY(read_units(p, 1, false));
  if (nearest.is_comment && !nearest_has_names && !nearest_has_units) return DGM_OK;
  return read_units(p, 0, upper_has_names || nearest_has_units);
}

static dgm_status make_room(parser *p) {
  if (p->table->rows < p->capacity) return DGM_OK;
  p->capacity = 2 * p->capacity + 256;
  for (int c = 0; c < p->columns; c++) {
    double *grown = dgm_reallocate(p->context, p->table->columns[c], p->capacity, sizeof *grown);
    if (!grown) return DGM_ERR_MEMORY;
    p->table->columns[c] = grown;
  }
  return DGM_OK;
}

static const char *column_name(const parser *p, int column) {
  return column == 0 && p->has_wavelengths ? "wavelength" : p->wanted[column].names[0];
}

static dgm_status read_cell(parser *p, int column, double *value) {
  const char *cell = p->cell_of[column] < p->row.count ? p->row.cells[p->cell_of[column]] : "";
  dgm_number number;
  if (!scan_cell(cell, &number) || !isfinite(*value = dgm_number_value(&number, p->units[column])))
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "the %s is \"%.60s\", which is not a finite number; write one like -1234.5 or "
                    "1e-9, or remove the row",
                    column_name(p, column), cell);
  marks *seen = number.mark == ',' ? &p->commas : &p->points;
  seen->has_sure |= number.mark && !number.is_doubtful;
  if (number.is_doubtful && !seen->doubtful.text) seen->doubtful = p->line;
  return DGM_OK;
}

static dgm_status append_row(parser *p) {
  dgm_table *table = p->table;
  if (p->row.count > p->width)
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "\"%.60s\" has %d cells, but the table has %d columns; write numbers with a "
                    "decimal point and no thousands separator",
                    p->line.text, p->row.count, p->width);
  if (table->rows == DGM_MAX_TABLE_ROWS)
    return dgm_fail(p->context, DGM_ERR_INPUT, "a table may have %d rows; thin it out",
                    DGM_MAX_TABLE_ROWS);
  DGM_TRY(make_room(p));
  for (int c = 0; c < p->columns; c++) DGM_TRY(read_cell(p, c, &table->columns[c][table->rows]));
  const double *newest = &table->columns[0][table->rows++];
  if (table->is_spectrum && !(*newest > 0))
    return dgm_fail(p->context, DGM_ERR_INPUT, "the %s is %g, but must be positive; remove the row",
                    column_name(p, 0), *newest);
  if (table->rows == 1) return DGM_OK;
  const bool falls = table->is_spectrum && table->columns[0][1] < table->columns[0][0];
  if (falls ? newest[0] < newest[-1] : newest[0] > newest[-1]) return DGM_OK;
  return dgm_fail(p->context, DGM_ERR_INPUT,
                  "the %s must %s, but is %.10g after %.10g; sort the rows and remove repeats",
                  column_name(p, 0), falls ? "keep falling" : "increase", newest[0], newest[-1]);
}

static void make_frequencies_rise(const parser *p) {
  double *const *columns = p->table->columns;
  const int64_t last = p->table->rows - 1;
  for (int64_t i = 0; p->has_wavelengths && i <= last; i++) columns[0][i] = DGM_C0 / columns[0][i];
  if (columns[0][0] <= columns[0][last]) return;
  for (int c = 0; c < p->columns; c++)
    for (int64_t i = 0; i < last - i; i++) {
      const double kept = columns[c][i];
      columns[c][i] = columns[c][last - i];
      columns[c][last - i] = kept;
    }
}

static dgm_status read_line(parser *p) {
  if (!p->line.text[strspn(p->line.text, " \t,;\"")]) return DGM_OK;
  if (p->separator && p->line.is_comment) return DGM_OK;
  const char separator = (char)(p->separator ? p->separator : dgm_line_separator(p->line));
  if (!dgm_row_split(p->line, separator, &p->row) && !p->line.is_comment)
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "the line is longer than %d bytes or %d cells; give each sample its own line",
                    DGM_ROW_BYTES - 1, DGM_ROW_CELLS);
  if (p->separator) return append_row(p);
  if (p->line.is_comment || !starts_the_numbers(&p->row)) {
    p->above[1] = p->above[0];
    p->above[0] = p->line;
    return DGM_OK;
  }
  p->separator = separator;
  DGM_TRY(read_header(p));
  if (p->wanted->is_spectrum && !p->knows_unit) return fail_unnamed_spectrum(p);
  return append_row(p);
}

/* 1,234 counts as decimal where other numbers show that commas are, and 1.234 where none has one.
 */
static dgm_status check_decimal_marks(parser *p) {
  const marks *commas = &p->commas, *points = &p->points;
  if (commas->doubtful.text && (!commas->has_sure || points->has_sure || points->doubtful.text))
    p->line = commas->doubtful;
  else if (points->doubtful.text && commas->has_sure)
    p->line = points->doubtful;
  else
    return DGM_OK;
  return dgm_fail(p->context, DGM_ERR_INPUT,
                  "it is unclear whether a mark in \"%.60s\" is for decimals or thousands; write "
                  "decimal points throughout, and no thousands separator",
                  p->line.text);
}

static dgm_status read_lines(parser *p, dgm_text text) {
  p->line.number = 1;
  if (memchr(text.bytes, '\0', text.size))
    return dgm_fail(p->context, DGM_ERR_INPUT,
                    "this is a workbook, a binary file or UTF-16; save it as CSV in UTF-8");
  char *rest = text.bytes + (strncmp(text.bytes, "\ufeff", 3) == 0 ? 3 : 0);
  for (p->line.number = 0; dgm_line_next(&rest, &p->line);) DGM_TRY(read_line(p));
  if (p->table->rows > 0 && p->table->is_spectrum) make_frequencies_rise(p);
  if (p->table->rows > 0) return check_decimal_marks(p);
  p->line.number = 1;
  return dgm_fail(p->context, DGM_ERR_INPUT,
                  "no row holds numbers for %s and %s; write them like \"%s\"",
                  p->wanted[0].names[0], p->wanted[1].names[0],
                  p->columns > 2 ? "550, 0.43, 2.46" : "1e-9, 0.5");
}

dgm_status dgm_table_parse(dgm_context *context, const char *name, dgm_text text,
                           const dgm_table_column wanted[DGM_TABLE_COLUMNS], dgm_table *table) {
  *table = (dgm_table){.is_spectrum = wanted->is_spectrum};
  parser p = {.context = context, .wanted = wanted, .table = table};
  for (int c = 0; c < DGM_TABLE_COLUMNS && wanted[c].names[0]; c++, p.columns++) {
    p.cell_of[c] = -1;
    p.units[c] = DGM_SI_UNIT;
  }
  const dgm_status status = read_lines(&p, text);
  if (status != DGM_OK) dgm_prefix_message(context, "%s:%d", name, p.line.number);
  return status;
}

void dgm_table_free(dgm_table *table) {
  for (int c = 0; c < DGM_TABLE_COLUMNS; c++) free(table->columns[c]);
  *table = (dgm_table){0};
}

void dgm_table_print(const dgm_table *table, FILE *stream) {
  if (table->is_spectrum) fputs("frequency (Hz),n,k\n", stream);
  for (int64_t row = 0; row < table->rows; row++)
    for (int c = 0; c < DGM_TABLE_COLUMNS && table->columns[c]; c++) {
      char text[DGM_DECIMAL_BYTES];
      char *end = dgm_put_decimal(text, table->columns[c][row]);
      *end++ = c + 1 < DGM_TABLE_COLUMNS && table->columns[c + 1] ? ',' : '\n';
      fwrite(text, 1, (size_t)(end - text), stream);
    }
}
