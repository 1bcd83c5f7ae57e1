/* Writing and reading HDF5 files without a word on the host's terminal. */
#ifndef DGM_IO_HDF5_H
#define DGM_IO_HDF5_H

#include <hdf5.h>

#include "core/base/context.h"

/* The host's way of reporting HDF5 errors, set aside while we call the library. */
typedef struct dgm_hdf5_handler {
  H5E_auto2_t report;
  void *data;
  bool is_saved;
} dgm_hdf5_handler;

dgm_hdf5_handler dgm_hdf5_silence(void);
void dgm_hdf5_restore(dgm_hdf5_handler handler);

/* Writing. These return false on failure. `object` is a path from `parent`, or "." for itself. */

/* Has `write` fill a file in memory, silently, and then replaces `path` by it in one step. */
dgm_status dgm_hdf5_save(dgm_context *context, const char *path,
                         bool (*write)(hid_t file, const void *source), const void *source);

bool dgm_hdf5_write_group(hid_t parent, const char *name);

/* `type` is that of the data in memory, such as H5T_NATIVE_DOUBLE. */
bool dgm_hdf5_write_array(hid_t parent, const char *name, hid_t type, int rank,
                          const hsize_t *shape, const void *data);

bool dgm_hdf5_write_text(hid_t parent, const char *name, const char *text);

bool dgm_hdf5_set_number(hid_t parent, const char *object, const char *name, hid_t type,
                         const void *value);

bool dgm_hdf5_set_text(hid_t parent, const char *object, const char *name, const char *text);

bool dgm_hdf5_set_texts(hid_t parent, const char *object, const char *name, int64_t count,
                        const char *const *texts);

/* Reading files that may lie. Links to elsewhere are refused, and so is data that the file does not
 * hold itself. Messages name the object but not the file. `name` is that of a direct child. */

/* A dataset of numbers, of one or two dimensions. */
typedef struct dgm_hdf5_array {
  hid_t id;
  int rank;
  int64_t rows, columns; /* With one dimension there is one column. */
  char path[96];
} dgm_hdf5_array;

bool dgm_hdf5_has(hid_t parent, const char *name);

/* Close it with H5Oclose(). */
dgm_status dgm_hdf5_open_group(dgm_context *context, hid_t parent, const char *name, hid_t *group);

/* Opens the array, has `read` take what it wants from it, and closes it. */
dgm_status dgm_hdf5_with_array(dgm_context *context, hid_t parent, const char *name,
                               dgm_status (*read)(const dgm_hdf5_array *array, void *user),
                               void *user);

/* Converts from any type of number, and fails where an integer `type` cannot hold a value. */
dgm_status dgm_hdf5_read_array(dgm_context *context, const dgm_hdf5_array *array, hid_t type,
                               void *data);

/* The caller frees `*text`. It is NULL if there is no such dataset. */
dgm_status dgm_hdf5_read_text(dgm_context *context, hid_t parent, const char *name, char **text);

/* Leaves `*value` alone if there is no such attribute. */
dgm_status dgm_hdf5_get_number(dgm_context *context, hid_t object, const char *name, double *value);

/* The caller frees `*text`. It is NULL if there is no such attribute. */
dgm_status dgm_hdf5_get_text(dgm_context *context, hid_t object, const char *name, char **text);

#endif
