#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { LINE_WIDTH = 79 };

/* A log's lines thin out, so that a run of days leaves a few hundred. */
static double pause_after(const dgrun_meter *meter, double elapsed) {
  return meter->on_terminal ? 0.2 : fmin(fmax(2, elapsed / 5), 600);
}

dgrun_meter dgrun_meter_start(void) {
  dgrun_meter meter = {.started = dgrun_clock(), .on_terminal = isatty(STDERR_FILENO)};
  meter.due = pause_after(&meter, 0);
  return meter;
}

void dgrun_meter_update(dgrun_meter *meter, const dgm_progress *progress) {
  const double elapsed = dgrun_clock() - meter->started;
  if (elapsed < meter->due || progress->steps == 0) return;
  meter->due = elapsed + pause_after(meter, elapsed);
  const double done = fmin(1, (double)progress->steps / (double)progress->expected_steps);
  const double left = ceil(elapsed * (1 - done) / done);
  char line[LINE_WIDTH + 1];
  snprintf(line, sizeof line,
           "%3.0f%%  step %" PRId64 "  t = %.3e s  energy %.3e J  %.0f:%02.0f:%02.0f left",
           floor(100 * done), progress->steps, progress->time, progress->energy, floor(left / 3600),
           fmod(floor(left / 60), 60), fmod(left, 60));
  if (meter->on_terminal)
    fprintf(stderr, "%-*s\r", LINE_WIDTH, line);
  else
    fprintf(stderr, "%s\n", line);
  meter->is_shown = meter->on_terminal;
}

void dgrun_meter_clear(dgrun_meter *meter) {
  if (meter->is_shown) fprintf(stderr, "%*s\r", LINE_WIDTH, "");
  meter->is_shown = false;
}
