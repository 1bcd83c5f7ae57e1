/* A table as a value in a case. Its rows replace its path, so that the case can travel alone. */
#include "core/io/case/reader.h"

static dgm_status load_text(dgm_reader *reader, const dgm_entry *entry, char **name,
                            dgm_text *text) {
  const char *value;
  DGM_TRY(dgm_read_text(reader, entry, "the path of a table", &value));
  if (strchr(value, '\n')) {
    *text = (dgm_text){.bytes = dgm_copy_text(reader->context, value), .size = strlen(value)};
    return text->bytes ? DGM_OK : DGM_ERR_MEMORY;
  }
  DGM_TRY(dgm_read_path(reader, entry, name));
  DGM_TRY(dgm_text_read(reader->context, *name, text));
  return dgm_case_note_input(reader->loaded, *name);
}

/* Aliases and repeated paths count each time, since each costs memory. */
static dgm_status count_against_limits(dgm_reader *reader, int64_t rows, size_t bytes) {
  reader->table_rows += rows;
  reader->table_bytes += (int64_t)bytes;
  if (reader->table_rows <= DGM_MAX_TABLE_ROWS && reader->table_bytes <= DGM_MAX_TEXT_BYTES)
    return DGM_OK;
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "the tables of a case may have %d rows and %d MiB in all; thin them out",
                  DGM_MAX_TABLE_ROWS, DGM_MAX_TEXT_BYTES >> 20);
}

static dgm_status keep_rows(dgm_context *context, const dgm_table *table, yaml_node_t *node) {
  dgm_text rows;
  DGM_TRY(dgm_text_begin(context, &rows));
  dgm_table_print(table, rows.stream);
  DGM_TRY(dgm_text_end(context, &rows, DGM_OK));
  free(node->data.scalar.value); /* libyaml uses malloc() and free(). */
  node->data.scalar.value = (yaml_char_t *)rows.bytes;
  node->data.scalar.length = rows.size;
  node->data.scalar.style = YAML_LITERAL_SCALAR_STYLE;
  return DGM_OK;
}

dgm_status dgm_read_table(dgm_reader *reader, const dgm_entry *entry, dgm_table_parser *parse,
                          const dgm_table_column columns[DGM_TABLE_COLUMNS], dgm_table *table) {
  *table = (dgm_table){0};
  char *path = NULL;
  dgm_text text = {0};
  dgm_status status = load_text(reader, entry, &path, &text);
  if (status == DGM_OK) status = parse(reader->context, path ? path : "line", text, columns, table);
  free(path);
  free(text.bytes);
  DGM_TRY(status);
  DGM_TRY(count_against_limits(reader, table->rows, text.size));
  return keep_rows(reader->context, table, entry->value);
}
