#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/io/hdf5.h"
#include "core/io/mesh_hdf5.h"

typedef struct reader {
  dgm_draft *draft;
  dgm_context *context;
  int first_index;
  int32_t *sizes; /* Of the elements of a mixed mesh. */
  int64_t size_count;
  void *scratch;       /* The values of the latest array. */
  dgm_group_kind kind; /* With `tag`, of the group being read. */
  int tag;
  dgm_status status; /* Carried through HDF5's iteration. */
} reader;

static dgm_status wrong_shape(const reader *file, const dgm_hdf5_array *array, const char *wanted) {
  return dgm_fail(file->context, DGM_ERR_INPUT,
                  "%s has the shape [%" PRId64 "][%" PRId64 "], but must have %s", array->path,
                  array->rows, array->columns, wanted);
}

static dgm_status load(reader *file, const dgm_hdf5_array *array, hid_t type) {
  free(file->scratch);
  file->scratch = dgm_allocate(file->context, array->rows * array->columns, H5Tget_size(type));
  if (!file->scratch) return DGM_ERR_MEMORY;
  return dgm_hdf5_read_array(file->context, array, type, file->scratch);
}

/* Leaves them in `scratch`, counted from 0. */
static dgm_status load_indices(reader *file, const dgm_hdf5_array *array, int32_t limit) {
  char row_name[sizeof array->path + 8];
  snprintf(row_name, sizeof row_name, "%s: row", array->path);
  DGM_TRY(load(file, array, H5T_NATIVE_INT32));
  return dgm_draft_copy_indices(file->draft, row_name, 0, array->rows, (int)array->columns,
                                file->scratch, file->first_index, limit, file->scratch);
}

static dgm_status read_nodes(const dgm_hdf5_array *array, void *user) {
  reader *file = user;
  if (array->columns != 3) return wrong_shape(file, array, "a row of 3 coordinates for each node");
  DGM_TRY(dgm_draft_add_nodes(file->draft, array->rows));
  DGM_TRY(
      dgm_hdf5_read_array(file->context, array, H5T_NATIVE_DOUBLE, (void *)file->draft->mesh->xyz));
  return dgm_draft_check_nodes(file->draft, file->first_index);
}

static dgm_status read_sizes(const dgm_hdf5_array *array, void *user) {
  reader *file = user;
  if (array->columns != 1) return wrong_shape(file, array, "one value for each element");
  DGM_TRY(DGM_NEW(file->context, file->sizes, array->rows));
  file->size_count = array->rows;
  return dgm_hdf5_read_array(file->context, array, H5T_NATIVE_INT32, file->sizes);
}

/* No two pairs of shape and order have the same number of nodes. */
static dgm_status add_elements(const reader *file, int64_t count, int64_t size,
                               const int32_t *listed) {
  dgm_shape shape;
  int order;
  if (dgm_shape_of_size(size, &shape, &order)) {
    int32_t *nodes = NULL;
    DGM_TRY(dgm_draft_add_elements(file->draft, shape, order, count, &nodes));
    memcpy(nodes, listed, (size_t)(count * size) * sizeof *nodes);
    return DGM_OK;
  }
  return dgm_fail(file->context, DGM_ERR_INPUT,
                  "/elements: no volume element has %" PRId64
                  " nodes; give a row to each element "
                  "(of 4 nodes for a straight tetrahedron), or one long list and /element_sizes",
                  size);
}

static dgm_status read_elements(const dgm_hdf5_array *array, void *user) {
  reader *file = user;
  if (array->rows == 0) return wrong_shape(file, array, "at least one element");
  DGM_TRY(load_indices(file, array, file->draft->mesh->node_count));
  const int32_t *listed = file->scratch;
  if (!file->sizes) return add_elements(file, array->rows, array->columns, listed);
  int64_t total = 0;
  for (int64_t e = 0; e < file->size_count; e++) total += llabs(file->sizes[e]);
  if (total != array->rows * array->columns)
    return wrong_shape(file, array, "as many values as /element_sizes adds up to");
  for (int64_t e = 0; e < file->size_count; listed += file->sizes[e++])
    DGM_TRY(add_elements(file, 1, file->sizes[e], listed));
  return DGM_OK;
}

static dgm_status read_numbers(const dgm_hdf5_array *array, void *user) {
  reader *file = user;
  if (array->columns != 1 || array->rows != file->draft->mesh->element_count)
    return wrong_shape(file, array, "one value for each element");
  DGM_TRY(load(file, array, H5T_NATIVE_INT64));
  const int64_t *numbers = file->scratch;
  for (int32_t e = 0; e < array->rows; e++)
    DGM_TRY(dgm_draft_number_element(file->draft, e, numbers[e]));
  return DGM_OK;
}

/* A list as long as the mesh that does not name every element is a mask or a column of tags. */
static dgm_status check_not_a_mask(const reader *file, const dgm_hdf5_array *array,
                                   const int32_t *elements) {
  if (array->rows != file->draft->mesh->element_count) return DGM_OK;
  int64_t excess = 0;
  for (int64_t i = 0; i < array->rows; i++) excess += elements[i] - i;
  if (excess == 0) return DGM_OK;
  return dgm_fail(file->context, DGM_ERR_INPUT,
                  "%s has a value for every element, like a mask or tags; list the indices of its "
                  "own elements instead, each once",
                  array->path);
}

static dgm_status read_region(reader *file, const dgm_hdf5_array *array) {
  if (array->columns != 1) return wrong_shape(file, array, "one index for each of its elements");
  DGM_TRY(load_indices(file, array, file->draft->mesh->element_count));
  const int32_t *elements = file->scratch;
  DGM_TRY(check_not_a_mask(file, array, elements));
  for (int64_t i = 0; i < array->rows; i++)
    DGM_TRY(dgm_draft_tag_element(file->draft, file->tag, elements[i]));
  return DGM_OK;
}

static dgm_status read_surface(reader *file, const dgm_hdf5_array *array) {
  if (array->rows > 0 && array->columns != 3 && array->columns != 4)
    return wrong_shape(file, array, "a row of 3 or 4 vertices for each face");
  DGM_TRY(load_indices(file, array, file->draft->mesh->node_count));
  const int32_t *row = file->scratch;
  for (int64_t i = 0; i < array->rows; i++, row += array->columns)
    DGM_TRY(
        dgm_draft_tag_face(file->draft, file->tag, row, row[array->columns - 1] == row[2] ? 3 : 4));
  return DGM_OK;
}

static dgm_status read_group(const dgm_hdf5_array *array, void *user) {
  reader *file = user;
  char *name = NULL;
  DGM_TRY(dgm_hdf5_get_text(file->context, array->id, "name", &name));
  const dgm_status status = dgm_draft_add_group(file->draft, file->kind, file->tag, name);
  free(name);
  DGM_TRY(status);
  return file->kind == DGM_REGION ? read_region(file, array) : read_surface(file, array);
}

static const char *folder_of(dgm_group_kind kind) {
  return kind == DGM_REGION ? "regions" : "surfaces";
}

static herr_t visit_group(hid_t folder, const char *name, const H5L_info_t *link, void *user) {
  (void)link;
  reader *file = user;
  char *end = NULL;
  const long long tag = strtoll(name, &end, 10);
  file->tag = (int)tag;
  if (end == name || *end || tag != file->tag ||
      dgm_draft_has_group(file->draft, file->kind, file->tag))
    file->status = dgm_fail(file->context, DGM_ERR_INPUT,
                            "/%s/%.40s must be called by a number of its own; put the group's name "
                            "in the attribute \"name\"",
                            folder_of(file->kind), name);
  else
    file->status = dgm_hdf5_with_array(file->context, folder, name, read_group, file);
  return file->status != DGM_OK;
}

static dgm_status read_groups(reader *file, hid_t root, dgm_group_kind kind) {
  if (!dgm_hdf5_has(root, folder_of(kind))) return DGM_OK;
  hid_t folder = H5I_INVALID_HID;
  DGM_TRY(dgm_hdf5_open_group(file->context, root, folder_of(kind), &folder));
  file->kind = kind;
  const herr_t result = H5Literate(folder, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_group, file);
  H5Oclose(folder);
  if (result >= 0) return file->status;
  return dgm_fail(file->context, DGM_ERR_INPUT, "/%s is damaged; write the file again",
                  folder_of(kind));
}

static dgm_status read_attributes(reader *file, hid_t root) {
  if (H5Aexists(root, DGM_MESH_MARK) <= 0)
    return dgm_fail(
        file->context, DGM_ERR_INPUT,
        "this HDF5 file is no dgmaxwell mesh: its root lacks the attribute " DGM_MESH_MARK
        "; if it is another program's mesh, " DGM_CONVERSION_HINT);
  double version = 0, first_index = 0, unit = 1;
  DGM_TRY(dgm_hdf5_get_number(file->context, root, DGM_MESH_MARK, &version));
  if (version != DGM_MESH_VERSION)
    return dgm_fail(
        file->context, DGM_ERR_INPUT,
        "the mesh has format version %g, but this dgmaxwell reads version %d; use a newer one",
        version, DGM_MESH_VERSION);
  DGM_TRY(dgm_hdf5_get_number(file->context, root, "first_index", &first_index));
  DGM_TRY(dgm_check_first_index(file->context, first_index));
  file->draft->mesh->first_number = file->first_index = (int)first_index;
  if (H5Aexists(root, "unit") == 0) return DGM_OK;
  DGM_TRY(dgm_hdf5_get_number(file->context, root, "unit", &unit));
  return dgm_mesh_set_unit(file->draft->mesh, unit);
}

/* Optional parts would be passed over in silence if they were in the wrong place. */
static dgm_status check_places(const reader *file, hid_t root) {
  static const char *const attributes[] = {"unit", "first_index"};
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
    if (dgm_hdf5_has(root, attributes[i]) && H5Aexists(root, attributes[i]) == 0)
      return dgm_fail(file->context, DGM_ERR_INPUT,
                      "/%s is a dataset; write it as an attribute of the root", attributes[i]);
  if (H5Aexists(root, "case") <= 0 || dgm_hdf5_has(root, "case")) return DGM_OK;
  return dgm_fail(file->context, DGM_ERR_INPUT,
                  "`case` is an attribute; write it as the dataset /case");
}

static dgm_status read_all(reader *file, hid_t root) {
  DGM_TRY(read_attributes(file, root));
  DGM_TRY(check_places(file, root));
  DGM_TRY(dgm_hdf5_with_array(file->context, root, "nodes", read_nodes, file));
  if (dgm_hdf5_has(root, "element_sizes"))
    DGM_TRY(dgm_hdf5_with_array(file->context, root, "element_sizes", read_sizes, file));
  DGM_TRY(dgm_hdf5_with_array(file->context, root, "elements", read_elements, file));
  if (dgm_hdf5_has(root, "element_numbers"))
    DGM_TRY(dgm_hdf5_with_array(file->context, root, "element_numbers", read_numbers, file));
  DGM_TRY(read_groups(file, root, DGM_REGION));
  DGM_TRY(read_groups(file, root, DGM_SURFACE));
  return dgm_hdf5_read_text(file->context, root, "case", &file->draft->mesh->case_text);
}

dgm_status dgm_read_hdf5_mesh(dgm_draft *draft, const char *path) {
  const dgm_hdf5_handler handler = dgm_hdf5_silence();
  reader file = {.draft = draft, .context = draft->context};
  const hid_t root = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  const dgm_status status =
      root >= 0 ? read_all(&file, root)
                : dgm_fail(draft->context, DGM_ERR_INPUT,
                           "HDF5 cannot open it: it is cut short, damaged, or still open in the "
                           "program that writes it; close it there, or copy or write it again");
  H5Fclose(root);
  dgm_hdf5_restore(handler);
  free(file.sizes);
  free(file.scratch);
  return status;
}
