/* Whole files, read into memory or replaced in one step. */
#ifndef DGM_BASE_FILE_H
#define DGM_BASE_FILE_H

#include "core/base/context.h"

/* Reads at most `limit` bytes of a regular file and puts a NUL after them. The caller frees
 * `*bytes`, which is NULL after a failure. Messages name the file. */
dgm_status dgm_read_file(dgm_context *context, const char *path, int64_t limit, char **bytes,
                         int64_t *size);

/* Writes beside `path`, then renames: on failure, an existing file is left as it was. */
dgm_status dgm_replace_file(dgm_context *context, const char *path, const void *bytes,
                            int64_t size);

#endif
