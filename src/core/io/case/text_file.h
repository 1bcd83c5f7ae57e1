/* A case or a table, read whole. */
#ifndef DGM_CASE_TEXT_FILE_H
#define DGM_CASE_TEXT_FILE_H

#include <stdio.h>

#include "core/base/context.h"

enum { DGM_MAX_TEXT_BYTES = 256 << 20 };

/* Text that grows as `stream` is written to. `bytes` is terminated, and yours to free(). */
typedef struct dgm_text {
  char *bytes;
  size_t size;
  FILE *stream;
} dgm_text;

dgm_status dgm_text_read(dgm_context *context, const char *path, dgm_text *text);

dgm_status dgm_text_begin(dgm_context *context, dgm_text *text);

/* Closes the stream, and yields `status` unless memory ran out. On failure it frees the bytes. */
dgm_status dgm_text_end(dgm_context *context, dgm_text *text, dgm_status status);

#endif
