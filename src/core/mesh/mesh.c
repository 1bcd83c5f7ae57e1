/* Questions to a finished mesh. */
#include "core/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/mesh/geometry.h"
#include "core/mesh/tree.h"

static void destroy_groups(dgm_mesh_group *groups, int count) {
  for (int g = 0; g < count; g++) {
    free(groups[g].name);
    free(groups[g].elements);
    free(groups[g].faces);
  }
  free(groups);
}

void dgm_mesh_destroy(dgm_mesh *mesh) {
  if (!mesh) return;
  for (int b = 0; b < mesh->block_count; b++) {
    free(mesh->blocks[b].nodes);
    free(mesh->blocks[b].links);
  }
  destroy_groups(mesh->regions, mesh->region_count);
  destroy_groups(mesh->surfaces, mesh->surface_count);
  dgm_element_tree_destroy(mesh->tree);
  free(mesh->blocks);
  free((void *)mesh->xyz);
  free(mesh->element_numbers);
  free(mesh->case_text);
  for (int order = 0; order <= DGM_MAX_GEOMETRY_ORDER; order++) free(mesh->pyramid_weights[order]);
  free(mesh);
}

dgm_status dgm_mesh_set_unit(dgm_mesh *mesh, double metres) {
  if (!mesh) return DGM_ERR_STATE;
  if (!(metres > 0 && isfinite(metres)))
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "the mesh's unit is %g; give a positive length in metres, such as 1e-3 for mm",
                    metres);
  mesh->unit = metres;
  return DGM_OK;
}

dgm_status dgm_mesh_set_case(dgm_mesh *mesh, const char *text) {
  if (!mesh) return DGM_ERR_STATE;
  char *copy = text ? dgm_copy_text(mesh->context, text) : NULL;
  if (text && !copy) return DGM_ERR_MEMORY;
  free(mesh->case_text);
  mesh->case_text = copy;
  return DGM_OK;
}

const char *dgm_mesh_get_case(const dgm_mesh *mesh) { return mesh ? mesh->case_text : NULL; }

dgm_status dgm_mesh_get_info(const dgm_mesh *mesh, dgm_mesh_info *info) {
  if (!mesh) return DGM_ERR_STATE;
  if (!info) return dgm_fail(mesh->context, DGM_ERR_INPUT, "dgm_mesh_get_info: info is null");
  *info = (dgm_mesh_info){.nodes = mesh->node_count,
                          .regions = mesh->region_count,
                          .surfaces = mesh->surface_count,
                          .unit = mesh->unit,
                          .volume = mesh->volume};
  for (int b = 0; b < mesh->block_count; b++) {
    const dgm_mesh_block *block = &mesh->blocks[b];
    info->elements[block->shape] += block->count;
    info->geometry_order = (int)dgm_max(info->geometry_order, block->order);
    for (int64_t i = 0; i < (int64_t)block->count * block->faces_per_element; i++)
      info->exterior_faces += block->links[i].element == DGM_NO_ELEMENT;
  }
  memcpy(info->min, mesh->min, sizeof info->min);
  memcpy(info->max, mesh->max, sizeof info->max);
  return DGM_OK;
}

dgm_status dgm_mesh_get_group(const dgm_mesh *mesh, dgm_group_kind kind, int index,
                              dgm_group_info *group) {
  if (!mesh) return DGM_ERR_STATE;
  if (!group) return dgm_fail(mesh->context, DGM_ERR_INPUT, "dgm_mesh_get_group: group is null");
  if (kind != DGM_REGION && kind != DGM_SURFACE)
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "%d is no kind of group; use DGM_REGION or DGM_SURFACE", (int)kind);
  const int count = kind == DGM_REGION ? mesh->region_count : mesh->surface_count;
  if (index < 0 || index >= count)
    return dgm_fail(mesh->context, DGM_ERR_INPUT, "there is no %s at index %lld: the mesh has %d",
                    kind == DGM_REGION ? "region" : "surface",
                    (long long)index + mesh->context->first_index, count);
  const dgm_mesh_group *found = &(kind == DGM_REGION ? mesh->regions : mesh->surfaces)[index];
  *group = (dgm_group_info){.tag = found->tag, .name = found->name, .members = found->count};
  for (int64_t i = 0; kind == DGM_SURFACE && i < found->count; i++) {
    const dgm_face_link face = found->faces[i];
    group->interior += dgm_mesh_links(mesh, face.element)[face.face].element != DGM_NO_ELEMENT;
  }
  return DGM_OK;
}

dgm_status dgm_mesh_locate(dgm_mesh *mesh, const double point[3], int32_t *element) {
  if (!mesh->tree) DGM_TRY(dgm_element_tree_create(mesh, NULL, &mesh->tree));
  const double unit = dgm_mesh_metres(mesh);
  const double scaled[3] = {point[0] / unit, point[1] / unit, point[2] / unit};
  *element = dgm_element_tree_find(mesh->tree, scaled, DGM_NO_ELEMENT);
  if (*element != DGM_NO_ELEMENT) return DGM_OK;
  const double *min = mesh->min, *max = mesh->max;
  bool is_spanned = true;
  for (int c = 0; c < 3; c++) is_spanned &= min[c] <= scaled[c] && scaled[c] <= max[c];
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "the point (%.12g, %.12g, %.12g) m is outside the mesh, which spans "
                  "(%.12g, %.12g, %.12g) to (%.12g, %.12g, %.12g) m; %s",
                  point[0], point[1], point[2], min[0] * unit, min[1] * unit, min[2] * unit,
                  max[0] * unit, max[1] * unit, max[2] * unit,
                  is_spanned ? "it lies in a hole or beyond a wall, which the elements follow only "
                               "nearly: move it inwards"
                             : "check its position and the unit");
}
