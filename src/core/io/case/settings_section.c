/* `order`, `precision`, `band` and `time`. */
#include "core/io/case/sections.h"

dgm_status dgm_read_order(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  double value;
  int order;
  DGM_TRY(dgm_read_quantity(reader, entry, DGM_PURE_NUMBER, &value));
  DGM_TRY(dgm_whole_number(reader, value, &order));
  return dgm_problem_set_order(reader->loaded->problem, order);
}

dgm_status dgm_read_precision(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const char *const words[] = {"double", "single", NULL};
  (void)unused;
  int precision;
  DGM_TRY(dgm_read_word(reader, entry, words, DGM_SINGLE + 1, &precision));
  reader->loaded->precision = (dgm_precision)precision;
  return DGM_OK;
}

dgm_status dgm_read_band(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  double band[2];
  DGM_TRY(dgm_read_quantities(reader, entry, DGM_FREQUENCY, 2, band));
  if (band[0] > 0 && band[0] < 1e-6 * band[1])
    dgm_log(reader->context, DGM_LOG_WARNING,
            "%s:%d: the band starts at %g Hz and ends at %g Hz; each end needs its own unit",
            reader->name, entry->line, band[0], band[1]);
  return dgm_problem_set_band(reader->loaded->problem, band[0], band[1]);
}

static dgm_status read_end(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  (void)unused;
  double seconds;
  DGM_TRY(dgm_read_seconds(reader, entry, &seconds));
  return dgm_problem_set_end_time(reader->loaded->problem, seconds);
}

dgm_status dgm_read_time(dgm_reader *reader, const dgm_entry *entry, void *unused) {
  static const dgm_key keys[] = {{"end", read_end, 0, DGM_OPTIONAL}, {0}};
  return dgm_read_keys(reader, entry, keys, unused);
}
