/* `outputs`. */
#include "core/io/case/sections.h"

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

dgm_status dgm_read_outputs(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {
      {"probes", read_probes, 0, DGM_OPTIONAL},
      {"resonances", read_resonances, 0, DGM_OPTIONAL},
      {.name = "rcs"},
      {.name = "cross_sections"},
      {.name = "far_field"},
      {.name = "flux"},
      {.name = "sparameters"},
      {.name = "fields"},
      {0},
  };
  return dgm_read_keys(reader, entry, keys, unused);
}
