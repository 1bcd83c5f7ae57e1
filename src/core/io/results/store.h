/* results.h5. It is a valid file after every call, also one that fails. */
#ifndef DGM_RESULTS_STORE_H
#define DGM_RESULTS_STORE_H

#include "core/io/results/folder.h"
#include "core/io/results/summary.h"

typedef struct dgm_columns {
  int64_t count;
  const char *const *names, *const *units;
} dgm_columns;

/* Zeroed, it is closed. */
typedef struct dgm_store {
  dgm_file file; /* Our own descriptor, through which room is reserved. */
  int64_t id;    /* HDF5's; positive while open. */
} dgm_store;

/* Close it on failure too. */
dgm_status dgm_store_open(const dgm_folder *folder, dgm_store *store);
dgm_status dgm_store_close(dgm_store *store);

dgm_status dgm_store_add_text(dgm_store *store, const char *name, const char *text);

/* A dataset [rows][columns] that starts with no rows. */
dgm_status dgm_store_add_table(dgm_store *store, const char *name, dgm_columns columns);
dgm_status dgm_store_append(dgm_store *store, const char *name, int64_t count, int64_t width,
                            const double *rows);

/* As attributes of the root, in place of earlier values. */
dgm_status dgm_store_set_summary(dgm_store *store, const dgm_summary *summary);

#endif
