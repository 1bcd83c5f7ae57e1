#include "core/io/case/text_file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/file.h"

static dgm_status fail_memory(dgm_context *context) {
  return dgm_fail(context, DGM_ERR_MEMORY, "there is no memory left for a case's text");
}

dgm_status dgm_text_read(dgm_context *context, const char *path, dgm_text *text) {
  *text = (dgm_text){0};
  struct stat about;
  if (stat(path, &about) == 0 && about.st_size > DGM_MAX_TEXT_BYTES)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "%s: a case or table may have %d MiB at most; check that it is the right file",
                    path, DGM_MAX_TEXT_BYTES >> 20);
  int64_t size;
  DGM_TRY(dgm_read_file(context, path, DGM_MAX_TEXT_BYTES, &text->bytes, &size));
  text->size = (size_t)size;
  return DGM_OK;
}

dgm_status dgm_text_begin(dgm_context *context, dgm_text *text) {
  *text = (dgm_text){0};
  text->stream = open_memstream(&text->bytes, &text->size);
  return text->stream ? DGM_OK : fail_memory(context);
}

dgm_status dgm_text_end(dgm_context *context, dgm_text *text, dgm_status status) {
  const bool failed = ferror(text->stream);
  if ((fclose(text->stream) != 0 || failed || !text->bytes) && status == DGM_OK)
    status = fail_memory(context);
  text->stream = NULL;
  if (status == DGM_OK) return DGM_OK;
  free(text->bytes);
  text->bytes = NULL;
  return status;
}
