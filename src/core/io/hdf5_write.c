#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/io/hdf5.h"

dgm_hdf5_handler dgm_hdf5_silence(void) {
  dgm_hdf5_handler handler = {0};
  handler.is_saved = H5Eget_auto2(H5E_DEFAULT, &handler.report, &handler.data) >= 0;
  if (handler.is_saved) H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  return handler;
}

void dgm_hdf5_restore(dgm_hdf5_handler handler) {
  if (handler.is_saved) H5Eset_auto2(H5E_DEFAULT, handler.report, handler.data);
}

/* HDF5 cannot close a file whose disk has filled up, and may then crash when the host exits. So it
 * never touches the disk. */
static hid_t create_in_memory(const void *unique) {
  char name[64];
  snprintf(name, sizeof name, "dgmaxwell-image-%p", unique);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_core(access, 1 << 20, false);
  const hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  H5Pclose(access);
  return file;
}

dgm_status dgm_hdf5_save(dgm_context *context, const char *path,
                         bool (*write)(hid_t file, const void *source), const void *source) {
  const dgm_hdf5_handler handler = dgm_hdf5_silence();
  const hid_t file = create_in_memory(&handler);
  const bool is_filled = file >= 0 && write(file, source) && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0;
  const ssize_t size = is_filled ? H5Fget_file_image(file, NULL, 0) : -1;
  char *image = size > 0 ? dgm_allocate(context, size, 1) : NULL;
  const bool is_copied = image && H5Fget_file_image(file, image, (size_t)size) == size;
  H5Fclose(file);
  dgm_hdf5_restore(handler);
  const dgm_status status =
      is_copied ? dgm_replace_file(context, path, image, size)
                : dgm_fail(context, DGM_ERR_OUTPUT,
                           "%s: HDF5 could not assemble the file; free some memory", path);
  free(image);
  return status;
}

bool dgm_hdf5_write_group(hid_t parent, const char *name) {
  return H5Gclose(H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)) >= 0;
}

bool dgm_hdf5_write_array(hid_t parent, const char *name, hid_t type, int rank,
                          const hsize_t *shape, const void *data) {
  const hid_t space = H5Screate_simple(rank, shape, NULL);
  const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(layout, false); /* The same data give the same bytes. */
  const hid_t dataset = H5Dcreate2(parent, name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT);
  const bool is_written = H5Sget_simple_extent_npoints(space) == 0 ||
                          H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0;
  H5Pclose(layout);
  H5Sclose(space);
  return H5Dclose(dataset) >= 0 && is_written;
}

static hid_t create_text_type(void) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

bool dgm_hdf5_write_text(hid_t parent, const char *name, const char *text) {
  const hid_t type = create_text_type();
  const bool is_written = dgm_hdf5_write_array(parent, name, type, 0, NULL, (const void *)&text);
  H5Tclose(type);
  return is_written;
}

/* It closes `space`. */
static bool set_attribute(hid_t parent, const char *object, const char *name, hid_t type,
                          hid_t space, const void *value) {
  const hid_t attribute =
      H5Acreate_by_name(parent, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  const bool is_written = H5Awrite(attribute, type, value) >= 0;
  H5Sclose(space);
  return H5Aclose(attribute) >= 0 && is_written;
}

bool dgm_hdf5_set_number(hid_t parent, const char *object, const char *name, hid_t type,
                         const void *value) {
  return set_attribute(parent, object, name, type, H5Screate(H5S_SCALAR), value);
}

bool dgm_hdf5_set_texts(hid_t parent, const char *object, const char *name, int64_t count,
                        const char *const *texts) {
  const hid_t type = create_text_type();
  const hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)count}, NULL);
  const bool is_written = set_attribute(parent, object, name, type, space, (const void *)texts);
  H5Tclose(type);
  return is_written;
}

bool dgm_hdf5_set_text(hid_t parent, const char *object, const char *name, const char *text) {
  const hid_t type = create_text_type();
  const bool is_written = dgm_hdf5_set_number(parent, object, name, type, (const void *)&text);
  H5Tclose(type);
  return is_written;
}
