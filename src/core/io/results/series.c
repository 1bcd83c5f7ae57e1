#include "core/io/results/series.h"

#include "core/base/numbers.h"
#include "core/io/decimal.h"

enum { BUFFERED_VALUES = 1 << 17 };

/* A spreadsheet would run a name that starts like a formula, so that gets an apostrophe. */
static void print_name(const char *name, FILE *stream) {
  const bool needs_quotes = strpbrk(name, ",;\"\t\r\n") || name[0] == ' ';
  if (needs_quotes) fputc('"', stream);
  if (strspn(name + strspn(name, " "), "=+-@\t\r") > 0) fputc('\'', stream);
  for (; *name; name++) {
    if (*name == '"') fputc('"', stream);
    fputc(*name, stream);
  }
  if (needs_quotes) fputc('"', stream);
}

static dgm_status write_header(dgm_file *csv, dgm_columns columns) {
  dgm_text header;
  DGM_TRY(dgm_text_begin(csv->context, &header));
  for (int64_t c = 0; c < columns.count; c++) {
    print_name(columns.names[c], header.stream);
    fputc(c + 1 < columns.count ? ',' : '\n', header.stream);
  }
  DGM_TRY(dgm_text_end(csv->context, &header, DGM_OK));
  const dgm_status status = dgm_file_append(csv, header.bytes, header.size);
  free(header.bytes);
  return status;
}

dgm_status dgm_series_open(const dgm_folder *folder, dgm_store *store, const char *name,
                           dgm_columns columns, dgm_series *series) {
  *series = (dgm_series){.store = store,
                         .name = name,
                         .width = columns.count,
                         .capacity = dgm_max(1, BUFFERED_VALUES / columns.count)};
  const int64_t values = series->capacity * series->width;
  DGM_TRY(DGM_NEW(folder->context, series->rows, values));
  DGM_TRY(DGM_NEW(folder->context, series->text, values * DGM_DECIMAL_BYTES));
  char file_name[64];
  snprintf(file_name, sizeof file_name, "%s.csv", name);
  DGM_TRY(dgm_file_create(folder, file_name, &series->csv));
  DGM_TRY(write_header(&series->csv, columns));
  return dgm_store_add_table(store, name, columns);
}

dgm_status dgm_series_append(dgm_series *series, const double *row) {
  memcpy(series->rows + series->pending++ * series->width, row, sizeof *row * series->width);
  return series->pending == series->capacity ? dgm_series_flush(series) : DGM_OK;
}

dgm_status dgm_series_flush(dgm_series *series) {
  const int64_t count = series->pending;
  series->pending = 0;
  if (count == 0 || series->is_broken) return DGM_OK;
  char *end = series->text;
  const double *value = series->rows;
  for (int64_t row = 0; row < count; row++) {
    for (int64_t c = 0; c < series->width; c++) {
      end = dgm_put_decimal(end, *value++);
      *end++ = ',';
    }
    end[-1] = '\n';
  }
  dgm_status status = dgm_file_append(&series->csv, series->text, (size_t)(end - series->text));
  if (status == DGM_OK)
    status = dgm_store_append(series->store, series->name, count, series->width, series->rows);
  series->is_broken = status != DGM_OK;
  return status;
}

dgm_status dgm_series_close(dgm_series *series) {
  free(series->rows);
  free(series->text);
  series->rows = NULL;
  series->text = NULL;
  series->pending = 0;
  return dgm_file_close(&series->csv);
}
