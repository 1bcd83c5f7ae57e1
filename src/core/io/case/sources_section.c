/* `sources`, and the `waveform` that they may share. */
#include "core/io/case/sections.h"
#include "dgmaxwell/plane_wave.h"

typedef struct source source;

/* A kind's reader sets the first two members, and those that its `add` needs. */
struct source {
  dgm_quantity quantity; /* Of the waveform's values. */
  dgm_status (*add)(dgm_problem *problem, const char *name, const source *s,
                    const dgm_waveform *waveform);
  dgm_entry waveform; /* Read last, when the quantity is known. */
  double at[3], direction[3], polarization[3];
};

static dgm_status keep_entry(dgm_reader *reader, const dgm_entry *entry, void *target) {
  (void)reader;
  *(dgm_entry *)target = *entry;
  return DGM_OK;
}

dgm_status dgm_read_shared_waveform(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  return keep_entry(reader, entry, &reader->waveform);
}

static dgm_status add_dipole(dgm_problem *problem, const char *name, const source *s,
                             const dgm_waveform *waveform) {
  return dgm_problem_add_dipole(problem, name, s->at, s->direction, waveform);
}

static dgm_status read_dipole(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"at", dgm_read_point, offsetof(source, at), DGM_REQUIRED},
      {"direction", dgm_read_direction, offsetof(source, direction), DGM_REQUIRED},
      {0},
  };
  source *s = target;
  s->quantity = DGM_CURRENT_MOMENT;
  s->add = add_dipole;
  return dgm_read_keys(reader, entry, keys, s);
}

static dgm_status add_plane_wave(dgm_problem *problem, const char *name, const source *s,
                                 const dgm_waveform *waveform) {
  return dgm_problem_add_plane_wave(problem, name, s->direction, s->polarization, waveform);
}

static dgm_status read_plane_wave(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"direction", dgm_read_direction, offsetof(source, direction), DGM_REQUIRED},
      {"polarization", dgm_read_direction, offsetof(source, polarization), DGM_REQUIRED},
      {0},
  };
  source *s = target;
  s->quantity = DGM_FIELD_STRENGTH;
  s->add = add_plane_wave;
  return dgm_read_keys(reader, entry, keys, s);
}

static dgm_status read_source(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {
      {"dipole", read_dipole, 0, DGM_ONE_OF},
      {.name = "line"},
      {.name = "surface"},
      {"plane_wave", read_plane_wave, 0, DGM_ONE_OF},
      {"waveform", keep_entry, offsetof(source, waveform), DGM_OPTIONAL},
      {0},
  };
  (void)unused;
  source s = {.waveform = reader->waveform};
  DGM_TRY(dgm_read_keys(reader, entry, keys, &s));
  reader->used_waveform |= s.waveform.parent != entry;
  dgm_waveform waveform;
  dgm_status status = dgm_read_waveform(reader, &s.waveform, s.quantity, &waveform);
  if (status == DGM_OK) status = s.add(reader->loaded->problem, entry->name, &s, &waveform);
  dgm_free_read_waveform(&waveform);
  return status;
}

static dgm_status fail_unused(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)entry;
  (void)unused;
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "no source uses this; remove it, or add a source with no waveform of its own");
}

dgm_status dgm_read_sources(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  DGM_TRY(dgm_read_names(reader, entry, read_source));
  if (!reader->waveform.value || reader->used_waveform) return DGM_OK;
  return dgm_visit(reader, &reader->waveform, fail_unused, unused);
}
