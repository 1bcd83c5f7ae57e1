/* Device arrays and a host's streams. Host arrays, which other tests hold to closed forms, give the
 * answers here. */
#include <stdlib.h>

#include "core/base/numbers.h"
#include "cuda/late_copy.h"
#include "support/coupling.h"
#include "support/foreign.h"

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

enum { LONG_WAIT = 100000000 }; /* In cycles: fifty times as long as our calls take. */

static dgm_options path;

/* Rounding, which the Bernstein basis's condition raises with the order. */
static const double ROUNDING[] = {[DGM_DOUBLE] = 1e-12, [DGM_SINGLE] = 2e-5};

static void *upload(const void *values, int64_t bytes) {
  void *d_values;
  assert_cuda(cudaMalloc(&d_values, bytes));
  assert_cuda(cudaMemcpy(d_values, values, bytes, cudaMemcpyHostToDevice));
  assert_cuda(cudaDeviceSynchronize());
  return d_values;
}

static rig_values download(const double *d_values, int64_t count) {
  double *values = noise_array(count, 0, 0);
  assert_cuda(cudaDeviceSynchronize());
  assert_cuda(cudaMemcpy(values, d_values, 8 * count, cudaMemcpyDeviceToHost));
  return (rig_values){count, values};
}

/* Noise on both sides, in three arrays of `size`. */
typedef struct twins {
  int64_t size;
  double *host[3], *device[3];
} twins;

static twins twins_create(int64_t size, double scale) {
  twins t = {.size = size};
  for (int k = 0; k < 3; k++) {
    t.host[k] = noise_array(size, scale, k);
    t.device[k] = upload(t.host[k], 8 * size);
  }
  return t;
}

static void twins_destroy(twins *t) {
  for (int k = 0; k < 3; k++) {
    free(t->host[k]);
    assert_cuda(cudaFree(t->device[k]));
  }
}

static void assert_twins_agree(const twins *t, int count, double tolerance) {
  for (int k = 0; k < count; k++)
    assert_close_values(download(t->device[k], t->size), (rig_values){t->size, t->host[k]},
                        tolerance);
}

static void compare_fields(rig *r, double tolerance) {
  const int64_t first = 3, count = r->plan.elements - 5;
  twins t = twins_create(rig_field_size(r, count), 1);
  dgm_solver *s = r->solver;
  assert_ok(r->context, dgm_solver_set_fields(s, first, count, t.host[0], t.host[1]));
  const rig_values wanted = rig_fields(r);
  assert_ok(r->context, dgm_solver_set_device_fields(s, 0, r->plan.elements, NULL, NULL));
  assert_true(rig_energy(r) == 0);
  assert_ok(r->context, dgm_solver_set_device_fields(s, first, count, t.device[0], t.device[1]));
  assert_close_values(rig_fields(r), wanted, tolerance);
  free(wanted.values);

  rig_step(r, 1);
  assert_ok(r->context, dgm_solver_get_fields(s, first, count, t.host[0], t.host[1]));
  assert_ok(r->context, dgm_solver_get_device_fields(s, first, count, t.device[0], NULL));
  assert_ok(r->context, dgm_solver_get_device_fields(s, first, count, NULL, t.device[1]));
  assert_twins_agree(&t, 2, tolerance);
  assert_ok(r->context, dgm_solver_evaluate_rates(s, 1e-10, 0, NULL));
  assert_ok(r->context, dgm_solver_get_field_rates(s, first, count, t.host[0], t.host[1]));
  assert_ok(r->context,
            dgm_solver_get_device_field_rates(s, first, count, t.device[0], t.device[1]));
  assert_twins_agree(&t, 2, tolerance);
  twins_destroy(&t);
}

/* For a solver without sources, whose steps are all alike. */
static void compare_currents(rig *r, int64_t count, const int32_t *list, double tolerance) {
  twins t = twins_create(rig_field_size(r, count), rig_strong_current(r));
  int32_t *d_list = list ? upload(list, 4 * count) : NULL;
  assert_ok(r->context, dgm_solver_set_fields(r->solver, 0, r->plan.elements, NULL, NULL));
  assert_ok(r->context, dgm_solver_step_with_current(r->solver, count, list, 1, t.host[0],
                                                     t.host[1], t.host[2], 0, NULL));
  const rig_values wanted = rig_fields(r);
  assert_ok(r->context, dgm_solver_set_fields(r->solver, 0, r->plan.elements, NULL, NULL));
  assert_ok(r->context,
            dgm_solver_step_with_device_current(r->solver, count, d_list, 1, t.device[0],
                                                t.device[1], t.device[2], 0, NULL));
  assert_close_values(rig_fields(r), wanted, tolerance);
  free(wanted.values);
  assert_cuda(cudaFree(d_list));
  twins_destroy(&t);
}

static void device_arrays_agree_with_host_arrays_on_every_shape(void **state) {
  (void)state;
  const struct {
    int order;
    bool is_curved;
    dgm_precision precision;
  } cases[] = {
      {1, false, DGM_DOUBLE}, {3, true, DGM_DOUBLE}, {2, true, DGM_SINGLE}, {8, false, DGM_DOUBLE}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    rig r = rig_create((rig_recipe){.order = cases[i].order,
                                    .cells = {2, 2, 2},
                                    .mix = MIX_ALL,
                                    .shuffle = 3,
                                    .metres = i % 2 ? 1 : 1e-8,
                                    .geometry_order = 1 + cases[i].is_curved,
                                    .warp = 0.1 * cases[i].is_curved});
    rig_add_media(&r);
    dgm_options options = path;
    options.precision = cases[i].precision;
    rig_start(&r, options);
    const double tolerance = ROUNDING[options.precision];
    compare_fields(&r, tolerance);
    compare_currents(&r, r.plan.elements, NULL, tolerance);
    int32_t list[60]; /* With repeats, and 0 for none. */
    for (int k = 0; k < 60; k++) list[k] = (int32_t)(k % 7 ? 1 + dgm_mix(k) % r.plan.elements : 0);
    compare_currents(&r, 60, list, tolerance);
    rig_destroy(&r);
  }
}

static void an_operators_device_arrays_agree_with_host_arrays(void **state) {
  (void)state;
  const foreign_recipe recipe = {{{40, {3, 4}}, {7, {5, 2}}}, .mass = MASS};
  foreign a = foreign_create(recipe, path), b = foreign_create(recipe, path);
  free(foreign_start(&a, path)), free(foreign_start(&b, path));
  const int64_t first = 6, count = a.field_size[1] - 11;
  twins t = twins_create(count, 1);
  assert_ok(a.context, dgm_solver_set_unknowns(a.solver, 1, first, count, t.host[2]));
  assert_ok(b.context, dgm_solver_set_device_unknowns(b.solver, 1, first, count, t.device[2]));
  assert_ok(a.context, dgm_solver_step_forced(a.solver, 1, first, count, t.host[0], t.host[1],
                                              t.host[2], 0, NULL));
  assert_ok(b.context, dgm_solver_step_device_forced(b.solver, 1, first, count, t.device[0],
                                                     t.device[1], t.device[2], 0, NULL));
  assert_ok(a.context, dgm_solver_evaluate_free_rates(a.solver));
  assert_ok(b.context, dgm_solver_evaluate_free_rates(b.solver));
  assert_ok(a.context, dgm_solver_get_unknowns(a.solver, 1, first, count, t.host[0]));
  assert_ok(b.context, dgm_solver_get_device_unknowns(b.solver, 1, first, count, t.device[0]));
  assert_ok(a.context, dgm_solver_get_rates(a.solver, 1, first, count, t.host[1]));
  assert_ok(b.context, dgm_solver_get_device_rates(b.solver, 1, first, count, t.device[1]));
  assert_twins_agree(&t, 2, ROUNDING[DGM_DOUBLE]);
  assert_fails(b.context, dgm_solver_set_device_unknowns(b.solver, 1, first, count, t.host[0]),
               DGM_ERR_INPUT, "`d_values` points into the host's memory");
  twins_destroy(&t);
  foreign_destroy(&a), foreign_destroy(&b);
}

static void a_pinned_host_array_can_be_reused_at_once(void **state) {
  (void)state;
  foreign f = foreign_create((foreign_recipe){.sets = {{40, {3, 4}}}}, path);
  free(foreign_start(&f, path));
  void *stream;
  double *pinned, got;
  assert_ok(f.context, dgm_solver_get_stream(f.solver, &stream));
  assert_cuda(cudaMallocHost((void **)&pinned, sizeof *pinned));
  assert_cuda(late_copy(stream, NULL, NULL, 0, LONG_WAIT));
  *pinned = 1;
  assert_ok(f.context, dgm_solver_set_unknowns(f.solver, 0, 0, 1, pinned));
  *pinned = 2;
  assert_ok(f.context, dgm_solver_get_unknowns(f.solver, 0, 0, 1, &got));
  assert_true(got == 1);
  assert_cuda(cudaFreeHost(pinned));
  foreign_destroy(&f);
}

/* The host's kernels make the fields and the current late, and take the result at once. */
static void couple(rig *r, cudaStream_t stream, const twins *data, const twins *spare) {
  const int64_t all = r->plan.elements, size = data->size;
  double *d_buffer = spare->device[0];
  assert_cuda(late_copy(stream, d_buffer, data->device[0], size, LONG_WAIT));
  assert_ok(r->context, dgm_solver_set_device_fields(r->solver, 0, all, d_buffer, NULL));
  assert_cuda(late_copy(stream, d_buffer, data->device[1], size, LONG_WAIT));
  assert_ok(r->context, dgm_solver_step_with_device_current(r->solver, all, NULL, 0, d_buffer,
                                                            d_buffer, d_buffer, 0, NULL));
  rig_step(r, 2);
  assert_ok(r->context, dgm_solver_evaluate_free_rates(r->solver));
  assert_ok(r->context, dgm_solver_get_device_fields(r->solver, 0, all, d_buffer, NULL));
  assert_cuda(late_copy(stream, spare->device[1], d_buffer, size, 0));
}

static void a_hosts_kernels_are_ordered_against_ours_and_no_call_waits(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 3, .cells = {2, 2, 2}, .mix = MIX_ALL});
  rig_start(&r, path);
  const int64_t all = r.plan.elements, size = rig_field_size(&r, all);
  twins data = twins_create(size, rig_strong_current(&r));
  double *j = data.host[1], *e = data.host[2];
  assert_ok(r.context, dgm_solver_set_fields(r.solver, 0, all, data.host[0], NULL));
  assert_ok(r.context, dgm_solver_step_with_current(r.solver, all, NULL, 0, j, j, j, 0, NULL));
  rig_step(&r, 2);
  assert_ok(r.context, dgm_solver_get_fields(r.solver, 0, all, e, NULL));

  cudaStream_t streams[] = {NULL, cudaStreamPerThread, NULL, NULL};
  assert_cuda(cudaStreamCreateWithFlags(&streams[2], cudaStreamNonBlocking));
  for (int i = 0; i < 4; i++) {
    twins spare = twins_create(size, 1);
    rig_plan(&r, path);
    if (i < 3) assert_ok(r.context, dgm_solver_set_stream(r.solver, streams[i]));
    assert_ok(r.context, dgm_solver_allocate(r.solver));
    void *stream;
    assert_ok(r.context, dgm_solver_get_stream(r.solver, &stream));
    assert_true(i < 3 ? stream == streams[i] : stream != NULL);
    couple(&r, stream, &data, &spare);
    /* compute-sanitizer itself waits for each kernel. */
    if (!getenv("NV_SANITIZER_INJECTION_PORT_BASE"))
      assert_int_equal(cudaStreamQuery(stream), cudaErrorNotReady);
    assert_close_values(download(spare.device[1], size), (rig_values){size, e}, ROUNDING[0]);
    twins_destroy(&spare);
  }
  twins_destroy(&data);
  rig_destroy(&r);
  assert_cuda(cudaStreamDestroy(streams[2]));
}

/* With one GPU, this shows only that choosing it works. */
static void a_solver_keeps_its_device_and_leaves_the_hosts(void **state) {
  (void)state;
  int count, current;
  assert_cuda(cudaGetDeviceCount(&count));
  assert_cuda(cudaSetDevice(0));
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}});
  assert_ok(r.context, dgm_context_set_device(r.context, count - 1));
  rig_start(&r, path);
  assert_int_equal(r.plan.device_number, count - 1);
  rig_set_mode(&r);
  rig_step(&r, 3);
  const double energy = rig_energy(&r);
  rig_start(&r, (dgm_options){.backend = DGM_BACKEND_CPU});
  rig_set_mode(&r);
  rig_step(&r, 3);
  assert_near(energy / rig_energy(&r), 1, ROUNDING[DGM_DOUBLE]);
  rig_destroy(&r);
  assert_cuda(cudaGetDevice(&current));
  assert_int_equal(current, 0);
}

static void bad_device_arguments_are_named(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 1, .cells = {1, 1, 1}});
  dgm_options plain = path;
  plain.device_fields = 0;
  rig_start(&r, plain);
  twins t = twins_create(72, 1);
  double *d = t.device[0], *e = t.host[0];
  assert_fails(r.context, dgm_solver_get_device_fields(r.solver, 0, 6, d, d), DGM_ERR_STATE,
               "`device_fields`");
  assert_fails(r.context, dgm_solver_set_stream(r.solver, NULL), DGM_ERR_STATE, "already");
  rig_plan(&r, path);
  dgm_solver *s = r.solver;
  void *block = aligned_alloc(DGM_BLOCK_ALIGNMENT, r.plan.planned_bytes);
  assert_fails(r.context, dgm_solver_allocate_in(s, block, r.plan.planned_bytes), DGM_ERR_INPUT,
               "`block` points into the host's memory");
  free(block);
  assert_fails(r.context, dgm_solver_get_device_fields(s, 0, 6, d, d), DGM_ERR_STATE, "allocate");
  assert_ok(r.context, dgm_solver_allocate(s));
  assert_fails(r.context, dgm_solver_get_device_fields(s, 0, 6, d, e), DGM_ERR_INPUT,
               "`d_h` points into the host's memory");
  assert_fails(r.context, dgm_solver_set_device_fields(s, 0, 1, (void *)((char *)d + 4), d),
               DGM_ERR_INPUT, "`d_e` is at");
  assert_fails(r.context, dgm_solver_step_with_device_current(s, 6, NULL, 0, d, d, e, 0, NULL),
               DGM_ERR_INPUT, "`d_end` points");
  const int32_t list[] = {2, 6};
  assert_fails(r.context, dgm_solver_step_with_device_current(s, 2, list, 0, d, d, d, 0, NULL),
               DGM_ERR_INPUT, "`d_elements` points");
  int32_t *d_list = upload(list, sizeof list);
  assert_ok(r.context, dgm_solver_step_with_device_current(s, 2, d_list, 0, d, d, d, 0, NULL));
  assert_fails(r.context, dgm_solver_synchronize(s), DGM_ERR_INPUT, "`d_elements` held 6");
  assert_true(rig_energy(&r) > 0);
  assert_cuda(cudaGetLastError());
  assert_cuda(cudaFree(d_list));
  twins_destroy(&t);
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  path.device_fields = 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(device_arrays_agree_with_host_arrays_on_every_shape),
      cmocka_unit_test(an_operators_device_arrays_agree_with_host_arrays),
      cmocka_unit_test(a_pinned_host_array_can_be_reused_at_once),
      cmocka_unit_test(a_hosts_kernels_are_ordered_against_ours_and_no_call_waits),
      cmocka_unit_test(a_solver_keeps_its_device_and_leaves_the_hosts),
      cmocka_unit_test(bad_device_arguments_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
