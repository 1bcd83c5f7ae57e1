/* Keywords, in any letter case. strcasecmp() would not do: in a Turkish locale, I is not i. */
#ifndef DGM_CASE_WORDS_H
#define DGM_CASE_WORDS_H

#include <stdbool.h>
#include <string.h>

static inline int dgm_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static inline bool dgm_starts_with_word(const char *text, const char *word) {
  for (; *word; text++, word++)
    if (dgm_lower(*text) != dgm_lower(*word)) return false;
  return true;
}

static inline bool dgm_same_word(const char *a, const char *b) {
  return dgm_starts_with_word(a, b) && !a[strlen(b)];
}

#endif
