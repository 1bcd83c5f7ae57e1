/* Our own mesh format, as other programs write it and miswrite it. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/io/hdf5.h"
#include "support/mesh_files.h"

static void put(hid_t file, const char *name, hid_t type, hsize_t rows, hsize_t columns,
                const void *data) {
  if (dgm_hdf5_has(file, name)) H5Ldelete(file, name, H5P_DEFAULT);
  assert_true(dgm_hdf5_write_array(file, name, type, columns > 1 ? 2 : 1,
                                   (hsize_t[]){rows, columns}, data));
}

static void set(hid_t file, const char *name, double value) {
  if (H5Aexists(file, name) > 0) H5Adelete(file, name);
  assert_true(dgm_hdf5_set_number(file, ".", name, H5T_NATIVE_DOUBLE, &value));
}

/* Two tetrahedra as Fortran might write them: counted from 1, in odd types, with a padded name. */
static hid_t begin_file(const mesh_fixture *f) {
  const hid_t file = H5Fcreate(f->path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  set(file, "dgmaxwell_mesh", 1);
  set(file, "first_index", 1);
  put(file, "nodes", H5T_NATIVE_FLOAT, 5, 3,
      (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -2});
  put(file, "elements", H5T_NATIVE_DOUBLE, 2, 4, (double[]){1, 2, 3, 4, 1, 2, 3, 5});
  assert_true(dgm_hdf5_write_group(file, "regions") && dgm_hdf5_write_group(file, "surfaces"));
  put(file, "regions/10", H5T_NATIVE_UINT8, 2, 1, (uint8_t[]){2, 1});
  put(file, "regions/9", H5T_NATIVE_INT64, 1, 1, (int64_t[]){2});
  put(file, "surfaces/4", H5T_NATIVE_SHORT, 2, 4, (short[]){3, 2, 1, 1, 1, 2, 5, 5});
  const hid_t padded = H5Tcopy(H5T_FORTRAN_S1);
  H5Tset_size(padded, 12);
  assert_true(dgm_hdf5_set_number(file, "regions/9", "name", padded, "../a b/c    "));
  H5Tclose(padded);
  return file;
}

static dgm_status finish_file(mesh_fixture *f, hid_t file) {
  assert_true(H5Fclose(file) >= 0);
  const dgm_status status = read_mesh_file(f);
  assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL & ~H5F_OBJ_DATATYPE), 0);
  return status;
}

static void any_types_and_either_first_index_are_read(void **state) {
  mesh_fixture *f = *state;
  const hid_t file = begin_file(f);
  set(file, "unit", 1e-3);
  assert_true(dgm_hdf5_write_text(file, "case", "order: 2\n"));
  assert_ok(f->context, finish_file(f, file));
  assert_near(mesh_info(f).volume, 0.5, 1e-15); /* Rounding. */
  assert_true(mesh_info(f).unit == 1e-3);
  assert_string_equal(dgm_mesh_get_case(f->mesh), "order: 2\n");
  assert_int_equal(dgm_mesh_number(f->mesh, 1), 2);
  assert_group(f, DGM_REGION, 0, (dgm_group_info){9, "../a b/c", 1, 0});
  assert_group(f, DGM_REGION, 1, (dgm_group_info){10, "", 2, 0});
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){4, "", 2, 1});
  assert_survives_hdf5(f);
}

static void wrong_arrays_are_refused(void **state) {
  mesh_fixture *f = *state;
  const struct {
    const char *name;
    hsize_t rows, columns;
    double values[15];
    const char *words;
  } faults[] = {
      {"nodes", 3, 5, {0}, "/nodes has the shape [3][5]"},
      {"nodes", 5, 3, {0, 0, 0, NAN}, "node 2 is at"},
      {"elements", 2, 4, {1, 2, 3, 4, 1, 2, 3, 6}, "/elements: row 2 holds the index 6"},
      {"elements", 1, 4, {0, 1, 2, 3}, "first_index"},
      {"elements", 1, 4, {1, 2, 3, 4.5}, "whole numbers"},
      {"elements", 1, 4, {1, 2, 3, NAN}, "whole numbers"},
      {"elements", 1, 4, {1, 2, 3, 4294967300}, "32 bits"},
      {"elements", 1, 3, {1, 2, 3}, "no volume element has 3 nodes"},
      {"element_sizes", 2, 1, {4, 8}, "adds up to"},
      {"element_sizes", 2, 1, {4, -4}, "no volume element has -4 nodes"},
      {"element_numbers", 1, 1, {7}, "one value for each element"},
      {"regions/9", 1, 1, {3}, "/regions/9: row 1 holds the index 3"},
      {"regions/9", 2, 1, {1, 1}, "like a mask or tags"},
      {"unit", 1, 1, {1e-3}, "/unit is a dataset; write it as an attribute"},
      {"regions/air", 1, 1, {1}, "attribute \"name\""},
      {"surfaces/4", 1, 2, {1, 2}, "3 or 4 vertices"},
      {"case", 1, 1, {1}, "/case must be one string"},
  };
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    const hid_t file = begin_file(f);
    put(file, faults[i].name, H5T_NATIVE_DOUBLE, faults[i].rows, faults[i].columns,
        faults[i].values);
    assert_fails(f->context, finish_file(f, file), DGM_ERR_INPUT, faults[i].words);
  }
  const hid_t file = begin_file(f);
  assert_true(dgm_hdf5_set_text(file, ".", "case", "order: 2"));
  assert_fails(f->context, finish_file(f, file), DGM_ERR_INPUT, "write it as the dataset /case");
}

/* Declares nodes and writes none. */
static dgm_status read_declared_nodes(mesh_fixture *f, hsize_t rows, hid_t layout) {
  const hid_t file = begin_file(f), space = H5Screate_simple(2, (hsize_t[]){rows, 3}, NULL);
  H5Ldelete(file, "nodes", H5P_DEFAULT);
  H5Dclose(H5Dcreate2(file, "nodes", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, layout, H5P_DEFAULT));
  H5Sclose(space);
  H5Pclose(layout);
  return finish_file(f, file);
}

static void data_that_the_file_does_not_hold_is_refused(void **state) {
  mesh_fixture *f = *state;
  hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(layout, 2, (hsize_t[]){100, 3});
  assert_fails(f->context, read_declared_nodes(f, 2000000000, layout), DGM_ERR_INPUT,
               "larger than the data");
  layout = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_external(layout, "elsewhere", 0, 120);
  assert_fails(f->context, read_declared_nodes(f, 5, layout), DGM_ERR_INPUT, "other files");
  const hid_t file = begin_file(f);
  H5Lcreate_external("elsewhere", "/", file, "regions/1", H5P_DEFAULT, H5P_DEFAULT);
  assert_fails(f->context, finish_file(f, file), DGM_ERR_INPUT, "/regions/1 is a link");
}

static herr_t count_reports(hid_t stack, void *count) {
  (void)stack;
  return ++*(int *)count;
}

static void foreign_newer_and_cut_files_are_refused_in_silence(void **state) {
  mesh_fixture *f = *state;
  const dgm_hdf5_handler original = dgm_hdf5_silence();
  static int reports;
  H5Eset_auto2(H5E_DEFAULT, count_reports, &reports);
  hid_t file = begin_file(f);
  H5Adelete(file, "dgmaxwell_mesh");
  assert_fails(f->context, finish_file(f, file), DGM_ERR_INPUT, "is no dgmaxwell mesh");
  file = begin_file(f);
  set(file, "dgmaxwell_mesh", 2);
  assert_fails(f->context, finish_file(f, file), DGM_ERR_INPUT, "format version 2");
  assert_int_equal(truncate(f->path, 3000), 0);
  assert_fails(f->context, read_mesh_file(f), DGM_ERR_INPUT, "cut short");
  assert_int_equal(reports, 0);
  H5Fclose(H5I_INVALID_HID); /* The host's handler is back. */
  assert_int_equal(reports, 1);
  dgm_hdf5_restore(original);
}

static void a_failed_write_leaves_the_old_file(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context, finish_file(f, begin_file(f)));
  assert_ok(f->context, dgm_mesh_set_unit(f->mesh, 2));
  assert_fails(f->context, dgm_mesh_write(f->mesh, f->folder), DGM_ERR_OUTPUT, "folder");

  struct rlimit limit; /* It stands in for a full disk. */
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
  const dgm_status status = dgm_mesh_write(f->mesh, f->path);
  setrlimit(RLIMIT_FSIZE, &limit);
  assert_fails(f->context, status, DGM_ERR_OUTPUT, "cannot be written");
  assert_ok(f->context, read_mesh_file(f));
  assert_true(mesh_info(f).unit == 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      MESH_TEST(any_types_and_either_first_index_are_read),
      MESH_TEST(wrong_arrays_are_refused),
      MESH_TEST(data_that_the_file_does_not_hold_is_refused),
      MESH_TEST(foreign_newer_and_cut_files_are_refused_in_silence),
      MESH_TEST(a_failed_write_leaves_the_old_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
