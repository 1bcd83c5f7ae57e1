/* Each mistake is named, and the operator then goes on to the right answer. */
#include "core/base/memory.h"
#include "core/stepping/solver.h"
#include "support/rig.h"

static dgm_options path;

#define assert_bad(t, call, words) assert_fails((t)->context, call, DGM_ERR_INPUT, words)
#define assert_unready(t, call, words) assert_fails((t)->context, call, DGM_ERR_STATE, words)

enum { COUNT = 3 };

/* Three elements of two unknowns, counted from 1, with an open chunk. */
typedef struct trio {
  dgm_context *context;
  dgm_operator *op;
  dgm_solver *solver;
  dgm_block block;
  double values[COUNT][4];
} trio;

static const dgm_waveform SINE = {DGM_WAVEFORM_SINE, .amplitude = 1, .frequency = 1};

static int open_trio(void **state) {
  trio *t = *state = test_calloc(1, sizeof *t);
  *t = (trio){.block = {1, 1, .rows = 2, .columns = 2, .count = COUNT},
              .values = {{0, 1, -1, 0}, {0, 5, -5, 0}, {0, 2, -2, 0}}};
  assert_int_equal(dgm_context_create(&t->context), DGM_OK);
  assert_ok(t->context, dgm_operator_create(t->context, 1, 1, &path, &t->op));
  assert_ok(t->context, dgm_operator_add_elements(t->op, COUNT, 1, (const int[]){2}));
  assert_ok(t->context, dgm_operator_begin_chunk(t->op, 1, COUNT));
  return 0;
}

static void fold(trio *t) {
  assert_ok(t->context, dgm_operator_add_block(t->op, &t->block, 1, NULL, *t->values));
  assert_ok(t->context, dgm_operator_end_chunk(t->op));
}

/* Does whatever the test has left undone, and checks the rates. */
static int finish_trio(void **state) {
  trio *t = *state;
  dgm_operator_info info;
  assert_ok(t->context, dgm_operator_get_info(t->op, &info));
  if (info.distinct_blocks == 0) fold(t);
  if (!t->solver) assert_ok(t->context, dgm_solver_create_from_operator(t->op, &path, &t->solver));
  double u[2 * COUNT] = {1, 2, 3, 4, 5, 6};
  const double exact[2 * COUNT] = {2, -1, 20, -15, 12, -10};
  assert_ok(t->context, dgm_solver_allocate(t->solver));
  assert_ok(t->context, dgm_solver_set_unknowns(t->solver, 1, 1, 6, u));
  assert_ok(t->context, dgm_solver_evaluate_rates(t->solver, 0, 0, NULL));
  assert_ok(t->context, dgm_solver_get_rates(t->solver, 1, 1, 6, u));
  for (int i = 0; i < 2 * COUNT; i++) assert_near(u[i], exact[i], 1e-14);
  dgm_solver_destroy(t->solver);
  dgm_operator_destroy(t->op);
  dgm_context_destroy(t->context);
  test_free(t);
  return 0;
}

static void wrong_shapes(void **state) {
  trio *t = *state;
  const struct {
    dgm_block block;
    const char *words;
  } cases[] = {
      {{0, 1, 0, 0, 2, 2, DGM_ROW_MAJOR, 1}, "`row_field` is 0, but the fields are 1 to 1"},
      {{1, 2, 0, 0, 2, 2, DGM_ROW_MAJOR, 1}, "`column_field` is 2"},
      {{1, 1, 1, 0, 2, 2, DGM_ROW_MAJOR, 1}, "2 rows at offset 1, but element 1 has 2 unknowns"},
      {{1, 1, 0, -1, 2, 2, DGM_ROW_MAJOR, 1}, "2 columns at offset -1"},
      {{1, 1, 0, 0, 2, 0, DGM_ROW_MAJOR, 1}, "0 columns"},
      {{1, 1, 0, 0, 2, 2, (dgm_matrix_order)2, 1}, "`order` is 2"},
      {{1, 1, 0, 0, 2, 2, DGM_ROW_MAJOR, 2},
       "holds 2 matrices, but the chunk from element 1 has 3"},
  };
  const int32_t lists[2 * COUNT] = {0};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert_bad(t, dgm_operator_add_block(t->op, &cases[i].block, 1, NULL, *t->values),
               cases[i].words);
    assert_bad(t,
               dgm_operator_add_gathered(t->op, &cases[i].block, 1, NULL, *t->values,
                                         DGM_LIST_PER_BLOCK, lists),
               cases[i].words);
  }
  const dgm_block wide = {1, 1, .rows = 1, .columns = 2, .count = 1},
                  corner = {1, 1, .rows = 1, .columns = 1, .count = 1};
  assert_bad(t, dgm_operator_set_mass(t->op, &wide, 1, NULL, *t->values), "square");
  assert_ok(t->context, dgm_operator_set_mass(t->op, &corner, 1, NULL, &(double){1}));
  assert_bad(t, dgm_operator_set_inverse_mass(t->op, &t->block, 1, NULL, *t->values),
             "already have a mass");
  assert_bad(t, dgm_operator_add_source(t->op, &SINE, 1, 1, &(int32_t){2}, 3, *t->values),
             "3 rows, but element 2 has 2");
  assert_bad(t,
             dgm_operator_add_source(t->op, &(dgm_waveform){0}, 1, 1, &(int32_t){2}, 2, *t->values),
             "pulse");
}

static void wrong_elements(void **state) {
  trio *t = *state;
  dgm_operator *op;
  assert_bad(t, dgm_operator_create(t->context, 0, 1, NULL, &op), "`fields` is 0");
  assert_bad(t, dgm_operator_create(t->context, 1, 2, NULL, &op), "`index_base` is 2");
  assert_ok(t->context, dgm_operator_create(t->context, 2, 0, &path, &op));
  assert_unready(t, dgm_operator_begin_chunk(op, 0, 1), "no elements");
  assert_bad(t, dgm_operator_add_elements(op, 1, 1, (const int[]){2}),
             "holds 1 sizes, but there are 2");
  assert_bad(t, dgm_operator_add_elements(op, 1, 2, (const int[]){2, -1}), "-1 for field 1");
  assert_bad(t, dgm_operator_add_elements(op, 1, 2, (const int[]){0, 0}), "all 0");
  assert_bad(t, dgm_operator_add_elements(op, 1 << 30, 2, (const int[]){1, 1}),
             "at most 2147483647");
  for (int size = 1; size <= 2; size++)
    assert_ok(t->context, dgm_operator_add_elements(op, 2, 2, (const int[]){size, 1}));
  assert_bad(t, dgm_operator_begin_chunk(op, 1, 2), "element 2 has other sizes than element 1");
  assert_bad(t, dgm_operator_begin_chunk(op, 3, 2), "elements 0 to 3");
  dgm_operator_destroy(op);
}

static void indices_out_of_range(void **state) {
  trio *t = *state;
  int32_t lists[COUNT][2] = {{1, 0}, {6, 7}, {-1, 2}};
  assert_bad(
      t,
      dgm_operator_add_gathered(t->op, &t->block, 1, NULL, *t->values, DGM_LIST_PER_BLOCK, *lists),
      "element 2: `unknowns` holds 7 in column 2, but field 1 has the unknowns 1 to 6");
  lists[1][1] = 0;
  assert_bad(
      t,
      dgm_operator_add_gathered(t->op, &t->block, 1, NULL, *t->values, DGM_LIST_PER_BLOCK, *lists),
      "element 3: `unknowns` holds -1");
  assert_bad(t, dgm_operator_record(t->op, 1, 2, lists[0]), "entry 2 of `unknowns` is 0");
  assert_bad(t, dgm_operator_add_source(t->op, &SINE, 1, 1, &(int32_t){4}, 2, *t->values),
             "holds 4, but the elements are 1 to 3");
}

static void singular_masses(void **state) {
  trio *t = *state;
  const double masses[COUNT][4] = {{0, 1e-20, 1e20, 0}, {0.1, 0.3, 0.7, 2.1}, {0, 0, 0, 0}};
  assert_bad(t, dgm_operator_set_mass(t->op, &t->block, 1, NULL, *masses),
             "element 2: the mass matrix of field 1 is singular");
  assert_bad(t, dgm_operator_set_mass(t->op, &t->block, 1, (const double[]){1, 1, 0}, *t->values),
             "element 3: the mass");
}

static void entries_that_are_not_finite(void **state) {
  trio *t = *state;
  const double values[COUNT][4] = {{0}, {0}, {0, NAN, 0, 0}};
  assert_bad(t, dgm_operator_add_block(t->op, &t->block, 1, NULL, *values),
             "element 3: `values` comes to nan in row 1, column 2");
  assert_bad(
      t, dgm_operator_set_mass(t->op, &t->block, 1, (const double[]){1, INFINITY, 1}, *t->values),
      "element 2: `factor` times `scales` is inf");
  assert_bad(t, dgm_operator_add_source(t->op, &SINE, 1, 1, &(int32_t){1}, 2, values[2]),
             "nan in row 2 of element 1");

  assert_ok(t->context, dgm_operator_set_inverse_mass(t->op, &t->block, 1e200, NULL, *t->values));
  assert_ok(t->context,
            dgm_operator_add_block(t->op, &t->block, 1, (const double[]){1, 1e200, 1}, *t->values));
  assert_bad(t, dgm_operator_end_chunk(t->op), "element 2: its inverse mass times its blocks");
  assert_ok(t->context, dgm_operator_begin_chunk(t->op, 1, COUNT));
}

static void a_step_above_the_limit(void **state) {
  trio *t = *state;
  fold(t);
  dgm_options options = path;
  options.time_step = 0.6;
  assert_bad(t, dgm_solver_create_from_operator(t->op, &options, &t->solver),
             "above the stability limit of 0.522 s, which element 2 sets");
  assert_null(t->solver);
}

static void an_operator_of_zeros_needs_a_step(void **state) {
  trio *t = *state;
  dgm_operator *op;
  dgm_solver *solver;
  dgm_options options = path;
  assert_ok(t->context, dgm_operator_create(t->context, 1, 0, &path, &op));
  assert_ok(t->context, dgm_operator_add_elements(op, 1, 1, (const int[]){1}));
  assert_ok(t->context, dgm_operator_add_source(op, &SINE, 0, 1, &(int32_t){0}, 1, &(double){1}));
  assert_ok(t->context, dgm_operator_begin_chunk(op, 0, 1));
  assert_ok(t->context, dgm_operator_end_chunk(op));
  assert_bad(t, dgm_solver_create_from_operator(op, &options, &solver), "`time_step`");
  options.time_step = 0.5;
  double u;
  assert_ok(t->context, dgm_solver_create_from_operator(op, &options, &solver));
  assert_ok(t->context, dgm_solver_allocate(solver));
  assert_ok(t->context, dgm_solver_step(solver, 1));
  assert_ok(t->context, dgm_solver_get_unknowns(solver, 0, 0, 1, &u));
  assert_near(u, 0.5 * 4 / 6, 1e-15); /* Simpson's rule. */
  dgm_solver_destroy(solver);
  dgm_operator_destroy(op);
}

static void calls_out_of_turn(void **state) {
  trio *t = *state;
  double u[2 * COUNT] = {0};
  assert_unready(t, dgm_operator_add_elements(t->op, 1, 1, (const int[]){2}), "before any");
  assert_unready(t, dgm_operator_begin_chunk(t->op, 1, 1), "is open");
  assert_unready(t, dgm_solver_create_from_operator(t->op, &path, &t->solver),
                 "element 1 has no blocks");
  fold(t);
  assert_unready(t, dgm_operator_add_block(t->op, &t->block, 1, NULL, *t->values),
                 "no chunk is open");
  assert_unready(t, dgm_operator_end_chunk(t->op), "no chunk is open");
  assert_bad(t, dgm_operator_begin_chunk(t->op, 2, 1), "element 2 was in an earlier chunk");
  assert_unready(t, dgm_operator_add_source(t->op, &SINE, 1, 1, &(int32_t){3}, 2, u),
                 "element 3 is already folded");
  assert_ok(t->context, dgm_solver_create_from_operator(t->op, &path, &t->solver));
  assert_unready(t, dgm_operator_record(t->op, 1, 1, &(int32_t){1}), "no longer change");
  assert_unready(t, dgm_solver_get_unknowns(t->solver, 1, 1, 6, u), "dgm_solver_allocate");
  assert_ok(t->context, dgm_solver_allocate(t->solver));
  assert_ok(t->context, dgm_solver_evaluate_rates(t->solver, 0, 0, NULL));
  assert_ok(t->context, dgm_solver_step(t->solver, 1));
  assert_unready(t, dgm_solver_get_rates(t->solver, 1, 1, 6, u), "dgm_solver_evaluate_rates");
}

static void start(trio *t) {
  fold(t);
  assert_ok(t->context, dgm_solver_create_from_operator(t->op, &path, &t->solver));
  assert_ok(t->context, dgm_solver_allocate(t->solver));
}

static void bad_unknowns(void **state) {
  trio *t = *state;
  start(t);
  double u[2 * COUNT] = {1, 1, 1, NAN};
  assert_bad(t, dgm_solver_set_unknowns(t->solver, 1, 1, 6, u), "nan for element 2");
  assert_bad(t, dgm_solver_set_unknowns(t->solver, 2, 1, 1, u), "`field` is 2");
  assert_bad(t, dgm_solver_get_unknowns(t->solver, 1, 0, 1, u), "unknowns 1 to 6");
  assert_bad(t, dgm_solver_get_unknowns(t->solver, 1, 2, 6, u), "unknowns 1 to 6");
  assert_bad(t, dgm_solver_get_unknowns(t->solver, 1, DGM_WHOLE_FIELD, 5, u),
             "holds 5 numbers, but field 1 has 6");
  assert_bad(t, dgm_solver_evaluate_rates(t->solver, NAN, 0, NULL), "`time`");
  assert_ok(t->context, dgm_solver_get_unknowns(t->solver, 1, 1, 1, u));
  assert_near(u[0], 0, 0);
}

static void calls_for_the_other_kind_of_solver(void **state) {
  trio *t = *state;
  start(t);
  double u[3];
  dgm_run *run;
  dgm_results *results;
  const char *words = "() needs a solver made from a mesh";
  assert_unready(t, dgm_solver_get_energy(t->solver, u), words);
  assert_unready(t, dgm_solver_get_nodes(t->solver, 0, 1, u), words);
  assert_unready(t, dgm_solver_set_fields(t->solver, 0, 1, NULL, NULL), words);
  assert_unready(t, dgm_solver_get_fields(t->solver, 0, 1, u, u), words);
  assert_unready(t, dgm_run_create(t->solver, &run), words);
  assert_unready(t, dgm_describe_plan(t->solver, NULL, NULL, NULL), words);
  assert_unready(t, dgm_results_create(t->solver, NULL, NULL, NULL, 0, &results), words);
  rig r = rig_create((rig_recipe){.order = 1, .cells = {1, 1, 1}});
  rig_start(&r, path);
  words = "() needs a solver made from an operator";
  assert_unready(&r, dgm_solver_set_unknowns(r.solver, 0, 0, 1, u), words);
  assert_unready(&r, dgm_solver_get_unknowns(r.solver, 0, 0, 1, u), words);
  assert_unready(&r, dgm_solver_get_rates(r.solver, 0, 0, 1, u), words);
  rig_destroy(&r);
}

static void null_handles_and_arguments(void **state) {
  trio *t = *state;
  dgm_operator *op;
  dgm_solver *solver;
  double *v = *t->values;
  const dgm_status statuses[] = {
      dgm_operator_create(NULL, 1, 0, NULL, &op),
      dgm_operator_add_elements(NULL, 1, 1, NULL),
      dgm_operator_add_source(NULL, &SINE, 1, 1, NULL, 2, v),
      dgm_operator_record(NULL, 1, 1, NULL),
      dgm_operator_begin_chunk(NULL, 1, 1),
      dgm_operator_add_block(NULL, &t->block, 1, NULL, v),
      dgm_operator_add_gathered(NULL, &t->block, 1, NULL, v, DGM_LIST_PER_ROW, NULL),
      dgm_operator_set_mass(NULL, &t->block, 1, NULL, v),
      dgm_operator_set_inverse_mass(NULL, &t->block, 1, NULL, v),
      dgm_operator_end_chunk(NULL),
      dgm_operator_get_info(NULL, NULL),
      dgm_solver_create_from_operator(NULL, NULL, &solver),
      dgm_solver_set_unknowns(NULL, 1, 1, 1, v),
      dgm_solver_get_unknowns(NULL, 1, 1, 1, v),
      dgm_solver_evaluate_rates(NULL, 0, 0, NULL),
      dgm_solver_get_rates(NULL, 1, 1, 1, v),
  };
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    assert_int_equal(statuses[i], DGM_ERR_STATE);
  dgm_operator_destroy(NULL);
  assert_bad(t, dgm_operator_create(t->context, 1, 0, NULL, NULL), "`op`");
  assert_bad(t, dgm_operator_add_source(t->op, &SINE, 1, 1, NULL, 2, v), "`elements`");
  assert_bad(t, dgm_operator_record(t->op, 1, 1, NULL), "`unknowns`");
  assert_bad(t, dgm_operator_add_block(t->op, NULL, 1, NULL, v), "`block`");
  assert_bad(t, dgm_operator_set_mass(t->op, &t->block, 1, NULL, NULL), "`values`");
  assert_bad(t, dgm_operator_add_gathered(t->op, &t->block, 1, NULL, v, DGM_LIST_PER_ROW, NULL),
             "`unknowns`");
  assert_bad(t, dgm_operator_get_info(t->op, NULL), "`info`");
  assert_bad(t, dgm_solver_create_from_operator(t->op, NULL, NULL), "`solver`");
  start(t);
  assert_bad(t, dgm_solver_get_unknowns(t->solver, 1, 1, 1, NULL), "`values`");
}

static void exhausted_memory(void **state) {
  trio *t = *state;
  enum { MANY = 10000 };
  dgm_operator *op;
  int32_t *ones = test_malloc(MANY * sizeof *ones);
  for (int i = 0; i < MANY; i++) ones[i] = 1;
  const dgm_block huge = {.rows = MANY, .columns = MANY, .count = 1}; /* 80 TB for the chunk. */
  assert_ok(t->context, dgm_operator_create(t->context, 1, 0, &path, &op));
  assert_ok(t->context, dgm_operator_add_elements(op, 10 * MANY, 1, (const int[]){MANY}));
  assert_ok(t->context, dgm_operator_begin_chunk(op, 0, 10 * MANY));
  assert_fails(t->context, dgm_operator_add_block(op, &huge, 1, NULL, *t->values), DGM_ERR_MEMORY,
               "smaller chunks");
  dgm_operator_destroy(op);

  assert_ok(t->context, dgm_operator_record(t->op, 1, MANY, ones));
  test_free(ones);
  fold(t);
  dgm_options options = path;
  options.buffered_steps = 1 << 28; /* 21 TB of samples. */
  dgm_solver *solver;
  assert_ok(t->context, dgm_solver_create_from_operator(t->op, &options, &solver));
  dgm_engine *engine;
  assert_fails(t->context, solver->kind->create_engine(solver, &engine), DGM_ERR_MEMORY,
               "use single precision");
  assert_fails(t->context, dgm_solver_allocate(solver), DGM_ERR_MEMORY, "memory");
  assert_unready(t, dgm_solver_step(solver, 1), "dgm_solver_allocate");
  dgm_solver_destroy(solver);
}

static void more_elements_than_memory_holds(void **state) {
  trio *t = *state;
  if (dgm_available_memory() > (int64_t)40e9)
    return; /* Their list takes 52 GB, which may fit here. */
  dgm_operator *op;
  assert_ok(t->context, dgm_operator_create(t->context, 1, 0, &path, &op));
  assert_ok(t->context, dgm_operator_add_elements(op, INT32_MAX, 1, (const int[]){1}));
  assert_fails(t->context, dgm_operator_begin_chunk(op, 0, 1), DGM_ERR_MEMORY, "list of elements");
  dgm_operator_destroy(op);
}

#define TRIO_TEST(name) cmocka_unit_test_setup_teardown(name, open_trio, finish_trio)

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      TRIO_TEST(wrong_shapes),
      TRIO_TEST(wrong_elements),
      TRIO_TEST(indices_out_of_range),
      TRIO_TEST(singular_masses),
      TRIO_TEST(entries_that_are_not_finite),
      TRIO_TEST(a_step_above_the_limit),
      TRIO_TEST(an_operator_of_zeros_needs_a_step),
      TRIO_TEST(calls_out_of_turn),
      TRIO_TEST(bad_unknowns),
      TRIO_TEST(calls_for_the_other_kind_of_solver),
      TRIO_TEST(null_handles_and_arguments),
      TRIO_TEST(exhausted_memory),
      TRIO_TEST(more_elements_than_memory_holds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
