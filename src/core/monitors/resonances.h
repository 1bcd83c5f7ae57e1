/* The search for resonances: it keeps a record, analyses it now and then, and says when to stop. */
#ifndef DGM_MONITORS_RESONANCES_H
#define DGM_MONITORS_RESONANCES_H

#include "core/monitors/modes.h"
#include "core/physics/survey.h"

typedef struct dgm_resonance_search {
  dgm_solver *solver;
  dgm_domain domain;
  dgm_record_plan plan;
  dgm_record record;
  dgm_modes modes;
  int analysed, next_analysis; /* In samples. */
  int close_since;             /* The sample from which the doubt has been small, or 0. */
  int64_t expected_steps;
  dgm_stop verdict; /* Once there is one, the search takes no more readings. */
} dgm_resonance_search;

/* Plans a record from the step `start`, or refuses a band that cannot be searched.
 * `has_own_fields` says that the fields hold more than the sources put there. */
dgm_status dgm_resonances_plan(dgm_solver *solver, const dgm_domain *domain, int64_t start,
                               bool has_own_fields, dgm_resonance_search *search);

/* The earliest step at which the search can have a result. */
int64_t dgm_resonances_earliest_step(const dgm_resonance_search *search);

/* Takes the record's memory. Release it with dgm_resonances_free(), on failure too. */
dgm_status dgm_resonances_start(dgm_resonance_search *search, dgm_gauges *gauges);
void dgm_resonances_free(dgm_resonance_search *search);

/* Call it at each step of the record's plan, until there is a verdict. */
dgm_status dgm_resonances_observe(dgm_resonance_search *search);

/* Reaches a verdict on the record as it is. */
dgm_status dgm_resonances_conclude(dgm_resonance_search *search);

#endif
