#include "core/io/case/document.h"

enum { MAX_DEPTH = 32, MAX_NODES = 1000000, MAX_ALIASES = 10000, MAX_ANCHORS = 1000 };

/* YAML forbids tabs as indentation, but where no line uses spaces their meaning is plain. */
static void untab(dgm_text text) {
  if (text.bytes[0] == ' ' || memmem(text.bytes, text.size, "\n ", 2)) return;
  bool in_margin = true;
  for (size_t i = 0; i < text.size; i++) {
    if (in_margin && text.bytes[i] == '\t')
      text.bytes[i] = ' ';
    else
      in_margin = text.bytes[i] == '\n' || text.bytes[i] == '\r';
  }
}

static const char *syntax_remedy(const yaml_parser_t *parser, const char *text) {
  if (parser->error == YAML_READER_ERROR) return "a case is text: save it as UTF-8";
  if (strstr(text, "```")) return "remove the ``` code fence";
  if (strstr(text, "\n\t") || strstr(text, " \t")) return "indent with spaces only, not tabs";
  if (strstr(text, "\u00a0")) return "replace the no-break spaces with plain ones";
  return "check the indentation, the brackets and the space after each colon";
}

static dgm_status fail_syntax(dgm_context *context, const char *name, const yaml_parser_t *parser,
                              dgm_text text) {
  if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
    return dgm_fail(context, DGM_ERR_MEMORY, "%s: there is no memory left to read it", name);
  size_t line = parser->problem_mark.line + 1;
  if (parser->error == YAML_READER_ERROR)
    for (size_t i = 0; i < parser->problem_offset && i < text.size; i++)
      line += text.bytes[i] == '\n';
  char within[160] = "";
  if (parser->context)
    snprintf(within, sizeof within, " (%s, from line %zu)", parser->context,
             parser->context_mark.line + 1);
  return dgm_fail(context, DGM_ERR_INPUT, "%s:%zu: this is not valid YAML: %s%s; %s", name, line,
                  parser->problem, within, syntax_remedy(parser, text.bytes));
}

typedef struct tally {
  int depth, nodes, aliases, anchors, documents;
} tally;

/* What is wrong once this event is counted, or NULL. */
static const char *count_event(tally *seen, const yaml_event_t *event) {
  const bool was_empty = seen->nodes == 0;
  switch (event->type) {
    case YAML_DOCUMENT_START_EVENT: seen->documents++; return NULL;
    case YAML_STREAM_END_EVENT:
      return was_empty ? "the case is empty; it needs at least a mesh and its boundaries" : NULL;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT: seen->depth--; return NULL;
    case YAML_MAPPING_START_EVENT:
      seen->depth++;
      seen->anchors += event->data.mapping_start.anchor != NULL;
      break;
    case YAML_SEQUENCE_START_EVENT:
      seen->depth++;
      seen->anchors += event->data.sequence_start.anchor != NULL;
      break;
    case YAML_SCALAR_EVENT:
      if (seen->depth == 0 && event->data.scalar.length == 0) return NULL; /* A stray "---". */
      if (strlen((const char *)event->data.scalar.value) != event->data.scalar.length)
        return "the text holds a null character; remove it";
      seen->anchors += event->data.scalar.anchor != NULL;
      break;
    case YAML_ALIAS_EVENT: seen->aliases++; break;
    default: return NULL;
  }
  if (seen->documents > 1) return "a second YAML document starts here; remove the --- above it";
  if (seen->depth > MAX_DEPTH) return "the nesting is more than 32 deep; check the brackets";
  if (++seen->nodes > MAX_NODES) return "the case has over a million values; is it the right file?";
  if (seen->aliases > MAX_ALIASES || seen->anchors > MAX_ANCHORS)
    return "the case has over 1000 anchors or 10000 aliases; write some values out";
  return NULL;
}

/* A pass over the events, since libyaml's loader has no limits of its own. */
static dgm_status check_limits(dgm_context *context, const char *name, yaml_parser_t *parser,
                               dgm_text text) {
  tally seen = {0};
  for (bool done = false; !done;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event)) return fail_syntax(context, name, parser, text);
    const char *fault = count_event(&seen, &event);
    const size_t line = event.start_mark.line + 1;
    done = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
    if (fault) return dgm_fail(context, DGM_ERR_INPUT, "%s:%zu: %s", name, line, fault);
  }
  return DGM_OK;
}

/* Checks the limits if `document` is NULL, and otherwise loads it. */
static dgm_status run_parser(dgm_context *context, const char *name, dgm_text text,
                             yaml_document_t *document) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser)) return fail_syntax(context, name, &parser, text);
  yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.size);
  dgm_status status = DGM_OK;
  if (!document)
    status = check_limits(context, name, &parser, text);
  else if (!yaml_parser_load(&parser, document))
    status = fail_syntax(context, name, &parser, text);
  yaml_parser_delete(&parser);
  return status;
}

dgm_status dgm_document_parse(dgm_context *context, const char *name, dgm_text text,
                              yaml_document_t *document) {
  untab(text);
  DGM_TRY(run_parser(context, name, text, NULL));
  return run_parser(context, name, text, document);
}

static bool emit_text(yaml_emitter_t *emitter, const char *text, yaml_scalar_style_t style) {
  yaml_event_t event;
  return yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                      style) &&
         yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const yaml_document_t *document,
                      const yaml_node_t *node) {
  if (node->type == YAML_SCALAR_NODE)
    return emit_text(emitter, dgm_node_text(node), node->data.scalar.style);
  yaml_event_t event;
  if (node->type == YAML_SEQUENCE_NODE) {
    bool ok =
        yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE) &&
        yaml_emitter_emit(emitter, &event);
    for (const int *id = node->data.sequence.items.start; ok && id < node->data.sequence.items.top;
         id++)
      ok = emit_node(emitter, document, dgm_document_node(document, *id));
    return ok && yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
  }
  bool ok = yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE) &&
            yaml_emitter_emit(emitter, &event);
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       ok && pair < node->data.mapping.pairs.top; pair++)
    ok = emit_node(emitter, document, dgm_document_node(document, pair->key)) &&
         emit_node(emitter, document, dgm_document_node(document, pair->value));
  return ok && yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

/* Prints a node as a document with no markers, whose last line has no end. */
static bool print_node(const yaml_document_t *document, const yaml_node_t *node, FILE *stream) {
  yaml_emitter_t emitter;
  yaml_event_t event;
  if (!yaml_emitter_initialize(&emitter)) return false;
  yaml_emitter_set_output_file(&emitter, stream);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  const bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                  yaml_emitter_emit(&emitter, &event) &&
                  yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
                  yaml_emitter_emit(&emitter, &event) && emit_node(&emitter, document, node) &&
                  yaml_emitter_flush(&emitter);
  yaml_emitter_delete(&emitter);
  return ok;
}

dgm_status dgm_document_print_pair(dgm_context *context, const yaml_document_t *document,
                                   yaml_node_pair_t pair, FILE *stream) {
  const yaml_node_t mapping = {.type = YAML_MAPPING_NODE,
                               .data.mapping.pairs = {.start = &pair, .top = &pair + 1}};
  if (print_node(document, &mapping, stream) && fputc('\n', stream) != EOF) return DGM_OK;
  return dgm_fail(context, DGM_ERR_MEMORY, "there is no memory left to write the case out");
}

bool dgm_print_yaml_text(const char *text, FILE *stream) {
  const yaml_node_t scalar = {
      .type = YAML_SCALAR_NODE,
      .data.scalar = {.value = (yaml_char_t *)text,
                      .style = strpbrk(text, "\r\n") ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                     : YAML_ANY_SCALAR_STYLE}};
  return print_node(NULL, &scalar, stream);
}
