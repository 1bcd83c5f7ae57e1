#include "core/mesh/draft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/mesh/cell.h"
#include "core/mesh/diagnosis.h"

static dgm_status check_total(const dgm_draft *draft, int32_t present, int64_t added,
                              const char *things) {
  if (added < INT32_MAX - present) return DGM_OK;
  return dgm_fail(draft->context, DGM_ERR_MEMORY,
                  "the mesh has %.4g %s, and the limit is %d; use a coarser mesh at a higher order",
                  (double)present + (double)added, things, INT32_MAX - 1);
}

dgm_status dgm_draft_add_nodes(dgm_draft *draft, int64_t count) {
  dgm_mesh *mesh = draft->mesh;
  if (count == 0) return DGM_OK;
  DGM_TRY(check_total(draft, mesh->node_count, count, "nodes"));
  DGM_TRY(DGM_GROW(draft->context, mesh->xyz, draft->node_capacity, mesh->node_count + count));
  mesh->node_count += (int32_t)count;
  return DGM_OK;
}

dgm_status dgm_draft_check_nodes(const dgm_draft *draft, int first_index) {
  for (int32_t n = 0; n < draft->mesh->node_count; n++) {
    const double *xyz = draft->mesh->xyz[n];
    if (!isfinite(xyz[0]) || !isfinite(xyz[1]) || !isfinite(xyz[2]))
      return dgm_fail(draft->context, DGM_ERR_INPUT,
                      "node %d is at (%g, %g, %g); coordinates must be finite numbers",
                      n + first_index, xyz[0], xyz[1], xyz[2]);
  }
  return DGM_OK;
}

static dgm_status open_block(dgm_draft *draft, dgm_shape shape, int order) {
  dgm_mesh *mesh = draft->mesh;
  const dgm_mesh_block *last = mesh->block_count ? &mesh->blocks[mesh->block_count - 1] : NULL;
  if (last && last->shape == shape && last->order == order) return DGM_OK;
  DGM_TRY(DGM_GROW(draft->context, mesh->blocks, draft->block_capacity, mesh->block_count + 1));
  mesh->blocks[mesh->block_count++] =
      (dgm_mesh_block){.shape = shape,
                       .order = order,
                       .nodes_per_element = dgm_shape_node_count(shape, order),
                       .faces_per_element = dgm_topologies[shape].face_count,
                       .first = mesh->element_count};
  draft->last_block_capacity = 0;
  return DGM_OK;
}

dgm_status dgm_draft_add_elements(dgm_draft *draft, dgm_shape shape, int order, int64_t count,
                                  int32_t **nodes) {
  dgm_mesh *mesh = draft->mesh;
  DGM_TRY(check_total(draft, mesh->element_count, count, "elements"));
  DGM_TRY(open_block(draft, shape, order));
  dgm_mesh_block *block = &mesh->blocks[mesh->block_count - 1];
  const int64_t used = (int64_t)block->count * block->nodes_per_element;
  DGM_TRY(DGM_GROW(draft->context, block->nodes, draft->last_block_capacity,
                   used + count * block->nodes_per_element));
  *nodes = block->nodes + used;
  block->count += (int32_t)count;
  mesh->element_count += (int32_t)count;
  return DGM_OK;
}

dgm_status dgm_draft_number_element(dgm_draft *draft, int32_t element, int64_t number) {
  dgm_mesh *mesh = draft->mesh;
  if (element == 0 && number < INT64_MAX - INT32_MAX) mesh->first_number = number;
  const bool were_consecutive = !mesh->element_numbers;
  if (were_consecutive && number == mesh->first_number + element) return DGM_OK;
  DGM_TRY(DGM_GROW(draft->context, mesh->element_numbers, draft->number_capacity, element + 1));
  for (int32_t e = 0; were_consecutive && e < element; e++)
    mesh->element_numbers[e] = mesh->first_number + e;
  mesh->element_numbers[element] = number;
  return DGM_OK;
}

dgm_status dgm_draft_copy_indices(const dgm_draft *draft, const char *row_name, int64_t first_row,
                                  int64_t rows, int width, const int32_t *from, int first_index,
                                  int32_t limit, int32_t *to) {
  for (int64_t i = 0; i < rows * width; i++) {
    if (from[i] < first_index || from[i] - first_index >= limit)
      return dgm_fail(draft->context, DGM_ERR_INPUT,
                      "%s %" PRId64
                      " holds the index %d, which is not in the range %d to %d; "
                      "check the indices and first_index",
                      row_name, first_row + i / width + first_index, from[i], first_index,
                      limit - 1 + first_index);
    to[i] = from[i] - first_index;
  }
  return DGM_OK;
}

/* Compensated, so that a million small elements add up to the last digit. */
static double total_volume(const double *volumes, int32_t count) {
  double sum = 0, lost = 0;
  for (int32_t e = 0; e < count; e++) {
    const double term = fabs(volumes[e]) - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sum;
}

static void find_extent(dgm_mesh *mesh) {
  double min[3], max[3];
  for (int c = 0; c < 3; c++) min[c] = max[c] = mesh->xyz[mesh->blocks[0].nodes[0]][c];
  for (int b = 0; b < mesh->block_count; b++) {
    const dgm_mesh_block *block = &mesh->blocks[b];
    for (int64_t i = 0; i < (int64_t)block->count * block->nodes_per_element; i++)
      dgm_include_point(min, max, mesh->xyz[block->nodes[i]]);
  }
  memcpy(mesh->min, min, sizeof min);
  memcpy(mesh->max, max, sizeof max);
}

static dgm_status finish(dgm_draft *draft) {
  dgm_mesh *mesh = draft->mesh;
  if (mesh->element_count == 0)
    return dgm_fail(draft->context, DGM_ERR_INPUT, "the mesh has no elements; mesh its volumes");
  double *volumes = NULL;
  DGM_TRY(DGM_NEW(draft->context, volumes, mesh->element_count));
  find_extent(mesh);
  dgm_face_index index = {0};
  dgm_status status = dgm_mesh_measure(mesh, volumes);
  if (status == DGM_OK) status = dgm_mesh_connect(mesh, &index);
  if (status == DGM_OK) status = dgm_mesh_check_folds(mesh, volumes);
  if (status == DGM_OK) status = dgm_draft_finish_groups(draft, &index);
  if (status == DGM_OK) status = dgm_tabulate_pyramids(mesh);
  mesh->volume = total_volume(volumes, mesh->element_count);
  dgm_face_index_release(&index);
  free(volumes);
  return status == DGM_OK ? dgm_mesh_check_contacts(mesh) : status;
}

static void release(dgm_draft *draft) {
  for (int64_t g = 0; g < draft->groups.count; g++) {
    free(draft->groups.items[g].name);
    free(draft->groups.items[g].members.items);
  }
  free(draft->groups.items);
  dgm_hash_map_release(&draft->group_places);
}

dgm_status dgm_mesh_build(dgm_context *context, dgm_draft_filler fill, const void *source,
                          dgm_mesh **mesh) {
  if (mesh) *mesh = NULL;
  if (!context) return DGM_ERR_STATE;
  if (!mesh) return dgm_fail(context, DGM_ERR_INPUT, "the place for the new mesh is null");
  dgm_draft draft = {.context = context};
  DGM_TRY(DGM_NEW(context, draft.mesh, 1));
  draft.mesh->context = context;
  dgm_status status = fill(&draft, source);
  if (status == DGM_OK) status = finish(&draft);
  release(&draft);
  if (status == DGM_OK)
    *mesh = draft.mesh;
  else
    dgm_mesh_destroy(draft.mesh);
  return status;
}
