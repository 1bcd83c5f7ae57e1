/* A host's operator against the same equations as a dense matrix. */
#include <lapacke.h>
#include <stdlib.h>

#include "core/stepping/solver.h"
#include "cpu/cpu.h"
#include "support/foreign.h"

static dgm_options path;

/* Sums of a hundred terms; and ROUNDING in canonical.c, for shared blocks. */
static const double TOLERANCE[] = {[DGM_DOUBLE] = 1e-13, [DGM_SINGLE] = 2e-6};

static const foreign_recipe RECIPES[] = {
    {{{40, {4, 5}}, {1, {1, 0}}, {9, {17, 2}}},
     1,
     DGM_COLUMN_MAJOR,
     DGM_LIST_PER_ROW,
     MASS,
     .tangled = true},
    {{{40, {3, 4}}, {7, {0, 6}}},
     0,
     DGM_ROW_MAJOR,
     DGM_LIST_PER_ROW,
     INVERSE_MASS,
     .tangled = true},
    {{{150, {2, 2}}}, 0, DGM_ROW_MAJOR, DGM_LIST_PER_BLOCK, NO_MASS, .zeros = 0.6, .tangled = true},
    {{{75, {4, 3}}, {5, {9, 1}}}, 1, DGM_COLUMN_MAJOR, DGM_LIST_PER_BLOCK, MASS, .kinds = 4},
    {{{70, {5, 5}}}, 0, DGM_COLUMN_MAJOR, DGM_LIST_PER_ROW, NO_MASS, .kinds = 50, .zeros = 0.3},
    {{{5, {70, 45}}}, 0, DGM_ROW_MAJOR, DGM_LIST_PER_BLOCK, INVERSE_MASS, .kinds = 3},
};
enum { RECIPE_COUNT = sizeof RECIPES / sizeof *RECIPES };

static void check_rates(foreign *f, const double *u) {
  const double time = 0.3;
  double *exact = test_calloc(f->unknowns, sizeof *exact);
  foreign_exact_rates(f, time, u, exact);
  assert_ok(f->context, dgm_solver_evaluate_rates(f->solver, time, 0, NULL));
  double *rates = foreign_rates(f);
  assert_below(foreign_distance(f, rates, exact), TOLERANCE[f->plan.precision]);
  free(rates);
  test_free(exact);
}

/* Takes one step at a time through a ring of two rows, and checks each sample. */
static void check_steps(foreign *f, double *u) {
  const double tolerance = 10 * TOLERANCE[f->plan.precision], h = f->plan.time_step;
  for (int step = 0; step < 5; step++) {
    double row[1 + FOREIGN_RECORDED], size = 0;
    int64_t count;
    assert_ok(f->context, dgm_solver_read_samples(f->solver, 1, row, &count));
    assert_int_equal(count, 1);
    assert_near(row[0], step * h, 0);
    for (int i = 0; i < f->unknowns; i++) size = fmax(size, fabs(u[i]));
    for (int i = 0; i < FOREIGN_RECORDED; i++)
      assert_near(row[1 + i], u[f->recorded[i]], tolerance * size);
    assert_ok(f->context, dgm_solver_step(f->solver, 1));
    foreign_exact_step(f, step * h, h, u);
  }
  double *got = foreign_unknowns(f);
  assert_below(foreign_distance(f, got, u), tolerance);
  free(got);
}

static void rates_steps_and_samples_are_those_of_the_dense_matrix(void **state) {
  (void)state;
  for (int r = 0; r < RECIPE_COUNT; r++) {
    foreign f = foreign_create(RECIPES[r], path);
    for (dgm_precision precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
      dgm_options options = path;
      options.precision = precision;
      options.buffered_steps = 2;
      double *u = foreign_start(&f, options);
      check_rates(&f, u);
      check_steps(&f, u);
      free(u);
    }
    foreign_destroy(&f);
  }
}

static void every_instruction_set_gives_those_rates(void **state) {
  (void)state;
  if (path.backend != DGM_BACKEND_CPU) skip();
  foreign f = foreign_create(RECIPES[0], path);
  for (int rank = 1; dgm_cpu_instruction_set(rank); rank++)
    for (dgm_precision precision = DGM_DOUBLE; precision <= DGM_SINGLE; precision++) {
      double *u = foreign_start(&f, (dgm_options){DGM_BACKEND_CPU, .precision = precision});
      f.solver->engine->ops->destroy(f.solver->engine);
      assert_ok(f.context, dgm_cpu_operator_create(f.context, dgm_cpu_instruction_set(rank),
                                                   f.solver->operator_system, &f.plan,
                                                   (dgm_loan){0}, &f.solver->engine));
      assert_ok(f.context, dgm_solver_set_unknowns(f.solver, 1, 1, f.field_size[0], u));
      assert_ok(f.context,
                dgm_solver_set_unknowns(f.solver, 2, 1, f.field_size[1], u + f.field_size[0]));
      check_rates(&f, u);
      free(u);
    }
  foreign_destroy(&f);
}

static void blocks_are_shared_whatever_their_scales_and_the_order_of_their_lists(void **state) {
  (void)state;
  const int distinct[RECIPE_COUNT] = {50, 47, 150, 4 + 4, 50, 3};
  for (int r = 0; r < RECIPE_COUNT; r++) {
    foreign f = foreign_create(RECIPES[r], path);
    dgm_operator_info info;
    assert_ok(f.context, dgm_operator_get_info(f.op, &info));
    assert_int_equal(info.distinct_blocks, distinct[r]);
    assert_int_equal(info.unknowns, f.unknowns);
    foreign_destroy(&f);
  }
}

static dgm_operator_info fold_pairs(int count, const double (*blocks)[4]) {
  dgm_context *context;
  dgm_operator *op;
  dgm_operator_info info;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  assert_ok(context, dgm_operator_create(context, 1, 0, &path, &op));
  assert_ok(context, dgm_operator_add_elements(op, count, 1, (const int[]){2}));
  assert_ok(context, dgm_operator_begin_chunk(op, 0, count));
  assert_ok(context,
            dgm_operator_add_block(op, &(dgm_block){.rows = 2, .columns = 2, .count = count}, 1,
                                   NULL, *blocks));
  assert_ok(context, dgm_operator_end_chunk(op));
  assert_ok(context, dgm_operator_get_info(op, &info));
  dgm_operator_destroy(op);
  dgm_context_destroy(context);
  return info;
}

static void only_rounding_is_overlooked(void **state) {
  (void)state;
  const double close[][4] = {{1, 0, 2, 3}, {1, 1e-17, 2, 3}, {1, 0, 2 + 1e-14, 3}};
  assert_int_equal(fold_pairs(3, close).distinct_blocks, 1);
  assert_int_equal(fold_pairs(3, close).nonzeros, 3);
  const double apart[][4] = {{1, 0, 2, 3}, {1, 1e-12, 2, 3}, {1, 0, 2 + 1e-12, 3}};
  assert_int_equal(fold_pairs(3, apart).distinct_blocks, 3);
  /* Optical resonances in SI units, whose damping is 1e-17 of the entry beside it. */
  const double poles[][4] = {{0, 1, -1e31, -1e14}, {0, 1, -1e31, -2e14}, {0, 1, -1e31, 0}};
  assert_int_equal(fold_pairs(3, poles).distinct_blocks, 3);
}

static void the_step_follows_from_the_largest_eigenvalue(void **state) {
  (void)state;
  foreign f = foreign_create(RECIPES[1], path);
  free(foreign_start(&f, path));
  const int n = f.unknowns;
  double *real = test_calloc(2 * (size_t)n, sizeof *real), radius = 0;
  assert_int_equal(
      LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, f.matrix, n, real, real + n, NULL, 1, NULL, 1),
      0);
  for (int i = 0; i < n; i++) radius = fmax(radius, hypot(real[i], real[n + i]));
  /* RK4 is stable up to 2.61, and the default step leaves 7% for this estimate. */
  assert_near(f.plan.stability_limit * radius, 2.61, 0.08);
  assert_between(f.plan.time_step * radius, 2.3, 2.5);
  test_free(real);
  foreign_destroy(&f);
}

/* A ring of cells, each pulled towards the next: du_e/dt = s_e (u_{e+1} - u_e). It overfills the
 * GPU's windows and transfers, with blocks of many members, of a few and of one. */
enum { CELLS = 2400000, FAST_CELL = 777777 };

static double pull_of(int32_t e) { return e < CELLS / 2 ? 1 : 1 - 1e-7 * (e % 5 ? e % 200000 : e); }
static double speed_of(int32_t e) { return e == FAST_CELL ? 50 : 1 + 0.1 * (e % 7); }

static dgm_operator *create_ring(dgm_context *context, int32_t cells) {
  enum { CHUNK = 20000 };
  static double pulls[CHUNK], speeds[CHUNK];
  static int32_t next[CHUNK];
  dgm_operator *op;
  assert_ok(context, dgm_operator_create(context, 1, 0, &path, &op));
  assert_ok(context, dgm_operator_add_elements(op, cells, 1, (const int[]){1}));
  for (int32_t first = 0; first < cells; first += CHUNK) {
    for (int32_t k = 0; k < CHUNK; k++) {
      const int32_t e = (first + k) * (CELLS / cells) + FAST_CELL % (CELLS / cells);
      pulls[k] = pull_of(e);
      speeds[k] = speed_of(e);
      next[k] = (first + k + 1) % cells;
    }
    const dgm_block one = {.rows = 1, .columns = 1, .count = 1},
                    each = {.rows = 1, .columns = 1, .count = CHUNK};
    assert_ok(context, dgm_operator_begin_chunk(op, first, CHUNK));
    assert_ok(context, dgm_operator_add_block(op, &one, -1, speeds, &(double){1}));
    assert_ok(context,
              dgm_operator_add_gathered(op, &each, 1, speeds, pulls, DGM_LIST_PER_BLOCK, next));
    assert_ok(context, dgm_operator_end_chunk(op));
  }
  return op;
}

static void one_fast_element_in_a_large_system_limits_the_step(void **state) {
  (void)state;
  const int32_t cells = path.backend == DGM_BACKEND_GPU ? CELLS : CELLS / 60,
                spacing = CELLS / cells;
  dgm_context *context;
  dgm_solver *solver;
  dgm_plan plan;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  dgm_operator *op = create_ring(context, cells);
  assert_ok(context, dgm_solver_create_from_operator(op, &path, &solver));
  assert_ok(context, dgm_solver_get_plan(solver, &plan));
  assert_int_equal(plan.limiting_elements[0], FAST_CELL / spacing);
  assert_near(plan.stability_limit, 2.61 / 50, 1e-6);

  double *u = test_malloc(cells * sizeof *u);
  for (int32_t k = 0; k < cells; k++) u[k] = dgm_noise(k);
  assert_ok(context, dgm_solver_allocate(solver));
  assert_ok(context, dgm_solver_set_unknowns(solver, 0, 0, cells, u));
  assert_ok(context, dgm_solver_evaluate_rates(solver, 0, 0, NULL));
  assert_ok(context, dgm_solver_get_rates(solver, 0, 0, cells, u));
  for (int32_t k = 0; k < cells; k++) {
    const int32_t e = k * spacing + FAST_CELL % spacing;
    assert_near(u[k], speed_of(e) * (pull_of(e) * dgm_noise((k + 1) % cells) - dgm_noise(k)),
                1e-13);
  }
  test_free(u);
  dgm_solver_destroy(solver);
  dgm_operator_destroy(op);
  dgm_context_destroy(context);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rates_steps_and_samples_are_those_of_the_dense_matrix),
      cmocka_unit_test(every_instruction_set_gives_those_rates),
      cmocka_unit_test(blocks_are_shared_whatever_their_scales_and_the_order_of_their_lists),
      cmocka_unit_test(only_rounding_is_overlooked),
      cmocka_unit_test(the_step_follows_from_the_largest_eigenvalue),
      cmocka_unit_test(one_fast_element_in_a_large_system_limits_the_step),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
