#include "core/io/import.h"

#include <inttypes.h>
#include <stdlib.h>

static int64_t index_of(const dgm_numbering *numbering, int64_t number) {
  if (number >= numbering->first && number - numbering->first < numbering->consecutive)
    return number - numbering->first;
  return dgm_hash_map_get(&numbering->others, (uint64_t)number);
}

dgm_status dgm_numbering_define(dgm_numbering *numbering, dgm_scanner *in, int64_t *number) {
  *number = dgm_scan_size(in, "the number of a node or element");
  DGM_TRY(in->status);
  if (index_of(numbering, *number) != DGM_ABSENT)
    return dgm_scan_fail(in, "%s %" PRId64 " is defined twice; give each its own number",
                         numbering->thing, *number);
  if (numbering->count == 0) numbering->first = *number;
  int64_t index = numbering->count++;
  if (index != numbering->consecutive || *number - numbering->first != index)
    return dgm_hash_map_intern(in->context, &numbering->others, (uint64_t)*number, &index);
  numbering->consecutive++;
  return DGM_OK;
}

int32_t dgm_numbering_refer(const dgm_numbering *numbering, dgm_scanner *in) {
  const int64_t number = dgm_scan_size(in, "the number of a node or element");
  const int64_t index = index_of(numbering, number);
  if (index != DGM_ABSENT) return (int32_t)index;
  dgm_scan_reject(in, "%s %" PRId64 " is used but never defined; export the mesh again",
                  numbering->thing, number);
  return 0;
}

/* A node that a serendipity element lacks. */
typedef struct missing_node {
  int node;
  double by_vertex[DGM_MAX_VERTICES], by_node[DGM_MAX_GEOMETRY_NODES];
} missing_node;

typedef struct dgm_node_layout {
  int listed_count, missing_count;
  int listed[DGM_MAX_GEOMETRY_NODES];
  missing_node missing[];
} layout;

static layout *create_layout(const dgm_import *import, dgm_element_type type) {
  const dgm_lattice lattice = dgm_lattice_of(type.shape, type.order);
  const int lacking = lattice.count - type.listed_nodes;
  layout *made = dgm_allocate(import->draft->context, 1,
                              sizeof *made + (size_t)lacking * sizeof(missing_node));
  if (!made) return NULL;
  int order[DGM_MAX_GEOMETRY_NODES];
  import->node_order(&lattice, order);
  for (int i = 0; i < lattice.count; i++) {
    if (!lacking || dgm_lattice_on_edge(&lattice, order[i])) {
      made->listed[made->listed_count++] = order[i];
      continue;
    }
    missing_node *missing = &made->missing[made->missing_count++];
    missing->node = order[i];
    dgm_lattice_vertex_weights(&lattice, order[i], missing->by_vertex);
    dgm_lattice_blend_edges(&lattice, order[i], missing->by_node);
  }
  return made;
}

/* Neighbours share the nodes on their common face, known by its vertices and their weights. */
static dgm_status add_missing_node(dgm_import *import, const layout *places,
                                   const missing_node *missing, int32_t *nodes) {
  dgm_mesh *mesh = import->draft->mesh;
  uint64_t key = 0;
  for (int v = 0; v < DGM_MAX_VERTICES; v++)
    if (missing->by_vertex[v] > 0)
      key += dgm_mix((uint64_t)nodes[v] << 32 | (uint64_t)lround(1e6 * missing->by_vertex[v]));
  int64_t index = mesh->node_count;
  DGM_TRY(dgm_hash_map_intern(mesh->context, &import->added_nodes, key, &index));
  nodes[missing->node] = (int32_t)index;
  if (index < mesh->node_count) return DGM_OK;
  DGM_TRY(dgm_draft_add_nodes(import->draft, 1));
  for (int c = 0; c < 3; c++) {
    const double origin = mesh->xyz[nodes[0]][c];
    double offset = 0;
    for (int i = 0; i < places->listed_count; i++) {
      const int n = places->listed[i];
      offset += missing->by_node[n] * (mesh->xyz[nodes[n]][c] - origin);
    }
    mesh->xyz[index][c] = origin + offset;
  }
  return DGM_OK;
}

dgm_status dgm_import_element(dgm_import *import, dgm_element_type type, const int32_t *listed,
                              int64_t number) {
  const bool is_serendipity = type.listed_nodes < dgm_shape_node_count(type.shape, type.order);
  layout **cached = &import->layouts[type.shape][type.order][is_serendipity];
  if (!*cached) *cached = create_layout(import, type);
  const layout *places = *cached;
  if (!places) return DGM_ERR_MEMORY;
  int32_t *nodes = NULL;
  DGM_TRY(dgm_draft_add_elements(import->draft, type.shape, type.order, 1, &nodes));
  for (int i = 0; i < type.listed_nodes; i++) nodes[places->listed[i]] = listed[i];
  for (int i = 0; i < places->missing_count; i++)
    DGM_TRY(add_missing_node(import, places, &places->missing[i], nodes));
  return dgm_draft_number_element(import->draft, import->draft->mesh->element_count - 1, number);
}

dgm_status dgm_import_node(dgm_import *import) {
  int64_t number = 0;
  DGM_TRY(dgm_draft_add_nodes(import->draft, 1));
  DGM_TRY(dgm_numbering_define(&import->nodes, &import->in, &number));
  dgm_scan_point(&import->in, import->draft->mesh->xyz[import->nodes.count - 1]);
  return import->in.status;
}

dgm_import dgm_import_begin(dgm_draft *draft, dgm_span file, dgm_node_order node_order) {
  dgm_import import = {.draft = draft,
                       .in = {.context = draft->context, .file = file.start},
                       .node_order = node_order,
                       .nodes.thing = "node"};
  if (dgm_span_begins(file, "\xEF\xBB\xBF")) file.start += 3;
  dgm_scan_enter(&import.in, file);
  return import;
}

void dgm_import_release(dgm_import *import) {
  dgm_hash_map_release(&import->nodes.others);
  dgm_hash_map_release(&import->added_nodes);
  for (int shape = 0; shape < DGM_SHAPE_COUNT; shape++)
    for (int order = 1; order <= DGM_MAX_GEOMETRY_ORDER; order++)
      for (int variant = 0; variant < 2; variant++) free(import->layouts[shape][order][variant]);
}
