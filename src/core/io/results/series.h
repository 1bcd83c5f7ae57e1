/* Rows of numbers on their way to NAME.csv, and to the dataset /NAME of results.h5. */
#ifndef DGM_RESULTS_SERIES_H
#define DGM_RESULTS_SERIES_H

#include "core/io/results/store.h"

/* Zeroed, it is closed, and flushing it does nothing. */
typedef struct dgm_series {
  dgm_file csv;
  dgm_store *store;
  const char *name;
  int64_t width, capacity, pending;
  double *rows; /* [capacity][width], of which `pending` are not yet written. */
  char *text;
  bool is_broken; /* A write failed: later rows would follow a gap, so none is written. */
} dgm_series;

/* `name` is borrowed. Close the series on failure too. */
dgm_status dgm_series_open(const dgm_folder *folder, dgm_store *store, const char *name,
                           dgm_columns columns, dgm_series *series);

dgm_status dgm_series_append(dgm_series *series, const double *row);
dgm_status dgm_series_flush(dgm_series *series);
dgm_status dgm_series_close(dgm_series *series);

#endif
