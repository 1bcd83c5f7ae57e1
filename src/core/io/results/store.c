/* HDF5 cannot close a file once a write to it has failed, and may then crash the host at exit. So
 * the room for each change is taken from the disk before HDF5 is asked to make it. */
#include "core/io/results/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/numbers.h"
#include "core/io/hdf5.h"

enum {
  FORMAT_VERSION = 1,
  CHUNK_VALUES = 2048,
  BYTES_PER_LABEL = 400,   /* A name, a unit and their places in the heap. */
  MARGIN_BYTES = 64 << 10, /* For headers and indices; it is also kept for the last summary. */
};

typedef struct change {
  bool (*make)(dgm_store *store, const struct change *change);
  int64_t bytes;
  const char *name;
  const void *data;
  int64_t count;
} change;

static int reserve(const dgm_store *store, int64_t bytes) {
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(store->file.descriptor, store->file.size, bytes);
  return error;
}

static dgm_status apply(dgm_store *store, change c) {
  const int error = reserve(store, c.bytes + c.bytes / 16 + MARGIN_BYTES);
  if (error) return dgm_fail_to_write(store->file.context, store->file.path, error);
  const dgm_hdf5_handler handler = dgm_hdf5_silence();
  hsize_t size = 0;
  const bool is_made = c.make(store, &c) && H5Fflush(store->id, H5F_SCOPE_LOCAL) >= 0 &&
                       H5Fget_filesize(store->id, &size) >= 0;
  dgm_hdf5_restore(handler);
  if (!is_made) return dgm_fail_to_write(store->file.context, store->file.path, EIO);
  store->file.size = (off_t)size;
  reserve(store, MARGIN_BYTES); /* Flushing gave it back. If it is gone, the next change says so. */
  return DGM_OK;
}

static bool create_file(dgm_store *store, const change *unused) {
  (void)unused;
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18); /* Attributes of any size. */
#if H5_VERSION_GE(1, 10, 7)
  H5Pset_file_locking(access, false, true); /* Clusters' file systems often have no locks. */
#endif
  store->id = H5Fcreate(store->file.path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  H5Pclose(access);
  const int version = FORMAT_VERSION;
  return store->id > 0 && dgm_hdf5_set_text(store->id, ".", "format", "dgmaxwell-results") &&
         dgm_hdf5_set_number(store->id, ".", "format_version", H5T_NATIVE_INT, &version);
}

dgm_status dgm_store_open(const dgm_folder *folder, dgm_store *store) {
  *store = (dgm_store){0};
  DGM_TRY(dgm_file_create(folder, "results.h5", &store->file));
  const dgm_status status = apply(store, (change){.make = create_file});
  if (status != DGM_OK) unlink(store->file.path);
  return status;
}

dgm_status dgm_store_close(dgm_store *store) {
  int error = 0;
  if (store->id > 0) {
    const dgm_hdf5_handler handler = dgm_hdf5_silence();
    if (H5Fclose(store->id) < 0) error = EIO;
    dgm_hdf5_restore(handler);
    store->id = 0;
    if (!error && ftruncate(store->file.descriptor, store->file.size) != 0) error = errno;
  }
  DGM_TRY(dgm_file_close(&store->file));
  return error ? dgm_fail_to_write(store->file.context, store->file.path, error) : DGM_OK;
}

static bool write_text(dgm_store *store, const change *c) {
  return dgm_hdf5_write_text(store->id, c->name, c->data);
}

dgm_status dgm_store_add_text(dgm_store *store, const char *name, const char *text) {
  return apply(store, (change){write_text, (int64_t)strlen(text), name, text, 0});
}

static bool create_table(dgm_store *store, const change *c) {
  const dgm_columns *columns = c->data;
  const hsize_t width = (hsize_t)columns->count;
  const hsize_t chunk[2] = {(hsize_t)dgm_max(1, CHUNK_VALUES / columns->count), width};
  const hid_t space = H5Screate_simple(2, (hsize_t[]){0, width}, (hsize_t[]){H5S_UNLIMITED, width});
  const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(layout, 2, chunk);
  const hid_t table =
      H5Dcreate2(store->id, c->name, H5T_IEEE_F64LE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
  H5Pclose(layout);
  H5Sclose(space);
  return H5Dclose(table) >= 0 &&
         dgm_hdf5_set_texts(store->id, c->name, "columns", columns->count, columns->names) &&
         dgm_hdf5_set_texts(store->id, c->name, "units", columns->count, columns->units);
}

dgm_status dgm_store_add_table(dgm_store *store, const char *name, dgm_columns columns) {
  return apply(store, (change){create_table, BYTES_PER_LABEL * columns.count, name, &columns, 0});
}

static bool append_rows(dgm_store *store, const change *c) {
  const hid_t table = H5Dopen2(store->id, c->name, H5P_DEFAULT);
  hid_t place = H5Dget_space(table);
  hsize_t old[2] = {0};
  bool ok = H5Sget_simple_extent_dims(place, old, NULL) == 2;
  H5Sclose(place);
  const hsize_t added[2] = {(hsize_t)c->count, old[1]};
  ok = ok && H5Dset_extent(table, (hsize_t[]){old[0] + added[0], old[1]}) >= 0;
  place = H5Dget_space(table);
  const hid_t rows = H5Screate_simple(2, added, NULL);
  ok = ok &&
       H5Sselect_hyperslab(place, H5S_SELECT_SET, (hsize_t[]){old[0], 0}, NULL, added, NULL) >= 0 &&
       H5Dwrite(table, H5T_NATIVE_DOUBLE, rows, place, H5P_DEFAULT, c->data) >= 0;
  H5Sclose(rows);
  H5Sclose(place);
  return H5Dclose(table) >= 0 && ok;
}

dgm_status dgm_store_append(dgm_store *store, const char *name, int64_t count, int64_t width,
                            const double *rows) {
  const int64_t bytes = (count * width + CHUNK_VALUES) * (int64_t)sizeof *rows;
  return apply(store, (change){append_rows, bytes, name, rows, count});
}

static bool set_fact(hid_t file, const dgm_fact *fact) {
  if (H5Aexists(file, fact->name) > 0 && H5Adelete(file, fact->name) < 0) return false;
  if (fact->type == DGM_FACT_TEXT) return dgm_hdf5_set_text(file, ".", fact->name, fact->text);
  return fact->type == DGM_FACT_COUNT
             ? dgm_hdf5_set_number(file, ".", fact->name, H5T_NATIVE_INT64, &fact->count)
             : dgm_hdf5_set_number(file, ".", fact->name, H5T_NATIVE_DOUBLE, &fact->real);
}

static bool set_facts(dgm_store *store, const change *c) {
  for (const dgm_fact *fact = c->data; fact->name; fact++)
    if (!set_fact(store->id, fact)) return false;
  return true;
}

dgm_status dgm_store_set_summary(dgm_store *store, const dgm_summary *summary) {
  return apply(store, (change){.make = set_facts, .data = summary->facts});
}
