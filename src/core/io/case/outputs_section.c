/* `outputs`. */
#include "core/io/case/sections.h"
#include "core/physics/requests.h"

static dgm_status read_probe(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  double at[3];
  DGM_TRY(dgm_read_point(reader, entry, at));
  return dgm_problem_add_probe(reader->loaded->problem, entry->name, at);
}

static dgm_status read_probes(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return dgm_read_names(reader, entry, read_probe);
}

static dgm_status read_resonances(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key no_keys[] = {{0}};
  DGM_TRY(dgm_read_keys(reader, entry, no_keys, unused));
  return dgm_problem_request_resonances(reader->loaded->problem);
}

typedef struct number_list {
  int count;
  double *values;
} number_list;

typedef struct output_lists {
  number_list frequencies, thetas, phis;
} output_lists;

/* A list in brackets, or one number by itself. */
static dgm_status read_list(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                            number_list *list) {
  const yaml_node_t *node = entry->value;
  const bool is_list = node->type == YAML_SEQUENCE_NODE;
  list->count =
      is_list ? (int)(node->data.sequence.items.top - node->data.sequence.items.start) : 1;
  if (list->count == 0)
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "the list is empty; give a value, or leave the key out for the default");
  DGM_TRY(DGM_NEW(reader->context, list->values, list->count));
  return is_list ? dgm_read_quantities(reader, entry, quantity, list->count, list->values)
                 : dgm_read_quantity(reader, entry, quantity, list->values);
}

static dgm_status read_frequencies(dgm_reader *reader, const dgm_entry *entry, void *list) {
  return read_list(reader, entry, DGM_FREQUENCY, list);
}

static dgm_status read_angles(dgm_reader *reader, const dgm_entry *entry, void *list) {
  return read_list(reader, entry, DGM_ANGLE, list);
}

static dgm_status read_output(dgm_reader *reader, const dgm_entry *entry, dgm_output output) {
  static const dgm_key keys[] = {
      {"theta", read_angles, offsetof(output_lists, thetas), DGM_OPTIONAL},
      {"phi", read_angles, offsetof(output_lists, phis), DGM_OPTIONAL},
      {"frequencies", read_frequencies, offsetof(output_lists, frequencies), DGM_OPTIONAL},
      {0},
  };
  output_lists l = {0};
  dgm_status status =
      dgm_read_keys(reader, entry, dgm_output_has_directions(output) ? keys : keys + 2, &l);
  if (status == DGM_OK)
    status = dgm_problem_request_output(reader->loaded->problem, output, l.frequencies.count,
                                        l.frequencies.values, l.thetas.count, l.thetas.values,
                                        l.phis.count, l.phis.values);
  free(l.frequencies.values);
  free(l.thetas.values);
  free(l.phis.values);
  return status;
}

static dgm_status read_rcs(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return read_output(reader, entry, DGM_OUTPUT_RCS);
}

static dgm_status read_cross_sections(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return read_output(reader, entry, DGM_OUTPUT_CROSS_SECTIONS);
}

static dgm_status read_far_field(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return read_output(reader, entry, DGM_OUTPUT_FAR_FIELD);
}

static dgm_status read_flux(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  const char *surface;
  DGM_TRY(dgm_read_text(reader, entry, "a surface", &surface));
  return dgm_problem_add_flux(reader->loaded->problem, entry->name, surface);
}

static dgm_status read_fluxes(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  DGM_TRY(dgm_read_names(reader, entry, read_flux));
  return dgm_problem_request_output(reader->loaded->problem, DGM_OUTPUT_FLUX, 0, NULL, 0, NULL, 0,
                                    NULL);
}

dgm_status dgm_read_outputs(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {
      {"probes", read_probes, 0, DGM_OPTIONAL},
      {"resonances", read_resonances, 0, DGM_OPTIONAL},
      {"rcs", read_rcs, 0, DGM_OPTIONAL},
      {"cross_sections", read_cross_sections, 0, DGM_OPTIONAL},
      {"far_field", read_far_field, 0, DGM_OPTIONAL},
      {"flux", read_fluxes, 0, DGM_OPTIONAL},
      {.name = "sparameters"},
      {.name = "fields"},
      {0},
  };
  return dgm_read_keys(reader, entry, keys, unused);
}
