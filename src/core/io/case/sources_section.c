/* `sources`, and the `waveform` that they may share. */
#include "core/io/case/sections.h"
#include "dgmaxwell/currents.h"
#include "dgmaxwell/plane_wave.h"

typedef struct source source;

/* A kind's reader sets the first two members, and those that its `add` needs. */
struct source {
  dgm_quantity quantity; /* Of the waveform's values. */
  dgm_status (*add)(dgm_problem *problem, const char *name, const source *s,
                    const dgm_waveform *waveform);
  dgm_entry waveform; /* Read last, when the quantity is known. */
  double at[3], direction[3], polarization[3];
  double (*path)[3], speed, decay;
  int point_count, is_magnetic;
  const char *surface;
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

static dgm_status read_path(dgm_reader *reader, const dgm_entry *entry, void *target) {
  source *s = target;
  const bool has_items = dgm_is_list(entry->value) && dgm_list_length(entry->value) > 0;
  if (!has_items || !dgm_is_list(dgm_list_item(reader, entry, 0).value))
    return dgm_fail(reader->context, DGM_ERR_INPUT,
                    "this is not a list of points; give one such as [[0, 0, 0], [0, 0, 1]]");
  s->point_count = dgm_list_length(entry->value);
  DGM_TRY(DGM_NEW(reader->context, s->path, s->point_count));
  for (int i = 0; i < s->point_count; i++) {
    const dgm_entry item = dgm_list_item(reader, entry, i);
    DGM_TRY(dgm_visit(reader, &item, dgm_read_point, s->path[i]));
  }
  return DGM_OK;
}

/* To the library a zero means none, which is not what it says in a case. */
static dgm_status read_positive(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                                double *value) {
  DGM_TRY(dgm_read_quantity(reader, entry, quantity, value));
  if (*value > 0) return DGM_OK;
  return dgm_fail(reader->context, DGM_ERR_INPUT,
                  "found %g; give a positive number, or leave it out", *value);
}

static dgm_status read_speed(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return read_positive(reader, entry, DGM_SPEED, target);
}

static dgm_status read_decay(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return read_positive(reader, entry, DGM_LENGTH, target);
}

static dgm_status add_line(dgm_problem *problem, const char *name, const source *s,
                           const dgm_waveform *waveform) {
  return dgm_problem_add_line_current(problem, name, s->point_count, (const double *)s->path,
                                      s->speed, s->decay, waveform);
}

static dgm_status read_line(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"path", read_path, 0, DGM_REQUIRED},
      {"speed", read_speed, offsetof(source, speed), DGM_OPTIONAL},
      {"decay", read_decay, offsetof(source, decay), DGM_OPTIONAL},
      {0},
  };
  source *s = target;
  s->quantity = DGM_CURRENT;
  s->add = add_line;
  return dgm_read_keys(reader, entry, keys, s);
}

static dgm_status read_surface_name(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_text(reader, entry, "a surface's name or number", target);
}

static dgm_status read_current_kind(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const char *const words[] = {"electric", "magnetic", NULL};
  return dgm_read_word(reader, entry, words, 2, target);
}

static dgm_status add_surface(dgm_problem *problem, const char *name, const source *s,
                              const dgm_waveform *waveform) {
  return dgm_problem_add_surface_current(
      problem, name, s->surface, s->direction,
      s->is_magnetic ? DGM_MAGNETIC_CURRENT : DGM_ELECTRIC_CURRENT, waveform);
}

static dgm_status read_surface(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"on", read_surface_name, offsetof(source, surface), DGM_REQUIRED},
      {"direction", dgm_read_direction, offsetof(source, direction), DGM_REQUIRED},
      {"kind", read_current_kind, offsetof(source, is_magnetic), DGM_OPTIONAL},
      {0},
  };
  source *s = target;
  DGM_TRY(dgm_read_keys(reader, entry, keys, s));
  s->quantity = s->is_magnetic ? DGM_FIELD_STRENGTH : DGM_SHEET_CURRENT;
  s->add = add_surface;
  return DGM_OK;
}

static dgm_status read_source(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {
      {"dipole", read_dipole, 0, DGM_ONE_OF},
      {"line", read_line, 0, DGM_ONE_OF},
      {"surface", read_surface, 0, DGM_ONE_OF},
      {"plane_wave", read_plane_wave, 0, DGM_ONE_OF},
      {"waveform", keep_entry, offsetof(source, waveform), DGM_OPTIONAL},
      {0},
  };
  (void)unused;
  source s = {.waveform = reader->waveform};
  dgm_waveform waveform = {0};
  dgm_status status = dgm_read_keys(reader, entry, keys, &s);
  reader->used_waveform |= s.waveform.parent != entry;
  if (status == DGM_OK) status = dgm_read_waveform(reader, &s.waveform, s.quantity, &waveform);
  if (status == DGM_OK) status = s.add(reader->loaded->problem, entry->name, &s, &waveform);
  dgm_free_read_waveform(&waveform);
  free(s.path);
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
