/* The facts of a run, which go to summary.json and to the attributes of results.h5. */
#ifndef DGM_RESULTS_SUMMARY_H
#define DGM_RESULTS_SUMMARY_H

#include <stdio.h>

#include "dgmaxwell/run.h"

typedef struct dgm_fact {
  const char *name;
  enum { DGM_FACT_TEXT, DGM_FACT_COUNT, DGM_FACT_REAL } type;
  const char *text;
  int64_t count;
  double real;
} dgm_fact;

/* Its facts end with one that has no name, and borrow from the solver. */
typedef struct dgm_summary {
  dgm_fact facts[24];
} dgm_summary;

dgm_summary dgm_summarise(const dgm_solver *solver, const char *stop_reason, double setup_seconds,
                          double stepping_seconds);

void dgm_summary_print_json(const dgm_summary *summary, FILE *stream);

#endif
