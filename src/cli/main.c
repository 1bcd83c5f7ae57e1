#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "dgrun.h"

int dgrun_exit_status(const dgm_context *context, dgm_status status) {
  if (status == DGM_OK) return EXIT_DONE;
  fprintf(stderr, "dgrun: error: %s\n", dgm_context_message(context));
  return status == DGM_ERR_INPUT || status == DGM_ERR_MEMORY ? EXIT_BAD_INPUT : EXIT_FAILED;
}

double dgrun_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void print_log(void *user, dgm_log_level level, const char *text) {
  const dgrun_arguments *arguments = user;
  if (level == DGM_LOG_NOTE && arguments->quiet) return;
  fprintf(stderr, "dgrun: %s: %s\n", level == DGM_LOG_NOTE ? "note" : "warning", text);
}

static int dispatch(dgm_context *context, const dgrun_arguments *arguments) {
  switch (arguments->command) {
    case COMMAND_BENCH: return dgrun_bench(context, arguments);
    case COMMAND_HELP: dgrun_print_help(); return EXIT_DONE;
    case COMMAND_VERSION: printf("dgrun %s\n", dgm_version()); return EXIT_DONE;
    default: break;
  }
  fputs("dgrun: error: this command is not supported in this version\n", stderr);
  return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
  /* A closed pipe or a limit on file size is then a failed write, which we report. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  setvbuf(stdout, NULL, _IOLBF, 0); /* Keeps its lines in order with standard error's in a log. */

  dgrun_arguments arguments;
  if (!dgrun_parse_arguments(argc, argv, &arguments)) return EXIT_BAD_INPUT;
  dgm_context *context = NULL;
  if (dgm_context_create(&context) != DGM_OK) return dgrun_exit_status(NULL, DGM_ERR_MEMORY);
  dgm_context_set_log(context, print_log, &arguments);
  const int status = dispatch(context, &arguments);
  dgm_context_destroy(context);
  if (status != EXIT_DONE || (fflush(stdout) == 0 && !ferror(stdout))) return status;
  fputs("dgrun: error: cannot write to standard output\n", stderr);
  return EXIT_FAILED;
}
