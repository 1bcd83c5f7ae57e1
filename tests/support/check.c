#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/stepping/engine.h"

enum { SKIPPED = 77 };

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line) {
  if (value >= low && value <= high) return;
  print_error("%s is %.17g, outside [%.17g, %.17g]\n", what, value, low, high);
  _fail(file, line);
}

void check_status(const dgm_context *context, dgm_status status, dgm_status wanted,
                  const char *words, const char *file, int line) {
  const char *message = dgm_context_message(context);
  if (status == wanted && strstr(message, words)) return;
  print_error("wanted %s \"%s\", got %s \"%s\"\n", dgm_status_text(wanted), words,
              dgm_status_text(status), message);
  _fail(file, line);
}

dgm_options options_from_arguments(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "cpu";
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  if (strcmp(path, "cpu") == 0) return (dgm_options){.backend = DGM_BACKEND_CPU};
  const char *obstacle = dgm_gpu_obstacle();
  if (obstacle) {
    printf("skipped: %s\n", obstacle);
    exit(SKIPPED);
  }
  return (dgm_options){.backend = DGM_BACKEND_GPU,
                       .kernel = strcmp(path, "fused") == 0 ? DGM_KERNEL_FUSED : DGM_KERNEL_CUBLAS};
}

bool wants_long_tests(int argc, char **argv) { return argc > 3 && strcmp(argv[3], "long") == 0; }
