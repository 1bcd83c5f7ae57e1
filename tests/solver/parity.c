#include <stdbool.h>
#include <stdlib.h>

#include "support/rig.h"

enum { STEPS = 6 };

static dgm_options path;

typedef struct outcome {
  rig_values fields, samples;
  double energy;
} outcome;

/* With 3 cells a side, the 162 elements fill no whole number of a back end's blocks. */
static rig_recipe tetrahedra(int order, int cells) {
  return (rig_recipe){.order = order, .cells = {cells, cells, cells}, .jitter = 0.15, .shuffle = 1};
}

/* A ball has affine cells within curved ones, and curved absorbing walls. */
typedef enum mesh_form { AFFINE, JITTERED, WARPED, BALL, FORMS } mesh_form;

static const char *const FORM_NAMES[FORMS] = {"affine", "jittered", "warped", "ball"};

static rig_recipe shapes(mix_kind mix, mesh_form form, int order, int cells) {
  return (rig_recipe){.order = order,
                      .cells = {cells, cells, cells},
                      .mix = mix,
                      .shuffle = 1,
                      .grading = form == AFFINE && mix != MIX_PYRAMIDS && mix != MIX_ALL ? 0.3 : 0,
                      .jitter = form == JITTERED ? 0.15 : 0,
                      .warp = form == WARPED ? 0.3 : 0,
                      .is_ball = form == BALL,
                      .geometry_order = form >= WARPED ? 2 + order % 3 : 1};
}

/* Region 1 stays plain. Region 2 has a pole of each kind, and tensors if all its cells are affine.
 */
static void add_rich_media(rig *r, rig_recipe recipe, int poles) {
  static const double eps[9] = {3, 0.5, -0.4, 0.5, 2, 0.3, -0.4, 0.3, 1.5},
                      mu[9] = {1, 0.2, 0, 0.2, 2, -0.3, 0, -0.3, 1.4},
                      sigma[9] = {0.01, 0, 0.004, 0, 0, 0, 0.004, 0, 0.02};
  const bool is_affine = recipe.jitter == 0 && recipe.geometry_order == 1 && recipe.mix != MIX_ALL;
  const dgm_material_model model = {.eps_r = 2,
                                    .mu_r = 1,
                                    .sigma = 0.01,
                                    .eps_r_tensor = is_affine ? eps : NULL,
                                    .mu_r_tensor = is_affine ? mu : NULL,
                                    .sigma_tensor = is_affine ? sigma : NULL,
                                    .debye_count = poles,
                                    .drude_count = poles,
                                    .lorentz_count = poles,
                                    .debye = &(dgm_debye){2, 5e-10},
                                    .drude = &(dgm_drude){6e8, 1e8},
                                    .lorentz = &(dgm_lorentz){1, 5e8, 1e8}};
  assert_ok(r->context, dgm_problem_set_material_model(r->problem, "2", &model));
}

static rig create_crowded(rig_recipe recipe, bool driven) {
  rig r = rig_create(recipe);
  rig_add_media(&r);
  if (driven) rig_add_sources(&r);
  rig_add_probes(&r);
  return r;
}

static outcome run(rig *r, dgm_options options, void (*set_fields)(rig *)) {
  rig_start(r, options);
  if (set_fields) set_fields(r);
  rig_step(r, STEPS);
  return (outcome){rig_fields(r), rig_samples(r), rig_energy(r)};
}

static void release(outcome o) {
  free(o.fields.values);
  free(o.samples.values);
}

static void check_monitors(outcome a, outcome b, double tolerance) {
  assert_int_equal(a.samples.count, (STEPS + 1) * RIG_COLUMNS);
  assert_below(rig_distance(a.samples, b.samples), tolerance);
  assert_near(a.energy / b.energy, 1, tolerance);
}

/* Round-off grows with the order, as the Bernstein basis gets less well conditioned. */
static double round_off(dgm_precision precision, int order) {
  return (precision == DGM_DOUBLE ? 0x1p-53 : 0x1p-24) * 32 * pow(1.5, order);
}

/* Both precisions of the path under test, against one CPU thread in double precision. */
static void check_rig(rig r, int order, void (*set_fields)(rig *)) {
  const outcome wanted =
      run(&r, (dgm_options){.backend = DGM_BACKEND_CPU, .threads = 1}, set_fields);
  dgm_options options = path;
  options.threads = 3;
  options.time_step = r.plan.time_step;
  for (options.precision = DGM_DOUBLE; options.precision <= DGM_SINGLE; options.precision++) {
    const outcome got = run(&r, options, set_fields);
    assert_int_equal(r.plan.backend, path.backend);

    if (path.kernel != DGM_KERNEL_AUTO) assert_int_equal(r.plan.kernel, path.kernel);
    const double distance = rig_distance(got.fields, wanted.fields);
    print_message("  order %d, %s: %.1e\n", order, options.precision ? "single" : "double",
                  distance);
    const double tolerance = round_off(options.precision, order);
    assert_below(distance, tolerance);
    check_monitors(got, wanted, tolerance);
    release(got);
  }
  release(wanted);
  rig_destroy(&r);
}

static void check_parity(rig_recipe recipe, bool driven, void (*set_fields)(rig *)) {
  check_rig(create_crowded(recipe, driven), recipe.order, set_fields);
}

/* On the CPU, which is its own yardstick, each mesh takes only one low order. */
static void poles_and_tensors_on_every_shape_agree_with_one_cpu_thread(void **state) {
  (void)state;
  const mix_kind mixes[] = {MIX_TETS, MIX_PRISMS, MIX_HEXES, MIX_ALL};
  for (int i = 0; i < 8; i++)
    for (int order = 1; order <= DGM_MAX_ORDER; order++) {
      if (path.backend == DGM_BACKEND_CPU && order != 1 + i % 3) continue;
      const rig_recipe recipe = shapes(mixes[i / 2], i % 2 ? WARPED : AFFINE, order, 2);
      print_message("%s, %s\n", mix_names[recipe.mix], FORM_NAMES[i % 2 ? WARPED : AFFINE]);
      rig r = rig_create(recipe);
      add_rich_media(&r, recipe, 1);
      if (order <= 3) rig_add_sources(&r);
      rig_add_probes(&r);
      check_rig(r, order, rig_set_noise);
    }
}

static void tensors_without_poles_agree_with_one_cpu_thread(void **state) {
  (void)state;
  for (int order = 1; order <= 4; order++) {
    const rig_recipe recipe = shapes(MIX_TETS, AFFINE, order, 2);
    rig r = rig_create(recipe);
    add_rich_media(&r, recipe, 0);
    rig_add_probes(&r);
    check_rig(r, order, rig_set_noise);
  }
}

static void every_order_and_precision_agrees_with_one_cpu_thread(void **state) {
  (void)state;
  for (int order = 1; order <= DGM_MAX_ORDER; order++)
    check_parity(tetrahedra(order, 3), true, rig_set_noise);
}

/* On the CPU, which is its own yardstick, each mesh takes only one low order. */
static void check_shapes(mix_kind mix) {
  for (mesh_form form = 0; form < FORMS; form++) {
    print_message("%s, %s\n", mix_names[mix], FORM_NAMES[form]);
    for (int order = 1; order <= DGM_MAX_ORDER; order++) {
      if (path.backend == DGM_BACKEND_CPU && order != 1 + (int)(2 * mix + form) % 5) continue;
      const int cells = path.backend == DGM_BACKEND_GPU && order <= 4 ? 4 : 2;
      check_parity(shapes(mix, form, order, cells), order <= 3, rig_set_noise);
    }
  }
}

#define SHAPES_TEST(name, mix)     \
  static void name(void **state) { \
    (void)state;                   \
    check_shapes(mix);             \
  }

SHAPES_TEST(tetrahedra_of_every_form_agree_with_one_cpu_thread, MIX_TETS)
SHAPES_TEST(prisms_of_every_form_agree_with_one_cpu_thread, MIX_PRISMS)
SHAPES_TEST(hexahedra_of_every_form_agree_with_one_cpu_thread, MIX_HEXES)
SHAPES_TEST(mixed_meshes_of_every_form_agree_with_one_cpu_thread, MIX_ALL)

/* With no initial field, nothing can hide a fault in the sources. */
static void fields_from_sources_alone_agree_with_one_cpu_thread(void **state) {
  (void)state;
  check_parity(tetrahedra(3, 3), true, NULL);
  check_parity(shapes(MIX_ALL, BALL, 2, 2), true, NULL);
}

/* On a GPU, this overfills both the card's resident blocks and the cuBLAS path's workspace. */
static void a_large_mesh_agrees_with_one_cpu_thread(void **state) {
  (void)state;
  const int cells = path.backend == DGM_BACKEND_GPU ? 30 : 6;
  check_parity(tetrahedra(3, cells), true, rig_set_noise);
  check_parity(shapes(MIX_ALL, JITTERED, 2, cells / 2 + 2), true, rig_set_noise);
}

static void a_run_repeats_to_the_last_bit(void **state) {
  (void)state;
  rig r = create_crowded(shapes(MIX_ALL, JITTERED, 3, 3), true);
  const outcome first = run(&r, path, rig_set_noise), second = run(&r, path, rig_set_noise);
  assert_below(rig_distance(first.fields, second.fields), 0);
  check_monitors(first, second, 0);
  release(first);
  release(second);
  rig_destroy(&r);
}

static void check_renumbering(rig_recipe recipe, double tolerance) {
  dgm_options options = path;
  outcome outcomes[3];
  for (int seed = 0; seed < 3; seed++) {
    recipe.shuffle = seed;
    rig r = create_crowded(recipe, true);
    outcomes[seed] = run(&r, options, rig_set_mode);
    options.time_step = r.plan.time_step; /* The estimate may vary with the numbering. */
    check_monitors(outcomes[seed], outcomes[0], tolerance);
    rig_destroy(&r);
  }
  for (int seed = 0; seed < 3; seed++) release(outcomes[seed]);
}

static void renumbering_and_turning_the_elements_changes_nothing(void **state) {
  (void)state;
  for (int order = 1; order <= 5; order += 2)
    check_renumbering(tetrahedra(order, 3), round_off(DGM_DOUBLE, order));
  /* A curved map's nodes are summed from another vertex, and its derivatives lose a digit. */
  for (mix_kind mix = 0; mix < MIX_COUNT; mix++)
    for (mesh_form form = 0; form < FORMS; form++) {
      const int order = 1 + (int)(mix + form) % 3;
      check_renumbering(shapes(mix, form, order, 2), 10 * round_off(DGM_DOUBLE, order));
    }
}

int main(int argc, char **argv) {
  path = options_from_arguments(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_order_and_precision_agrees_with_one_cpu_thread),
      cmocka_unit_test(tetrahedra_of_every_form_agree_with_one_cpu_thread),
      cmocka_unit_test(prisms_of_every_form_agree_with_one_cpu_thread),
      cmocka_unit_test(hexahedra_of_every_form_agree_with_one_cpu_thread),
      cmocka_unit_test(mixed_meshes_of_every_form_agree_with_one_cpu_thread),
      cmocka_unit_test(poles_and_tensors_on_every_shape_agree_with_one_cpu_thread),
      cmocka_unit_test(tensors_without_poles_agree_with_one_cpu_thread),
      cmocka_unit_test(fields_from_sources_alone_agree_with_one_cpu_thread),
      cmocka_unit_test(a_large_mesh_agrees_with_one_cpu_thread),
      cmocka_unit_test(a_run_repeats_to_the_last_bit),
      cmocka_unit_test(renumbering_and_turning_the_elements_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
