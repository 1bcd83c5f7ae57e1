/* Meshes that the tests write to files and read back. */
#ifndef DGM_TESTS_MESH_FILES_H
#define DGM_TESTS_MESH_FILES_H

#include "core/mesh/mesh.h"
#include "support/check.h"

typedef struct mesh_fixture {
  dgm_context *context;
  dgm_mesh *mesh;
  char folder[256], path[300]; /* The folder must be empty at the end, but for this file. */
  char notes[2048];
} mesh_fixture;

int mesh_set_up(void **state);
int mesh_tear_down(void **state);

#define MESH_TEST(name) cmocka_unit_test_setup_teardown(name, mesh_set_up, mesh_tear_down)

/* These replace the fixture's mesh. */
dgm_status read_mesh_file(mesh_fixture *f);
dgm_status read_mesh_bytes(mesh_fixture *f, const void *bytes, size_t size);
dgm_status read_mesh_text(mesh_fixture *f, const char *text);

/* The same, with the first `old` in the text replaced. */
dgm_status read_edited_mesh(mesh_fixture *f, const char *text, const char *old, const char *new);

dgm_mesh_info mesh_info(const mesh_fixture *f);

void assert_group(const mesh_fixture *f, dgm_group_kind kind, int index, dgm_group_info wanted);

/* Writes our own format, reads it back and compares every array. */
void assert_survives_hdf5(mesh_fixture *f);

#endif
