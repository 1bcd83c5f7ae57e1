#include "core/base/suggest.h"

#include <stdbool.h>
#include <string.h>

#include "core/base/numbers.h"

enum { COMPARED = 64 }; /* Bytes of each name. */

/* Not tolower(), which depends on the locale. */
static int fold(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* The fewest insertions, deletions, changes and swaps of neighbours, ignoring case. */
static int edit_distance(const char *a, int m, const char *b, int n) {
  uint8_t d[COMPARED + 1][COMPARED + 1] = {{0}};
  for (int i = 0; i <= m; i++) d[i][0] = (uint8_t)i;
  for (int j = 0; j <= n; j++) d[0][j] = (uint8_t)j;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++) {
      int64_t least = dgm_min(dgm_min(d[i - 1][j], d[i][j - 1]) + 1,
                              d[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
      if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1]))
        least = dgm_min(least, d[i - 2][j - 2] + 1);
      d[i][j] = (uint8_t)least;
    }
  return d[m][n];
}

void dgm_suggestion_offer(dgm_suggestion *suggestion, const char *name) {
  const int m = (int)strnlen(suggestion->given, COMPARED), n = (int)strnlen(name, COMPARED);
  if (m == 0 || n == 0) return;
  const int distance = edit_distance(suggestion->given, m, name, n);
  const int shorter = (int)dgm_min(m, n), longer = (int)dgm_max(m, n);
  const bool abbreviates =
      shorter >= 2 && edit_distance(suggestion->given, shorter, name, shorter) == 0;
  if (2 * distance > longer && !abbreviates) return;
  if (suggestion->nearest && suggestion->distance <= distance) return;
  suggestion->nearest = name;
  suggestion->distance = distance;
}

const char *dgm_suggest(const char *given, const char *const *names) {
  dgm_suggestion suggestion = {.given = given};
  for (; *names; names++) dgm_suggestion_offer(&suggestion, *names);
  return suggestion.nearest;
}
