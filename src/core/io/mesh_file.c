/* Reading a mesh file, whose format is recognised by its content. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/io/import.h"
#include "core/io/mesh_hdf5.h"

typedef enum format { UNKNOWN, HDF5, GMSH, GAMBIT } format;

enum { HEAD_BYTES = 1 << 16 };

typedef struct mesh_file {
  format kind;
  const char *path;
} mesh_file;

static bool has_line(const char *head, const char *start) {
  for (const char *at = strstr(head, start); at; at = strstr(at + 1, start)) {
    const char *before = at;
    while (before > head && (before[-1] == ' ' || before[-1] == '\t')) before--;
    if (before - head <= 3 || strchr("\r\n", before[-1])) return true; /* 3: a byte-order mark. */
  }
  return false;
}

static format recognise(const char *head, int64_t size) {
  for (int64_t at = 0; at + 8 <= size; at = at ? 2 * at : 512) /* A user block may come first. */
    if (memcmp(head + at, "\x89HDF\r\n\x1a\n", 8) == 0) return HDF5;
  if (has_line(head, "$MeshFormat") || has_line(head, "$Comments")) return GMSH;
  return has_line(head, "CONTROL INFO") ? GAMBIT : UNKNOWN;
}

static dgm_status identify(dgm_context *context, mesh_file *file) {
  char *head = NULL;
  int64_t size = 0;
  DGM_TRY(dgm_read_file(context, file->path, HEAD_BYTES, &head, &size));
  file->kind = recognise(head, size);
  const bool has_bare_returns = strchr(head, '\r') && !strchr(head, '\n');
  free(head);
  if (has_bare_returns && (file->kind == GMSH || file->kind == GAMBIT))
    return dgm_fail(context, DGM_ERR_INPUT,
                    "%s: its lines end in CR alone; save it with LF or CRLF line endings",
                    file->path);
  if (size == 0)
    return dgm_fail(context, DGM_ERR_INPUT, "%s: is empty; copy or export the mesh again",
                    file->path);
  if (file->kind != UNKNOWN) return DGM_OK;
  return dgm_fail(
      context, DGM_ERR_INPUT,
      "%s: is not a dgmaxwell (HDF5), Gmsh or Gambit mesh. Unpack it if it is "
      "compressed, mesh it with `gmsh -3 FILE` if it is a geometry, or " DGM_CONVERSION_HINT,
      file->path);
}

static dgm_status fill(dgm_draft *draft, const void *source) {
  const mesh_file *file = source;
  if (file->kind == HDF5) return dgm_read_hdf5_mesh(draft, file->path);
  char *bytes = NULL;
  int64_t size = 0;
  DGM_TRY(dgm_read_file(draft->context, file->path, INT64_MAX, &bytes, &size));
  const dgm_span whole = {bytes, bytes + size};
  const dgm_status status = (file->kind == GMSH ? dgm_read_gmsh : dgm_read_gambit)(draft, whole);
  free(bytes);
  return status;
}

dgm_status dgm_mesh_read(dgm_context *context, const char *path, dgm_mesh **mesh) {
  if (mesh) *mesh = NULL;
  if (!context) return DGM_ERR_STATE;
  if (!path) return dgm_fail(context, DGM_ERR_INPUT, "dgm_mesh_read: the path is null");
  mesh_file file = {.path = path};
  DGM_TRY(identify(context, &file));
  const dgm_status status = dgm_mesh_build(context, fill, &file, mesh);
  if (status != DGM_OK) dgm_prefix_message(context, "%s", path);
  return status;
}
