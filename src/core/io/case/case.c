/* Reading a case, whichever kind of file holds it. */
#include <errno.h>

#include "core/io/case/sections.h"
#include "core/io/case/words.h"
#include "core/physics/problem.h"

static dgm_status read_sections(dgm_reader *reader, const dgm_entry *root, void *unused) {
  static const dgm_key sections[] = {
      {"unit", dgm_read_unit, 0, DGM_OPTIONAL},
      {"mesh", dgm_read_mesh, 0, DGM_ALWAYS_READ},
      {"order", dgm_read_order, 0, DGM_OPTIONAL},
      {"precision", dgm_read_precision, 0, DGM_OPTIONAL},
      {"band", dgm_read_band, 0, DGM_OPTIONAL},
      {"materials", dgm_read_materials, 0, DGM_OPTIONAL},
      {"boundaries", dgm_read_boundaries, 0, DGM_OPTIONAL},
      {"waveform", dgm_read_shared_waveform, 0, DGM_OPTIONAL},
      {"sources", dgm_read_sources, 0, DGM_ALWAYS_READ},
      {.name = "ports"},
      {.name = "loads"},
      {"time", dgm_read_time, 0, DGM_OPTIONAL},
      {.name = "checkpoint"},
      {"outputs", dgm_read_outputs, 0, DGM_OPTIONAL},
      {0},
  };
  DGM_TRY(dgm_read_keys(reader, root, sections, unused));
  const dgm_problem *problem = reader->loaded->problem;
  if (problem->source_count > 0 || problem->wants_resonances || problem->end_time > 0)
    return DGM_OK;
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "nothing drives the fields; add `sources`, or ask for the resonances with "
                  "\"outputs: {resonances: {}}\"");
}

/* It frees the text. */
static dgm_status read_text(dgm_case *loaded, const char *path, const char *name, dgm_text text) {
  const dgm_status status = dgm_document_parse(loaded->context, name, text, &loaded->document);
  free(text.bytes);
  DGM_TRY(status);
  dgm_reader reader = {.context = loaded->context, .loaded = loaded, .path = path, .name = name};
  const dgm_entry root = {.line = 1, .value = yaml_document_get_root_node(&loaded->document)};
  return dgm_visit(&reader, &root, read_sections, NULL);
}

static dgm_status read_case_file(dgm_case *loaded, const char *path) {
  dgm_text text;
  DGM_TRY(dgm_case_note_input(loaded, path));
  DGM_TRY(dgm_text_read(loaded->context, path, &text));
  return read_text(loaded, path, path, text);
}

static dgm_status make_bare_case(dgm_case *loaded, const char *path) {
  dgm_text text;
  DGM_TRY(dgm_text_begin(loaded->context, &text));
  dgm_print_bare_case(loaded->mesh, text.stream);
  DGM_TRY(dgm_text_end(loaded->context, &text, DGM_OK));
  loaded->bare_case = text.bytes;
  dgm_log(loaded->context, DGM_LOG_WARNING,
          "%s has no case, so it runs as an empty metal cavity%s, for its lowest resonances", path,
          loaded->mesh->unit > 0 ? "" : " with lengths in metres");
  return DGM_OK;
}

static dgm_status read_case_of_mesh(dgm_case *loaded, const char *path) {
  const char *embedded = dgm_mesh_get_case(loaded->mesh);
  if (!embedded) DGM_TRY(make_bare_case(loaded, path));
  char name[512];
  snprintf(name, sizeof name, "%.480s (%s case)", path, embedded ? "embedded" : "starter");
  char *copy = dgm_copy_text(loaded->context, embedded ? embedded : loaded->bare_case);
  if (!copy) return DGM_ERR_MEMORY;
  return read_text(loaded, path, name, (dgm_text){.bytes = copy, .size = strlen(copy)});
}

dgm_status dgm_case_read_mesh(dgm_case *loaded, const char *path) {
  loaded->owns_mesh = true;
  DGM_TRY(dgm_mesh_read(loaded->context, path, &loaded->mesh));
  loaded->mesh_path = realpath(path, NULL);
  if (loaded->mesh_path) return dgm_case_note_input(loaded, path);
  return dgm_fail(loaded->context, DGM_ERR_INPUT, "cannot find the full path of \"%s\": %s", path,
                  strerror(errno));
}

static dgm_status read_any_file(dgm_case *loaded, const char *path) {
  if (dgm_path_is_case(path)) return read_case_file(loaded, path);
  if (!loaded->mesh) DGM_TRY(dgm_case_read_mesh(loaded, path));
  return read_case_of_mesh(loaded, path);
}

static dgm_status create(dgm_context *context, dgm_mesh *mesh, const char *path,
                         dgm_case **loaded) {
  if (loaded) *loaded = NULL;
  if (!context) return DGM_ERR_STATE;
  if (!path || !loaded) return dgm_fail(context, DGM_ERR_INPUT, "`path` or `loaded` is null");
  dgm_case *c;
  DGM_TRY(DGM_NEW(context, c, 1));
  c->context = context;
  c->mesh = mesh;
  const dgm_status status = read_any_file(c, path);
  if (status == DGM_OK)
    *loaded = c;
  else
    dgm_case_destroy(c);
  return status;
}

dgm_status dgm_case_read(dgm_context *context, const char *path, dgm_case **loaded) {
  return create(context, NULL, path, loaded);
}

dgm_status dgm_case_read_for_mesh(dgm_mesh *mesh, const char *path, dgm_case **loaded) {
  return create(mesh ? mesh->context : NULL, mesh, path, loaded);
}

void dgm_case_destroy(dgm_case *loaded) {
  if (!loaded) return;
  dgm_problem_destroy(loaded->problem);
  if (loaded->owns_mesh) dgm_mesh_destroy(loaded->mesh);
  yaml_document_delete(&loaded->document);
  free(loaded->mesh_path);
  free(loaded->bare_case);
  free(loaded->inputs);
  free(loaded);
}

int dgm_path_is_case(const char *path) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  return dot && (dgm_same_word(dot, ".yaml") || dgm_same_word(dot, ".yml") ||
                 dgm_same_word(dot, ".json") || dgm_same_word(dot, ".txt"));
}

dgm_mesh *dgm_case_get_mesh(const dgm_case *loaded) { return loaded ? loaded->mesh : NULL; }

dgm_problem *dgm_case_get_problem(const dgm_case *loaded) {
  return loaded ? loaded->problem : NULL;
}

dgm_status dgm_case_get_options(const dgm_case *loaded, dgm_options *options) {
  if (!loaded) return DGM_ERR_STATE;
  if (!options) return dgm_fail(loaded->context, DGM_ERR_INPUT, "`options` is null");
  *options = (dgm_options){.precision = loaded->precision};
  return DGM_OK;
}

dgm_status dgm_case_note_input(dgm_case *loaded, const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || dgm_case_has_input(loaded, &file)) return DGM_OK;
  struct stat *grown =
      dgm_reallocate(loaded->context, loaded->inputs, loaded->input_count + 1, sizeof *grown);
  if (!grown) return DGM_ERR_MEMORY;
  loaded->inputs = grown;
  grown[loaded->input_count++] = file;
  return DGM_OK;
}

bool dgm_case_has_input(const dgm_case *loaded, const struct stat *file) {
  for (int i = 0; i < loaded->input_count; i++)
    if (loaded->inputs[i].st_dev == file->st_dev && loaded->inputs[i].st_ino == file->st_ino)
      return true;
  return false;
}
