/* cmocka, with checks in double precision and on statuses. */
#ifndef DGM_TESTS_CHECK_H
#define DGM_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "dgmaxwell.h"

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_below(value, limit) assert_between(value, -INFINITY, limit)
#define assert_near(value, wanted, tolerance) \
  assert_between(value, (wanted) - (tolerance), (wanted) + (tolerance))

#define assert_ok(context, call) check_status(context, call, DGM_OK, "", __FILE__, __LINE__)

/* The call returns `status`, and its message holds `words`. */
#define assert_fails(context, call, status, words) \
  check_status(context, call, status, words, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line);
void check_status(const dgm_context *context, dgm_status status, dgm_status wanted,
                  const char *words, const char *file, int line);

/* The options for the path that a solver test's argument names: cpu, fused or cublas. Exits with
 * CTest's code for a skipped test if that needs a GPU and there is none. A second argument, such
 * as "prisms*", runs only the tests that it matches. */
dgm_options options_from_arguments(int argc, char **argv);

/* Whether the word `long` follows those two, for finer meshes than CTest takes. */
bool wants_long_tests(int argc, char **argv);

#endif
