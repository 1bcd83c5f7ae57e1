/* YAML text to nodes and back, within limits that keep any input quick. */
#ifndef DGM_CASE_DOCUMENT_H
#define DGM_CASE_DOCUMENT_H

#include <yaml.h>

#include "core/io/case/text_file.h"

/* Messages start with "name:line". On success the document has a root. It may change `text`. */
dgm_status dgm_document_parse(dgm_context *context, const char *name, dgm_text text,
                              yaml_document_t *document);

/* Prints "key: value" at the left margin. */
dgm_status dgm_document_print_pair(dgm_context *context, const yaml_document_t *document,
                                   yaml_node_pair_t pair, FILE *stream);

/* Prints a word or path, in quotes where YAML needs them. False, with nothing printed, if YAML
 * cannot hold it, as when it is not UTF-8. */
bool dgm_print_yaml_text(const char *text, FILE *stream);

static inline yaml_node_t *dgm_document_node(const yaml_document_t *document, int id) {
  return document->nodes.start + id - 1;
}

static inline const char *dgm_node_text(const yaml_node_t *node) {
  return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

#endif
