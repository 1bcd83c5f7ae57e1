/* The leaves of a case: text, quantities, lists of them, and paths. */
#include <math.h>

#include "core/io/case/reader.h"

dgm_status dgm_read_text(dgm_reader *reader, const dgm_entry *entry, const char *what,
                         const char **text) {
  *text = dgm_node_text(entry->value);
  if (*text && **text) return DGM_OK;
  const char *found = *text || !entry->value                     ? "no value"
                      : entry->value->type == YAML_SEQUENCE_NODE ? "a list"
                                                                 : "keys";
  return dgm_fail(reader->context, DGM_ERR_INPUT, "found %s; give %s", found, what);
}

dgm_status dgm_read_quantity(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                             double *value) {
  const char *text;
  DGM_TRY(dgm_read_text(reader, entry, "a number", &text));
  return dgm_parse_quantity(reader->context, text, quantity,
                            quantity == DGM_LENGTH ? reader->unit : DGM_SI_UNIT, value);
}

dgm_status dgm_read_quantities(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                               int count, double *values) {
  const yaml_node_t *list = entry->value;
  if (list->type != YAML_SEQUENCE_NODE)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "this is not a list; give %d numbers in square brackets, with commas between",
                    count);
  const int found = (int)(list->data.sequence.items.top - list->data.sequence.items.start);
  if (found != count)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "the list has %d value%s; give %d, with commas between them and decimal "
                    "points within them",
                    found, found == 1 ? "" : "s", count);
  dgm_entry item = *entry;
  for (int i = 0; i < count; i++) {
    item.value = dgm_document_node(&reader->loaded->document, list->data.sequence.items.start[i]);
    DGM_TRY(dgm_read_quantity(reader, &item, quantity, &values[i]));
  }
  return DGM_OK;
}

dgm_status dgm_whole_number(dgm_reader *reader, double value, int *whole) {
  if (value != floor(value) || fabs(value) > 1e9)
    return dgm_fail(reader->context, DGM_ERR_INPUT, "found %g; give a whole number, at most 1e9",
                    value);
  *whole = (int)value;
  return DGM_OK;
}

dgm_status dgm_read_path(dgm_reader *reader, const dgm_entry *entry, char **path) {
  const char *text, *slash = strrchr(reader->path, '/');
  DGM_TRY(dgm_read_text(reader, entry, "a path", &text));
  const size_t folder = slash && text[0] != '/' ? (size_t)(slash + 1 - reader->path) : 0;
  const size_t size = strlen(text) + 1;
  DGM_TRY(DGM_NEW(reader->context, *path, (int64_t)(folder + size)));
  memcpy(mempcpy(*path, reader->path, folder), text, size);
  return DGM_OK;
}

dgm_status dgm_read_seconds(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantity(reader, entry, DGM_TIME, target);
}

dgm_status dgm_read_hertz(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantity(reader, entry, DGM_FREQUENCY, target);
}

dgm_status dgm_read_point(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantities(reader, entry, DGM_LENGTH, 3, target);
}

dgm_status dgm_read_direction(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantities(reader, entry, DGM_PURE_NUMBER, 3, target);
}
