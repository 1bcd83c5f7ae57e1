/* `materials` and `boundaries`: what the mesh's groups are given. */
#include "core/io/case/sections.h"
#include "core/io/case/words.h"
#include "core/physics/problem.h"

static bool has_group(const dgm_mesh *mesh, dgm_group_kind kind, const char *name) {
  const dgm_mesh_group *groups = kind == DGM_REGION ? mesh->regions : mesh->surfaces;
  for (int g = 0; g < (kind == DGM_REGION ? mesh->region_count : mesh->surface_count); g++)
    if (strcmp(groups[g].name, name) == 0) return true;
  return false;
}

/* NULL for "default". In another letter case, a group of just that name comes first. */
static dgm_status find_group(dgm_reader *reader, const dgm_entry *entry, dgm_group_kind kind,
                             const char **group) {
  *group = entry->name;
  if (!dgm_same_word(*group, "default")) return DGM_OK;
  if (strcmp(*group, "default") != 0 && has_group(reader->loaded->mesh, kind, *group))
    return DGM_OK;
  *group = NULL;
  const dgm_choices *choices = &reader->loaded->problem->choices;
  if (kind == DGM_REGION ? choices->materials[0].eps_r == 0 : choices->boundaries[0] == 0)
    return DGM_OK;
  return dgm_fail(reader->context, DGM_ERR_INPUT, "the default is repeated; keep one");
}

static dgm_status read_material(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  const char *region;
  DGM_TRY(find_group(reader, entry, DGM_REGION, &region));
  return dgm_read_material(reader, entry, region);
}

dgm_status dgm_read_materials(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return dgm_read_names(reader, entry, read_material);
}

static dgm_status read_periodic(dgm_reader *reader, const dgm_entry *entry, void *surface) {
  const char *other;
  DGM_TRY(dgm_read_text(reader, entry, "the other surface of the pair", &other));
  return dgm_problem_set_periodic(reader->loaded->problem, *(const char **)surface, other);
}

static dgm_status read_resistance(dgm_reader *reader, const dgm_entry *entry, void *surface) {
  double ohms;
  DGM_TRY(dgm_read_quantity(reader, entry, DGM_RESISTANCE, &ohms));
  return dgm_problem_set_resistance(reader->loaded->problem, *(const char **)surface, ohms);
}

static dgm_status read_conductor(dgm_reader *reader, const dgm_entry *entry, void *surface) {
  double sigma;
  DGM_TRY(dgm_read_quantity(reader, entry, DGM_CONDUCTIVITY, &sigma));
  return dgm_problem_set_conductor(reader->loaded->problem, *(const char **)surface, sigma);
}

static dgm_status read_boundary(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const char *const words[] = {"none", "pec", "pmc", "absorbing", "pml", NULL};
  static const dgm_key keys[] = {{"resistance", read_resistance, 0, DGM_ONE_OF},
                                 {"conductor", read_conductor, 0, DGM_ONE_OF},
                                 {"periodic", read_periodic, 0, DGM_ONE_OF},
                                 {0}};
  (void)unused;
  const char *surface;
  int boundary;
  DGM_TRY(find_group(reader, entry, DGM_SURFACE, &surface));
  if (entry->value->type == YAML_MAPPING_NODE)
    return dgm_read_keys(reader, entry, keys, (void *)&surface);
  if (entry->value->type == YAML_SCALAR_NODE &&
      dgm_same_word(dgm_node_text(entry->value), "periodic"))
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "name the other surface of the pair, as in {periodic: xmax}");
  if (entry->value->type == YAML_SCALAR_NODE &&
      (dgm_same_word(dgm_node_text(entry->value), "conductor") ||
       dgm_same_word(dgm_node_text(entry->value), "resistance")))
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "give the wall its value, as in {conductor: 58 MS/m} or {resistance: 377 ohm}; "
                    "a perfect conductor is pec");
  DGM_TRY(dgm_read_word(reader, entry, words, DGM_BOUNDARY_PML + 1, &boundary));
  return dgm_problem_set_boundary(reader->loaded->problem, surface, (dgm_boundary)boundary);
}

dgm_status dgm_read_boundaries(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return dgm_read_names(reader, entry, read_boundary);
}
