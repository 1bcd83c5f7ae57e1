/* Gmsh and Gambit files. Most hold one house: a unit cube, a pyramid on it, a prism beside it, and
 * a tetrahedron at the prism's end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/mesh_files.h"

static const char version_2[] =
    "$Comments\n$Nodes\n$EndComments\n$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
    "$Elements\n9\n"
    "1 15 2 1 1 99\n"
    "2 3 2 1 1 5 6 7 8\n"
    "3 2 2 -2 1 2 20 30\n"
    "10 5 2 1 1 1 2 3 4 5 6 7 8\n"
    "20 7 2 1 1 5 6 7 8 9\n"
    "30 6 3 1 1 0 2 20 6 3 15 7\n"
    "40 4 2 1 1 2 20 6 30\n"
    "41 7 2 -2 1 8 7 6 5 9\n"
    "42 1 0 1 2\n"
    "$EndElements\n$Nodes\n13\n"
    "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n9 0.5 0.5 2\n"
    "99 9 9 9\n30 1 -1 0\n20 2 0 0\n15 2 1 0\n$EndNodes\n"
    "$PhysicalNames\n4\n3 2 \"roof, {red}\"\n2 1 \"ceiling\"\n2 7 \"unused\"\n0 1 \"point\"\n"
    "$EndPhysicalNames\n";

/* Numbers in lines that begin with ':' have types: i for int, s for size and r for real. */
static const char version_4[] =
    "$PhysicalNames\n2\n3 2 \"roof, {red}\"\n2 1 \"ceiling\"\n$EndPhysicalNames\n"
    "$Entities\n:s0 s0 s2 s2\n"
    ":i1 r0 r0 r0 r1 r1 r1 s1 i1 s0\n:i2 r0 r0 r0 r1 r1 r1 s1 i-2 s1 i4\n"
    ":i1 r0 r0 r0 r1 r1 r1 s1 i1 s0\n:i2 r0 r0 r0 r1 r1 r1 s2 i2 i1 s0\n$EndEntities\n"
    "$Nodes\n:s2 s12 s1 s30\n:i2 i1 i1 s1\n:s30\n:r1 r-1 r0 r0.5 r0.5\n:i3 i1 i0 s11\n"
    ":s1 s2 s3 s4 s5 s6 s7 s8 s9 s20 s15\n"
    ":r0 r0 r0\n:r1 r0 r0\n:r1 r1 r0\n:r0 r1 r0\n:r0 r0 r1\n:r1 r0 r1\n:r1 r1 r1\n:r0 r1 r1\n"
    ":r0.5 r0.5 r2\n:r2 r0 r0\n:r2 r1 r0\n$EndNodes\n"
    "$Periodic\n0\n$EndPeriodic\n"
    "$Elements\n:s6 s6 s2 s40\n"
    ":i2 i1 i3 s1\n:s2 s5 s6 s7 s8\n:i2 i2 i2 s1\n:s3 s2 s20 s30\n"
    ":i3 i1 i5 s1\n:s10 s1 s2 s3 s4 s5 s6 s7 s8\n:i3 i2 i7 s1\n:s20 s5 s6 s7 s8 s9\n"
    ":i3 i1 i6 s1\n:s30 s2 s20 s6 s3 s15 s7\n:i3 i1 i4 s1\n:s40 s2 s20 s6 s30\n$EndElements\n";

static const char gambit[] =
    "        CONTROL INFO 2.4.6\n** GAMBIT NEUTRAL FILE\nhouse\n"
    "     NUMNP     NELEM     NGRPS    NBSETS     NDFCD     NDFVL\n 12 4 2 2 3 3\nENDOFSECTION\n"
    "   NODAL COORDINATES 2.4.6\n"
    "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n9 0.5 0.5 2\n"
    "30 1 -1 0\n20 2 0 0\n15 2 1 0\nENDOFSECTION\n"
    "      ELEMENTS/CELLS 2.4.6\n"
    "10 4 8 1 2 4 3 5 6 8\n       7\n20 7 5 5 6 8 7 9\n30 5 6 2 20 6 3 15 7\n40 6 4 2 20 6 30\n"
    "ENDOFSECTION\n"
    "       ELEMENT GROUP 2.4.6\nGROUP: 1 ELEMENTS: 4 MATERIAL: 1.000 NFLAGS: 0\n\n"
    "       0\n10 20 30\n40\nENDOFSECTION\n"
    "       ELEMENT GROUP 2.4.6\nGROUP: 2 ELEMENTS: 1.0 MATERIAL: 2 NFLAGS: 1\n   roof, {red}\n"
    "       0\n20\nENDOFSECTION\n"
    " BOUNDARY CONDITIONS 2.4.6\nceiling 1 1 0 6\n10 4 6\nENDOFSECTION\n"
    " BOUNDARY CONDITIONS 2.4.6\n"
    "                                         1         1         1         6\n"
    "40 6 2 0.5\nENDOFSECTION\n";

static void assert_is_house(mesh_fixture *f) {
  const dgm_mesh_info info = mesh_info(f);
  const int64_t one_of_each[4] = {1, 1, 1, 1};
  assert_memory_equal(info.elements, one_of_each, sizeof one_of_each);
  assert_near(info.volume, 2, 1e-14); /* 1 + 1/3 + 1/2 + 1/6, to rounding. */
  assert_int_equal(info.exterior_faces, 14);
  assert_true(info.unit == 0 && info.regions == 2 && info.surfaces == 2);
  assert_group(f, DGM_REGION, 0, (dgm_group_info){1, "", 4, 0});
  assert_group(f, DGM_REGION, 1, (dgm_group_info){2, "roof, {red}", 1, 0});
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){1, "ceiling", 1, 1});
  assert_group(f, DGM_SURFACE, 1, (dgm_group_info){2, "", 1, 0});
  assert_int_equal(dgm_mesh_number(f->mesh, f->mesh->regions[1].elements[0]), 20);
  const dgm_face_link floor = f->mesh->surfaces[1].faces[0];
  assert_true(dgm_mesh_number(f->mesh, floor.element) == 40 && floor.face == 2);
}

/* Sizes take `width` bytes, or the file is text if that is 0. */
typedef struct encoding {
  int width;
  bool is_swapped;
} encoding;

static void put_value(FILE *file, encoding how, char type, double value) {
  const int32_t narrow = (int32_t)value;
  const int64_t wide = (int64_t)value;
  const int width = type == 'r' ? 8 : type == 's' ? how.width : 4;
  const char *bytes = type == 'r'  ? (const char *)&value
                      : width == 8 ? (const char *)&wide
                                   : (const char *)&narrow;
  if (!how.width) fprintf(file, "%g ", value);
  for (int b = 0; b < width && how.width; b++)
    fputc(bytes[how.is_swapped ? width - 1 - b : b], file);
}

/* The caller frees the result. */
static char *encode(const char *version, const char *recipe, encoding how, size_t *size) {
  char *bytes = NULL;
  FILE *file = open_memstream(&bytes, size);
  fprintf(file, "$MeshFormat\n%s %d %d\n", version, how.width > 0, how.width == 4 ? 4 : 8);
  if (how.width) put_value(file, how, 'i', 1);
  fputs("\n$EndMeshFormat\n", file);
  for (const char *line = recipe, *end = NULL; *line; line = end + 1) {
    end = strchr(line, '\n');
    if (*line != ':') fprintf(file, "%.*s", (int)(end - line), line);
    for (char *at = (char *)line; *line == ':' && at < end;) {
      const char type = at[1];
      put_value(file, how, type, strtod(at + 2, &at));
    }
    if (*line != ':' || !how.width || end[1] != ':') fputc('\n', file);
  }
  fclose(file);
  return bytes;
}

static void version_2_is_read_with_all_its_quirks(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context, read_mesh_text(f, version_2));
  assert_is_house(f);
  assert_non_null(strstr(f->notes, "surface 7 \"unused\""));
  assert_survives_hdf5(f);

  char windows[2048] = "\xEF\xBB\xBF", *end = windows + 3;
  for (const char *at = version_2; *at; *end++ = *at++)
    if (*at == '\n') *end++ = '\r';
  assert_ok(f->context, read_mesh_text(f, windows));
  assert_is_house(f);
}

static void version_4_is_the_same_in_every_encoding(void **state) {
  mesh_fixture *f = *state;
  const encoding encodings[] = {{0, false}, {8, false}, {4, false}, {8, true}};
  for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
    size_t size = 0;
    char *bytes = encode("4.1", version_4, encodings[i], &size);
    assert_ok(f->context, read_mesh_bytes(f, bytes, size));
    assert_is_house(f);
    free(bytes);
  }
}

static void binary_version_2_has_headers_for_one_element_or_many(void **state) {
  mesh_fixture *f = *state;
  size_t size = 0;
  char *bytes = encode("2.2",
                       "$Nodes\n5\n:i1 r0 r0 r0 i2 r1 r0 r0 i3 r0 r1 r0 i4 r0 r0 r1 i5 r0 r0 r-2\n"
                       "$EndNodes\n$Elements\n3\n:i2 i1 i2 i1 i6 i1 i1 i2 i3\n"
                       ":i4 i2 i1 i2 i5 i1 i2 i3 i4 i3 i0 i1 i2 i3 i5\n$EndElements\n",
                       (encoding){8, false}, &size);
  assert_ok(f->context, read_mesh_bytes(f, bytes, size));
  assert_near(mesh_info(f).volume, 0.5, 1e-15); /* Rounding. */
  assert_int_equal(mesh_info(f).regions, 1);    /* The second element stays in none. */
  assert_group(f, DGM_REGION, 0, (dgm_group_info){5, "", 1, 0});
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){6, "", 1, 1});
  bytes[size - 18] = 77;
  char words[64];
  snprintf(words, sizeof words, "offset %zu: node 77 is used", size - 18);
  assert_fails(f->context, read_mesh_bytes(f, bytes, size), DGM_ERR_INPUT, words);
  free(bytes);
}

static void gambit_is_read_with_all_its_quirks(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context, read_mesh_text(f, gambit));
  assert_is_house(f);
  assert_ok(
      f->context,
      read_edited_mesh(f, gambit, "ceiling 1 1 0 6",
                       "                          port 1         1         1         0         6"));
  assert_group(f, DGM_SURFACE, 0, (dgm_group_info){1, "port 1", 1, 1});
  assert_ok(f->context, read_edited_mesh(f, gambit, "0\n20\n", "0\n20\nENDOFSECTION\n"));
  assert_is_house(f);
}

static void second_order_tetrahedra_keep_each_formats_node_order(void **state) {
  mesh_fixture *f = *state;
  const char *nodes =
      "1 0 0 0\n2 1 0 0\n3 2 0 0\n4 0 1 0\n5 1 1 0\n6 0 2 0\n7 0 0 1\n8 1 0 1\n9 0 1 1\n10 0 0 2\n";
  char text[512];
  snprintf(text, sizeof text,
           "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n10\n%s$EndNodes\n"
           "$Elements\n1\n1 11 0 1 3 6 10 2 5 4 7 9 8\n$EndElements",
           nodes);
  assert_ok(f->context, read_mesh_text(f, text));
  assert_true(dgm_mesh_is_affine(f->mesh, 0) && mesh_info(f).geometry_order == 2);
  snprintf(text, sizeof text,
           "CONTROL INFO\nNUMNP\n10 1 0 0 3 3\nENDOFSECTION\nNODAL COORDINATES\n%sENDOFSECTION\n"
           "ELEMENTS/CELLS\n1 6 10 1 2 3 4 5 6 7\n8 9 10\nENDOFSECTION",
           nodes);
  assert_ok(f->context, read_mesh_text(f, text));
  assert_true(dgm_mesh_is_affine(f->mesh, 0) && mesh_info(f).geometry_order == 2);
  assert_group(f, DGM_REGION, 0, (dgm_group_info){1, "", 1, 0});
}

static void each_fault_is_named_with_its_line(void **state) {
  mesh_fixture *f = *state;
  const struct {
    const char *text, *old, *new, *words;
  } faults[] = {
      {version_2, "9 0.5 0.5 2", "9 0.5 nan 2", "line 29: a coordinate is nan"},
      {version_2, "9 0.5 0.5 2", "9 0,5 0,5 2",
       "line 29: expected a coordinate, but found \"0,5\""},
      {version_2, "99 9 9 9", "3 9 9 9", "line 30: node 3 is defined twice"},
      {version_2, "20 6 30", "20 6 31", "line 15: node 31 is used but never defined"},
      {version_2, "20 6 30", "20 6", "line 16, in the entry that begins on line 15"},
      {version_2, "\n13\n", "\n999999999999\n", "line 20: 999999999999 nodes are announced"},
      {version_2, "\n13\n", "\n14\n", "line 34: the section ends"},
      {version_2, "\n9\n", "\n8\n", "line 17: the section holds more"},
      {version_2, "40 4 2", "40 31 2", "line 15: element type 31"},
      {version_2, "2.2 0 8", "4 0 8", "gmsh FILE -0 -format msh41"},
      {version_2, "41 7 2 -2", "41 7 2 1", "elements 20 and 41 are one element doubled"},
      {version_2, "1 2 3 4 5 6 7 8", "1 2 4 3 5 6 7 8", "element 10, a hexahedron, is tangled"},
      {version_2, "30 6 3 1 1 0 2 20 6 3 15 7", "30 4 0 2 3 6 15",
       "elements 10 and 30 meet in only a part"},
      {gambit, "2 2 3 3", "2 2 2 2", "line 5: this is a 2D mesh"},
      {gambit, "10 4 6\n", "10 4 7\n", "a hexahedron has no face 7"},
      {gambit, "10 20 30", "10 21 30", "element 21 is used but never defined"},
  };
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    assert_fails(f->context, read_edited_mesh(f, faults[i].text, faults[i].old, faults[i].new),
                 DGM_ERR_INPUT, faults[i].words);
    assert_non_null(strstr(dgm_context_message(f->context), f->path));
  }
}

static void triangles_on_a_warped_quadrilateral_are_refused_along_either_diagonal(void **state) {
  mesh_fixture *f = *state;
  const char *gap =
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n9\n"
      "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1.2\n8 0 1 1\n9 0.5 0.5 2\n"
      "$EndNodes\n$Elements\n3\n1 5 0 1 2 3 4 5 6 7 8\n2 4 0 5 6 7 9\n3 4 0 5 7 8 9\n$EndElements";
  assert_fails(f->context, read_mesh_text(f, gap), DGM_ERR_INPUT, "2 and 1 meet in only a part");
  assert_fails(f->context, read_edited_mesh(f, gap, "1 1 1.2", "1 1 0.8"), DGM_ERR_INPUT,
               "1 and 2 meet in only a part");
}

static void a_point_beyond_a_sloping_wall_is_told_from_one_far_away(void **state) {
  mesh_fixture *f = *state;
  assert_ok(f->context, read_mesh_text(f, version_2));
  int32_t found = 0;
  assert_fails(f->context, dgm_mesh_locate(f->mesh, (double[]){0.2499, 0.5, 1.5}, &found),
               DGM_ERR_INPUT, "move it inwards");
  assert_fails(f->context, dgm_mesh_locate(f->mesh, (double[]){250, 500, 1500}, &found),
               DGM_ERR_INPUT, "check its position and the unit");
}

static void a_file_cut_anywhere_is_refused(void **state) {
  mesh_fixture *f = *state;
  size_t size = 0;
  char *bytes = encode("4.1", version_4, (encoding){8, false}, &size);
  for (size_t cut = 0; cut + 1 < size; cut++)
    assert_int_equal(read_mesh_bytes(f, bytes, cut), DGM_ERR_INPUT);
  for (size_t cut = 0; cut + 1 < strlen(gambit); cut++)
    assert_int_equal(read_mesh_bytes(f, gambit, cut), DGM_ERR_INPUT);
  free(bytes);
}

static void other_files_are_refused_with_a_remedy(void **state) {
  mesh_fixture *f = *state;
  const char *plane =
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n$EndNodes\n"
      "$Elements\n1\n1 2 0 1 2 3\n$EndElements\n";
  dgm_context *c = f->context;
  assert_fails(c, read_mesh_file(f), DGM_ERR_INPUT, "check the path");
  assert_fails(c, dgm_mesh_read(c, f->folder, &f->mesh), DGM_ERR_INPUT, "folder");
  assert_fails(c, read_mesh_text(f, "$MeshFormat\r2.2 0 8\r"), DGM_ERR_INPUT, "CR alone");
  assert_fails(c, read_mesh_text(f, plane), DGM_ERR_INPUT, "2D mesh");
  assert_fails(c, read_edited_mesh(f, plane, "3 0 1 0", "3 0 1 1"), DGM_ERR_INPUT, "surface mesh");
  assert_fails(c, read_mesh_text(f, "# vtk DataFile Version 2.0\n"), DGM_ERR_INPUT,
               "meshio convert");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      MESH_TEST(version_2_is_read_with_all_its_quirks),
      MESH_TEST(version_4_is_the_same_in_every_encoding),
      MESH_TEST(binary_version_2_has_headers_for_one_element_or_many),
      MESH_TEST(gambit_is_read_with_all_its_quirks),
      MESH_TEST(second_order_tetrahedra_keep_each_formats_node_order),
      MESH_TEST(each_fault_is_named_with_its_line),
      MESH_TEST(triangles_on_a_warped_quadrilateral_are_refused_along_either_diagonal),
      MESH_TEST(a_point_beyond_a_sloping_wall_is_told_from_one_far_away),
      MESH_TEST(a_file_cut_anywhere_is_refused),
      MESH_TEST(other_files_are_refused_with_a_remedy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
