#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/io/hdf5.h"
#include "core/io/mesh_hdf5.h"

static bool write_indices(hid_t file, const char *name, int64_t rows, int columns,
                          const int32_t *indices) {
  const hsize_t shape[2] = {(hsize_t)rows, (hsize_t)columns};
  return dgm_hdf5_write_array(file, name, H5T_NATIVE_INT32, columns > 1 ? 2 : 1, shape, indices);
}

static bool write_mixed_elements(hid_t file, const dgm_mesh *mesh) {
  int64_t total = 0;
  for (int b = 0; b < mesh->block_count; b++)
    total += (int64_t)mesh->blocks[b].count * mesh->blocks[b].nodes_per_element;
  int32_t *nodes = dgm_allocate(mesh->context, total + mesh->element_count, sizeof *nodes);
  if (!nodes) return false;
  int32_t *sizes = nodes + total, *next = nodes;
  for (int32_t e = 0; e < mesh->element_count; e++) {
    sizes[e] = dgm_mesh_block_of(mesh, e)->nodes_per_element;
    next = mempcpy(next, dgm_mesh_nodes(mesh, e), (size_t)sizes[e] * sizeof *next);
  }
  const bool is_written = write_indices(file, "elements", total, 1, nodes) &&
                          write_indices(file, "element_sizes", mesh->element_count, 1, sizes);
  free(nodes);
  return is_written;
}

static bool write_elements(hid_t file, const dgm_mesh *mesh) {
  if (mesh->block_count > 1) return write_mixed_elements(file, mesh);
  return write_indices(file, "elements", mesh->element_count, mesh->blocks->nodes_per_element,
                       mesh->blocks->nodes);
}

static bool write_numbers(hid_t file, const dgm_mesh *mesh) {
  if (!mesh->element_numbers && mesh->first_number == 0) return true;
  int64_t *numbers = dgm_allocate(mesh->context, mesh->element_count, sizeof *numbers);
  if (!numbers) return false;
  for (int32_t e = 0; e < mesh->element_count; e++) numbers[e] = dgm_mesh_number(mesh, e);
  const hsize_t count = (hsize_t)mesh->element_count;
  const bool is_written =
      dgm_hdf5_write_array(file, "element_numbers", H5T_NATIVE_INT64, 1, &count, numbers);
  free(numbers);
  return is_written;
}

/* Among quadrilaterals, a triangle repeats its last vertex. */
static bool write_faces(hid_t file, const char *path, const dgm_mesh *mesh,
                        const dgm_mesh_group *surface) {
  int32_t *rows = dgm_allocate(mesh->context, 4 * surface->count, sizeof *rows);
  if (!rows) return false;
  int columns = 3;
  for (int64_t i = 0; i < surface->count; i++) {
    int32_t *row = rows + 4 * i;
    if (dgm_mesh_face_vertices(mesh, surface->faces[i].element, surface->faces[i].face, row) == 4)
      columns = 4;
    else
      row[3] = row[2];
  }
  for (int64_t i = 0; i < surface->count && columns == 3; i++)
    memmove(rows + 3 * i, rows + 4 * i, 3 * sizeof *rows);
  const bool is_written = write_indices(file, path, surface->count, columns, rows);
  free(rows);
  return is_written;
}

static bool write_groups(hid_t file, const dgm_mesh *mesh, dgm_group_kind kind) {
  const char *folder = kind == DGM_REGION ? "regions" : "surfaces";
  bool is_written = dgm_hdf5_write_group(file, folder);
  const int count = kind == DGM_REGION ? mesh->region_count : mesh->surface_count;
  for (int g = 0; g < count && is_written; g++) {
    const dgm_mesh_group *group = kind == DGM_REGION ? &mesh->regions[g] : &mesh->surfaces[g];
    char path[32];
    snprintf(path, sizeof path, "%s/%d", folder, group->tag);
    is_written = (kind == DGM_REGION ? write_indices(file, path, group->count, 1, group->elements)
                                     : write_faces(file, path, mesh, group)) &&
                 (!*group->name || dgm_hdf5_set_text(file, path, "name", group->name));
  }
  return is_written;
}

static bool write_all(hid_t file, const void *source) {
  const dgm_mesh *mesh = source;
  const hsize_t shape[2] = {(hsize_t)mesh->node_count, 3};
  return dgm_hdf5_set_number(file, ".", DGM_MESH_MARK, H5T_NATIVE_INT, &(int){DGM_MESH_VERSION}) &&
         dgm_hdf5_set_number(file, ".", "first_index", H5T_NATIVE_INT, &(int){0}) &&
         (mesh->unit == 0 ||
          dgm_hdf5_set_number(file, ".", "unit", H5T_NATIVE_DOUBLE, &mesh->unit)) &&
         dgm_hdf5_write_array(file, "nodes", H5T_NATIVE_DOUBLE, 2, shape,
                              (const void *)mesh->xyz) &&
         write_elements(file, mesh) && write_numbers(file, mesh) &&
         write_groups(file, mesh, DGM_REGION) && write_groups(file, mesh, DGM_SURFACE) &&
         (!mesh->case_text || dgm_hdf5_write_text(file, "case", mesh->case_text));
}

dgm_status dgm_mesh_write(const dgm_mesh *mesh, const char *path) {
  if (!mesh) return DGM_ERR_STATE;
  if (!path || !*path)
    return dgm_fail(mesh->context, DGM_ERR_INPUT, "dgm_mesh_write: the path is null or empty");
  return dgm_hdf5_save(mesh->context, path, write_all, mesh);
}
