/* Progress on standard error: one line that changes on a terminal, plain lines in a log. */
#ifndef DGRUN_PROGRESS_H
#define DGRUN_PROGRESS_H

#include "dgrun.h"

typedef struct dgrun_meter {
  double started, due;
  bool on_terminal, is_shown;
} dgrun_meter;

dgrun_meter dgrun_meter_start(void);
void dgrun_meter_update(dgrun_meter *meter, const dgm_progress *progress);

/* Takes the line off a terminal, before anything else is printed. */
void dgrun_meter_clear(dgrun_meter *meter);

#endif
