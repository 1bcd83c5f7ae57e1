/* Reading and writing text as the "C" locale does, whichever locale the host has chosen. */
#ifndef DGM_BASE_TEXT_H
#define DGM_BASE_TEXT_H

#include <stdarg.h>
#include <stddef.h>

/* As strtod(): `*end` is set past the number, or to `text` if there is none. */
double dgm_parse_number(const char *text, const char **end);

/* As vsnprintf(). */
void dgm_format(char *text, size_t size, const char *format, va_list arguments);

#endif
