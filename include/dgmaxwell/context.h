/** Statuses, messages and the context that holds them. */
#ifndef DGMAXWELL_CONTEXT_H
#define DGMAXWELL_CONTEXT_H

#include <stdint.h>

#define DGM_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dgm_status {
  DGM_OK = 0,
  DGM_ERR_INPUT = 1,    /**< An argument, a file or the problem is wrong. */
  DGM_ERR_MEMORY = 2,   /**< The work does not fit in the memory. */
  DGM_ERR_OUTPUT = 3,   /**< A file could not be written. */
  DGM_ERR_DEVICE = 4,   /**< There is no usable GPU, or it failed. */
  DGM_ERR_STATE = 5,    /**< The handle is NULL, or not ready for this call. */
  DGM_ERR_NUMERICS = 6, /**< The fields grew without bound, or a factorisation failed. */
  DGM_CANCELLED = 7,    /**< The progress callback stopped the stepping, which can go on. */
} dgm_status;

typedef enum dgm_log_level {
  DGM_LOG_NOTE = 0,    /**< A choice that the library made. */
  DGM_LOG_WARNING = 1, /**< Something that may spoil the answer. */
} dgm_log_level;

typedef struct dgm_context dgm_context;

/** Receives one line without a newline, valid during the call. */
typedef void (*dgm_log_fn)(void *user, dgm_log_level level, const char *text);

/** The library's version, as "major.minor.patch". */
DGM_API const char *dgm_version(void);

/** A few words for a status. */
DGM_API const char *dgm_status_text(dgm_status status);

DGM_API dgm_status dgm_context_create(dgm_context **context);
DGM_API void dgm_context_destroy(dgm_context *context);

/** The cause and remedy of the latest failure; valid until the next one. */
DGM_API const char *dgm_context_message(const dgm_context *context);

/** Replace the message, so that a binding's own failures reach its callers in the same way. */
DGM_API dgm_status dgm_context_set_message(dgm_context *context, const char *text);

/** Count from 0, the default, or from 1 in messages and in the element numbers of generated meshes.
 *  Arguments still count from 0: this is for a binding that converts them. */
DGM_API dgm_status dgm_context_set_numbering(dgm_context *context, int first_index);

/** Send notes and warnings to `log`. By default, and with NULL, they are discarded. */
DGM_API dgm_status dgm_context_set_log(dgm_context *context, dgm_log_fn log, void *user);

#ifdef __cplusplus
}
#endif
#endif
