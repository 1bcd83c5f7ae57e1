/* `unit` and `mesh`, which end with the problem being created. */
#include <math.h>

#include "core/io/case/sections.h"
#include "core/mesh/mesh.h"

typedef struct box {
  double min[3], max[3];
  int cells[3], shape;
} box;

static double metres_in(dgm_unit unit) {
  return dgm_number_value(&(dgm_number){.digits = "1"}, unit);
}

dgm_status dgm_read_unit(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  const char *text;
  DGM_TRY(dgm_read_text(reader, entry, "a unit such as mm", &text));
  return dgm_parse_unit(reader->context, text, DGM_LENGTH, &reader->unit);
}

static dgm_status fail_no_unit(dgm_reader *reader) {
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "\"unit\" is missing, and the mesh stores none; add the unit of its lengths, "
                  "as in \"unit: mm\"");
}

static dgm_status read_cells(dgm_reader *reader, const dgm_entry *entry, void *target) {
  double counts[3];
  DGM_TRY(dgm_read_quantities(reader, entry, DGM_PURE_NUMBER, 3, counts));
  for (int x = 0; x < 3; x++) DGM_TRY(dgm_whole_number(reader, counts[x], (int *)target + x));
  return DGM_OK;
}

static dgm_status read_shape(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const char *const words[] = {"tet", "prism", "hex", NULL};
  return dgm_read_word(reader, entry, words, DGM_HEX + 1, target);
}

/* It is meshed in the case's unit, so that the two agree when it is saved with its case. */
static dgm_status read_box(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {
      {"min", dgm_read_point, offsetof(box, min), DGM_REQUIRED},
      {"max", dgm_read_point, offsetof(box, max), DGM_REQUIRED},
      {"cells", read_cells, offsetof(box, cells), DGM_REQUIRED},
      {"element", read_shape, offsetof(box, shape), DGM_OPTIONAL},
      {0},
  };
  (void)unused;
  if (reader->unit.factor == 0) return fail_no_unit(reader);
  box b = {.shape = DGM_TET};
  DGM_TRY(dgm_read_keys(reader, entry, keys, &b));
  const double metres = metres_in(reader->unit);
  for (int x = 0; x < 3; x++) {
    b.min[x] /= metres;
    b.max[x] /= metres;
  }
  dgm_case *loaded = reader->loaded;
  loaded->owns_mesh = true;
  DGM_TRY(dgm_mesh_create_box(reader->context, b.min, b.max, b.cells, (dgm_shape)b.shape,
                              &loaded->mesh));
  return dgm_mesh_set_unit(loaded->mesh, metres);
}

static dgm_status load_mesh(dgm_reader *reader, const dgm_entry *entry) {
  static const dgm_key keys[] = {{"box", read_box, 0, DGM_ONE_OF}, {0}};
  if (!entry->value)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "this key is missing; give the path of a mesh, or {box: {min, max, cells}}");
  if (entry->value->type == YAML_MAPPING_NODE) return dgm_read_keys(reader, entry, keys, NULL);
  char *path;
  DGM_TRY(dgm_read_path(reader, entry, &path));
  const dgm_status status = dgm_case_read_mesh(reader->loaded, path);
  free(path);
  return status;
}

/* A mesh that stores a unit keeps its size, whatever the case says. */
static dgm_status reconcile_units(dgm_reader *reader) {
  dgm_mesh *mesh = reader->loaded->mesh;
  const double metres = metres_in(reader->unit);
  if (mesh->unit == 0) return metres > 0 ? dgm_mesh_set_unit(mesh, metres) : fail_no_unit(reader);
  if (metres == 0)
    reader->unit = (dgm_unit){.factor = mesh->unit};
  else if (fabs(metres / mesh->unit - 1) > 1e-6)
    dgm_log(reader->context, DGM_LOG_WARNING,
            "%s: the case's unit is %g m, but the mesh stores its own of %g m and keeps its size; "
            "`unit` applies only to the lengths in the case",
            reader->name, metres, mesh->unit);
  return DGM_OK;
}

dgm_status dgm_read_mesh(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  dgm_case *loaded = reader->loaded;
  if (!loaded->mesh)
    DGM_TRY(load_mesh(reader, entry));
  else if (entry->value)
    dgm_log(reader->context, DGM_LOG_NOTE,
            "%s:%d: the mesh that goes with this case takes the place of its `mesh` key",
            reader->name, entry->line);
  DGM_TRY(reconcile_units(reader));
  return dgm_problem_create(loaded->mesh, &loaded->problem);
}
