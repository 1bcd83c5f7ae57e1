#include "core/base/text.h"

#include <locale.h>
#include <stdlib.h>

double dgm_parse_number(const char *text, const char **end) {
  *end = text;
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* Built in, so it costs nothing. */
  if (!plain) return 0;
  char *stop = NULL;
  const double value = strtod_l(text, &stop, plain);
  freelocale(plain);
  *end = stop;
  return value;
}
