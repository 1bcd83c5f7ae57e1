#include "core/base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/numbers.h"

static dgm_status cannot_read(dgm_context *context, const char *path, const char *cause) {
  return dgm_fail(context, DGM_ERR_INPUT, "%s: cannot be read: %s; check the path", path, cause);
}

dgm_status dgm_read_file(dgm_context *context, const char *path, int64_t limit, char **bytes,
                         int64_t *size) {
  *bytes = NULL;
  struct stat facts;
  if (stat(path, &facts) != 0) return cannot_read(context, path, strerror(errno));
  if (!S_ISREG(facts.st_mode))
    return cannot_read(context, path,
                       S_ISDIR(facts.st_mode) ? "it is a folder" : "it is not a regular file");
  FILE *file = fopen(path, "rbe");
  if (!file) return cannot_read(context, path, strerror(errno));
  *size = dgm_min(facts.st_size, limit);
  dgm_status status = DGM_NEW(context, *bytes, *size + 1);
  if (status == DGM_OK && fread(*bytes, 1, (size_t)*size, file) != (size_t)*size) {
    status = cannot_read(context, path, "it ended early");
    free(*bytes);
    *bytes = NULL;
  }
  fclose(file);
  return status;
}

/* Returns 0, or the number of the error. */
static int write_and_rename(const char *path, const void *bytes, size_t size) {
  char temporary[PATH_MAX + 32];
  snprintf(temporary, sizeof temporary, "%s.%d.part", path, (int)gettid());
  FILE *file = fopen(temporary, "wbe");
  if (!file) return errno;
  int error = 0;
  if (fwrite(bytes, 1, size, file) != size || fflush(file) != 0 || fsync(fileno(file)) != 0)
    error = errno;
  if (fclose(file) != 0 && !error) error = errno;
  if (!error && rename(temporary, path) != 0) error = errno;
  if (error) remove(temporary);
  return error;
}

dgm_status dgm_replace_file(dgm_context *context, const char *path, const void *bytes,
                            int64_t size) {
  struct stat facts;
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
    return dgm_fail(context, DGM_ERR_OUTPUT, "%s: is a folder or a device; give the name of a file",
                    path);
  char target[PATH_MAX]; /* A symbolic link stays one. */
  const int error = write_and_rename(realpath(path, target) ? target : path, bytes, (size_t)size);
  if (!error) return DGM_OK;
  return dgm_fail(context, DGM_ERR_OUTPUT,
                  "%s: cannot be written: %s; check the folder, its permissions and its free space",
                  path, strerror(error));
}
