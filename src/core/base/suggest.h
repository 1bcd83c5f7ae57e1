/* The valid name that is nearest to a wrong one, for "did you mean". */
#ifndef DGM_BASE_SUGGEST_H
#define DGM_BASE_SUGGEST_H

/* Start as {.given = name}, then offer every valid name. */
typedef struct dgm_suggestion {
  const char *given;
  const char *nearest; /* Borrowed; NULL while no name is near enough to be what was meant. */
  int distance;
} dgm_suggestion;

void dgm_suggestion_offer(dgm_suggestion *suggestion, const char *name);

/* The nearest in a list that ends with NULL, or NULL if none is near. */
const char *dgm_suggest(const char *given, const char *const *names);

#endif
