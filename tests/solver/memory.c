/* The linker sends the library's calls to the allocator through the wrappers below. */
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/stepping/solver.h"
#include "support/foreign.h"
#include "support/rig.h"

static dgm_options path;
static atomic_long allocations;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define COUNT_CALLS(type, name, parameters, arguments) \
  type __real_##name parameters;                       \
  type __wrap_##name parameters;                       \
  type __wrap_##name parameters {                      \
    allocations++;                                     \
    return __real_##name arguments;                    \
  }
COUNT_CALLS(void *, malloc, (size_t size), (size))
COUNT_CALLS(void *, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(void *, realloc, (void *block, size_t size), (block, size))
COUNT_CALLS(void *, reallocarray, (void *block, size_t count, size_t size), (block, count, size))
COUNT_CALLS(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNT_CALLS(int, posix_memalign, (void **block, size_t align, size_t size), (block, align, size))
COUNT_CALLS(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),
            (at, size, access, flags, file, offset))

/* Present where the CUDA runtime or AddressSanitizer is linked. */
__attribute__((weak)) int cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

static double host_bytes(void) {
  if (__sanitizer_get_current_allocated_bytes)
    return (double)__sanitizer_get_current_allocated_bytes();
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
}

/* As the driver counts them, so cuBLAS's own are included. */
static double device_bytes(void) {
  size_t free_bytes = 0, total_bytes = 0;
  if (path.backend == DGM_BACKEND_GPU)
    assert_int_equal(cudaMemGetInfo(&free_bytes, &total_bytes), 0);
  return (double)(total_bytes - free_bytes);
}

/* The size of the process's address space, which shows memory that was mapped directly. */
static double mapped_pages(void) {
  char line[256] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  assert_non_null(file);
  assert_non_null(fgets(line, sizeof line, file));
  fclose(file);
  return strtod(line, NULL);
}

static rig create_busy_box(void) {
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}, .jitter = 0.1});
  rig_add_media(&r);
  rig_add_sources(&r);
  rig_add_probes(&r);
  return r;
}

enum { STEPS = 100, SMALL_BUFFER = 7 };

typedef struct recording {
  int64_t count;
  double rows[STEPS + 1][RIG_COLUMNS];
} recording;

static void record(void *user, int64_t count, const double *rows) {
  recording *r = user;
  assert_in_range(r->count + count, 0, STEPS + 1);
  memcpy(r->rows[r->count], rows, count * sizeof *r->rows);
  r->count += count;
}

/* Returns the number of rows read. */
static int64_t drain(rig *r, recording *into, int64_t capacity) {
  double rows[STEPS + 1][RIG_COLUMNS];
  int64_t count;
  assert_ok(r->context, dgm_solver_read_samples(r->solver, capacity, *rows, &count));
  record(into, count, *rows);
  return count;
}

static void start_buffered(rig *r, int rows) {
  dgm_options options = path;
  options.buffered_steps = rows;
  rig_start(r, options);
}

static void stepping_allocates_nothing(void **state) {
  (void)state;
  rig r = create_busy_box();
  recording got = {0};
  const long before_setup = allocations;
  start_buffered(&r, SMALL_BUFFER);
  assert_ok(r.context, dgm_solver_set_sink(r.solver, record, &got));
  const long before = allocations;
  assert_true(before > before_setup); /* The wrappers do count. */
  rig_step(&r, 1);
  assert_true(rig_energy(&r) > 0);
  const double device = device_bytes(); /* The driver has now loaded each kernel's code. */
  for (int i = 1; i < STEPS; i++) rig_step(&r, 1);
  assert_true(rig_energy(&r) > 0);
  drain(&r, &got, STEPS);
  assert_near(device_bytes(), device, 0);
  /* The CUDA runtime is wrapped too, and uses the heap for its own bookkeeping. */
  if (path.backend == DGM_BACKEND_CPU) assert_int_equal(allocations, before);
  int64_t peak;
  assert_ok(r.context, dgm_solver_get_peak_bytes(r.solver, &peak));
  assert_int_equal(peak, r.plan.planned_bytes);
  rig_destroy(&r);
}

static const foreign_recipe SMALL_OPERATOR = {{{5, {2, 1}}}, .mass = MASS, .kinds = 4};

static void count_rows(void *user, int64_t count, const double *rows) {
  (void)rows;
  *(int64_t *)user += count;
}

static void an_operator_holds_the_same_memory_after_many_steps(void **state) {
  (void)state;
  enum { MANY_STEPS = 100000 };
  foreign f = foreign_create(SMALL_OPERATOR, path);
  dgm_options options = path;
  options.time_step = 1e-6; /* The random blocks have modes that grow. */
  free(foreign_start(&f, options));
  int64_t rows = 0, peak;
  assert_ok(f.context, dgm_solver_set_sink(f.solver, count_rows, &rows));
  assert_ok(f.context, dgm_solver_step(f.solver, 1));
  assert_ok(f.context, dgm_solver_synchronize(f.solver));
  const double device = device_bytes();
  const long before = allocations;
  assert_ok(f.context, dgm_solver_step(f.solver, MANY_STEPS));
  assert_ok(f.context, dgm_solver_synchronize(f.solver));
  assert_true(rows > MANY_STEPS - f.plan.buffered_steps);
  assert_near(device_bytes(), device, 0);
  if (path.backend == DGM_BACKEND_CPU) assert_int_equal(allocations, before);
  assert_ok(f.context, dgm_solver_get_peak_bytes(f.solver, &peak));
  assert_int_equal(peak, f.plan.planned_bytes);
  foreign_destroy(&f);
}

static void live_and_die(void) {
  foreign f = foreign_create(SMALL_OPERATOR, path);
  free(foreign_start(&f, path));
  foreign_destroy(&f);
  rig r = create_busy_box();
  rig_start(&r, path);
  rig_step(&r, 2);
  assert_true(rig_energy(&r) > 0);
  rig_destroy(&r);
}

static void creating_and_destroying_leaks_nothing(void **state) {
  (void)state;
  enum { LIVES = 8 };
  for (int i = 0; i < 2; i++) live_and_die(); /* OpenMP, BLAS and CUDA keep what they first take. */
  const double host = host_bytes(), device = device_bytes(), pages = mapped_pages();
  for (int i = 0; i < LIVES; i++) live_and_die();
  /* Freed blocks in the allocator's caches count as used; LeakSanitizer finds smaller leaks. */
  assert_below((host_bytes() - host) / LIVES, 8192);
  assert_below(device_bytes(), device);
  if (path.backend == DGM_BACKEND_CPU && !__sanitizer_get_current_allocated_bytes)
    assert_below((mapped_pages() - pages) / LIVES, 256); /* An eighth of one transfer buffer. */
}

/* With room for every row, nothing is drained on the way. */
static void record_in_one_go(rig *r, recording *wanted) {
  start_buffered(r, STEPS + 1);
  rig_step(r, STEPS);
  assert_int_equal(drain(r, wanted, STEPS + 1), STEPS + 1);
  for (int i = 0; i <= STEPS; i++)
    assert_near(wanted->rows[i][0] / r->plan.time_step, i, 1e-12); /* Round-off. */
  assert_true(wanted->rows[STEPS][1] != 0);
}

static void a_sink_gets_every_sample_once(void **state) {
  (void)state;
  rig r = create_busy_box();
  recording wanted = {0}, got = {0};
  record_in_one_go(&r, &wanted);
  start_buffered(&r, SMALL_BUFFER);
  assert_ok(r.context, dgm_solver_set_sink(r.solver, record, &got));
  rig_step(&r, 3);
  drain(&r, &got, 2);
  rig_step(&r, STEPS - 3);
  drain(&r, &got, STEPS);
  assert_memory_equal(&got, &wanted, sizeof got);
  rig_destroy(&r);
}

static void without_a_sink_stepping_waits_for_the_reader(void **state) {
  (void)state;
  rig r = create_busy_box();
  recording wanted = {0}, got = {0};
  record_in_one_go(&r, &wanted);
  start_buffered(&r, SMALL_BUFFER);
  assert_fails(r.context, dgm_solver_step(r.solver, SMALL_BUFFER), DGM_ERR_STATE, "sample");
  int refusals = 0;
  for (int64_t steps = 0; steps < STEPS;) {
    if (dgm_solver_step(r.solver, 2) == DGM_ERR_STATE) {
      refusals++;
      assert_int_equal(drain(&r, &got, 3), 3);
    }
    assert_ok(r.context, dgm_solver_get_time(r.solver, &steps, NULL));
  }
  assert_true(refusals >= (STEPS - SMALL_BUFFER) / 3);
  drain(&r, &got, STEPS);
  assert_memory_equal(&got, &wanted, sizeof got);
  rig_destroy(&r);
}

static void a_case_too_large_for_the_memory_is_refused(void **state) {
  (void)state;
  rig r = create_busy_box();
  for (int i = 0; i < 1000; i++) {
    char name[16];
    snprintf(name, sizeof name, "extra%d", i);
    assert_ok(r.context, dgm_problem_add_probe(r.problem, name, (const double[]){0, 0.5, 0.5}));
  }
  dgm_options options = path;
  options.buffered_steps = 1 << 28; /* 13 TB of samples. */
  rig_plan(&r, options);
  assert_true(r.plan.planned_bytes > 1e13);
  dgm_engine *engine;
  assert_fails(r.context,
               r.solver->mesh_ops->create(r.context, &r.solver->discretisation.whole.system,
                                          &r.plan, (dgm_loan){0}, &engine),
               DGM_ERR_MEMORY, "memory");
  assert_fails(r.context, dgm_solver_allocate(r.solver), DGM_ERR_MEMORY, "memory");
  assert_fails(r.context, dgm_solver_step(r.solver, 1), DGM_ERR_STATE, "dgm_solver_allocate");
  rig_start(&r, path);
  rig_step(&r, 1);
  rig_destroy(&r);
}

static void check_not_ready(const dgm_context *context, dgm_solver *solver, const char *words) {
  double values[RIG_COLUMNS] = {0};
  int64_t count;
  assert_fails(context, dgm_solver_step(solver, 1), DGM_ERR_STATE, words);
  assert_fails(context, dgm_solver_synchronize(solver), DGM_ERR_STATE, words);
  assert_fails(context, dgm_solver_get_energy(solver, values), DGM_ERR_STATE, words);
  assert_fails(context, dgm_solver_set_fields(solver, 0, 1, values, NULL), DGM_ERR_STATE, words);
  assert_fails(context, dgm_solver_get_fields(solver, 0, 1, values, NULL), DGM_ERR_STATE, words);
  assert_fails(context, dgm_solver_read_samples(solver, 1, values, &count), DGM_ERR_STATE, words);
}

static void null_and_unallocated_solvers_return_a_status(void **state) {
  (void)state;
  rig r = create_busy_box();
  double xyz[30];
  int64_t count;
  check_not_ready(r.context, NULL, "");
  assert_int_equal(dgm_solver_create(NULL, NULL, &r.solver), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_allocate(NULL), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_get_plan(NULL, &r.plan), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_get_time(NULL, &count, NULL), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_get_peak_bytes(NULL, &count), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_get_nodes(NULL, 0, 1, xyz), DGM_ERR_STATE);
  assert_int_equal(dgm_solver_set_sink(NULL, record, NULL), DGM_ERR_STATE);
  rig_plan(&r, path);
  check_not_ready(r.context, r.solver, "dgm_solver_allocate");
  rig_destroy(&r);
}

static void bad_arguments_are_named_and_leave_the_fields_alone(void **state) {
  (void)state;
  rig r = create_busy_box();
  rig_start(&r, path);
  rig_set_noise(&r);
  const double energy = rig_energy(&r);
  double e[30] = {[29] = NAN};
  int64_t count;
  const dgm_status bad = DGM_ERR_INPUT;
  assert_fails(r.context, dgm_solver_create(r.problem, NULL, NULL), bad, "null");
  assert_fails(r.context, dgm_solver_step(r.solver, -1), bad, "-1");
  assert_fails(r.context, dgm_solver_get_plan(r.solver, NULL), bad, "null");
  assert_fails(r.context, dgm_solver_get_energy(r.solver, NULL), bad, "null");
  assert_fails(r.context, dgm_solver_get_peak_bytes(r.solver, NULL), bad, "null");
  assert_fails(r.context, dgm_solver_get_nodes(r.solver, 0, 1, NULL), bad, "null");
  assert_fails(r.context, dgm_solver_get_nodes(r.solver, -1, 1, e), bad, "48");
  assert_fails(r.context, dgm_solver_get_fields(r.solver, 1, INT64_MAX, e, NULL), bad, "48");
  assert_fails(r.context, dgm_solver_set_fields(r.solver, 48, 1, NULL, NULL), bad, "48");
  assert_fails(r.context, dgm_solver_set_fields(r.solver, 5, 1, e, NULL), bad, "finite");
  assert_fails(r.context, dgm_solver_read_samples(r.solver, 1, NULL, &count), bad, "");
  assert_near(rig_energy(&r), energy, 0);
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(stepping_allocates_nothing),
      cmocka_unit_test(an_operator_holds_the_same_memory_after_many_steps),
      cmocka_unit_test(creating_and_destroying_leaks_nothing),
      cmocka_unit_test(a_sink_gets_every_sample_once),
      cmocka_unit_test(without_a_sink_stepping_waits_for_the_reader),
      cmocka_unit_test(a_case_too_large_for_the_memory_is_refused),
      cmocka_unit_test(null_and_unallocated_solvers_return_a_status),
      cmocka_unit_test(bad_arguments_are_named_and_leave_the_fields_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
