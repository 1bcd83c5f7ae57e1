/* Nodes and elements in version 2 of Gmsh's format. */
#include "core/io/gmsh.h"

/* Counts are text, in binary files too. */
static int64_t scan_count(dgm_scanner *in, const char *items) {
  const bool is_binary = in->is_binary;
  in->is_binary = false;
  const int64_t count = dgm_scan_limit(in, dgm_scan_size(in, "a count"), 3, items);
  dgm_scan_end_line(in);
  dgm_scan_line(in);
  in->is_binary = is_binary;
  return count;
}

static dgm_status read_any_nodes(dgm_gmsh *gmsh, bool is_parametric) {
  dgm_scanner *in = &gmsh->import.in;
  for (int64_t left = scan_count(in, "nodes"); left > 0; left--) {
    DGM_TRY(dgm_import_node(&gmsh->import));
    if (is_parametric) {
      const int dimension = dgm_scan_int(in, "an entity's dimension");
      dgm_scan_int(in, "an entity's tag");
      dgm_scan_skip_reals(in, dimension % 3, "a parametric coordinate");
    }
    DGM_TRY(dgm_scan_end_line(in));
  }
  return in->status;
}

static dgm_status read_nodes(dgm_gmsh *gmsh) { return read_any_nodes(gmsh, false); }

static dgm_status read_parametric_nodes(dgm_gmsh *gmsh) { return read_any_nodes(gmsh, true); }

static bool has_vertices(const dgm_mesh *mesh, int32_t index, const dgm_gmsh_element *element) {
  const dgm_mesh_block *block = dgm_mesh_block_of(mesh, index);
  if (block->shape != element->type->shape) return false;
  int matches = 0;
  for (int a = 0; a < element->type->vertices; a++)
    for (int b = 0; b < element->type->vertices; b++)
      matches += dgm_mesh_nodes(mesh, index)[a] == element->nodes[b];
  return matches >= element->type->vertices;
}

/* An element of several groups is listed once for each. Listed twice for one group, it is added
 * twice, and so is diagnosed. It is known by a hash of its vertices, in any order. */
static dgm_status find_original(dgm_gmsh *gmsh, const dgm_gmsh_element *element, int tag,
                                int32_t *index) {
  uint64_t key = 0;
  for (int v = 0; v < element->type->vertices; v++) key += dgm_mix((uint64_t)element->nodes[v]);
  int64_t entry = (int64_t)*index << 32 | (uint32_t)tag;
  DGM_TRY(dgm_hash_map_intern(gmsh->import.in.context, &gmsh->elements_seen, key, &entry));
  const int32_t original = (int32_t)(entry >> 32);
  if ((uint32_t)entry != (uint32_t)tag && has_vertices(gmsh->import.draft->mesh, original, element))
    *index = original;
  return DGM_OK;
}

/* From the tags on. The first of them is the physical group. */
static dgm_status read_element(dgm_gmsh *gmsh, dgm_gmsh_element *element, int64_t tag_count) {
  dgm_scanner *in = &gmsh->import.in;
  const int tag = tag_count > 0 ? dgm_scan_int(in, "a physical tag") : 0;
  dgm_scan_limit(in, tag_count, 1, "tags");
  for (int64_t t = 1; t < tag_count && in->status == DGM_OK; t++) dgm_scan_int(in, "a tag");
  DGM_TRY(dgm_gmsh_scan_nodes(gmsh, element));
  const int32_t next = gmsh->import.draft->mesh->element_count;
  int32_t index = next;
  if (element->type->dimension == 3) DGM_TRY(find_original(gmsh, element, tag, &index));
  if (index == next) DGM_TRY(dgm_gmsh_add_element(gmsh, element));
  return dgm_gmsh_tag(gmsh, element, index, tag);
}

static dgm_status read_text_elements(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  dgm_gmsh_element element = {0};
  for (int64_t left = scan_count(in, "elements"); left > 0; left--) {
    element.number = dgm_scan_size(in, "an element's number");
    DGM_TRY(dgm_gmsh_scan_type(gmsh, &element.type));
    DGM_TRY(read_element(gmsh, &element, dgm_scan_size(in, "the number of tags")));
  }
  return in->status;
}

/* Each header covers a run of elements of one type. */
static dgm_status read_binary_elements(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  dgm_gmsh_element element = {0};
  for (int64_t left = scan_count(in, "elements"); left > 0;) {
    DGM_TRY(dgm_gmsh_scan_type(gmsh, &element.type));
    const int64_t run = dgm_scan_size(in, "the number of elements");
    if (run > left)
      return dgm_scan_fail(in, "there are more elements than announced; export the mesh again");
    const int64_t tag_count = dgm_scan_size(in, "the number of tags");
    for (int64_t i = 0; i < run; i++, left--) {
      element.number = dgm_scan_size(in, "an element's number");
      DGM_TRY(read_element(gmsh, &element, tag_count));
    }
  }
  return in->status;
}

dgm_status dgm_gmsh_read_version_2(dgm_gmsh *gmsh) {
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "Nodes", read_nodes));
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "ParametricNodes", read_parametric_nodes));
  return dgm_gmsh_read_sections(
      gmsh, "Elements", gmsh->import.in.is_binary ? read_binary_elements : read_text_elements);
}
