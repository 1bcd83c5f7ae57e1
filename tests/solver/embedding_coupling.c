/* A host's own current and its own integrator, with arrays in its memory. */
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "support/coupling.h"
#include "support/foreign.h"

static dgm_options path;

/* Steps with J = profile * sin(omega t) in every element. */
static void drive(rig *r, const double *profile, double omega, int64_t steps) {
  const int64_t size = rig_field_size(r, r->plan.elements);
  double *j = noise_array(3 * size, 0, 0);
  for (int64_t step = 0; step < steps; step++) {
    for (int k = 0; k < 3; k++) {
      const double factor = sin(omega * ((double)step + k / 2.0) * r->plan.time_step);
      for (int64_t i = 0; i < size; i++) j[k * size + i] = factor * profile[i];
    }
    assert_ok(r->context, dgm_solver_step_with_current(r->solver, r->plan.elements, NULL, 0, j,
                                                       j + size, j + 2 * size, 0, NULL));
  }
  free(j);
}

/* Of E from factor * profile. */
static double error_in_e(rig *r, const double *profile, double factor) {
  rig_values e = rig_fields(r);
  e.count /= 2;
  for (int64_t i = 0; i < e.count; i++) e.values[i] /= factor;
  const double error = rig_distance(e, (rig_values){e.count, (double *)profile});
  free(e.values);
  return error;
}

/* Within magnetic walls a uniform E has no curl, so eps dE/dt = -sigma E - J, and a curved cell
 * holds it exactly. What is left is the error in time. */
static double uniform_error(mix_kind mix, int steps) {
  const double eps = 3 * DGM_EPS0, seconds = 4e-10, decay = 2 / seconds, omega = 3 / seconds;
  rig r = rig_create((rig_recipe){.order = mix == MIX_PYRAMIDS ? 4 : 2,
                                  .cells = {1, 1, 1},
                                  .mix = mix,
                                  .geometry_order = 2,
                                  .warp = 0.1,
                                  .metres = 10});
  assert_ok(r.context, dgm_problem_set_boundary(r.problem, NULL, DGM_BOUNDARY_PMC));
  assert_ok(r.context,
            dgm_problem_set_material(r.problem, NULL, &(dgm_material){3, 2, decay * eps}));
  dgm_options options = path;
  options.time_step = seconds / steps;
  rig_start(&r, options);
  const int64_t size = rig_field_size(&r, r.plan.elements);
  double *profile = noise_array(size, 0, 0);
  for (int64_t i = 0; i < size; i++) profile[i] = (double)(i % 3) - 1.5;
  drive(&r, profile, omega, steps);
  const double exact =
      (omega * (cos(omega * seconds) - exp(-decay * seconds)) - decay * sin(omega * seconds)) /
      (eps * (decay * decay + omega * omega));
  const double error = error_in_e(&r, profile, exact);
  free(profile);
  rig_destroy(&r);
  return error;
}

static void a_current_keeps_the_fourth_order_in_time_on_every_curved_shape(void **state) {
  (void)state;
  for (mix_kind mix = MIX_TETS; mix <= MIX_PYRAMIDS; mix++) {
    const double coarse = uniform_error(mix, 16), fine = uniform_error(mix, 32);
    assert_below(fine, 1e-5);                  /* (omega h)^4 is 8e-5. */
    assert_near(log2(coarse / fine), 4, 0.15); /* The next order is a few per cent of it. */
  }
}

/* A current in the shape of a mode gives it the amplitude a, where a'' + w^2 a = -J' / eps. */
static void a_current_in_a_modes_shape_drives_that_mode(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){
      .order = 4, .cells = {2, 2, 2}, .mix = MIX_ALL, .geometry_order = 2, .warp = 0.05});
  const double w = 2 * DGM_PI * dgrun_cavity_frequency(&r.cavity), omega = 0.4 * w, seconds = 2 / w;
  const int64_t steps = rig_start_for(&r, path, seconds);
  const int64_t size = rig_field_size(&r, r.plan.elements);
  double *mode = noise_array(size, 0, 0);
  assert_ok(r.context, dgm_solver_get_nodes(r.solver, 0, r.plan.elements, mode));
  /* Here w is that of the (1, 1, 1) mode; this one has no Ez. */
  for (double *e = mode; e < mode + size; e += 3) {
    double s[3], c[3];
    for (int x = 0; x < 3; x++) {
      s[x] = sin(DGM_PI * (e[x] - r.cavity.min[x]) / r.cavity.size[x]);
      c[x] = cos(DGM_PI * (e[x] - r.cavity.min[x]) / r.cavity.size[x]);
    }
    e[0] = c[0] * s[1] * s[2] / r.cavity.size[1];
    e[1] = -s[0] * c[1] * s[2] / r.cavity.size[0];
    e[2] = 0;
  }
  drive(&r, mode, omega, steps);
  const double exact =
      -omega * (cos(omega * seconds) - cos(w * seconds)) / (DGM_EPS0 * (w * w - omega * omega));
  assert_below(error_in_e(&r, mode, exact), 1e-2); /* This mesh's own error in a mode. */
  free(mode);
  rig_destroy(&r);
}

static void a_list_adds_its_repeats_and_skips_none(void **state) {
  (void)state;
  enum { LISTED = 40 };
  rig r = rig_create_busy(2, true);
  rig_start(&r, path);
  const int64_t each = rig_field_size(&r, 1), size = each * r.plan.elements, part = each * LISTED;
  double *listed = noise_array(3 * part, rig_strong_current(&r), 1);
  double *all = noise_array(3 * size, 0, 0);
  int32_t elements[LISTED];
  for (int n = 0; n < LISTED; n++) {
    elements[n] = n % 9 == 0 ? 0 : (int32_t)(1 + dgm_mix(n % 31) % r.plan.elements);
    for (int64_t i = 0; i < 3 * each && elements[n]; i++)
      all[i / each * size + (elements[n] - 1) * each + i % each] +=
          listed[i / each * part + n * each + i % each];
  }
  assert_ok(r.context, dgm_solver_step_with_current(r.solver, r.plan.elements, NULL, 0, all,
                                                    all + size, all + 2 * size, 0, NULL));
  const rig_values wanted = rig_fields(&r);
  rig_start(&r, path);
  assert_ok(r.context, dgm_solver_step_with_current(r.solver, LISTED, elements, 1, listed,
                                                    listed + part, listed + 2 * part, 0, NULL));
  assert_close_values(rig_fields(&r), wanted, 1e-13); /* The sums' order differs. */
  free(wanted.values), free(listed), free(all);
  rig_destroy(&r);
}

/* Both hold E, then H. A time below zero leaves the sources out. */
static void find_rates(rig *r, double time, const double *y, double *rates) {
  const int64_t all = r->plan.elements, size = rig_field_size(r, all);
  assert_ok(r->context, dgm_solver_set_fields(r->solver, 0, all, y, y + size));
  assert_ok(r->context, time < 0 ? dgm_solver_evaluate_free_rates(r->solver)
                                 : dgm_solver_evaluate_rates(r->solver, time, 0, NULL));
  assert_ok(r->context, dgm_solver_get_field_rates(r->solver, 0, all, rates, rates + size));
}

static rig_values own_rk4_step(rig *r, bool with_sources) {
  const int64_t size = rig_field_size(r, r->plan.elements), count = 2 * size;
  const double h = r->plan.time_step, ahead[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
  double *y = noise_array(3 * count, 0, 0), *trial = y + count, *rates = trial + count;
  double *next = noise_array(count, 0, 0);
  assert_ok(r->context, dgm_solver_get_fields(r->solver, 0, r->plan.elements, y, y + size));
  memcpy(next, y, count * sizeof *y);
  for (int k = 0; k < 4; k++) {
    for (int64_t i = 0; i < count; i++) trial[i] = y[i] + ahead[k] * h * rates[i];
    find_rates(r, with_sources ? ahead[k] * h : -1, trial, rates);
    for (int64_t i = 0; i < count; i++) next[i] += weights[k] * h / 6 * rates[i];
  }
  assert_ok(r->context, dgm_solver_set_fields(r->solver, 0, r->plan.elements, y, y + size));
  for (int64_t i = size; i < count; i++) next[i] *= DGM_Z0;
  free(y);
  return (rig_values){count, next};
}

static void a_hosts_rk4_on_the_rates_is_the_solvers_step(void **state) {
  (void)state;
  rig r = rig_create_busy(3, true);
  rig_start(&r, path);
  const rig_values forced = own_rk4_step(&r, true);
  rig_set_noise(&r);
  const rig_values both = own_rk4_step(&r, true), unforced = own_rk4_step(&r, false);
  assert_true(rig_distance(unforced, both) > 1e-6); /* Or the sources would prove nothing. */
  for (int64_t i = 0; i < both.count; i++) unforced.values[i] += forced.values[i];
  assert_close_values(unforced, both, 1e-12); /* Rounding, here and below. */
  rig_step(&r, 1);
  assert_close_values(rig_fields(&r), both, 1e-12);
  free(both.values), free(forced.values);
  rig_destroy(&r);
}

/* A source is a fixed vector times a signal, so as a host's term it must step alike. */
static void an_operators_term_steps_as_its_sources_do(void **state) {
  (void)state;
  foreign f = foreign_create((foreign_recipe){{{20, {3, 4}}}, .mass = MASS}, path);
  double *u = foreign_start(&f, path), *term = noise_array(3L * f.unknowns, 0, 0);
  const int64_t n = f.unknowns, first = f.field_size[0] + 5, count = f.field_size[1] - 9;
  double *vector = f.matrix + n * n, *extra = noise_array(count, 1, 2);
  for (int64_t i = 0; i < count; i++) vector[first + i] += extra[i];
  const double h = f.plan.time_step;
  for (int step = 0; step < 5; step++) {
    for (int k = 0; k < 3; k++)
      for (int64_t i = 0; i < count; i++)
        term[k * count + i] = extra[i] * foreign_signal(0, (step + k / 2.0) * h);
    assert_ok(f.context, dgm_solver_step_forced(f.solver, 1, 5, count, term, term + count,
                                                term + 2 * count, 0, NULL));
    foreign_exact_step(&f, step * h, h, u);
  }
  double *got = foreign_unknowns(&f);
  assert_below(foreign_distance(&f, got, u), 1e-12); /* Rounding against the dense RK4. */
  free(got);

  assert_ok(f.context, dgm_solver_evaluate_free_rates(f.solver));
  got = foreign_rates(&f);
  memset(vector, 0, 3 * n * sizeof *vector);
  foreign_exact_rates(&f, 0, u, term);
  assert_below(foreign_distance(&f, got, term), 1e-12);
  free(got), free(u), free(term), free(extra);
  foreign_destroy(&f);
}

static void a_bad_current_is_named_and_takes_no_step(void **state) {
  (void)state;
  rig r = rig_create((rig_recipe){.order = 1, .cells = {1, 1, 1}});
  rig_plan(&r, path);
  dgm_solver *s = r.solver;
  double j[6 * 12] = {0}, bad[6 * 12] = {[12 + 7] = NAN};
  assert_fails(r.context, dgm_solver_step_with_current(s, 6, NULL, 0, j, j, j, 0, NULL),
               DGM_ERR_STATE, "dgm_solver_allocate");
  assert_ok(r.context, dgm_solver_allocate(s));
  const struct {
    int64_t count;
    const int32_t *elements;
    int base;
    const double *middle;
    const char *words;
  } cases[] = {{6, NULL, 0, bad, "`middle` is nan in element 1"},
               {2, (const int32_t[]){1, 5}, 1, bad, "`middle` is nan in element 4"},
               {6, NULL, 0, NULL, "`middle` is null"},
               {5, NULL, 0, j, "`count` is 5"},
               {-1, (const int32_t[]){0}, 0, j, "`count` is -1"},
               {6, NULL, 2, j, "`index_base` is 2"},
               {2, (const int32_t[]){0, 6}, 0, j, "entry 1 of `elements` is 6"},
               {1, (const int32_t[]){-1}, 1, j, "entry 1 of `elements` is -1"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_fails(r.context,
                 dgm_solver_step_with_current(s, cases[i].count, cases[i].elements, cases[i].base,
                                              j, cases[i].middle, j, 0, NULL),
                 DGM_ERR_INPUT, cases[i].words);
  assert_fails(r.context, dgm_solver_step_with_current(s, 6, NULL, 0, j, j, j, 1, j), DGM_ERR_INPUT,
               "`amplitudes`");
  assert_fails(r.context, dgm_solver_step_forced(s, 0, 0, 1, j, j, j, 0, NULL), DGM_ERR_STATE,
               "dgm_solver_step_forced() needs a solver made from an operator");
  int64_t steps;
  assert_ok(r.context, dgm_solver_get_time(s, &steps, NULL));
  assert_int_equal(steps, 0);
  assert_ok(r.context, dgm_solver_evaluate_free_rates(s));
  assert_ok(r.context, dgm_solver_step_with_current(s, 0, NULL, 0, NULL, NULL, NULL, 0, NULL));
  assert_fails(r.context, dgm_solver_get_field_rates(s, 0, 6, j, NULL), DGM_ERR_STATE,
               "dgm_solver_evaluate_rates");
  rig_destroy(&r);

  foreign f = foreign_create((foreign_recipe){.sets = {{20, {3, 4}}}}, path);
  free(foreign_start(&f, path));
  assert_fails(f.context, dgm_solver_step_forced(f.solver, 0, 0, 30, j, j, bad, 0, NULL),
               DGM_ERR_INPUT, "`end` holds nan for element 6");
  assert_fails(f.context, dgm_solver_step_forced(f.solver, 0, 50, 30, j, j, j, 0, NULL),
               DGM_ERR_INPUT, "`first` is 50");
  assert_fails(f.context, dgm_solver_step_with_current(f.solver, 0, NULL, 0, j, j, j, 0, NULL),
               DGM_ERR_STATE, "dgm_solver_step_with_current() needs a solver made from a mesh");
  foreign_destroy(&f);
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_current_keeps_the_fourth_order_in_time_on_every_curved_shape),
      cmocka_unit_test(a_current_in_a_modes_shape_drives_that_mode),
      cmocka_unit_test(a_list_adds_its_repeats_and_skips_none),
      cmocka_unit_test(a_hosts_rk4_on_the_rates_is_the_solvers_step),
      cmocka_unit_test(an_operators_term_steps_as_its_sources_do),
      cmocka_unit_test(a_bad_current_is_named_and_takes_no_step),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
