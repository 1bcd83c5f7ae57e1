#include <complex.h>
#include <lapacke.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/stepping/solver.h"
#include "support/rig.h"

/* The automatic step's promised share of the true stability limit. */
static const double LOWEST_SHARE = 0.75, HIGHEST_SHARE = 0.95;

static dgm_options path;
static bool is_long;

typedef enum filling { VACUUM, MEDIA, LOSSY, CONDUCTOR } filling;

typedef struct specimen {
  const char *name;
  rig_recipe recipe;
  filling filling;
} specimen;

static rig create_specimen(const specimen *s) {
  rig r = rig_create(s->recipe);
  if (s->filling == MEDIA) rig_add_media(&r);
  /* In a box of a metre, the first conductivity is about as stiff as the waves, the second far
   * stiffer. */
  const dgm_material lossy = {.eps_r = 1, .mu_r = 1, .sigma = s->filling == LOSSY ? 0.1 : 100};
  if (s->filling >= LOSSY) assert_ok(r.context, dgm_problem_set_material(r.problem, "2", &lossy));
  return r;
}

/* Copies the coefficients of every cell from the engine, or to it. */
static void exchange(const rig *r, bool to_engine, double *values) {
  const dgm_solver *solver = r->solver;
  const dgm_part *parts = solver->discretisation.whole.system.parts;
  for (const dgm_part *part = parts; part < parts + DGM_CELL_SHAPES; part++)
    for (const dgm_group *g = part->groups; g < part->groups + DGM_GROUPS; g++)
      for (int32_t slot = g->first; slot < g->first + g->count; slot++) {
        const dgm_shape shape = part->reference->shape;
        assert_ok(r->context,
                  to_engine ? solver->mesh_ops->scatter(solver->engine, shape, 1, &slot, values)
                            : solver->mesh_ops->gather(solver->engine, DGM_STATE, shape, 1, &slot,
                                                       values));
        values += dgm_part_slot_values(part);
      }
}

/* Column j is the automatic step times L times unit vector j. */
static double *dense_operator(const rig *r) {
  const dgm_solver *solver = r->solver;
  const int n = (int)r->plan.unknowns;
  const dgm_stage copy = {.in = DGM_STATE, .keep = 1, .amplitude_row = DGM_NO_SOURCES};
  const dgm_stage apply = {.in = DGM_SCRATCH,
                           .scale = r->plan.time_step / solver->discretisation.seconds,
                           .amplitude_row = DGM_NO_SOURCES};
  double *matrix = test_calloc((size_t)n * n, sizeof *matrix);
  for (int j = 0; j < n; j++) {
    double *column = matrix + (size_t)j * n;
    column[j] = 1;
    exchange(r, true, column);
    assert_ok(r->context, solver->engine->ops->stage(solver->engine, &copy));
    assert_ok(r->context, solver->engine->ops->stage(solver->engine, &apply));
    exchange(r, false, column);
  }
  return matrix;
}

/* The factor that brings z to the edge of RK4's stability region, which lies within |z| < 3. */
static double room_to_grow(double complex z) {
  double stable = 0, unstable = 3 / cabs(z);
  for (int i = 0; i < 40; i++) {
    const double middle = (stable + unstable) / 2;
    const double complex w = middle * z;
    if (cabs(1 + w * (1 + w / 2 * (1 + w / 3 * (1 + w / 4)))) <= 1 + 1e-9)
      stable = middle;
    else
      unstable = middle;
  }
  return stable;
}

static void check_share_by_eigenvalues(const specimen *s) {
  rig r = create_specimen(s);
  rig_start(&r, path);
  const int n = (int)r.plan.unknowns;
  double *matrix = dense_operator(&r), *real = test_calloc(2 * n, sizeof *real);
  assert_int_equal(
      LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, matrix, n, real, real + n, NULL, 1, NULL, 1), 0);
  double share = 0;
  for (int i = 0; i < n; i++) {
    const double complex z = real[i] + I * real[n + i];
    assert_below(creal(z), 1e-12); /* No mode grows, beyond the round-off of entries near 1. */
    if (cabs(z) > 0.1) share = fmax(share, 1 / room_to_grow(z));
  }
  print_message("%s %s, order %d: %.3f of the limit\n", s->name, mix_names[s->recipe.mix],
                s->recipe.order, share);
  assert_between(share, LOWEST_SHARE, HIGHEST_SHARE);
  test_free(matrix);
  test_free(real);
  rig_destroy(&r);
}

static void the_step_is_near_the_limit_that_the_eigenvalues_set(void **state) {
  (void)state;
  static const specimen specimens[] = {
      {"regular", {.order = 1, .cells = {1, 1, 1}}, VACUUM},
      {"regular", {.order = 2, .cells = {1, 1, 1}}, VACUUM},
      {"distorted", {.order = 1, .cells = {2, 2, 1}, .jitter = 0.25}, VACUUM},
      {"graded", {.order = 1, .cells = {3, 1, 1}, .grading = 2}, VACUUM},
      {"mixed", {.order = 1, .cells = {2, 1, 1}}, MEDIA},
      {"lossy", {.order = 2, .cells = {1, 1, 1}}, LOSSY},
      {"conducting", {.order = 1, .cells = {2, 1, 1}}, CONDUCTOR},
      {"curved", {.order = 1, .cells = {2, 1, 1}, .warp = 0.5, .geometry_order = 3}, MEDIA},
      {"regular", {.order = 2, .cells = {1, 1, 1}, .mix = MIX_PRISMS}, VACUUM},
      {"regular", {.order = 2, .cells = {2, 1, 1}, .mix = MIX_HEXES}, VACUUM},
      {"ball",
       {.order = 1, .cells = {1, 1, 1}, .mix = MIX_PRISMS, .is_ball = true, .geometry_order = 2},
       MEDIA},
      {"distorted", {.order = 1, .cells = {2, 1, 2}, .mix = MIX_ALL, .jitter = 0.2}, VACUUM},
  };
  for (size_t i = 0; i < sizeof specimens / sizeof *specimens; i++)
    check_share_by_eigenvalues(&specimens[i]);
}

/* Whether noise grows if the automatic step is taken to be this share of a longer one. A step 1%
 * too long multiplies the fastest mode's energy by 1e5 or more in these steps. */
static bool grows_at(rig *r, double share) {
  r->solver->plan.time_step = r->plan.time_step / share; /* The options would refuse it. */
  rig_set_noise(r);
  const double start = rig_energy(r);
  for (int i = 0; i < 15; i++) {
    rig_step(r, 10);
    if (rig_energy(r) > 10 * start) return true;
  }
  return rig_energy(r) > start;
}

static void check_share_by_growth(const specimen *s) {
  rig r = create_specimen(s);
  rig_start(&r, path);
  const char *shapes = mix_names[s->recipe.mix];
  if (grows_at(&r, HIGHEST_SHARE))
    fail_msg("%s %s, order %d: too long", s->name, shapes, s->recipe.order);
  if (!grows_at(&r, LOWEST_SHARE))
    fail_msg("%s %s, order %d: too short", s->name, shapes, s->recipe.order);
  rig_destroy(&r);
}

static void the_step_is_near_the_limit_where_noise_starts_to_grow(void **state) {
  (void)state;
  static const specimen specimens[] = {
      {"regular", {.order = 1, .cells = {6, 6, 6}}, VACUUM},
      {"regular", {.order = 3, .cells = {3, 3, 3}}, VACUUM},
      {"regular", {.order = 8, .cells = {2, 1, 1}}, VACUUM},
      {"distorted", {.order = 1, .cells = {6, 6, 6}, .jitter = 0.2, .shuffle = 1}, VACUUM},
      {"distorted", {.order = 3, .cells = {3, 3, 3}, .jitter = 0.2, .shuffle = 2}, VACUUM},
      {"distorted", {.order = 6, .cells = {2, 2, 1}, .jitter = 0.25}, VACUUM},
      {"graded", {.order = 2, .cells = {4, 4, 4}, .grading = 1.5}, VACUUM},
      {"graded", {.order = 4, .cells = {4, 2, 1}, .grading = 2}, VACUUM},
      {"mixed", {.order = 3, .cells = {3, 3, 3}, .jitter = 0.1}, MEDIA},
      {"lossy", {.order = 2, .cells = {4, 4, 4}, .jitter = 0.1}, LOSSY},
      {"too large to estimate whole", {.order = 2, .cells = {10, 10, 10}, .jitter = 0.2}, VACUUM},
      {"conducting", {.order = 3, .cells = {2, 2, 2}}, CONDUCTOR},
  };
  for (size_t i = 0; i < sizeof specimens / sizeof *specimens; i++)
    check_share_by_growth(&specimens[i]);
}

static void the_step_is_near_that_limit_on_every_shape(void **state) {
  (void)state;
  static const specimen specimens[] = {
      {"regular", {.order = 3, .cells = {2, 2, 2}}, VACUUM},
      {"distorted", {.order = 2, .cells = {3, 3, 2}, .jitter = 0.2, .shuffle = 1}, MEDIA},
      {"thin", {.order = 1, .cells = {2, 2, 12}, .warp = 0.3, .geometry_order = 2}, VACUUM},
      {"ball of", {.order = 2, .cells = {2, 2, 2}, .is_ball = true, .geometry_order = 3}, VACUUM},
      {"distorted", {.order = 7, .cells = {2, 1, 2}, .jitter = 0.2}, VACUUM},
      {"too large to estimate whole", {.order = 2, .cells = {14, 14, 14}, .jitter = 0.15}, VACUUM},
  };
  for (size_t i = 0; i < (is_long ? sizeof specimens / sizeof *specimens : 4); i++)
    for (specimen s = specimens[i]; s.recipe.mix < MIX_COUNT; s.recipe.mix++)
      check_share_by_growth(&s);
}

/* Noise holds every mode. The static ones remain, and any drift in them would show as growth. */
static void check_long_run(rig_recipe recipe, dgm_precision precision, double tolerance) {
  rig r = rig_create(recipe);
  dgm_options options = path;
  options.precision = precision;
  options.threads = 1; /* More would only wait for each other. */
  rig_start(&r, options);
  rig_set_noise(&r);
  double lowest = rig_energy(&r), rise = -INFINITY;
  for (int i = 0; i < 100; i++) {
    rig_step(&r, 1000);
    const double energy = rig_energy(&r);
    assert_between(energy / lowest, 0.01, 1 + tolerance);
    rise = fmax(rise, energy / lowest - 1);
    lowest = fmin(lowest, energy);
  }
  print_message("%s, order %d, %s: at most %.1e above the lowest energy before\n",
                mix_names[recipe.mix], recipe.order, precision ? "single" : "double", rise);
  rig_destroy(&r);
}

static void the_energy_does_not_grow_in_a_hundred_thousand_steps(void **state) {
  (void)state;
  static const rig_recipe recipes[] = {
      {.order = 2, .cells = {2, 2, 1}, .jitter = 0.25, .shuffle = 3},
      {.order = 1, .cells = {2, 1, 2}, .mix = MIX_ALL, .warp = 0.5, .geometry_order = 3},
      {.order = 3, .cells = {1, 1, 1}, .is_ball = true, .geometry_order = 3},
      {.order = 3, .cells = {1, 1, 1}, .mix = MIX_PRISMS, .is_ball = true, .geometry_order = 2},
      {.order = 4, .cells = {1, 1, 1}, .mix = MIX_HEXES, .is_ball = true, .geometry_order = 4},
      {.order = 2,
       .cells = {2, 2, 2},
       .mix = MIX_ALL,
       .is_ball = true,
       .geometry_order = 3,
       .jitter = 0.2},
  };
  for (size_t i = 0; i < (is_long ? sizeof recipes / sizeof *recipes : 2); i++) {
    /* Round-off in each of the 1e5 steps: all one way in double, a tenth of that in single. In a
     * curved cell the scheme conserves a slightly different sum than the energy, so the latter
     * ripples while modes ring, as those of a ball still do at the end. */
    check_long_run(recipes[i], DGM_DOUBLE, recipes[i].is_ball ? 1e-5 : 2e-11);
    check_long_run(recipes[i], DGM_SINGLE, 1e-3);
  }
}

static void a_step_above_the_limit_is_refused(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 2, .cells = {2, 2, 2}});
  rig_plan(&r, path);
  const double steps[] = {r.plan.time_step / LOWEST_SHARE, -r.plan.time_step, NAN, INFINITY};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    dgm_options options = path;
    options.time_step = steps[i];
    dgm_solver *solver = r.solver;
    assert_fails(r.context, dgm_solver_create(r.problem, &options, &solver), DGM_ERR_INPUT, "step");
    assert_null(solver);
  }
  rig_destroy(&r);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  is_long = wants_long_tests(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_step_is_near_the_limit_that_the_eigenvalues_set),
      cmocka_unit_test(the_step_is_near_the_limit_where_noise_starts_to_grow),
      cmocka_unit_test(the_step_is_near_that_limit_on_every_shape),
      cmocka_unit_test(the_energy_does_not_grow_in_a_hundred_thousand_steps),
      cmocka_unit_test(a_step_above_the_limit_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
