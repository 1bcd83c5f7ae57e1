// A CUDA host: its own kernel moves a cold plasma, dJ/dt = eps0 wp^2 E, that fills a metal box. The
// solver shares its stream and its memory pool, and no field leaves the GPU until the end. The
// plasma raises the frequency of the box's mode from w to sqrt(w^2 + wp^2).
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <dgmaxwell.h>

constexpr double PI = 3.14159265358979323846, C0 = 299792458, EPS0 = 8.8541878188e-12;
constexpr double PLASMA_OMEGA = 2 * PI * 2e9, SECONDS = 0.7e-9;
constexpr double LOW[3] = {0, 0, 0}, HIGH[3] = {0.10, 0.07, 0.02};  // Metres.
constexpr int CELLS[3] = {8, 6, 2}, THREADS = 256, SKIPPED = 77;

static dgm_context *context;

static void check(dgm_status status) {
  if (status == DGM_OK) return;
  fprintf(stderr, "%s: %s\n", dgm_status_text(status), dgm_context_message(context));
  exit(EXIT_FAILURE);
}

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  exit(EXIT_FAILURE);
}

static void *take(void *stream, int64_t bytes) {
  void *block;
  return cudaMallocAsync(&block, bytes, cudaStream_t(stream)) == cudaSuccess ? block : nullptr;
}

static void give_back(void *stream, void *block, int64_t) {
  check(cudaFreeAsync(block, cudaStream_t(stream)));
}

// Arrays on the device, each laid out like a field.
struct Plasma {
  int64_t count;
  double *e, *earlier_e, *j[3];
};

// Brings J up to now by the trapezoidal rule, and extrapolates it over the coming step.
__global__ void push(Plasma p, double last_step, double step) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= p.count) return;
  const double gain = EPS0 * PLASMA_OMEGA * PLASMA_OMEGA, e = p.e[i], earlier = p.earlier_e[i];
  const double now = p.j[0][i] + gain * last_step * (earlier + e) / 2;
  for (int k = 0; k < 3; k++) p.j[k][i] = now + gain * k * step / 2 * (e + k * (e - earlier) / 4);
  p.earlier_e[i] = e;
}

static std::vector<double> mode_at_nodes(dgm_solver *solver, const dgm_plan &plan) {
  std::vector<double> xyz(3 * plan.elements * plan.nodes_per_element), e(xyz.size());
  check(dgm_solver_get_nodes(solver, 0, plan.elements, xyz.data()));
  for (size_t i = 0; i < e.size(); i += 3)
    e[i + 2] = sin(PI * xyz[i] / HIGH[0]) * sin(PI * xyz[i + 1] / HIGH[1]);
  return e;
}

// Returns the largest error in E, whose amplitude is 1 V/m.
static double ring(dgm_solver *solver, cudaStream_t stream) {
  dgm_plan plan;
  check(dgm_solver_get_plan(solver, &plan));
  const std::vector<double> mode = mode_at_nodes(solver, plan);
  const int64_t n = mode.size(), bytes = n * sizeof(double);
  double *d_all;
  check(cudaMallocAsync(&d_all, 5 * bytes, stream));
  const Plasma p = {n, d_all, d_all + n, {d_all + 2 * n, d_all + 3 * n, d_all + 4 * n}};
  check(cudaMemsetAsync(d_all, 0, 5 * bytes, stream));
  check(cudaMemcpyAsync(p.earlier_e, mode.data(), bytes, cudaMemcpyHostToDevice, stream));
  check(dgm_solver_set_device_fields(solver, 0, plan.elements, p.earlier_e, nullptr));

  const double h = plan.time_step;
  const int steps = int(SECONDS / h);
  for (int step = 0; step < steps; step++) {  // Nothing here waits for the GPU.
    check(dgm_solver_get_device_fields(solver, 0, plan.elements, p.e, nullptr));
    push<<<(n + THREADS - 1) / THREADS, THREADS, 0, stream>>>(p, step ? h : 0, h);
    check(cudaGetLastError());
    check(dgm_solver_step_with_device_current(solver, plan.elements, nullptr, 0, p.j[0], p.j[1],
                                              p.j[2], 0, nullptr));
  }
  check(cudaFreeAsync(d_all, stream));

  std::vector<double> e(n);
  check(dgm_solver_get_fields(solver, 0, plan.elements, e.data(), nullptr));
  const double omega = hypot(PI * C0 * hypot(1 / HIGH[0], 1 / HIGH[1]), PLASMA_OMEGA);
  double worst = 0;
  for (int64_t i = 0; i < n; i++) {
    const double error = fabs(e[i] - mode[i] * cos(omega * steps * h));
    if (std::isnan(error) || error > worst) worst = error;
  }
  return worst;
}

int main() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    puts("skipped: there is no GPU");
    return SKIPPED;
  }
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  dgm_mesh *mesh;
  dgm_problem *problem;
  dgm_solver *solver;
  dgm_options options = {};
  options.backend = DGM_BACKEND_GPU;
  options.device_fields = 1;
  check(dgm_context_create(&context));
  check(dgm_mesh_create_box(context, LOW, HIGH, CELLS, DGM_TET, &mesh));
  check(dgm_problem_create(mesh, &problem));
  check(dgm_problem_set_boundary(problem, nullptr, DGM_BOUNDARY_PEC));
  check(dgm_solver_create(problem, &options, &solver));
  check(dgm_solver_set_stream(solver, stream));
  check(dgm_solver_allocate_with(solver, take, give_back, stream));

  const double worst = ring(solver, stream);
  printf("E stays within %.1e V/m of the exact mode in the plasma\n", worst);

  dgm_solver_destroy(solver);
  dgm_problem_destroy(problem);
  dgm_mesh_destroy(mesh);
  dgm_context_destroy(context);
  check(cudaStreamDestroy(stream));
  return worst < 5e-3 ? EXIT_SUCCESS : EXIT_FAILURE;  // The plasma's own (omega h)^2.
}
