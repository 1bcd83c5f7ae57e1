#include "support/mesh_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void keep_note(void *user, dgm_log_level level, const char *text) {
  (void)level;
  mesh_fixture *f = user;
  const size_t used = strlen(f->notes);
  snprintf(f->notes + used, sizeof f->notes - used, "%s\n", text);
}

int mesh_set_up(void **state) {
  mesh_fixture *f = *state = calloc(1, sizeof *f);
  if (!f) return -1;
  snprintf(f->folder, sizeof f->folder, "%s/dgmaxwell-XXXXXX", P_tmpdir);
  if (!mkdtemp(f->folder) || dgm_context_create(&f->context) != DGM_OK) return -1;
  snprintf(f->path, sizeof f->path, "%s/sample", f->folder);
  return dgm_context_set_log(f->context, keep_note, f);
}

int mesh_tear_down(void **state) {
  mesh_fixture *f = *state;
  remove(f->path);
  const int status = rmdir(f->folder);
  dgm_mesh_destroy(f->mesh);
  dgm_context_destroy(f->context);
  free(f);
  return status;
}

dgm_status read_mesh_file(mesh_fixture *f) {
  dgm_mesh_destroy(f->mesh);
  f->notes[0] = '\0';
  return dgm_mesh_read(f->context, f->path, &f->mesh);
}

dgm_status read_mesh_bytes(mesh_fixture *f, const void *bytes, size_t size) {
  remove(f->path);
  FILE *file = fopen(f->path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
  return read_mesh_file(f);
}

dgm_status read_mesh_text(mesh_fixture *f, const char *text) {
  return read_mesh_bytes(f, text, strlen(text));
}

dgm_status read_edited_mesh(mesh_fixture *f, const char *text, const char *old, const char *new) {
  const char *at = strstr(text, old);
  assert_non_null(at);
  char edited[4096];
  snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
  return read_mesh_text(f, edited);
}

dgm_mesh_info mesh_info(const mesh_fixture *f) {
  dgm_mesh_info info;
  assert_ok(f->context, dgm_mesh_get_info(f->mesh, &info));
  return info;
}

void assert_group(const mesh_fixture *f, dgm_group_kind kind, int index, dgm_group_info wanted) {
  dgm_group_info group;
  assert_ok(f->context, dgm_mesh_get_group(f->mesh, kind, index, &group));
  assert_int_equal(group.tag, wanted.tag);
  assert_string_equal(group.name, wanted.name);
  assert_int_equal(group.members, wanted.members);
  assert_int_equal(group.interior, wanted.interior);
}

static void assert_same_groups(const dgm_mesh_group *a, const dgm_mesh_group *b, int count) {
  for (int g = 0; g < count; g++) {
    assert_int_equal(a[g].tag, b[g].tag);
    assert_string_equal(a[g].name, b[g].name);
    assert_int_equal(a[g].count, b[g].count);
    for (int64_t i = 0; i < a[g].count; i++)
      assert_true(a[g].faces ? a[g].faces[i].element == b[g].faces[i].element &&
                                   a[g].faces[i].face == b[g].faces[i].face
                             : a[g].elements[i] == b[g].elements[i]);
  }
}

void assert_survives_hdf5(mesh_fixture *f) {
  const dgm_mesh *a = f->mesh;
  dgm_mesh *b = NULL;
  assert_ok(f->context, dgm_mesh_write(a, f->path));
  assert_ok(f->context, dgm_mesh_read(f->context, f->path, &b));
  assert_true(a->unit == b->unit && a->volume == b->volume);
  assert_int_equal(a->node_count, b->node_count);
  assert_memory_equal(a->xyz, b->xyz, (size_t)a->node_count * sizeof *a->xyz);
  assert_int_equal(a->element_count, b->element_count);
  for (int32_t e = 0; e < a->element_count; e++) {
    const int size = dgm_mesh_block_of(a, e)->nodes_per_element;
    assert_int_equal(size, dgm_mesh_block_of(b, e)->nodes_per_element);
    assert_memory_equal(dgm_mesh_nodes(a, e), dgm_mesh_nodes(b, e), (size_t)size * sizeof(int32_t));
    assert_int_equal(dgm_mesh_number(a, e), dgm_mesh_number(b, e));
  }
  assert_int_equal(a->region_count, b->region_count);
  assert_int_equal(a->surface_count, b->surface_count);
  assert_same_groups(a->regions, b->regions, a->region_count);
  assert_same_groups(a->surfaces, b->surfaces, a->surface_count);
  assert_string_equal(a->case_text ? a->case_text : "none", b->case_text ? b->case_text : "none");
  dgm_mesh_destroy(b);
}
