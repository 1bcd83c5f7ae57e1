#include "core/io/case/index_table.h"

#include <stdlib.h>
#include <string.h>

#include "core/io/case/words.h"

const dgm_table_column dgm_index_columns[DGM_TABLE_COLUMNS] = {
    {{"frequency", "f", "wavelength", "lambda", "wl"}, DGM_FREQUENCY, true},
    {{"n"}, DGM_PURE_NUMBER, false},
    {{"k", "kappa"}, DGM_PURE_NUMBER, false}};

static bool heads_k(const char *line) {
  static const char gaps[] = " \t,;\"";
  line += strspn(line, gaps);
  if (!dgm_starts_with_word(line, "wl")) return false;
  line += 2 + strspn(line + 2, gaps);
  return dgm_starts_with_word(line, "k") && strchr("\r\n", line[1 + strspn(line + 1, gaps)]);
}

/* Where the second table starts, or 0. */
static size_t find_second(const char *text) {
  for (const char *line = text; (line = strpbrk(line, "\r\n"));)
    if (heads_k(++line)) return (size_t)(line - text);
  return 0;
}

static dgm_status join(dgm_context *context, const char *name, dgm_table *n, dgm_table *k) {
  bool is_alike = n->rows == k->rows;
  for (int64_t i = 0; is_alike && i < n->rows; i++) is_alike = n->columns[0][i] == k->columns[0][i];
  if (!is_alike)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "%s: n and k are given at different wavelengths; interpolate one of them, and "
                    "save the three columns wl, n and k",
                    name);
  n->columns[2] = k->columns[1];
  k->columns[1] = NULL;
  return DGM_OK;
}

dgm_status dgm_index_table_parse(dgm_context *context, const char *name, dgm_text text,
                                 const dgm_table_column wanted[DGM_TABLE_COLUMNS],
                                 dgm_table *table) {
  const size_t second = find_second(text.bytes);
  if (second == 0) return dgm_table_parse(context, name, text, wanted, table);
  const dgm_table_column with_n[DGM_TABLE_COLUMNS] = {wanted[0], wanted[1]},
                         with_k[DGM_TABLE_COLUMNS] = {wanted[0], wanted[2]};
  const dgm_text first = {.bytes = dgm_copy_text(context, text.bytes), .size = second};
  if (!first.bytes) return DGM_ERR_MEMORY;
  first.bytes[second] = '\0';
  for (size_t i = 0; i < second; i++) /* Its lines stay, for the numbers in messages. */
    if (text.bytes[i] != '\r' && text.bytes[i] != '\n') text.bytes[i] = ' ';
  dgm_table k = {0};
  dgm_status status = dgm_table_parse(context, name, first, with_n, table);
  if (status == DGM_OK) status = dgm_table_parse(context, name, text, with_k, &k);
  if (status == DGM_OK) status = join(context, name, table, &k);
  dgm_table_free(&k);
  free(first.bytes);
  return status;
}
