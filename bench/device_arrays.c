/* The speed of fields and currents in device arrays at about 2e7 unknowns, against a copy within
 * the device; and the device's free memory over many coupled steps of a small mesh. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <dgmaxwell.h>

enum { REPEATS = 50, MANY_STEPS = 100000 };

static dgm_context *context;

static void check(dgm_status status) {
  if (status == DGM_OK) return;
  fprintf(stderr, "%s\n", dgm_context_message(context));
  exit(EXIT_FAILURE);
}

static void check_cuda(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  exit(EXIT_FAILURE);
}

typedef struct box {
  dgm_mesh *mesh;
  dgm_problem *problem;
  dgm_solver *solver;
  dgm_plan plan;
  int64_t size;     /* Of a field, in doubles. */
  double *d_fields; /* Four of them. */
} box;

static void discard(void *user, int64_t count, const double *rows) {
  (void)user, (void)count, (void)rows;
}

static box box_create(dgm_shape shape, int order, int cells) {
  box b;
  const dgm_options options = {.backend = DGM_BACKEND_GPU, .device_fields = 1};
  check(dgm_mesh_create_box(context, (const double[3]){0}, (const double[]){1, 1, 1},
                            (const int[]){cells, cells, cells}, shape, &b.mesh));
  check(dgm_problem_create(b.mesh, &b.problem));
  check(dgm_problem_set_order(b.problem, order));
  check(dgm_problem_set_boundary(b.problem, NULL, DGM_BOUNDARY_PEC));
  check(dgm_problem_add_probe(b.problem, "probe", (const double[]){0.4, 0.5, 0.3}));
  check(dgm_solver_create(b.problem, &options, &b.solver));
  check(dgm_solver_get_plan(b.solver, &b.plan));
  check(dgm_solver_set_sink(b.solver, discard, NULL));
  check(dgm_solver_set_stream(b.solver, NULL));
  check(dgm_solver_allocate(b.solver));
  b.size = b.plan.unknowns / 2;
  check_cuda(cudaMalloc((void **)&b.d_fields, 4 * b.size * sizeof(double)));
  check_cuda(cudaMemset(b.d_fields, 0x3f, 4 * b.size * sizeof(double))); /* Each is 0.0005. */
  return b;
}

static void box_destroy(box *b) {
  check_cuda(cudaFree(b->d_fields));
  dgm_solver_destroy(b->solver);
  dgm_problem_destroy(b->problem);
  dgm_mesh_destroy(b->mesh);
}

static void copy(const box *b) {
  check_cuda(cudaMemcpyAsync(b->d_fields + 2 * b->size, b->d_fields, 2 * b->size * sizeof(double),
                             cudaMemcpyDeviceToDevice, NULL));
}

static void get(const box *b) {
  check(dgm_solver_get_device_fields(b->solver, 0, b->plan.elements, b->d_fields,
                                     b->d_fields + b->size));
}

static void set(const box *b) {
  check(dgm_solver_set_device_fields(b->solver, 0, b->plan.elements, b->d_fields,
                                     b->d_fields + b->size));
}

static void step(const box *b) { check(dgm_solver_step(b->solver, 1)); }

static void step_with_current(const box *b) {
  const double *d_j = b->d_fields + b->size;
  check(dgm_solver_step_with_device_current(b->solver, b->plan.elements, NULL, 0, d_j,
                                            d_j + b->size, d_j + 2 * b->size, 0, NULL));
}

static double microseconds_when_done(void) {
  check_cuda(cudaDeviceSynchronize());
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static double microseconds_for(void (*work)(const box *), const box *b) {
  work(b);
  const double start = microseconds_when_done();
  for (int i = 0; i < REPEATS; i++) work(b);
  return (microseconds_when_done() - start) / REPEATS;
}

static void time_calls(const char *name, dgm_shape shape, int order, int cells) {
  box b = box_create(shape, order, cells);
  const double copying = microseconds_for(copy, &b), setting = microseconds_for(set, &b),
               getting = microseconds_for(get, &b);
  printf("| %s, %d | %.2g | %.0f | %.0f (%.0f%%) | %.0f (%.0f%%) | %.0f | %.0f |\n", name, order,
         (double)b.plan.unknowns, copying, setting, 100 * copying / setting, getting,
         100 * copying / getting, microseconds_for(step, &b),
         microseconds_for(step_with_current, &b));
  box_destroy(&b);
}

static size_t free_bytes(void) {
  size_t available, total;
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cudaMemGetInfo(&available, &total));
  return available;
}

static void watch_memory(void) {
  box b = box_create(DGM_TET, 3, 5);
  printf("%s, %.2g unknowns; free bytes:\n  at first: %zu\n", b.plan.device,
         (double)b.plan.unknowns, free_bytes());
  for (int i = 1; i <= MANY_STEPS; i++) {
    get(&b);
    step_with_current(&b);
    if (i == 1 || i == MANY_STEPS) printf("  after step %d: %zu\n", i, free_bytes());
  }
  box_destroy(&b);
}

int main(int argc, char **argv) {
  check(dgm_context_create(&context));
  if (argc > 1 && strcmp(argv[1], "memory") == 0) {
    watch_memory();
  } else {
    puts("| Shape, order | Unknowns | Copy | Set | Get | Step | Step with J |");
    time_calls("tet", DGM_TET, 1, 52);
    time_calls("tet", DGM_TET, 3, 30);
    time_calls("tet", DGM_TET, 4, 25);
    time_calls("tet", DGM_TET, 5, 21);
    time_calls("tet", DGM_TET, 7, 17);
    time_calls("prism", DGM_PRISM, 3, 35);
    time_calls("hex", DGM_HEX, 3, 37);
  }
  dgm_context_destroy(context);
  return EXIT_SUCCESS;
}
