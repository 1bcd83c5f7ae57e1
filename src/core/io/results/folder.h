/* The folder of results, and plain files in it. */
#ifndef DGM_RESULTS_FOLDER_H
#define DGM_RESULTS_FOLDER_H

#include <limits.h>

#include "core/io/case/case.h"

typedef struct dgm_folder {
  dgm_context *context;
  char *path; /* Absolute, so that a host may change its directory during a run. */
} dgm_folder;

/* A file that only ever holds whole records. Zeroed, it is closed. */
typedef struct dgm_file {
  dgm_context *context;
  char path[PATH_MAX];
  bool is_open;
  int descriptor;
  off_t size;
} dgm_file;

/* Makes the folder and removes earlier results, unless one may be the user's own file. */
dgm_status dgm_folder_prepare(dgm_context *context, const char *path, bool overwrite,
                              const dgm_case *loaded, dgm_folder *folder);

/* Leaves the starter case of a bare mesh, but never in place of one that may have been edited. */
dgm_status dgm_folder_add_starter(const dgm_folder *folder, const dgm_case *loaded);

/* A new file: it never follows a link or replaces anything. */
dgm_status dgm_file_create(const dgm_folder *folder, const char *name, dgm_file *file);

/* On failure the file is as it was. */
dgm_status dgm_file_append(dgm_file *file, const char *bytes, size_t size);

/* Writes over the old content, which needs no new block of a full disk. */
dgm_status dgm_file_rewrite(dgm_file *file, const char *bytes, size_t size);

dgm_status dgm_file_close(dgm_file *file);

/* DGM_ERR_OUTPUT, for a value of errno. */
dgm_status dgm_fail_to_write(dgm_context *context, const char *path, int error);

#endif
