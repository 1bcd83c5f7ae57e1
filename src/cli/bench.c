/* dgrun bench: steps an exact cavity mode through the public API, like any host code. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cavity.h"
#include "dgrun.h"
#include "lattice.h"

enum { DEFAULT_ORDER = 3, STAGES = 4, BATCHES = 5 };

/* Far beyond the caches of each kind of device, yet set up in seconds. */
static const double CPU_UNKNOWNS = 1e7, GPU_UNKNOWNS = 1e8;
static const double BATCH_SECONDS = 0.1;

typedef struct bench {
  dgm_context *context;
  dgm_options options;
  int order;
  dgm_shape shape;
  bool is_curved;
  dgrun_cavity cavity;
  dgm_mesh *mesh;
  dgm_problem *problem;
  dgm_solver *solver;
  dgm_plan plan;
  int64_t steps, peak_bytes;
  double setup_seconds, seconds_per_step, error;
} bench;

static void release(bench *b) {
  dgm_solver_destroy(b->solver);
  dgm_problem_destroy(b->problem);
  dgm_mesh_destroy(b->mesh);
}

static int mesh_cube(bench *b, const int cells[3]) {
  dgrun_lattice lattice;
  int outcome = EXIT_BAD_INPUT;
  if (dgrun_lattice_create(cells, b->shape, b->is_curved, &lattice))
    outcome = dgrun_exit_status(
        b->context,
        dgm_mesh_create_mixed(b->context, lattice.node_count, *lattice.xyz, lattice.element_count,
                              lattice.sizes, lattice.elements, NULL, 0, NULL, NULL, 0, &b->mesh));
  else
    fputs("dgrun: error: the mesh does not fit in the memory; lower --unknowns\n", stderr);
  dgrun_lattice_free(&lattice);
  return outcome;
}

static dgm_status plan_cavity(bench *b) {
  const dgm_material vacuum = {.eps_r = 1, .mu_r = 1};
  dgm_status status = dgm_problem_create(b->mesh, &b->problem);
  if (status == DGM_OK) status = dgm_problem_set_order(b->problem, b->order);
  if (status == DGM_OK) status = dgm_problem_set_material(b->problem, NULL, &vacuum);
  if (status == DGM_OK) status = dgm_problem_set_boundary(b->problem, NULL, DGM_BOUNDARY_PEC);
  if (status == DGM_OK) status = dgm_solver_create(b->problem, &b->options, &b->solver);
  return status == DGM_OK ? dgm_solver_get_plan(b->solver, &b->plan) : status;
}

/* Tries one cell, which settles the back end and finds a missing GPU before the long set-up. */
static int rehearse(bench *b) {
  bench trial = *b;
  int outcome = mesh_cube(&trial, (const int[]){1, 1, 1});
  if (outcome == EXIT_DONE) outcome = dgrun_exit_status(b->context, plan_cavity(&trial));
  if (outcome == EXIT_DONE)
    outcome = dgrun_exit_status(b->context, dgm_solver_allocate(trial.solver));
  b->plan = trial.plan;
  b->options.backend = trial.plan.backend;
  release(&trial);
  return outcome;
}

/* The plan would refuse such a size too, but only after building its mesh and tables. */
static bool fits_on_the_host(const bench *b, double unknowns, double elements) {
  const double table_bytes = b->is_curved ? 600 : 200;
  const double value_bytes = b->plan.precision == DGM_SINGLE ? 4 : 8;
  const double state = b->plan.backend == DGM_BACKEND_CPU ? 2 * value_bytes * unknowns : 0;
  const double needed = table_bytes * elements + state;
  const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  if (needed < memory && elements < INT32_MAX / (b->is_curved ? 16 : 4)) return true;
  fprintf(stderr,
          "dgrun: error: %.3g unknowns are too many: their %.3g elements need %.3g GB of host "
          "memory, and there are %.3g GB; lower --unknowns\n",
          unknowns, elements, needed / 1e9, memory / 1e9);
  return false;
}

static int mesh_to_size(bench *b, double unknowns) {
  if (unknowns == 0) unknowns = b->plan.backend == DGM_BACKEND_GPU ? GPU_UNKNOWNS : CPU_UNKNOWNS;
  const double elements = unknowns / (6 * b->plan.nodes_per_element);
  if (!fits_on_the_host(b, unknowns, elements)) return EXIT_BAD_INPUT;
  const double wanted = elements / dgrun_elements_per_cell(b->shape);
  const double side = fmax(1, round(cbrt(wanted)));
  const int cells[3] = {(int)side, (int)side, (int)fmax(1, round(wanted / side / side))};
  return mesh_cube(b, cells);
}

static int find_cavity(bench *b, const char *file) {
  dgm_mesh_info info;
  const dgm_status status = dgm_mesh_get_info(b->mesh, &info);
  if (status != DGM_OK) return dgrun_exit_status(b->context, status);
  const double metres = info.unit > 0 ? info.unit : 1;
  double filled = info.volume;
  for (int c = 0; c < 3; c++) {
    b->cavity.min[c] = info.min[c] * metres;
    b->cavity.size[c] = (info.max[c] - info.min[c]) * metres;
    filled /= info.max[c] - info.min[c];
  }
  if (!file || fabs(filled - 1) < 1e-6) return EXIT_DONE;
  fprintf(stderr,
          "dgrun: error: %s fills %.4f%% of its bounding box, so it has no exact mode; give the "
          "mesh of a box whose edges lie along the axes\n",
          file, 100 * filled);
  return EXIT_BAD_INPUT;
}

static dgm_status time_steps(const bench *b, int64_t steps, double *seconds_per_step) {
  const double start = dgrun_clock();
  dgm_status status = dgm_solver_step(b->solver, steps);
  if (status == DGM_OK) status = dgm_solver_synchronize(b->solver);
  *seconds_per_step = (dgrun_clock() - start) / (double)steps;
  return status;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The first step loads the kernels and the second sizes the batches, of which one is a warm-up. A
 * small mesh stops after one period of the mode, so that its error still means something. */
static dgm_status time_batches(bench *b) {
  double seconds[1 + BATCHES];
  dgm_status status = DGM_OK;
  for (int i = 0; i < 2 && status == DGM_OK; i++) status = time_steps(b, 1, seconds);
  const double period = 1 / (dgrun_cavity_frequency(&b->cavity) * b->plan.time_step);
  const int64_t steps = (int64_t)fmax(1, fmin(BATCH_SECONDS / seconds[0], period / (1 + BATCHES)));
  for (int i = 0; i <= BATCHES && status == DGM_OK; i++) status = time_steps(b, steps, seconds + i);
  if (status != DGM_OK) return status;
  qsort(seconds + 1, BATCHES, sizeof *seconds, compare_doubles);
  b->seconds_per_step = seconds[1 + BATCHES / 2];
  return dgm_solver_get_time(b->solver, &b->steps, NULL);
}

static dgm_status measure(bench *b, double start) {
  dgm_status status = plan_cavity(b);
  if (status == DGM_OK) status = dgm_solver_allocate(b->solver);
  b->setup_seconds = dgrun_clock() - start;
  if (status == DGM_OK) status = dgrun_cavity_set_mode(&b->cavity, b->solver);
  if (status == DGM_OK) status = time_batches(b);
  if (status == DGM_OK) status = dgrun_cavity_take_error(&b->cavity, b->solver, &b->error);
  return status == DGM_OK ? dgm_solver_get_peak_bytes(b->solver, &b->peak_bytes) : status;
}

static void print_report(const bench *b, bool json) {
  const dgm_plan *p = &b->plan;
  const char *backend = p->backend == DGM_BACKEND_GPU ? "gpu" : "cpu";
  const char *kernel = p->kernel == DGM_KERNEL_CUBLAS ? "cublas" : "fused";
  const char *precision = p->precision == DGM_SINGLE ? "single" : "double";
  const double rate = STAGES * (double)p->unknowns / b->seconds_per_step / 1e9;
  const double bytes = (double)b->peak_bytes / (double)p->unknowns;
  if (json) {
    printf("{\"gdof_per_s\": %.6g, \"bytes_per_unknown\": %.6g, \"error\": %.6g,\n", rate, bytes,
           b->error);
    printf(" \"backend\": \"%s\", \"kernel\": \"%s\", \"precision\": \"%s\", \"order\": %d,\n",
           backend, kernel, precision, p->order);
    printf(" \"threads\": %d, \"elements\": %" PRId64 ", \"unknowns\": %" PRId64 ",\n", p->threads,
           p->elements, p->unknowns);
    printf(" \"steps\": %" PRId64 ", \"seconds_per_step\": %.6g, \"setup_seconds\": %.6g,\n",
           b->steps, b->seconds_per_step, b->setup_seconds);
    printf(" \"planned_bytes\": %" PRId64 ", \"peak_bytes\": %" PRId64
           ", \"workspace_bytes\": %" PRId64 "}\n",
           p->planned_bytes, b->peak_bytes, p->workspace_bytes);
    return;
  }
  printf("Device    %s (%s), %s kernel, %d host threads\n", backend, p->device, kernel, p->threads);
  printf("Problem   %" PRId64 " elements of order %d, %.4g unknowns in %s precision\n", p->elements,
         p->order, (double)p->unknowns, precision);
  printf("Set-up    %.3g s\n", b->setup_seconds);
  printf("Speed     %.4g GDOF/s a stage, %.4g ms a step\n", rate, 1e3 * b->seconds_per_step);
  printf("Memory    %.3g bytes per unknown\n", bytes);
  printf("Error     %.3g in L2 after %" PRId64 " steps, against the exact mode's interpolant\n",
         b->error, b->steps);
}

int dgrun_bench(dgm_context *context, const dgrun_arguments *arguments) {
  if (arguments->file && (arguments->unknowns || arguments->describes_mesh)) {
    fputs(
        "dgrun: error: --mesh sets the size and the shapes; leave out --unknowns, --element and "
        "--geometry\n",
        stderr);
    return EXIT_BAD_INPUT;
  }
  bench b = {.context = context,
             .options = arguments->options,
             .shape = arguments->shape,
             .is_curved = arguments->is_curved,
             .order = arguments->order ? arguments->order : DEFAULT_ORDER};
  const double start = dgrun_clock();
  int outcome = rehearse(&b);
  if (outcome == EXIT_DONE)
    outcome = arguments->file
                  ? dgrun_exit_status(context, dgm_mesh_read(context, arguments->file, &b.mesh))
                  : mesh_to_size(&b, (double)arguments->unknowns);
  if (outcome == EXIT_DONE) outcome = find_cavity(&b, arguments->file);
  if (outcome == EXIT_DONE) outcome = dgrun_exit_status(context, measure(&b, start));
  if (outcome == EXIT_DONE && !isfinite(b.error)) {
    fputs("dgrun: error: the fields grew without bound; please report this\n", stderr);
    outcome = EXIT_FAILED;
  }
  if (outcome == EXIT_DONE) print_report(&b, arguments->json);
  release(&b);
  return outcome;
}
