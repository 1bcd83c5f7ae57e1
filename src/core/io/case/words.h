/* Keywords, in any letter case. strcasecmp() would not do: in a Turkish locale, I is not i. */
#ifndef DGM_CASE_WORDS_H
#define DGM_CASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

static inline int dgm_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* What follows `word` at the start of `text`, or NULL if it is not there. */
static inline const char *dgm_after_word(const char *text, const char *word) {
  for (; *word; text++, word++)
    if (dgm_lower(*text) != dgm_lower(*word)) return NULL;
  return text;
}

static inline bool dgm_same_word(const char *a, const char *b) {
  const char *rest = dgm_after_word(a, b);
  return rest && !*rest;
}

#endif
