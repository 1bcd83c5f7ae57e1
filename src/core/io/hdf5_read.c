#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/io/hdf5.h"

enum { PATH_SIZE = sizeof((dgm_hdf5_array *)0)->path };

/* Deflate packs no tighter than this. */
static const double best_compression = 1100;

static void path_of(hid_t parent, const char *name, char path[PATH_SIZE]) {
  char above[PATH_SIZE / 2] = "";
  H5Iget_name(parent, above, sizeof above);
  snprintf(path, PATH_SIZE, "%s/%.40s", strcmp(above, "/") == 0 ? "" : above, name);
}

static dgm_status refuse(dgm_context *context, hid_t parent, const char *name, const char *fault) {
  char path[PATH_SIZE];
  path_of(parent, name, path);
  return dgm_fail(context, DGM_ERR_INPUT, "%s %s", path, fault);
}

bool dgm_hdf5_has(hid_t parent, const char *name) {
  return H5Lexists(parent, name, H5P_DEFAULT) != 0; /* If HDF5 cannot tell, opening will say so. */
}

static dgm_status open_child(dgm_context *context, hid_t parent, const char *name, H5I_type_t kind,
                             hid_t *child) {
  H5L_info_t link;
  if (H5Lget_info(parent, name, &link, H5P_DEFAULT) < 0)
    return refuse(context, parent, name, "is missing or damaged; write the file again");
  if (link.type != H5L_TYPE_HARD)
    return refuse(context, parent, name, "is a link to elsewhere; store the data itself there");
  *child = H5Oopen(parent, name, H5P_DEFAULT);
  if (*child < 0)
    return refuse(context, parent, name,
                  "is damaged, or needs an HDF5 library newer than " H5_VERSION
                  "; write the file again (in h5py, without libver)");
  if (H5Iget_type(*child) == kind) return DGM_OK;
  H5Oclose(*child);
  return refuse(context, parent, name, kind == H5I_GROUP ? "must be a group" : "must be a dataset");
}

dgm_status dgm_hdf5_open_group(dgm_context *context, hid_t parent, const char *name, hid_t *group) {
  return open_child(context, parent, name, H5I_GROUP, group);
}

static bool has_all_chunks(hid_t dataset, hid_t layout, hid_t space) {
  hsize_t shape[H5S_MAX_RANK], chunk[H5S_MAX_RANK], stored = 0, wanted = 1;
  const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
  if (H5Pget_chunk(layout, H5S_MAX_RANK, chunk) != rank) return false;
  for (int d = 0; d < rank; d++) wanted *= chunk[d] ? (shape[d] + chunk[d] - 1) / chunk[d] : 0;
  return H5Dget_num_chunks(dataset, space, &stored) >= 0 && stored >= wanted;
}

/* What is wrong with the way that a dataset is stored, or NULL. */
static const char *storage_fault(hid_t dataset, hid_t layout) {
  if (H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) != 0)
    return "keeps its data in other files; store the data itself there";
  const hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
  const hid_t file = H5Iget_file_id(dataset);
  hsize_t shape[H5S_MAX_RANK], file_size = 0;
  H5Fget_filesize(file, &file_size);
  double bytes = (double)H5Tget_size(type);
  for (int d = H5Sget_simple_extent_dims(space, shape, NULL); d > 0; d--) bytes *= shape[d - 1];
  const hsize_t stored = H5Dget_storage_size(dataset);
  const double most = (double)stored * (H5Pget_nfilters(layout) > 0 ? best_compression : 1);
  const bool is_whole =
      stored <= file_size && bytes <= most &&
      (!stored || H5Pget_layout(layout) != H5D_CHUNKED || has_all_chunks(dataset, layout, space));
  H5Fclose(file);
  H5Tclose(type);
  H5Sclose(space);
  return is_whole ? NULL : "has a shape larger than the data stored in it; write all of its values";
}

static dgm_status open_dataset(dgm_context *context, hid_t parent, const char *name,
                               hid_t *dataset) {
  DGM_TRY(open_child(context, parent, name, H5I_DATASET, dataset));
  const hid_t layout = H5Dget_create_plist(*dataset);
  const char *fault = storage_fault(*dataset, layout);
  H5Pclose(layout);
  if (!fault) return DGM_OK;
  H5Oclose(*dataset);
  return refuse(context, parent, name, fault);
}

static bool is_number(hid_t type) {
  return H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT;
}

dgm_status dgm_hdf5_with_array(dgm_context *context, hid_t parent, const char *name,
                               dgm_status (*read)(const dgm_hdf5_array *array, void *user),
                               void *user) {
  dgm_hdf5_array array = {0};
  DGM_TRY(open_dataset(context, parent, name, &array.id));
  const hid_t space = H5Dget_space(array.id), type = H5Dget_type(array.id);
  hsize_t shape[H5S_MAX_RANK] = {0, 1};
  array.rank = H5Sget_simple_extent_dims(space, shape, NULL);
  array.rows = (int64_t)shape[0];
  array.columns = (int64_t)shape[1];
  path_of(parent, name, array.path);
  const bool is_array = is_number(type) && (array.rank == 1 || array.rank == 2) &&
                        array.rows >= 0 && array.columns > 0;
  H5Tclose(type);
  H5Sclose(space);
  const dgm_status status =
      is_array ? read(&array, user)
               : refuse(context, parent, name, "must be an array of numbers, in 1 or 2 dimensions");
  H5Oclose(array.id);
  return status;
}

static H5T_conv_ret_t stop_at_misfit(H5T_conv_except_t exception, hid_t from, hid_t to,
                                     void *source, void *target, void *has_misfit) {
  (void)from, (void)to, (void)source, (void)target;
  if (exception == H5T_CONV_EXCEPT_PRECISION) return H5T_CONV_UNHANDLED;
  *(bool *)has_misfit = true;
  return H5T_CONV_ABORT;
}

dgm_status dgm_hdf5_read_array(dgm_context *context, const dgm_hdf5_array *array, hid_t type,
                               void *data) {
  if (array->rows == 0) return DGM_OK;
  bool has_misfit = false;
  const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
  if (H5Tget_class(type) == H5T_INTEGER) H5Pset_type_conv_cb(transfer, stop_at_misfit, &has_misfit);
  const bool is_read = H5Dread(array->id, type, H5S_ALL, H5S_ALL, transfer, data) >= 0;
  H5Pclose(transfer);
  if (is_read) return DGM_OK;
  if (has_misfit)
    return dgm_fail(context, DGM_ERR_INPUT, "%s must hold whole numbers that fit in %d bits",
                    array->path, 8 * (int)H5Tget_size(type));
  return dgm_fail(context, DGM_ERR_INPUT,
                  "%s is damaged, or compressed by a filter that is not installed; write it again, "
                  "plain or with gzip",
                  array->path);
}

/* A dataset or an attribute that should hold one value. */
typedef struct single {
  hid_t id, type;
  bool is_attribute, is_single;
} single;

static single single_of(hid_t id, bool is_attribute) {
  const hid_t space = is_attribute ? H5Aget_space(id) : H5Dget_space(id);
  const single item = {id, is_attribute ? H5Aget_type(id) : H5Dget_type(id), is_attribute,
                       H5Sget_simple_extent_npoints(space) == 1};
  H5Sclose(space);
  return item;
}

static bool read_single(single item, hid_t type, void *value) {
  if (!item.is_single) return false;
  return (item.is_attribute ? H5Aread(item.id, type, value)
                            : H5Dread(item.id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, value)) >= 0;
}

static void close_single(single item) {
  H5Tclose(item.type);
  (item.is_attribute ? H5Aclose : H5Dclose)(item.id);
}

/* NULL if it is no text. Fortran pads strings of fixed length with spaces. */
static char *text_of(dgm_context *context, single item) {
  if (H5Tget_class(item.type) != H5T_STRING) return NULL;
  if (H5Tis_variable_str(item.type) > 0) {
    char *stored = NULL;
    if (!read_single(item, item.type, (void *)&stored)) return NULL;
    char *text = dgm_copy_text(context, stored ? stored : "");
    H5free_memory(stored);
    return text;
  }
  char *text = dgm_allocate(context, (int64_t)H5Tget_size(item.type) + 1, 1);
  if (!text || !read_single(item, item.type, text)) {
    free(text);
    return NULL;
  }
  for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--) text[end - 1] = '\0';
  return text;
}

dgm_status dgm_hdf5_read_text(dgm_context *context, hid_t parent, const char *name, char **text) {
  *text = NULL;
  if (!dgm_hdf5_has(parent, name)) return DGM_OK;
  hid_t dataset = H5I_INVALID_HID;
  DGM_TRY(open_dataset(context, parent, name, &dataset));
  const single item = single_of(dataset, false);
  *text = text_of(context, item);
  close_single(item);
  return *text ? DGM_OK : refuse(context, parent, name, "must be one string");
}

dgm_status dgm_hdf5_get_text(dgm_context *context, hid_t object, const char *name, char **text) {
  *text = NULL;
  if (H5Aexists(object, name) == 0) return DGM_OK;
  const single item = single_of(H5Aopen(object, name, H5P_DEFAULT), true);
  *text = text_of(context, item);
  close_single(item);
  return *text ? DGM_OK : refuse(context, object, name, "(an attribute) must be one string");
}

dgm_status dgm_hdf5_get_number(dgm_context *context, hid_t object, const char *name,
                               double *value) {
  if (H5Aexists(object, name) == 0) return DGM_OK;
  const single item = single_of(H5Aopen(object, name, H5P_DEFAULT), true);
  const bool is_read = is_number(item.type) && read_single(item, H5T_NATIVE_DOUBLE, value);
  close_single(item);
  return is_read ? DGM_OK : refuse(context, object, name, "(an attribute) must be one number");
}
