/* A host's memory, callbacks and threads. */
#include <H5pubconf.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/coupling.h"
#include "support/foreign.h"

/* Present where the CUDA runtime is linked. */
// NOLINTBEGIN(readability-identifier-naming)
__attribute__((weak)) int cudaMalloc(void **block, size_t bytes);
__attribute__((weak)) int cudaMemset(void *block, int value, size_t bytes);
__attribute__((weak)) int cudaDeviceSynchronize(void);
__attribute__((weak)) int cudaFree(void *block);
// NOLINTEND(readability-identifier-naming)

enum { STEPS = 23, NOT_A_NUMBER = 0xff };

static dgm_options path;

typedef struct pool {
  bool is_empty;
  int shift, taken, released;
} pool;

/* Exactly the bytes, so that a sanitizer sees any use beyond them, and full of NaN. */
static void *take(void *user, int64_t bytes) {
  pool *p = user;
  void *block;
  if (p->is_empty) return NULL;
  if (path.backend == DGM_BACKEND_CPU) {
    assert_int_equal(posix_memalign(&block, DGM_BLOCK_ALIGNMENT, bytes), 0);
    memset(block, NOT_A_NUMBER, bytes);
  } else {
    assert_int_equal(cudaMalloc(&block, bytes), 0);
    assert_int_equal(cudaMemset(block, NOT_A_NUMBER, bytes), 0);
    assert_int_equal(cudaDeviceSynchronize(), 0);
  }
  p->taken++;
  return (char *)block + p->shift;
}

static void give_back(void *user, void *block, int64_t bytes) {
  pool *p = user;
  assert_true(bytes > 0);
  p->released++;
  if (path.backend == DGM_BACKEND_CPU)
    free((char *)block - p->shift);
  else
    assert_int_equal(cudaFree((char *)block - p->shift), 0);
}

static rig_values ring(rig *r) {
  rig_set_noise(r);
  rig_step(r, STEPS);
  return rig_fields(r);
}

static void a_hosts_memory_gives_the_same_bits_after_every_refusal(void **state) {
  (void)state;
  rig r = rig_create_busy(2, true);
  rig_start(&r, path);
  const rig_values wanted = ring(&r);
  rig_plan(&r, path);
  const int64_t bytes = r.plan.planned_bytes;
  pool p = {0}, empty = {.is_empty = true}, crooked = {.shift = 8};
  char *block = take(&p, bytes);
  assert_fails(r.context, dgm_solver_allocate_in(r.solver, NULL, bytes), DGM_ERR_INPUT,
               "`block` is null");
  assert_fails(r.context, dgm_solver_allocate_in(r.solver, block, bytes - 1), DGM_ERR_MEMORY,
               "`bytes`");
  assert_fails(r.context, dgm_solver_allocate_with(r.solver, NULL, NULL, NULL), DGM_ERR_INPUT,
               "`allocate` is null");
  assert_fails(r.context, dgm_solver_allocate_with(r.solver, take, give_back, &empty),
               DGM_ERR_MEMORY, "`allocate` refused");
  assert_fails(r.context, dgm_solver_allocate_with(r.solver, take, give_back, &crooked),
               DGM_ERR_INPUT, "align it to 256");
  assert_true(empty.released == 0 && crooked.released == 1);
  assert_ok(r.context, dgm_solver_allocate_in(r.solver, block, bytes));
  assert_fails(r.context, dgm_solver_allocate_in(r.solver, block, bytes), DGM_ERR_STATE, "already");
  assert_same_bits(ring(&r), wanted);
  rig_plan(&r, path);
  give_back(&p, block, bytes);

  assert_ok(r.context, dgm_solver_allocate_with(r.solver, take, give_back, &p));
  assert_same_bits(ring(&r), wanted);
  assert_true(p.taken == 2 && p.released == 1);
  rig_destroy(&r);
  assert_int_equal(p.released, 2);
  free(wanted.values);
}

static void an_operator_steps_in_a_hosts_memory(void **state) {
  (void)state;
  foreign f = foreign_create((foreign_recipe){{{20, {3, 4}}, {7, {5, 2}}}, .mass = MASS}, path);
  double *u = foreign_start(&f, path);
  pool p = {0};
  dgm_solver_destroy(f.solver);
  assert_ok(f.context, dgm_solver_create_from_operator(f.op, &path, &f.solver));
  assert_ok(f.context, dgm_solver_allocate_with(f.solver, take, give_back, &p));
  memset(u, 0, f.unknowns * sizeof *u);
  assert_ok(f.context, dgm_solver_step(f.solver, STEPS));
  for (int i = 0; i < STEPS; i++) foreign_exact_step(&f, i * f.plan.time_step, f.plan.time_step, u);
  double *got = foreign_unknowns(&f);
  assert_below(foreign_distance(&f, got, u), 1e-12); /* Rounding against the dense RK4. */
  free(got), free(u);
  foreign_destroy(&f);
  assert_true(p.taken == 1 && p.released == 1);
}

typedef struct watcher {
  dgm_solver *solver;
  int64_t calls, steps;
  double seconds;
  dgm_status stepping;
} watcher;

static int always_cancel(void *user, int64_t steps, double seconds) {
  watcher *w = user;
  *w = (watcher){w->solver, w->calls + 1, steps, seconds, dgm_solver_step(w->solver, 1)};
  return 1;
}

static void cancelled_steps_go_on_and_lose_no_sample(void **state) {
  (void)state;
  rig r = rig_create_busy(1, false);
  rig_start(&r, path);
  const rig_values fields = ring(&r), samples = rig_samples(&r);
  rig_start(&r, path);
  rig_set_noise(&r);
  watcher w = {.solver = r.solver};
  assert_fails(r.context, dgm_solver_set_progress(r.solver, -1, always_cancel, &w), DGM_ERR_INPUT,
               "`every` is -1");
  assert_ok(r.context, dgm_solver_set_progress(r.solver, 5, always_cancel, &w));
  for (int64_t reached = 5; reached < STEPS; reached += 5) {
    assert_fails(r.context, dgm_solver_step(r.solver, STEPS - w.steps), DGM_CANCELLED, "cancelled");
    int64_t steps;
    double seconds;
    assert_ok(r.context, dgm_solver_get_time(r.solver, &steps, &seconds));
    assert_true(steps == reached && w.steps == steps && w.seconds == seconds);
    assert_int_equal(w.stepping, DGM_ERR_STATE);
  }
  rig_step(&r, STEPS - w.steps);
  assert_int_equal(w.calls, STEPS / 5);
  assert_same_bits(rig_fields(&r), fields);
  assert_same_bits(rig_samples(&r), samples);
  free(fields.values), free(samples.values);
  rig_destroy(&r);
}

/* Returns the first resonance; `every` is 0 for a run without cancellations. */
static dgm_resonance find_resonance(int every, int64_t *steps) {
  rig r = rig_create((rig_recipe){.order = 3, .cells = {1, 1, 1}});
  assert_ok(r.context, dgm_problem_request_resonances(r.problem));
  rig_start(&r, path);
  watcher w = {.solver = r.solver};
  assert_ok(r.context, dgm_solver_set_progress(r.solver, every, every ? always_cancel : NULL, &w));
  dgm_run *run;
  assert_ok(r.context, dgm_run_create(r.solver, &run));
  int64_t cancellations = 0;
  dgm_progress progress = {0};
  while (progress.stop == DGM_STOP_NOT_YET) {
    const dgm_status status = dgm_run_advance(run, &progress);
    if (status != DGM_CANCELLED) assert_ok(r.context, status);
    cancellations += status == DGM_CANCELLED;
  }
  *steps = progress.steps;
  if (every) assert_in_range(cancellations, *steps / every - 1, *steps / every);
  const dgm_resonance *found;
  int count;
  assert_ok(r.context, dgm_run_get_resonances(run, &found, &count));
  assert_true(count > 0);
  const dgm_resonance first = found[0];
  dgm_run_destroy(run);
  rig_destroy(&r);
  return first;
}

static void a_cancelled_run_finds_the_same_resonance_at_the_same_step(void **state) {
  (void)state;
  int64_t wanted_steps, steps;
  const dgm_resonance wanted = find_resonance(0, &wanted_steps);
  for (int every = 1; every <= 7; every += 6) {
    const dgm_resonance got = find_resonance(every, &steps);
    assert_int_equal(steps, wanted_steps);
    assert_true(got.frequency == wanted.frequency && got.amplitude == wanted.amplitude);
  }
}

typedef struct worker {
  int number;
  dgm_status status;
  double energy, samples[STEPS + 1][7];
} worker;

/* Through a file where HDF5 allows that from several threads. */
static dgm_status make_mesh(dgm_context *context, int number, dgm_mesh **mesh) {
  const dgm_status status =
      dgm_mesh_create_box(context, (const double[3]){0}, (const double[]){1, 0.9, 0.8},
                          (const int[]){3, 2, 2}, (dgm_shape)(number % 3), mesh);
#ifdef H5_HAVE_THREADSAFE
  char name[64];
  snprintf(name, sizeof name, "embedding-%d-%d.h5", (int)getpid(), number);
  const dgm_status written = status == DGM_OK ? dgm_mesh_write(*mesh, name) : status;
  if (written != DGM_OK) return written;
  dgm_mesh_destroy(*mesh);
  const dgm_status read = dgm_mesh_read(context, name, mesh);
  remove(name);
  return read;
#else
  return status;
#endif
}

/* cmocka's checks belong to the main thread, so this only keeps a status. */
static void *work(void *data) {
  worker *w = data;
  const dgm_waveform sine = {.kind = DGM_WAVEFORM_SINE, .amplitude = 1, .frequency = 3e8};
  const double at[3] = {0.4, 0.5, 0.3};
  dgm_context *context = NULL;
  dgm_mesh *mesh = NULL;
  dgm_problem *problem = NULL;
  dgm_solver *solver = NULL;
  int64_t rows;
  dgm_status s = dgm_context_create(&context);
  if (s == DGM_OK) s = make_mesh(context, w->number, &mesh);
  if (s == DGM_OK) s = dgm_problem_create(mesh, &problem);
  if (s == DGM_OK) s = dgm_problem_set_order(problem, 2 + w->number / 3);
  if (s == DGM_OK) s = dgm_problem_set_boundary(problem, NULL, DGM_BOUNDARY_PEC);
  if (s == DGM_OK) s = dgm_problem_add_dipole(problem, "dipole", at, at, &sine);
  if (s == DGM_OK) s = dgm_problem_add_probe(problem, "probe", (const double[]){0.7, 0.3, 0.5});
  if (s == DGM_OK) s = dgm_solver_create(problem, &path, &solver);
  if (s == DGM_OK) s = dgm_solver_allocate(solver);
  if (s == DGM_OK) s = dgm_solver_step(solver, STEPS);
  if (s == DGM_OK) s = dgm_solver_read_samples(solver, STEPS + 1, *w->samples, &rows);
  if (s == DGM_OK) s = dgm_solver_get_energy(solver, &w->energy);
  w->status = s;
  dgm_solver_destroy(solver);
  dgm_problem_destroy(problem);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
  return NULL;
}

static void solvers_in_several_threads_give_the_bits_that_they_give_alone(void **state) {
  (void)state;
  enum { WORKERS = 4 };
  pthread_t threads[WORKERS];
  worker together[WORKERS];
  for (int i = 0; i < WORKERS; i++) {
    together[i] = (worker){.number = i};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &together[i]), 0);
  }
  for (int i = 0; i < WORKERS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
  for (int i = 0; i < WORKERS; i++) {
    worker alone = {.number = i};
    work(&alone);
    assert_true(alone.status == DGM_OK && together[i].status == DGM_OK);
    assert_true(alone.energy > 0 && together[i].energy == alone.energy);
    assert_memory_equal(together[i].samples, alone.samples, sizeof alone.samples);
  }
}

static void null_handles_and_a_cpu_solver_refuse_the_gpus_calls(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 1, .cells = {1, 1, 1}});
  rig_start(&r, (dgm_options){.backend = DGM_BACKEND_CPU, .device_fields = 1});
  assert_true(r.plan.device_number == -1 && !r.plan.device_fields);
  double e[72] = {0};
  void *stream;
  for (int i = 0; i < 2; i++) {
    dgm_solver *s = i ? r.solver : NULL;
    const dgm_status statuses[] = {
        dgm_solver_set_stream(s, NULL),
        dgm_solver_get_stream(s, &stream),
        dgm_solver_allocate_in(s, e, 1),
        dgm_solver_allocate_with(s, take, NULL, NULL),
        dgm_solver_set_device_fields(s, 0, 6, e, e),
        dgm_solver_get_field_rates(s, 0, 6, e, e),
        dgm_solver_get_device_field_rates(s, 0, 6, e, e),
        dgm_solver_step_with_device_current(s, 6, NULL, 0, e, e, e, 0, NULL),
        dgm_solver_set_device_unknowns(s, 0, 0, 1, e),
        dgm_solver_get_device_unknowns(s, 0, 0, 1, e),
        dgm_solver_get_device_rates(s, 0, 0, 1, e),
        dgm_solver_step_forced(s, 0, 0, 1, e, e, e, 0, NULL),
        dgm_solver_step_device_forced(s, 0, 0, 1, e, e, e, 0, NULL),
        dgm_solver_step_with_current(NULL, 6, NULL, 0, e, e, e, 0, NULL),
        dgm_solver_evaluate_free_rates(NULL),
        dgm_solver_set_progress(NULL, 0, NULL, NULL),
        dgm_context_set_device(NULL, 0)};
    for (size_t k = 0; k < sizeof statuses / sizeof *statuses; k++)
      assert_int_equal(statuses[k], DGM_ERR_STATE);
  }
  assert_fails(r.context, dgm_solver_get_device_fields(r.solver, 0, 6, e, e), DGM_ERR_STATE,
               "dgm_solver_get_device_fields() needs a solver on a GPU");
  assert_fails(r.context, dgm_context_set_device(r.context, -2), DGM_ERR_INPUT, "`device` is -2");
  assert_fails(r.context, dgm_context_set_device(r.context, 99), DGM_ERR_DEVICE, "`device` is 99");
  assert_ok(r.context, dgm_context_set_device(r.context, DGM_CURRENT_DEVICE));
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(solvers_in_several_threads_give_the_bits_that_they_give_alone),
      cmocka_unit_test(a_hosts_memory_gives_the_same_bits_after_every_refusal),
      cmocka_unit_test(an_operator_steps_in_a_hosts_memory),
      cmocka_unit_test(cancelled_steps_go_on_and_lose_no_sample),
      cmocka_unit_test(a_cancelled_run_finds_the_same_resonance_at_the_same_step),
      cmocka_unit_test(null_handles_and_a_cpu_solver_refuse_the_gpus_calls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
