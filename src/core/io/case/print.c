/* Writing cases: resolved for the results, embedded in a mesh, or as a start for a bare one. */
#include "core/io/case/case.h"
#include "core/io/case/words.h"
#include "core/physics/groups.h"
#include "core/physics/problem.h"

static void print_mesh_path(const dgm_case *loaded, FILE *stream) {
  if (!loaded->mesh_path) return;
  fputs("mesh: ", stream);
  if (!dgm_print_yaml_text(loaded->mesh_path, stream)) fputs("# Its path is not UTF-8.", stream);
  fputc('\n', stream);
}

static dgm_status print_sections(const dgm_case *loaded, dgm_precision precision,
                                 bool with_mesh_key, FILE *stream) {
  fprintf(stream, "order: %d\nprecision: %s\n", loaded->problem->order,
          precision == DGM_SINGLE ? "single" : "double");
  const yaml_node_t *root = dgm_document_node(&loaded->document, 1);
  if (root->type != YAML_MAPPING_NODE) return DGM_OK;
  for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
       pair < root->data.mapping.pairs.top; pair++) {
    const char *key = dgm_node_text(dgm_document_node(&loaded->document, pair->key));
    if (dgm_same_word(key, "order") || dgm_same_word(key, "precision")) continue;
    if (with_mesh_key || !dgm_same_word(key, "mesh"))
      DGM_TRY(dgm_document_print_pair(loaded->context, &loaded->document, *pair, stream));
  }
  return DGM_OK;
}

dgm_status dgm_case_print_resolved(const dgm_case *loaded, dgm_precision precision, FILE *stream) {
  print_mesh_path(loaded, stream);
  return print_sections(loaded, precision, loaded->owns_mesh && !loaded->mesh_path, stream);
}

dgm_status dgm_case_embed(dgm_case *loaded) {
  if (!loaded) return DGM_ERR_STATE;
  dgm_text text;
  DGM_TRY(dgm_text_begin(loaded->context, &text));
  DGM_TRY(dgm_text_end(loaded->context, &text,
                       print_sections(loaded, loaded->precision, false, text.stream)));
  const dgm_status status = dgm_mesh_set_case(loaded->mesh, text.bytes);
  free(text.bytes);
  return status;
}

/* By its name where that is sure to mean this group, else by its number. */
static void print_group(const dgm_mesh *mesh, dgm_group_kind kind, const dgm_mesh_group *group,
                        const char *value, FILE *stream) {
  int index;
  const bool has_name = group->name[0] && strlen(group->name) <= 100 &&
                        !dgm_same_word(group->name, "default") &&
                        dgm_group_find(mesh, kind, group->name, &index) == DGM_OK;
  fputs("  ", stream);
  if (!has_name || !dgm_print_yaml_text(group->name, stream)) fprintf(stream, "%d", group->tag);
  fprintf(stream, ": %s\n", value);
}

static void print_surfaces(const dgm_mesh *mesh, FILE *stream) {
  for (int s = 0; s < mesh->surface_count; s++) {
    dgm_group_info about;
    if (dgm_mesh_get_group(mesh, DGM_SURFACE, s, &about) != DGM_OK || about.members == 0) continue;
    print_group(
        mesh, DGM_SURFACE, &mesh->surfaces[s],
        about.interior > 0 ? "none  # Inside the mesh: pec or pmc makes it a sheet." : "pec",
        stream);
  }
}

void dgm_print_bare_case(const dgm_mesh *mesh, FILE *stream) {
  fputs(mesh->unit > 0
            ? "# Lengths here are in the unit that the mesh stores.\n"
            : "unit: m  # Of the mesh and of lengths here: m, cm, mm, um, nm, in or mil.\n",
        stream);
  fputs(
      "order: 3  # 1 to 8: higher is more accurate and slower.\n"
      "# band: [1 GHz, 3 GHz]  # Without it, the lowest resonances are found.\n\n"
      "materials:  # {} is vacuum; a dielectric is {eps_r: 2.2, mu_r: 1, sigma: 1e-3 S/m}.\n",
      stream);
  for (int r = 0; r < mesh->region_count; r++)
    if (mesh->regions[r].count > 0) print_group(mesh, DGM_REGION, &mesh->regions[r], "{}", stream);
  fputs(
      "  default: {}  # Elements in no region above.\n\nboundaries:  # pec, pmc, absorbing, pml or "
      "{periodic: OTHER}.\n",
      stream);
  print_surfaces(mesh, stream);
  fputs(
      "  default: pec  # Exterior faces in no surface above.\n\n"
      "# sources:  # Without one, every mode is excited.\n"
      "#   feed:\n"
      "#     dipole: {at: [0, 0, 0], direction: [0, 0, 1]}\n"
      "# time: {end: 20 ns}  # Without it, the run stops when the outputs have settled.\n\n"
      "outputs:\n"
      "  resonances: {}\n"
      "  # probes: {centre: [0, 0, 0]}\n",
      stream);
}

void dgm_case_print_starter(const dgm_case *loaded, FILE *stream) {
  fputs("# This mesh as an empty metal cavity. Edit the file, then run it with dgrun.\n", stream);
  print_mesh_path(loaded, stream);
  fputs(loaded->bare_case, stream);
}
