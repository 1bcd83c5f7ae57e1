#include "core/base/context.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "dgmaxwell/embedding.h"

const char *dgm_version(void) { return DGM_VERSION; }

const char *dgm_status_text(dgm_status status) {
  switch (status) {
    case DGM_OK: return "success";
    case DGM_ERR_INPUT: return "bad input";
    case DGM_ERR_MEMORY: return "not enough memory";
    case DGM_ERR_OUTPUT: return "a file could not be written";
    case DGM_ERR_DEVICE: return "the GPU is missing or failed";
    case DGM_ERR_STATE: return "a handle is null or not ready for this call";
    case DGM_ERR_NUMERICS: return "the computation broke down";
    case DGM_CANCELLED: return "cancelled by the progress callback";
  }
  return "unknown status";
}

dgm_status dgm_context_create(dgm_context **context) {
  if (!context) return DGM_ERR_STATE;
  *context = calloc(1, sizeof **context);
  if (!*context) return DGM_ERR_MEMORY;
  (*context)->device = DGM_CURRENT_DEVICE;
  return DGM_OK;
}

void dgm_context_destroy(dgm_context *context) { free(context); }

const char *dgm_context_message(const dgm_context *context) {
  return context ? context->message : "the context is null: create one with dgm_context_create()";
}

dgm_status dgm_context_set_message(dgm_context *context, const char *text) {
  if (!context) return DGM_ERR_STATE;
  dgm_set_message(context, "%s", text ? text : "");
  return DGM_OK;
}

dgm_status dgm_check_first_index(dgm_context *context, double first_index) {
  if (first_index == 0 || first_index == 1) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "first_index is %g; it must be 0, as in C and Python, or 1, as in Fortran",
                  first_index);
}

dgm_status dgm_context_set_numbering(dgm_context *context, int first_index) {
  if (!context) return DGM_ERR_STATE;
  DGM_TRY(dgm_check_first_index(context, first_index));
  context->first_index = first_index;
  return DGM_OK;
}

dgm_status dgm_context_set_log(dgm_context *context, dgm_log_fn log, void *user) {
  if (!context) return DGM_ERR_STATE;
  context->log = log;
  context->log_user = user;
  return DGM_OK;
}

void dgm_set_message(dgm_context *context, const char *format, ...) {
  char text[sizeof context->message]; /* An argument may be the old message. */
  va_list arguments;
  va_start(arguments, format);
  dgm_format(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(context->message, text, strlen(text) + 1);
}

void dgm_prefix_message(dgm_context *context, const char *where, ...) {
  char text[sizeof context->message];
  va_list arguments;
  va_start(arguments, where);
  dgm_format(text, sizeof text, where, arguments);
  va_end(arguments);
  dgm_set_message(context, "%s: %s", text, context->message);
}

void dgm_log(dgm_context *context, dgm_log_level level, const char *format, ...) {
  if (!context->log) return;
  char text[sizeof context->message];
  va_list arguments;
  va_start(arguments, format);
  dgm_format(text, sizeof text, format, arguments);
  va_end(arguments);
  context->log(context->log_user, level, text);
}

static void *report_if_null(dgm_context *context, void *block, int64_t count, size_t size) {
  if (!block)
    dgm_set_message(context,
                    "cannot allocate %.4g MB of host memory; free some or use a smaller mesh",
                    (double)count * (double)size / 1e6);
  return block;
}

void *dgm_allocate(dgm_context *context, int64_t count, size_t size) {
  return report_if_null(context, calloc(count ? (size_t)count : 1, size), count, size);
}

void *dgm_reallocate(dgm_context *context, void *block, int64_t count, size_t size) {
  return report_if_null(context, reallocarray(block, count ? (size_t)count : 1, size), count, size);
}

char *dgm_copy_text(dgm_context *context, const char *text) {
  return report_if_null(context, strdup(text), (int64_t)strlen(text), 1);
}
