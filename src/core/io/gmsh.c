/* Gmsh files: their sections, and what versions 2.2 and 4.1 have in common. */
#include "core/io/gmsh.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char conversion[] = "convert it with: gmsh FILE -0 -format msh41 -o new.msh";

/* Sections come in any order, so they are all found first. Text between them is ignored. */
static dgm_status find_sections(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  while (!dgm_scan_is_done(in)) {
    const dgm_span line = dgm_scan_line(in);
    if (!dgm_span_begins(line, "$") || dgm_span_begins(line, "$End")) continue;
    const dgm_span name = {line.start + 1, line.end};
    char closing[48];
    snprintf(closing, sizeof closing, "$End%.*s", (int)dgm_min(name.end - name.start, 40),
             name.start);
    const char *end = memmem(in->at, (size_t)(in->end - in->at), closing, strlen(closing));
    if (!end)
      return dgm_scan_fail(in, "$%s has no %s: the file is cut short; copy or export it again",
                           closing + 4, closing);
    DGM_TRY(DGM_APPEND(in->context, gmsh->sections, (dgm_gmsh_section){name, {in->at, end}}));
    in->at = end;
  }
  return DGM_OK;
}

dgm_status dgm_gmsh_read_sections(dgm_gmsh *gmsh, const char *name,
                                  dgm_status (*read)(dgm_gmsh *)) {
  for (int64_t s = 0; s < gmsh->sections.count; s++) {
    if (!dgm_span_equals(gmsh->sections.items[s].name, name)) continue;
    dgm_scan_enter(&gmsh->import.in, gmsh->sections.items[s].body);
    DGM_TRY(read(gmsh));
    DGM_TRY(dgm_scan_end_section(&gmsh->import.in));
  }
  return DGM_OK;
}

static dgm_status read_byte_order(dgm_scanner *in) {
  in->is_binary = true;
  const int one = dgm_scan_int(in, "the binary number 1");
  in->is_swapped = one == 1 << 24;
  if (one == 1 || in->is_swapped) return DGM_OK;
  return dgm_scan_fail(in, "the file claims to be binary, but is not; export it again");
}

static dgm_status read_format(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  if (gmsh->version > 0)
    return dgm_scan_fail(in, "a second $MeshFormat: two files were joined; merge them in Gmsh");
  gmsh->version = dgm_scan_real(in, "the version of the format");
  if (!(gmsh->version >= 2 && gmsh->version < 3) && gmsh->version != 4.1)
    return dgm_scan_fail(in, "the format has version %g, and only 2.2 and 4.1 are read; %s",
                         gmsh->version, conversion);
  const bool is_binary = dgm_scan_int(in, "0 for text or 1 for binary") != 0;
  const int width = dgm_scan_int(in, "the size of a number");
  DGM_TRY(dgm_scan_end_line(in));
  if (!is_binary) return DGM_OK;
  if (width != 8 && (width != 4 || gmsh->version < 3))
    return dgm_scan_fail(in, "numbers of %d bytes are not read; export the mesh as text", width);
  in->size_width = gmsh->version < 3 ? 4 : width;
  dgm_scan_line(in);
  return read_byte_order(in);
}

static dgm_status name_group(dgm_draft *draft, dgm_group_kind kind, int tag, dgm_span name) {
  if (name.end - name.start >= 2 && *name.start == '"' && name.end[-1] == '"')
    name = (dgm_span){name.start + 1, name.end - 1};
  char *text = dgm_span_copy(draft->context, name);
  if (!text) return DGM_ERR_MEMORY;
  dgm_status status = DGM_OK;
  if (dgm_draft_has_group(draft, kind, tag))
    status = dgm_draft_add_group(draft, kind, tag, text);
  else
    dgm_log(draft->context, DGM_LOG_NOTE,
            "the mesh names %s %d \"%s\", but puts nothing in it; it is left out",
            kind == DGM_REGION ? "region" : "surface", tag, text);
  free(text);
  return status;
}

static dgm_status read_names(dgm_gmsh *gmsh) {
  dgm_scanner *in = &gmsh->import.in;
  in->is_binary = false;
  const int64_t count = dgm_scan_size(in, "the number of names");
  for (int64_t i = 0; i < count; i++) {
    const int dimension = dgm_scan_int(in, "a group's dimension");
    const int tag = abs(dgm_scan_int(in, "a group's tag"));
    const dgm_span name = dgm_scan_line(in);
    DGM_TRY(in->status);
    if (dimension == DGM_REGION || dimension == DGM_SURFACE)
      DGM_TRY(name_group(gmsh->import.draft, (dgm_group_kind)dimension, tag, name));
  }
  return DGM_OK;
}

dgm_status dgm_gmsh_scan_type(dgm_gmsh *gmsh, const dgm_gmsh_type **type) {
  const int number = dgm_scan_int(&gmsh->import.in, "an element type");
  *type = dgm_gmsh_type_of(number);
  if (*type) return DGM_OK;
  return dgm_scan_fail(&gmsh->import.in,
                       "element type %d is not read; mesh with tetrahedra, prisms, hexahedra and "
                       "pyramids, at a Mesh.ElementOrder of 4 or less",
                       number);
}

dgm_status dgm_gmsh_scan_nodes(dgm_gmsh *gmsh, dgm_gmsh_element *element) {
  gmsh->import.in.entry = gmsh->import.in.latest;
  for (int n = 0; n < element->type->nodes; n++)
    element->nodes[n] = dgm_numbering_refer(&gmsh->import.nodes, &gmsh->import.in);
  return dgm_scan_end_line(&gmsh->import.in);
}

dgm_status dgm_gmsh_add_element(dgm_gmsh *gmsh, const dgm_gmsh_element *element) {
  const dgm_gmsh_type *type = element->type;
  gmsh->face_count += type->dimension == 2;
  if (type->dimension < 3) return DGM_OK;
  return dgm_import_element(&gmsh->import,
                            (dgm_element_type){type->shape, type->order, type->nodes},
                            element->nodes, element->number);
}

dgm_status dgm_gmsh_tag(dgm_gmsh *gmsh, const dgm_gmsh_element *element, int32_t index, int tag) {
  if (tag == 0 || element->type->dimension < 2) return DGM_OK;
  dgm_draft *draft = gmsh->import.draft;
  tag = abs(tag); /* A negative one marks a reversed member. */
  if (element->type->dimension == 3) return dgm_draft_tag_element(draft, tag, index);
  return dgm_draft_tag_face(draft, tag, element->nodes, element->type->vertices);
}

static dgm_status check_volumes(const dgm_gmsh *gmsh) {
  const dgm_mesh *mesh = gmsh->import.draft->mesh;
  if (mesh->element_count > 0) return DGM_OK;
  if (gmsh->face_count == 0)
    return dgm_fail(mesh->context, DGM_ERR_INPUT,
                    "there are no volume elements: the file is cut short, or was saved before "
                    "meshing; mesh in 3D (gmsh -3) and save again");
  bool is_plane = true;
  for (int32_t n = 0; n < mesh->node_count; n++) is_plane &= mesh->xyz[n][2] == mesh->xyz[0][2];
  return dgm_fail(mesh->context, DGM_ERR_INPUT,
                  "this is a %s mesh, of %" PRId64
                  " faces and no volume elements; %smesh in 3D "
                  "(gmsh -3), and put each volume in a Physical Volume, or Gmsh may leave it out",
                  is_plane ? "2D" : "surface", gmsh->face_count, is_plane ? "extrude it, " : "");
}

static dgm_status read_all(dgm_gmsh *gmsh) {
  DGM_TRY(find_sections(gmsh));
  DGM_TRY(dgm_gmsh_read_sections(gmsh, "MeshFormat", read_format));
  if (gmsh->version == 0)
    return dgm_fail(gmsh->import.in.context, DGM_ERR_INPUT, "there is no $MeshFormat section; %s",
                    conversion);
  DGM_TRY(gmsh->version < 3 ? dgm_gmsh_read_version_2(gmsh) : dgm_gmsh_read_version_4(gmsh));
  DGM_TRY(check_volumes(gmsh));
  return dgm_gmsh_read_sections(gmsh, "PhysicalNames", read_names);
}

dgm_status dgm_read_gmsh(dgm_draft *draft, dgm_span file) {
  dgm_gmsh gmsh = {.import = dgm_import_begin(draft, file, dgm_gmsh_node_order)};
  const dgm_status status = read_all(&gmsh);
  dgm_import_release(&gmsh.import);
  dgm_hash_map_release(&gmsh.elements_seen);
  dgm_hash_map_release(&gmsh.entity_places);
  free(gmsh.sections.items);
  free(gmsh.entity_groups.items);
  return status;
}
