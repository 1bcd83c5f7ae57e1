#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "dgrun.h"

enum {
  RUN = 1 << COMMAND_RUN,
  CHECK = 1 << COMMAND_CHECK,
  INFO = 1 << COMMAND_INFO,
  CONVERT = 1 << COMMAND_CONVERT,
  BENCH = 1 << COMMAND_BENCH,
  ANY = RUN | CHECK | INFO | CONVERT | BENCH,
  MAX_THREADS = 4096,
};

static const struct {
  const char *name, *operands;
  int operand_count;
} commands[] = {
    [COMMAND_RUN] = {"", "FILE", 1},
    [COMMAND_CHECK] = {"check", "check FILE", 1},
    [COMMAND_INFO] = {"info", "info MESH", 1},
    [COMMAND_CONVERT] = {"convert", "convert MESH OUT.h5", 2},
    [COMMAND_BENCH] = {"bench", "bench", 0},
};

/* An option's code is its letter where it has a short form. */
static const struct {
  const char *name, *value;
  int code, commands;
  const char *help;
} options[] = {
    {"output", "DIR", 'o', RUN, "where results go; by default a new NAME-results"},
    {"overwrite", NULL, 'W', RUN, "replace the results in DIR, and leave other files there alone"},
    {"resume", NULL, 'R', RUN, NULL},
    {"backend", "auto|cpu|gpu", 'B', RUN | CHECK | BENCH, "auto takes a usable GPU, else the CPU"},
    {"kernel", "auto|fused|cublas", 'K', RUN | CHECK | BENCH, "auto takes the faster"},
    {"precision", "double|single", 'P', RUN | CHECK | BENCH, "instead of the case's"},
    {"order", "N", 'N', RUN | CHECK | BENCH, "the polynomial order, 1 to 8, instead of the case's"},
    {"threads", "N", 'T', RUN | CHECK | BENCH, "CPU threads; by default, all cores"},
    {"lts", "on|off", 'L', RUN | CHECK, NULL},
    {"unit", "UNIT", 'U', CONVERT, "convert: the mesh's unit: m, cm, mm, um, nm, in or mil"},
    {"case", "FILE", 'C', CONVERT, "convert: embed this case, with its tables"},
    {"unknowns", "COUNT", 'X', BENCH, "bench: the size of the problem, such as 1e8"},
    {"element", "tet|prism|hex", 'E', BENCH, "bench: the shape of the elements"},
    {"geometry", "affine|curved", 'G', BENCH, "bench: whether every element is curved"},
    {"mesh", "FILE", 'M', BENCH, "bench: time this mesh of a box instead"},
    {"json", NULL, 'J', INFO | BENCH, "info, bench: print JSON"},
    {"quiet", NULL, 'q', ANY, "print only warnings and errors during a run"},
    {"help", NULL, 'h', ANY, "print this help"},
    {"version", NULL, 'V', ANY, "print the version"},
};

enum { OPTION_COUNT = sizeof options / sizeof *options };

void dgrun_print_help(void) {
  puts(
      "Solve Maxwell's equations in the time domain.\n\n"
      "  dgrun FILE [-o DIR]        run a case (.yaml), a mesh that embeds one (.h5),\n"
      "                             or a bare mesh as an empty metal cavity\n"
      "  dgrun check FILE           validate it and print the plan; needs no GPU\n"
      "  dgrun info MESH            describe a mesh and its groups\n"
      "  dgrun convert MESH OUT.h5  write the HDF5 format; MESH may also be a case\n"
      "  dgrun bench                measure the speed of this machine\n\n"
      "Options:");
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!options[i].help) continue;
    const char letter[] = {'-', (char)options[i].code, ',', '\0'};
    const int width = printf("  %3s --%s %s", strchr("oqh", options[i].code) ? letter : "",
                             options[i].name, options[i].value ? options[i].value : "");
    printf("%*s%s\n", 34 - width, "", options[i].help);
  }
  puts("\nExit status: 0 done; 2 bad input; 1 any other failure.");
}

#define REFUSE(...) (dgrun_complain(EXIT_BAD_INPUT, __VA_ARGS__), false)

/* The place of `text` among the option's words, which are in the order of their enumeration. */
static bool parse_word(int option, const char *text, int *index) {
  const char *word = options[option].value;
  for (*index = 0; *word; ++*index) {
    const size_t length = strcspn(word, "|");
    if (strlen(text) == length && strncasecmp(text, word, length) == 0) return true;
    word += length + (word[length] == '|');
  }
  return REFUSE("--%s takes %s, not '%s'", options[option].name, options[option].value, text);
}

static bool parse_count(int option, const char *text, double most, int64_t *count) {
  char *end = NULL;
  const double value = strtod(text, &end);
  if (*end || !(value >= 1 && value <= most) || value != floor(value))
    return REFUSE("--%s takes a whole number from 1 to %g, not '%s'", options[option].name, most,
                  text);
  *count = (int64_t)value;
  return true;
}

static bool apply_option(int option, const char *text, dgrun_arguments *arguments) {
  int word = 0;
  int64_t count = 0;
  if (options[option].value) {
    if (!*text)
      return REFUSE("--%s needs a value: %s", options[option].name, options[option].value);
    if (strchr(options[option].value, '|') && !parse_word(option, text, &word)) return false;
  }
  switch (options[option].code) {
    case 'o': arguments->output = text; break;
    case 'W': arguments->overwrite = true; break;
    case 'R':
      return REFUSE("--resume is not supported in this version; run again with --overwrite");
    case 'B': arguments->options.backend = (dgm_backend)word; break;
    case 'K': arguments->options.kernel = (dgm_kernel)word; break;
    case 'P':
      arguments->options.precision = (dgm_precision)word;
      arguments->has_precision = true;
      break;
    case 'N':
      if (!parse_count(option, text, DGM_MAX_ORDER, &count)) return false;
      arguments->order = (int)count;
      break;
    case 'T':
      if (!parse_count(option, text, MAX_THREADS, &count)) return false;
      arguments->options.threads = (int)count;
      break;
    case 'L': return word == 1 || REFUSE("--lts on is not supported in this version; leave it out");
    case 'U': arguments->unit = text; break;
    case 'C': arguments->case_file = text; break;
    case 'X': return parse_count(option, text, 1e13, &arguments->unknowns);
    case 'E':
      arguments->shape = (dgm_shape)word;
      arguments->describes_mesh = true;
      break;
    case 'G':
      arguments->is_curved = word == 1;
      arguments->describes_mesh = true;
      break;
    case 'M': arguments->file = text; break;
    case 'J': arguments->json = true; break;
    case 'q': arguments->quiet = true; break;
    case 'h': arguments->command = COMMAND_HELP; break;
    default: arguments->command = COMMAND_VERSION; break;
  }
  return true;
}

static bool parse_options(int argc, char **argv, dgrun_arguments *arguments, bool given[]) {
  struct option table[OPTION_COUNT + 1] = {{0}};
  for (int i = 0; i < OPTION_COUNT; i++)
    table[i] = (struct option){options[i].name, options[i].value != NULL, NULL, options[i].code};
  /* With plain getopt_long(), -overwrite would name the folder "verwrite". */
  for (int code; (code = getopt_long_only(argc, argv, ":o:qh", table, NULL)) != -1;) {
    if (code == ':') return REFUSE("%s needs a value", argv[optind - 1]);
    int option = 0;
    while (option < OPTION_COUNT && options[option].code != code) option++;
    if (option == OPTION_COUNT) return REFUSE("unknown option '%s'", argv[optind - 1]);
    given[option] = true;
    if (!apply_option(option, optarg, arguments)) return false;
  }
  return true;
}

bool dgrun_parse_arguments(int argc, char **argv, dgrun_arguments *arguments) {
  *arguments = (dgrun_arguments){.command = COMMAND_RUN};
  bool given[OPTION_COUNT] = {false};
  if (!parse_options(argc, argv, arguments, given)) return false;
  if (arguments->command != COMMAND_RUN) return true;

  int next = optind;
  for (int c = COMMAND_CHECK; c <= COMMAND_BENCH && optind < argc; c++) {
    if (strcmp(argv[optind], commands[c].name) != 0) continue;
    arguments->command = (dgrun_command)c;
    next++;
  }
  const char *usage = commands[arguments->command].operands;
  const int wanted = commands[arguments->command].operand_count;
  if (argc - next < wanted) return REFUSE("a file name is missing; the form is 'dgrun %s'", usage);
  if (argc - next > wanted && arguments->command == COMMAND_RUN)
    return REFUSE("'%s' is not check, info, convert or bench, and a run takes one file",
                  argv[next]);
  if (argc - next > wanted)
    return REFUSE("'%s' is one word too many for 'dgrun %s'", argv[next + wanted], usage);
  for (int i = 0; i < OPTION_COUNT; i++)
    if (given[i] && !(options[i].commands & 1 << arguments->command))
      return REFUSE("--%s does not apply to 'dgrun %s'", options[i].name, usage);
  if (wanted > 0) arguments->file = argv[next];
  if (wanted > 1) arguments->output = argv[next + 1];
  return true;
}
