#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "dgrun.h"

int dgrun_complain(int exit_status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  fputs("dgrun: error: ", stderr);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  return exit_status;
}

int dgrun_exit_status(const dgm_context *context, dgm_status status) {
  if (status == DGM_OK) return EXIT_DONE;
  const bool is_bad_input = status == DGM_ERR_INPUT || status == DGM_ERR_MEMORY;
  return dgrun_complain(is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILED, "%s",
                        dgm_context_message(context));
}

double dgrun_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void dgrun_print_log(void *user, dgm_log_level level, const char *text) {
  const dgrun_arguments *arguments = user;
  if (level == DGM_LOG_NOTE && arguments->quiet) return;
  fprintf(stderr, "dgrun: %s: %s\n", level == DGM_LOG_NOTE ? "note" : "warning", text);
}

static int dispatch(dgm_context *context, const dgrun_arguments *arguments) {
  switch (arguments->command) {
    case COMMAND_RUN: return dgrun_run(context, arguments);
    case COMMAND_CHECK: return dgrun_check(context, arguments);
    case COMMAND_INFO: return dgrun_info(context, arguments);
    case COMMAND_CONVERT: return dgrun_convert(context, arguments);
    case COMMAND_BENCH: return dgrun_bench(context, arguments);
    case COMMAND_HELP: dgrun_print_help(); break;
    case COMMAND_VERSION: printf("dgrun %s\n", dgm_version()); break;
  }
  return EXIT_DONE;
}

int main(int argc, char **argv) {
  /* A closed pipe or a limit on file size is then a failed write, which we report. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  setvbuf(stdout, NULL, _IOLBF, 0); /* Keeps its lines in order with standard error's in a log. */

  dgrun_arguments arguments;
  if (!dgrun_parse_arguments(argc, argv, &arguments)) {
    fputs("Try 'dgrun --help'.\n", stderr);
    return EXIT_BAD_INPUT;
  }
  dgm_context *context = NULL;
  if (dgm_context_create(&context) != DGM_OK) return dgrun_exit_status(NULL, DGM_ERR_MEMORY);
  dgm_context_set_log(context, dgrun_print_log, &arguments);
  const int status = dispatch(context, &arguments);
  dgm_context_destroy(context);
  if (status != EXIT_DONE || (fflush(stdout) == 0 && !ferror(stdout))) return status;
  return dgrun_complain(EXIT_FAILED, "cannot write to standard output");
}
