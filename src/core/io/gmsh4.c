/* Entities, nodes and elements in version 4.1 of Gmsh's format. */
#include <inttypes.h>

#include "core/io/gmsh.h"

static uint64_t key_of(int dimension, int tag) { return (uint64_t)dimension << 32 | (uint32_t)tag; }

static int64_t scan_count(dgm_scanner *in, const char *items) {
  return dgm_scan_limit(in, dgm_scan_size(in, "a count"), 1, items);
}

static void skip_tags(dgm_scanner *in) {
  for (int64_t left = scan_count(in, "tags"); left > 0; left--) dgm_scan_int(in, "a tag");
}

static dgm_status read_entity(dgm_gmsh *gmsh, int dimension, bool is_partitioned) {
  dgm_scanner *in = &gmsh->import.in;
  const int tag = dgm_scan_int(in, "an entity's tag");
  bool is_cut = false; /* A cut between partitions inherits the tags of a higher dimension. */
  if (is_partitioned) {
    is_cut = dgm_scan_int(in, "the parent's dimension") != dimension;
    dgm_scan_int(in, "the parent's tag");
    skip_tags(in);
  }
  dgm_scan_skip_reals(in, dimension == 0 ? 3 : 6, "a coordinate");
  int64_t place = gmsh->entity_groups.count;
  DGM_TRY(dgm_hash_map_intern(in->context, &gmsh->entity_places, key_of(dimension, tag), &place));
  for (int64_t left = scan_count(in, "physical tags"); left > 0; left--) {
    const int group = dgm_scan_int(in, "a physical tag");
    if (group != 0 && !is_cut) DGM_TRY(DGM_APPEND(in->context, gmsh->entity_groups, group));
  }
  DGM_TRY(DGM_APPEND(in->context, gmsh->entity_groups, 0));
  if (dimension > 0) skip_tags(in);
  return in->status;
}

static dgm_status read_any_entities(dgm_gmsh *gmsh, bool is_partitioned) {
  int64_t counts[4];
  for (int dimension = 0; dimension < 4; dimension++)
    counts[dimension] = scan_count(&gmsh->import.in, "entities");
  for (int dimension = 0; dimension < 4; dimension++)
    for (int64_t i = 0; i < counts[dimension]; i++)
      DGM_TRY(read_entity(gmsh, dimension, is_partitioned));
  return gmsh->import.in.status;
}

static dgm_status read_entities(dgm_gmsh *gmsh) { return read_any_entities(gmsh, false); }

static dgm_status read_partitioned_entities(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  dgm_scan_size(in, "the number of partitions");
  for (int64_t left = 2 * scan_count(in, "ghost entities"); left > 0; left--)
    dgm_scan_int(in, "a ghost entity's tag or partition");
  return read_any_entities(gmsh, true);
}

static dgm_status read_node_block(dgm_gmsh *gmsh, int64_t *count) {
  dgm_import *import = &gmsh->import;
  dgm_scanner *in = &import->in;
  const int dimension = dgm_scan_int(in, "an entity's dimension");
  dgm_scan_int(in, "an entity's tag");
  const bool is_parametric = dgm_scan_int(in, "0 or 1, for parametric nodes") != 0;
  *count = dgm_scan_limit(in, dgm_scan_size(in, "the number of nodes"), 4, "nodes");
  const int32_t first = import->nodes.count;
  DGM_TRY(dgm_draft_add_nodes(import->draft, *count));
  for (int64_t i = 0, number = 0; i < *count; i++)
    DGM_TRY(dgm_numbering_define(&import->nodes, in, &number));
  for (int64_t i = 0; i < *count; i++) {
    dgm_scan_point(in, import->draft->mesh->xyz[first + i]);
    if (is_parametric) dgm_scan_skip_reals(in, dimension, "a parametric coordinate");
    DGM_TRY(dgm_scan_end_line(in));
  }
  return in->status;
}

static dgm_status read_element_block(dgm_gmsh *gmsh, int64_t *count) {
  static const int no_groups = 0;
  dgm_scanner *in = &gmsh->import.in;
  dgm_gmsh_element element;
  const int dimension = dgm_scan_int(in, "an entity's dimension");
  const int entity = dgm_scan_int(in, "an entity's tag");
  DGM_TRY(dgm_gmsh_scan_type(gmsh, &element.type));
  if (element.type->dimension != dimension)
    return dgm_scan_fail(
        in, "an entity of dimension %d has elements of dimension %d; export the mesh again",
        dimension, element.type->dimension);
  *count = scan_count(in, "elements");
  const int64_t place = dgm_hash_map_get(&gmsh->entity_places, key_of(dimension, entity));
  const int *groups = place == DGM_ABSENT ? &no_groups : gmsh->entity_groups.items + place;
  for (int64_t i = 0; i < *count; i++) {
    const int32_t index = gmsh->import.draft->mesh->element_count;
    element.number = dgm_scan_size(in, "an element's number");
    DGM_TRY(dgm_gmsh_scan_nodes(gmsh, &element));
    DGM_TRY(dgm_gmsh_add_element(gmsh, &element));
    for (const int *tag = groups; *tag; tag++) DGM_TRY(dgm_gmsh_tag(gmsh, &element, index, *tag));
  }
  return in->status;
}

static dgm_status read_blocks(dgm_gmsh *gmsh, const char *items,
                              dgm_status (*read_block)(dgm_gmsh *, int64_t *)) {
  dgm_scanner *in = &gmsh->import.in;
  const int64_t blocks = scan_count(in, "blocks"), announced = dgm_scan_size(in, "a count");
  const char *header = in->latest;
  dgm_scan_size(in, "the lowest number");
  dgm_scan_size(in, "the highest number");
  int64_t total = 0;
  for (int64_t b = 0, count = 0; b < blocks; b++, total += count) DGM_TRY(read_block(gmsh, &count));
  if (total == announced) return in->status;
  in->latest = header;
  return dgm_scan_fail(
      in, "%" PRId64 " %s are announced, but %" PRId64 " follow; export the mesh again", announced,
      items, total);
}

static dgm_status read_nodes(dgm_gmsh *gmsh) { return read_blocks(gmsh, "nodes", read_node_block); }

static dgm_status read_elements(dgm_gmsh *gmsh) {
  return read_blocks(gmsh, "elements", read_element_block);
}

dgm_status dgm_gmsh_read_version_4(dgm_gmsh *gmsh) {
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "PartitionedEntities", read_partitioned_entities));
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "Entities", read_entities));
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "Nodes", read_nodes));
  return dgm_gmsh_read_sections(gmsh, "Elements", read_elements);
}
