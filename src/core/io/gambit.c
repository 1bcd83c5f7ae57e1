/* Gambit neutral files. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/io/import.h"

enum { BRICK = 4, WEDGE, TETRAHEDRON, PYRAMID, NAME_COLUMNS = 32, NUMBER_COLUMNS = 10 };

typedef struct gambit {
  dgm_import import;
  dgm_numbering elements;
  int64_t node_count, element_count, group_count, set_count; /* As the header announces them. */
  int groups_read, sets_read;
} gambit;

/* Gambit lists every element's nodes with the first coordinate running fastest. */
static void node_order(const dgm_lattice *lattice, int *nodes) {
  for (int k = 0; k <= lattice->order; k++)
    for (int j = 0; j <= lattice->order; j++)
      for (int i = 0; i <= lattice->order; i++)
        if (dgm_shape_holds(lattice->shape, lattice->order, i, j, k))
          *nodes++ = dgm_lattice_find(lattice, i, j, k);
}

static dgm_status skip_past(dgm_scanner *in, const char *label) {
  const char *found = memmem(in->at, (size_t)(in->end - in->at), label, strlen(label));
  if (!found)
    return dgm_scan_fail(
        in,
        "\"%s\" is missing from here on: the file is cut short or damaged; copy or export it again",
        label);
  in->at = found + strlen(label);
  return DGM_OK;
}

static dgm_status read_header(gambit *file) {
  dgm_scanner *in = &file->import.in;
  DGM_TRY(skip_past(in, "NUMNP"));
  dgm_scan_line(in);
  file->node_count = dgm_scan_size(in, "the number of nodes");
  file->element_count = dgm_scan_size(in, "the number of elements");
  file->group_count = dgm_scan_size(in, "the number of groups");
  file->set_count = dgm_scan_size(in, "the number of boundary sets");
  const int dimension = dgm_scan_int(in, "the number of dimensions");
  if (dimension != 3)
    return dgm_scan_fail(in, "this is a %dD mesh; extrude it or mesh in 3D", dimension);
  in->at = in->end;
  return DGM_OK;
}

static dgm_status read_nodes(gambit *file) {
  for (int64_t n = 0; n < file->node_count; n++) {
    DGM_TRY(dgm_import_node(&file->import));
    DGM_TRY(dgm_scan_end_line(&file->import.in));
  }
  return DGM_OK;
}

static dgm_status scan_type(dgm_scanner *in, dgm_element_type *type) {
  static const dgm_shape shapes[] = {DGM_HEX, DGM_PRISM, DGM_TET, DGM_PYRAMID};
  static const int serendipity_nodes[] = {20, 15, 10, 13};
  const int code = dgm_scan_int(in, "an element type");
  if (code < BRICK || code > PYRAMID)
    return dgm_scan_fail(
        in, "element type %d is no volume element; mesh the volumes and export only them", code);
  const dgm_shape shape = shapes[code - BRICK];
  const int nodes = dgm_scan_int(in, "an element's number of nodes");
  *type = (dgm_element_type){shape, nodes == dgm_topologies[shape].vertex_count ? 1 : 2, nodes};
  if (nodes == dgm_shape_node_count(shape, type->order) || nodes == serendipity_nodes[code - BRICK])
    return DGM_OK;
  return dgm_scan_fail(in, "a %s of %d nodes is not read; export it with %d or %d",
                       dgm_topologies[shape].name, nodes, dgm_shape_node_count(shape, 1),
                       dgm_shape_node_count(shape, 2));
}

static dgm_status read_elements(gambit *file) {
  dgm_scanner *in = &file->import.in;
  for (int64_t e = 0; e < file->element_count; e++) {
    int64_t number = 0;
    dgm_element_type type = {0};
    int32_t nodes[DGM_MAX_GEOMETRY_NODES];
    DGM_TRY(dgm_numbering_define(&file->elements, in, &number));
    in->entry = in->latest;
    DGM_TRY(scan_type(in, &type));
    for (int n = 0; n < type.listed_nodes; n++)
      nodes[n] = dgm_numbering_refer(&file->import.nodes, in);
    DGM_TRY(dgm_scan_end_line(in));
    DGM_TRY(dgm_import_element(&file->import, type, nodes, number));
  }
  return DGM_OK;
}

static dgm_status add_group(dgm_draft *draft, dgm_group_kind kind, int tag, dgm_span name) {
  char *text = dgm_span_copy(draft->context, dgm_span_trim(name));
  const dgm_status status = text ? dgm_draft_add_group(draft, kind, tag, text) : DGM_ERR_MEMORY;
  free(text);
  return status;
}

static int64_t count_words(const dgm_scanner *in) {
  int64_t count = 0;
  for (const char *at = in->at; at < in->end; at++)
    count += !dgm_is_space(*at) && dgm_is_space(at[-1]);
  return count;
}

static dgm_status read_group(gambit *file) {
  dgm_scanner *in = &file->import.in;
  file->groups_read++;
  DGM_TRY(skip_past(in, "GROUP:"));
  const int tag = dgm_scan_int(in, "a group's number");
  DGM_TRY(skip_past(in, "ELEMENTS:"));
  const int64_t count = dgm_scan_size(in, "a group's number of elements");
  DGM_TRY(skip_past(in, "NFLAGS:"));
  int64_t flags = dgm_scan_size(in, "a group's number of flags");
  dgm_scan_line(in);
  DGM_TRY(add_group(file->import.draft, DGM_REGION, tag, dgm_scan_line(in)));
  if (flags == 0 && count_words(in) - 1 == count) flags = 1; /* Some write a flag regardless. */
  dgm_scan_skip_reals(in, flags, "a flag");
  if (flags > 0) DGM_TRY(dgm_scan_end_line(in));
  for (int64_t i = 0; i < count; i++) {
    const int32_t element = dgm_numbering_refer(&file->elements, in);
    DGM_TRY(in->status);
    DGM_TRY(dgm_draft_tag_element(file->import.draft, tag, element));
  }
  return in->status;
}

/* A boundary set's first line holds a name and then numbers. In Gambit's fixed columns, the name
 * itself may end in a number. */
static const char *end_of_name(const char *line, const char *end) {
  const char *earliest = end - line >= NAME_COLUMNS + 3 * NUMBER_COLUMNS
                             ? line + NAME_COLUMNS
                             : dgm_span_trim((dgm_span){line, end}).start + 1;
  const char *found = end;
  for (const char *at = end - 1; at >= earliest; at--) {
    if (dgm_is_space(*at) && !dgm_is_space(at[1])) found = at;
    if (!dgm_is_space(*at) && !strchr("0123456789.-", *at)) break;
  }
  return found;
}

static dgm_status read_set_face(gambit *file, int tag) {
  static const int tet_faces[4] = {3, 2, 0, 1}; /* Other shapes number their faces as we do. */
  dgm_scanner *in = &file->import.in;
  const int32_t element = dgm_numbering_refer(&file->elements, in);
  dgm_scan_int(in, "an element type");
  const int face = dgm_scan_int(in, "a face's number") - 1;
  DGM_TRY(in->status);
  const dgm_mesh *mesh = file->import.draft->mesh;
  const dgm_shape shape = dgm_mesh_block_of(mesh, element)->shape;
  if (face < 0 || face >= dgm_topologies[shape].face_count)
    return dgm_scan_fail(in, "a %s has no face %d; export the mesh again",
                         dgm_topologies[shape].name, face + 1);
  int32_t vertices[4];
  const int size =
      dgm_mesh_face_vertices(mesh, element, shape == DGM_TET ? tet_faces[face] : face, vertices);
  return dgm_draft_tag_face(file->import.draft, tag, vertices, size);
}

/* Sets have no numbers of their own, and so are counted from 1. */
static dgm_status read_set(gambit *file) {
  dgm_scanner *in = &file->import.in;
  const int tag = ++file->sets_read;
  const char *line = in->at;
  const dgm_span name = {line, end_of_name(line, dgm_scan_line(in).end)};
  in->at = name.end;
  const bool has_faces = dgm_scan_int(in, "0 for a set of nodes or 1 for one of faces") != 0;
  const int64_t count = dgm_scan_size(in, "a set's number of entries");
  const int64_t values = dgm_scan_size(in, "the number of values for each entry");
  dgm_scan_line(in);
  DGM_TRY(in->status);
  if (!has_faces) {
    dgm_log(in->context, DGM_LOG_NOTE, "boundary set %d lists nodes, not faces; it is left out",
            tag);
    in->at = in->end;
    return DGM_OK;
  }
  for (int64_t i = 0; i < count; i++) {
    DGM_TRY(read_set_face(file, tag));
    dgm_scan_skip_reals(in, values, "a boundary value");
  }
  return add_group(file->import.draft, DGM_SURFACE, tag, name);
}

static dgm_status read_section(gambit *file, dgm_span title) {
  if (dgm_span_begins(title, "CONTROL INFO")) return read_header(file);
  if (dgm_span_begins(title, "NODAL COORDINATES") && file->elements.count == 0)
    return read_nodes(file);
  if (dgm_span_begins(title, "ELEMENTS/CELLS")) return read_elements(file);
  if (dgm_span_begins(title, "ELEMENT GROUP")) return read_group(file);
  if (dgm_span_begins(title, "BOUNDARY CONDITIONS")) return read_set(file);
  file->import.in.at = file->import.in.end;
  return DGM_OK;
}

static dgm_status read_all(gambit *file) {
  static const char closing[] = "ENDOFSECTION";
  dgm_scanner *in = &file->import.in;
  while (!dgm_scan_is_done(in)) {
    const dgm_span title = dgm_scan_line(in);
    if (dgm_span_begins(title, "/")) continue;     /* A comment. */
    if (dgm_span_begins(title, closing)) continue; /* Gmsh closes the last group twice. */
    const char *body = in->at;
    DGM_TRY(skip_past(in, closing));
    const dgm_span rest = {in->at, in->end};
    dgm_scan_enter(in, (dgm_span){body, rest.start - strlen(closing)});
    DGM_TRY(read_section(file, title));
    DGM_TRY(dgm_scan_end_section(in));
    dgm_scan_enter(in, rest);
  }
  if (file->elements.count < file->element_count || file->groups_read < file->group_count ||
      file->sets_read < file->set_count)
    return dgm_scan_fail(
        in,
        "the header announces %" PRId64 " elements, %" PRId64 " groups and %" PRId64
        " boundary sets, but the file ends after %d, %d and %d; copy or export it again",
        file->element_count, file->group_count, file->set_count, file->elements.count,
        file->groups_read, file->sets_read);
  return DGM_OK;
}

dgm_status dgm_read_gambit(dgm_draft *draft, dgm_span text) {
  gambit file = {.import = dgm_import_begin(draft, text, node_order), .elements.thing = "element"};
  const dgm_status status = read_all(&file);
  dgm_import_release(&file.import);
  dgm_hash_map_release(&file.elements.others);
  return status;
}
