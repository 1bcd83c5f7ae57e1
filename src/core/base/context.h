/* Failing, logging and allocating: all go through the context. */
#ifndef DGM_BASE_CONTEXT_H
#define DGM_BASE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "dgmaxwell/context.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DGM_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Returns early on failure: for functions that own nothing, or whose caller cleans up. */
#define DGM_TRY(call)                    \
  do {                                   \
    const dgm_status tried_ = (call);    \
    if (tried_ != DGM_OK) return tried_; \
  } while (0)

struct dgm_context {
  char message[1024];
  dgm_log_fn log;
  void *log_user;
  int first_index; /* Add it to a caller's index that a message quotes. */
  int device;      /* For new solvers and operators; or DGM_CURRENT_DEVICE. */
};

void dgm_set_message(dgm_context *context, const char *format, ...) DGM_PRINTF(2);

/* Keeps the message and yields the status. A macro, so that analysers see which status. */
#define dgm_fail(context, status, ...) (dgm_set_message(context, __VA_ARGS__), (status))

/* Puts "where: " in front of the message. */
void dgm_prefix_message(dgm_context *context, const char *where, ...) DGM_PRINTF(2);

void dgm_log(dgm_context *context, dgm_log_level level, const char *format, ...) DGM_PRINTF(3);

dgm_status dgm_check_first_index(dgm_context *context, double first_index);

/* Zeroed memory, to release with free(). NULL means DGM_ERR_MEMORY, with the message set. */
void *dgm_allocate(dgm_context *context, int64_t count, size_t size);

/* Like realloc(): the added part is not zeroed, and on failure the old block stays valid. */
void *dgm_reallocate(dgm_context *context, void *block, int64_t count, size_t size);

char *dgm_copy_text(dgm_context *context, const char *text);

/* Sets `pointer` to `count` zeroed items and yields a status: DGM_TRY(DGM_NEW(context, p, n)). */
#define DGM_NEW(context, pointer, count)                                                      \
  (((pointer) = (__typeof__(pointer))dgm_allocate(context, count, sizeof *(pointer))) != NULL \
       ? DGM_OK                                                                               \
       : DGM_ERR_MEMORY)

#ifdef __cplusplus
}
#endif
#endif
