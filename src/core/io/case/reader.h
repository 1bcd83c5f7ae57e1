/* Walks a case by tables of keys. A section just fails: the walk adds the file, the line and the
 * keys that lead there. */
#ifndef DGM_CASE_READER_H
#define DGM_CASE_READER_H

#include "core/io/case/case.h"
#include "core/io/case/table_text.h"

typedef struct dgm_entry {
  const struct dgm_entry *parent;
  const char *name;
  int line;
  yaml_node_t *value; /* NULL if the key was left out. */
} dgm_entry;

typedef struct dgm_reader {
  dgm_context *context;
  dgm_case *loaded;
  const char *path;   /* Other paths are relative to this file. */
  const char *name;   /* Of the case, in messages. */
  bool is_located;    /* The message already says where. */
  dgm_unit unit;      /* Of bare lengths; its factor is 0 until known. */
  dgm_entry waveform; /* The one for sources that have none of their own. */
  bool used_waveform;
  int64_t table_rows, table_bytes;
} dgm_reader;

typedef dgm_status dgm_read_fn(dgm_reader *reader, const dgm_entry *entry, void *target);

typedef enum dgm_presence {
  DGM_OPTIONAL,
  DGM_REQUIRED,
  DGM_ALWAYS_READ, /* Its function is called even if it is left out. */
  DGM_ONE_OF,      /* Exactly one of the keys so marked must be given. */
} dgm_presence;

/* A table of keys ends with {0}. */
typedef struct dgm_key {
  const char *name;
  dgm_read_fn *read; /* NULL for a key that this version does not support. */
  size_t offset;     /* Of what `read` gets, within the table's target. */
  dgm_presence presence;
} dgm_key;

dgm_status dgm_visit(dgm_reader *reader, const dgm_entry *entry, dgm_read_fn *read, void *target);

/* A mapping of keywords, read in the order of the table. No value counts as an empty mapping. */
dgm_status dgm_read_keys(dgm_reader *reader, const dgm_entry *entry, const dgm_key *keys,
                         void *target);

/* A mapping of the user's own names, read in the order of the file. */
dgm_status dgm_read_names(dgm_reader *reader, const dgm_entry *entry, dgm_read_fn *read);

/* The index of a keyword in a list that ends with NULL. Those from `supported` on are refused. */
dgm_status dgm_read_word(dgm_reader *reader, const dgm_entry *entry, const char *const *words,
                         int supported, int *index);

dgm_status dgm_fail_unsupported(dgm_reader *reader, const char *what);

static inline bool dgm_is_list(const yaml_node_t *node) { return node->type == YAML_SEQUENCE_NODE; }

static inline int dgm_list_length(const yaml_node_t *list) {
  return (int)(list->data.sequence.items.top - list->data.sequence.items.start);
}

static inline dgm_entry dgm_list_item(const dgm_reader *reader, const dgm_entry *list,
                                      int64_t index) {
  dgm_entry item = *list;
  item.value =
      dgm_document_node(&reader->loaded->document, list->value->data.sequence.items.start[index]);
  item.line = (int)item.value->start_mark.line + 1;
  return item;
}

/* Values; `what` says what is wanted, as in "a path". */
dgm_status dgm_read_text(dgm_reader *reader, const dgm_entry *entry, const char *what,
                         const char **text);
dgm_status dgm_read_quantity(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                             double *value);
dgm_status dgm_read_quantities(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                               int count, double *values);
dgm_status dgm_whole_number(dgm_reader *reader, double value, int *whole);

/* The path, relative to the case, as one that can be opened. Yours to free(). */
dgm_status dgm_read_path(dgm_reader *reader, const dgm_entry *entry, char **path);

/* A table from a file, or from text of several lines in the case itself. Free it on failure too. */
dgm_status dgm_read_table(dgm_reader *reader, const dgm_entry *entry, dgm_table_parser *parse,
                          const dgm_table_column columns[DGM_TABLE_COLUMNS], dgm_table *table);

/* For tables of keys: into a double, or into three for a point or a direction. */
dgm_read_fn dgm_read_seconds, dgm_read_hertz, dgm_read_point, dgm_read_direction;

#endif
