/* A source's `waveform`. */
#include <math.h>

#include "core/io/case/sections.h"
#include "core/io/case/words.h"

/* By default a Gaussian starts at 1e-11 of its peak, and a sine rises over three periods. */
static const double delay_in_widths = 5, ramp_in_periods = 3;

typedef struct draft {
  dgm_waveform waveform;
  dgm_quantity quantity;
  dgm_heidler term;
} draft;

#define MEMBER(name) offsetof(draft, waveform.name)

static dgm_status read_amplitude(dgm_reader *reader, const dgm_entry *entry, void *target) {
  draft *d = target;
  return dgm_read_quantity(reader, entry, d->quantity, &d->waveform.amplitude);
}

static dgm_status read_pulse(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {{"amplitude", read_amplitude, 0, DGM_OPTIONAL}, {0}};
  return dgm_read_keys(reader, entry, keys, target);
}

static dgm_status read_gaussian(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"amplitude", read_amplitude, 0, DGM_OPTIONAL},
      {"delay", dgm_read_seconds, MEMBER(delay), DGM_OPTIONAL},
      {"width", dgm_read_seconds, MEMBER(width), DGM_REQUIRED},
      {"carrier", dgm_read_hertz, MEMBER(frequency), DGM_OPTIONAL},
      {0},
  };
  dgm_waveform *w = &((draft *)target)->waveform;
  w->kind = DGM_WAVEFORM_GAUSSIAN;
  w->delay = NAN;
  DGM_TRY(dgm_read_keys(reader, entry, keys, target));
  if (isnan(w->delay)) w->delay = delay_in_widths * w->width;
  return DGM_OK;
}

static dgm_status read_sine(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"amplitude", read_amplitude, 0, DGM_OPTIONAL},
      {"frequency", dgm_read_hertz, MEMBER(frequency), DGM_REQUIRED},
      {"ramp", dgm_read_seconds, MEMBER(ramp), DGM_OPTIONAL},
      {0},
  };
  dgm_waveform *w = &((draft *)target)->waveform;
  w->kind = DGM_WAVEFORM_SINE;
  w->ramp = NAN;
  DGM_TRY(dgm_read_keys(reader, entry, keys, target));
  if (isnan(w->ramp)) w->ramp = ramp_in_periods / w->frequency;
  return DGM_OK;
}

static dgm_status read_number(dgm_reader *reader, const dgm_entry *entry, void *target) {
  return dgm_read_quantity(reader, entry, DGM_PURE_NUMBER, target);
}

/* The draft's amplitude holds that of the term being read. */
static dgm_status read_heidler_term(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const dgm_key keys[] = {
      {"amplitude", read_amplitude, 0, DGM_OPTIONAL},
      {"rise", dgm_read_seconds, offsetof(draft, term.rise), DGM_REQUIRED},
      {"decay", dgm_read_seconds, offsetof(draft, term.decay), DGM_REQUIRED},
      {"n", read_number, offsetof(draft, term.n), DGM_REQUIRED},
      {0},
  };
  draft *d = target;
  d->waveform.amplitude = 1;
  DGM_TRY(dgm_read_keys(reader, entry, keys, d));
  d->term.amplitude = d->waveform.amplitude;
  return DGM_OK;
}

/* One term needs no list around it. */
static dgm_status read_heidler(dgm_reader *reader, const dgm_entry *entry, void *target) {
  draft *d = target;
  const bool is_list = dgm_is_list(entry->value);
  const int count = is_list ? dgm_list_length(entry->value) : 1;
  dgm_heidler *terms;
  DGM_TRY(DGM_NEW(reader->context, terms, count));
  d->waveform = (dgm_waveform){.kind = DGM_WAVEFORM_HEIDLER, .count = count, .terms = terms};
  for (int i = 0; i < count; i++) {
    const dgm_entry item = is_list ? dgm_list_item(reader, entry, i) : *entry;
    DGM_TRY(dgm_visit(reader, &item, read_heidler_term, d));
    terms[i] = d->term;
  }
  return DGM_OK;
}

static dgm_status read_samples(dgm_reader *reader, const dgm_entry *entry, void *target) {
  draft *d = target;
  const dgm_table_column columns[DGM_TABLE_COLUMNS] = {{{"time", "t"}, DGM_TIME, false},
                                                       {{"value", "values"}, d->quantity, false}};
  dgm_table table;
  const dgm_status status = dgm_read_table(reader, entry, dgm_table_parse, columns, &table);
  d->waveform = (dgm_waveform){.kind = DGM_WAVEFORM_TABLE,
                               .count = table.rows,
                               .times = table.columns[0],
                               .values = table.columns[1]};
  return status;
}

static dgm_status read_any_kind(dgm_reader *reader, const dgm_entry *entry, void *target) {
  static const char *const words[] = {"default", "pulse", NULL};
  static const dgm_key keys[] = {
      {"gaussian", read_gaussian, 0, DGM_ONE_OF}, {"sine", read_sine, 0, DGM_ONE_OF},
      {"table", read_samples, 0, DGM_ONE_OF},     {"pulse", read_pulse, 0, DGM_ONE_OF},
      {"heidler", read_heidler, 0, DGM_ONE_OF},   {0},
  };
  const char *word = dgm_node_text(entry->value);
  for (int i = 0; word && words[i]; i++)
    if (dgm_same_word(word, words[i])) return DGM_OK;
  return dgm_read_keys(reader, entry, keys, target);
}

dgm_status dgm_read_waveform(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                             dgm_waveform *waveform) {
  draft d = {.waveform = {.kind = DGM_WAVEFORM_PULSE, .amplitude = 1}, .quantity = quantity};
  const dgm_status status = entry->value ? dgm_visit(reader, entry, read_any_kind, &d) : DGM_OK;
  *waveform = d.waveform;
  return status;
}

void dgm_free_read_waveform(dgm_waveform *waveform) {
  free((void *)waveform->times);
  free((void *)waveform->values);
  free((void *)waveform->terms);
}
