/* What the commands of dgrun share. */
#ifndef DGRUN_H
#define DGRUN_H

#include <stdbool.h>

#include "dgmaxwell.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef enum dgrun_command {
  COMMAND_RUN,
  COMMAND_CHECK,
  COMMAND_INFO,
  COMMAND_CONVERT,
  COMMAND_BENCH,
  COMMAND_HELP,
  COMMAND_VERSION,
} dgrun_command;

/* What the user left out is zero or NULL. */
typedef struct dgrun_arguments {
  dgrun_command command;
  const char *file;
  const char *output; /* The folder of a run, or the file that `convert` writes. */
  const char *case_file, *unit;
  dgm_options options;
  int order;
  int64_t unknowns;
  dgm_shape shape;
  bool is_curved, describes_mesh; /* The latter with --element or --geometry. */
  bool has_precision, overwrite, quiet, json;
} dgrun_arguments;

/* False, after printing why, if the command line is wrong. */
bool dgrun_parse_arguments(int argc, char **argv, dgrun_arguments *arguments);
void dgrun_print_help(void);

/* Prints an error and yields `exit_status`. */
__attribute__((format(printf, 2, 3))) int dgrun_complain(int exit_status, const char *format, ...);

/* A dgm_log_fn for standard error, whose `user` is the arguments. */
void dgrun_print_log(void *user, dgm_log_level level, const char *text);

/* Prints the message of a failure, and yields the exit status. */
int dgrun_exit_status(const dgm_context *context, dgm_status status);

/* Wall time in seconds, from an arbitrary start. */
double dgrun_clock(void);

/* The commands. Each yields the exit status. */
int dgrun_run(dgm_context *context, const dgrun_arguments *arguments);
int dgrun_check(dgm_context *context, const dgrun_arguments *arguments);
int dgrun_info(dgm_context *context, const dgrun_arguments *arguments);
int dgrun_convert(dgm_context *context, const dgrun_arguments *arguments);
int dgrun_bench(dgm_context *context, const dgrun_arguments *arguments);

#endif
