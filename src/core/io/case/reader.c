#include "core/io/case/reader.h"

#include "core/base/suggest.h"
#include "core/io/case/words.h"

enum { MAX_KEYS = 24, MAX_NAME_BYTES = 256 };

static void prefix_keys(dgm_context *context, const dgm_entry *entry) {
  for (; entry && entry->name; entry = entry->parent)
    dgm_prefix_message(context, "%.60s", entry->name);
}

/* Only the innermost entry of a failure says where it is. */
static dgm_status locate(dgm_reader *reader, const dgm_entry *entry, int line, dgm_status status) {
  if (status == DGM_OK || reader->is_located) return status;
  reader->is_located = true;
  prefix_keys(reader->context, entry);
  dgm_prefix_message(reader->context, "%s:%d", reader->name, line);
  return status;
}

dgm_status dgm_visit(dgm_reader *reader, const dgm_entry *entry, dgm_read_fn *read, void *target) {
  return locate(reader, entry, entry->line, read(reader, entry, target));
}

dgm_status dgm_fail_unsupported(dgm_reader *reader, const char *what) {
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "%s is not supported in this version (%s); leave it out or choose another", what,
                  dgm_version());
}

static dgm_status add_valid_names(dgm_context *context, const char *const *usable) {
  char list[400] = "";
  for (size_t used = 0; *usable && used < sizeof list; usable++)
    used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", *usable);
  return dgm_fail(context, DGM_ERR_INPUT, "%s Valid here: %s", context->message,
                  list[0] ? list : "nothing, so write {}");
}

/* What people write for one of our names, where spelling alone would not lead to it. */
static const struct {
  const char *given, *name;
  bool is_under_it;
} other_words[] = {
    {"epsilon", "eps_r", false},     {"permittivity", "eps_r", false},
    {"permeability", "mu_r", false}, {"conductivity", "sigma", false},
    {"metal", "pec", false},         {"open", "absorbing", false},
    {"float", "single", false},      {"frequency", "band", false},
    {"position", "at", false},       {"probes", "outputs", true},
    {"resonances", "outputs", true}, {"end", "time", true},
};

static void suggest(const char *given, const char *const *names, char *hint, size_t size) {
  const char *nearest = dgm_suggest(given, names);
  bool is_under_it = false;
  for (size_t w = 0; w < sizeof other_words / sizeof *other_words; w++)
    for (const char *const *name = names; *name; name++) {
      if (!dgm_same_word(given, other_words[w].given) || strcmp(*name, other_words[w].name) != 0)
        continue;
      nearest = *name;
      is_under_it = other_words[w].is_under_it;
    }
  if (nearest)
    snprintf(hint, size, is_under_it ? "; indent it under \"%s\"." : "; did you mean \"%s\"?",
             nearest);
}

static dgm_status fail_unknown(dgm_reader *reader, const char *noun, const char *given,
                               const char *const *names, const char *const *usable) {
  char hint[120] = ".";
  suggest(given, names, hint, sizeof hint);
  if (strchr(given, ':')) snprintf(hint, sizeof hint, "; put a plain space after the colon.");
  if (given[0] >= '0' && given[0] <= '9')
    snprintf(hint, sizeof hint, "; within braces, write a decimal point and not a comma.");
  dgm_set_message(reader->context, "unknown %s \"%.60s\"%s", noun, given, hint);
  return add_valid_names(reader->context, usable);
}

dgm_status dgm_read_word(dgm_reader *reader, const dgm_entry *entry, const char *const *words,
                         int supported, int *index) {
  const char *text, *usable[MAX_KEYS + 1] = {0};
  DGM_TRY(dgm_read_text(reader, entry, "a keyword", &text));
  for (*index = 0; words[*index]; ++*index)
    if (dgm_same_word(text, words[*index]))
      return *index < supported ? DGM_OK : dgm_fail_unsupported(reader, words[*index]);
  for (int i = 0; i < supported; i++) usable[i] = words[i];
  return fail_unknown(reader, "value", text, words, usable);
}

static dgm_status count_pairs(dgm_reader *reader, const dgm_entry *entry, int *count) {
  const yaml_node_t *node = entry->value;
  const char *text = dgm_node_text(node);
  *count = 0;
  if (!node || (text && (!*text || strcmp(text, "~") == 0 || dgm_same_word(text, "null"))))
    return DGM_OK;
  if (node->type != YAML_MAPPING_NODE)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "found \"%.60s\" where keys belong; write \"key: value\" pairs, with a plain "
                    "space after each colon, or {} for none.",
                    text ? text : "[a list]");
  *count = (int)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
  return DGM_OK;
}

static dgm_status get_pair(dgm_reader *reader, const dgm_entry *parent, int index,
                           dgm_entry *entry) {
  const yaml_node_pair_t pair = parent->value->data.mapping.pairs.start[index];
  const yaml_node_t *key = dgm_document_node(&reader->loaded->document, pair.key);
  *entry = (dgm_entry){parent, dgm_node_text(key), (int)key->start_mark.line + 1,
                       dgm_document_node(&reader->loaded->document, pair.value)};
  if (entry->name && key->data.scalar.length <= MAX_NAME_BYTES) return DGM_OK;
  dgm_set_message(reader->context,
                  "a key must be text of at most %d bytes; put quotes around one with brackets",
                  MAX_NAME_BYTES);
  locate(reader, parent, entry->line, DGM_ERR_INPUT);
  return DGM_ERR_INPUT;
}

static dgm_status fail_repeated(dgm_reader *reader, const dgm_entry *again, int first_line) {
  dgm_set_message(reader->context, "\"%.60s\" is repeated from line %d; keep one, or merge the two",
                  again->name, first_line);
  return locate(reader, again->parent, again->line, DGM_ERR_INPUT);
}

typedef struct key_names {
  const char *all[MAX_KEYS + 1], *usable[MAX_KEYS + 1];
} key_names;

static key_names names_of(const dgm_key *keys) {
  key_names names = {0};
  for (int k = 0, count = 0; keys[k].name; k++) {
    names.all[k] = keys[k].name;
    if (keys[k].read) names.usable[count++] = keys[k].name;
  }
  return names;
}

static dgm_status match_key(dgm_reader *reader, const dgm_entry *given, const dgm_key *keys,
                            dgm_entry *found) {
  int k = 0;
  while (keys[k].name && !dgm_same_word(given->name, keys[k].name)) k++;
  if (!keys[k].name)
    return fail_unknown(reader, "key", given->name, names_of(keys).all, names_of(keys).usable);
  if (!keys[k].read) return dgm_fail_unsupported(reader, keys[k].name);
  if (found[k].value) return fail_repeated(reader, given, found[k].line);
  found[k] = *given;
  return DGM_OK;
}

static dgm_status check_presence(dgm_reader *reader, const dgm_key *keys, const dgm_entry *found) {
  const char *example = NULL, *chosen = NULL;
  for (int k = 0; keys[k].name; k++) {
    if (keys[k].presence == DGM_REQUIRED && !found[k].value)
      return dgm_fail(reader->context, DGM_ERR_INPUT, "\"%s\" is missing; add it", keys[k].name);
    if (keys[k].presence != DGM_ONE_OF) continue;
    if (!example) example = keys[k].name;
    if (found[k].value && chosen)
      return dgm_fail(reader->context, DGM_ERR_INPUT,
                      "\"%s\" and \"%s\" exclude each other; keep one", chosen, keys[k].name);
    if (found[k].value) chosen = keys[k].name;
  }
  if (chosen || !example) return DGM_OK;
  return dgm_fail(reader->context, DGM_ERR_INPUT, "its kind is missing; add one, such as \"%s\"",
                  example);
}

dgm_status dgm_read_keys(dgm_reader *reader, const dgm_entry *entry, const dgm_key *keys,
                         void *target) {
  dgm_entry found[MAX_KEYS] = {0};
  int count;
  if (count_pairs(reader, entry, &count) != DGM_OK)
    return add_valid_names(reader->context, names_of(keys).usable);
  for (int i = 0; i < count; i++) {
    dgm_entry given;
    DGM_TRY(get_pair(reader, entry, i, &given));
    DGM_TRY(locate(reader, entry, given.line, match_key(reader, &given, keys, found)));
  }
  DGM_TRY(check_presence(reader, keys, found));
  for (int k = 0; keys[k].name; k++) {
    if (!found[k].value && keys[k].presence != DGM_ALWAYS_READ) continue;
    if (!found[k].value) found[k] = (dgm_entry){entry, keys[k].name, entry->line, NULL};
    void *member = target ? (char *)target + keys[k].offset : NULL;
    DGM_TRY(dgm_visit(reader, &found[k], keys[k].read, member));
  }
  return DGM_OK;
}

static int by_name_then_line(const void *left, const void *right) {
  const dgm_entry *a = left, *b = right;
  const int order = strcmp(a->name, b->name);
  return order ? order : a->line - b->line;
}

static dgm_status check_repeats(dgm_reader *reader, const dgm_entry *parent, int count,
                                dgm_entry *entries) {
  for (int i = 0; i < count; i++) DGM_TRY(get_pair(reader, parent, i, &entries[i]));
  qsort(entries, (size_t)count, sizeof *entries, by_name_then_line);
  for (int i = 1; i < count; i++)
    if (strcmp(entries[i].name, entries[i - 1].name) == 0)
      return fail_repeated(reader, &entries[i], entries[i - 1].line);
  return DGM_OK;
}

dgm_status dgm_read_names(dgm_reader *reader, const dgm_entry *entry, dgm_read_fn *read) {
  int count;
  dgm_entry *sorted;
  DGM_TRY(count_pairs(reader, entry, &count));
  DGM_TRY(DGM_NEW(reader->context, sorted, count));
  const dgm_status status = check_repeats(reader, entry, count, sorted);
  free(sorted);
  DGM_TRY(status);
  for (int i = 0; i < count; i++) {
    dgm_entry named;
    DGM_TRY(get_pair(reader, entry, i, &named));
    DGM_TRY(dgm_visit(reader, &named, read, NULL));
  }
  return DGM_OK;
}
