#include "core/base/text.h"

#include <locale.h>
#include <stdio.h>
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

void dgm_format(char *text, size_t size, const char *format, va_list arguments) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t hosts = uselocale(plain); /* For this thread only; a null locale changes nothing. */
  vsnprintf(text, size, format, arguments);
  uselocale(hosts);
  if (plain) freelocale(plain);
}
