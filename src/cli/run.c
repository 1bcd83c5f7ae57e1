/* dgrun FILE */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "job.h"
#include "progress.h"

static volatile sig_atomic_t stop_requested;

static void request_stop(int signal_number) {
  (void)signal_number;
  stop_requested = 1;
}

/* A second Ctrl-C ends the process at once. Batch systems repeat SIGTERM, so that one stays. */
static void catch_signals(void) {
  sigaction(SIGINT,
            &(struct sigaction){.sa_handler = request_stop, .sa_flags = SA_RESTART | SA_RESETHAND},
            NULL);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = request_stop, .sa_flags = SA_RESTART}, NULL);
}

/* Making the folder claims its name, also against another run that starts just now. */
static int make_default_folder(const dgrun_arguments *arguments, char folder[NAME_MAX]) {
  const char *file = arguments->file;
  const char *slash = strrchr(file, '/'), *name = slash ? slash + 1 : file;
  const char *dot = strrchr(name, '.');
  const int length = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
  const int stem = snprintf(folder, NAME_MAX, "%.*s-results", length < 200 ? length : 200, name);
  for (int n = 2; mkdir(folder, 0777) != 0; n++) {
    if (errno != EEXIST)
      return dgrun_complain(EXIT_FAILED, "cannot make the folder \"%s\": %s; choose one with -o",
                            folder, strerror(errno));
    if (arguments->overwrite) break;
    snprintf(folder + stem, (size_t)(NAME_MAX - stem), "-%d", n);
  }
  return EXIT_DONE;
}

static void print_resonances(const dgm_run *run) {
  static const char *const units[] = {"Hz", "kHz", "MHz", "GHz", "THz"};
  const dgm_resonance *modes;
  int count;
  if (dgm_run_get_resonances(run, &modes, &count) != DGM_OK || count == 0) return;
  const int rank = (int)fmax(0, fmin(4, floor(log10(modes[count - 1].frequency) / 3)));
  printf("\nMode  Frequency (%3s)           Q  Amplitude (V/m)    Error\n", units[rank]);
  for (int i = 0; i < count; i++)
    printf("%4d  %15.8f  %10.5g  %15.3e  %7.0e\n", i + 1, modes[i].frequency / pow(1e3, rank),
           modes[i].q, modes[i].amplitude, modes[i].error);
}

typedef struct watch {
  const dgrun_arguments *arguments;
  dgrun_meter meter;
} watch;

static void print_log_over_meter(void *user, dgm_log_level level, const char *text) {
  watch *w = user;
  dgrun_meter_clear(&w->meter);
  dgrun_print_log((void *)w->arguments, level, text);
}

static dgm_status step_until_stopped(dgrun_job *job, dgm_results *results,
                                     const dgrun_arguments *arguments, dgm_progress *progress) {
  watch w = {arguments, dgrun_meter_start()};
  dgm_context_set_log(job->context, print_log_over_meter, &w);
  dgm_status status = DGM_OK;
  while (status == DGM_OK && progress->stop == DGM_STOP_NOT_YET && !stop_requested) {
    status = dgm_run_advance(job->run, progress);
    if (status == DGM_OK) status = dgm_results_update(results);
    if (!arguments->quiet) dgrun_meter_update(&w.meter, progress);
  }
  dgrun_meter_clear(&w.meter);
  dgm_context_set_log(job->context, dgrun_print_log, (void *)arguments);
  return status;
}

static int solve(dgrun_job *job, dgm_results *results, const dgrun_arguments *arguments,
                 const char *folder, double started) {
  dgm_progress progress = {0};
  const double ready = dgrun_clock();
  const dgm_status outcome = step_until_stopped(job, results, arguments, &progress);
  const double seconds = dgrun_clock() - ready;
  const int stepped = dgrun_exit_status(job->context, outcome);
  const dgm_status finish = dgm_results_finish(results, outcome, ready - started, seconds);
  const int finished = finish == outcome ? stepped : dgrun_exit_status(job->context, finish);
  if (stepped != EXIT_DONE || finished != EXIT_DONE || progress.stop == DGM_STOP_NOT_YET)
    return dgrun_complain(EXIT_FAILED, "the run %s at step %" PRId64 "; what it had is in %s",
                          outcome == DGM_OK && finish == DGM_OK ? "was interrupted" : "failed",
                          progress.steps, folder);
  if (arguments->quiet) return EXIT_DONE;
  print_resonances(job->run);
  printf("\n%s after %" PRId64 " steps (t = %.4g s) in %.3g s. The results are in %s\n",
         progress.stop == DGM_STOP_END_TIME  ? "Done"
         : progress.stop == DGM_STOP_SETTLED ? "Settled"
                                             : "Stopped, not settled,",
         progress.steps, progress.time, seconds, folder);
  return EXIT_DONE;
}

static int prepare(dgrun_job *job, const dgrun_arguments *arguments) {
  dgm_context *context = job->context;
  int status = EXIT_DONE;
  if (arguments->output)
    status = dgrun_exit_status(
        context, dgm_results_check_folder(context, arguments->output, arguments->overwrite));
  if (status == EXIT_DONE) status = dgrun_job_start(job, arguments);
  return status == EXIT_DONE ? dgrun_exit_status(context, dgm_solver_allocate(job->solver))
                             : status;
}

int dgrun_run(dgm_context *context, const dgrun_arguments *arguments) {
  const double started = dgrun_clock();
  dgrun_job job = {.context = context};
  dgm_results *results = NULL;
  char default_folder[NAME_MAX];
  const char *folder = arguments->output ? arguments->output : default_folder;
  int status = prepare(&job, arguments);
  catch_signals();
  if (status == EXIT_DONE && !arguments->output)
    status = make_default_folder(arguments, default_folder);
  if (status == EXIT_DONE)
    status = dgrun_exit_status(context, dgm_results_create(job.solver, job.run, job.loaded, folder,
                                                           arguments->overwrite, &results));
  if (status == EXIT_DONE) status = solve(&job, results, arguments, folder, started);
  dgm_results_destroy(results);
  dgrun_job_free(&job);
  return status;
}
