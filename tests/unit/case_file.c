/* A case becomes the problem that it states, and its results hold what the solver computed. */
#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/io/case/text_file.h"
#include "core/io/hdf5.h"
#include "core/physics/dipole.h"
#include "core/physics/line.h"
#include "core/physics/problem.h"
#include "core/physics/surface_current.h"
#include "support/check.h"

#define BOX "mesh: {box: {min: [0, 0, 0], max: [30, 20, 10], cells: [3, 2, 1]}}\nunit: mm\n"
#define WALLS "boundaries: {default: pec}\n"
#define DIPOLE "dipole: {at: [10, 1 cm, 5], direction: [0, 0, 2]}"
#define PATH "path: [[1, 1, 1], [1, 1, 9]]"
#define SMALL_RUN                                                   \
  BOX WALLS "order: 1\nband: [1 GHz, 9 GHz]\nsources: {s: {" DIPOLE \
            "}}\ntime: {end: 0.4 ns}\n"                             \
            "outputs: {probes: {a/é: [25, 5, 5]}}\n"

static char folder[] = "/tmp/dgmaxwell-case-XXXXXX";

static int enter_folder(void **context) {
  return !mkdtemp(folder) || chdir(folder) != 0 || dgm_context_create((dgm_context **)context);
}

static int remove_item(const char *path, const struct stat *about, int kind, struct FTW *place) {
  (void)about, (void)kind, (void)place;
  return remove(path);
}

static int leave_folder(void **context) {
  dgm_context_destroy(*context);
  return nftw(folder, remove_item, 8, FTW_DEPTH | FTW_PHYS);
}

static dgm_status read_case(dgm_context *context, const char *text, dgm_case **loaded) {
  FILE *file = fopen("c.yaml", "we");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
  return dgm_case_read(context, "c.yaml", loaded);
}

static void poles_and_tensors_reach_the_problem_in_hertz(void **state) {
  dgm_case *loaded;
  assert_ok(
      *state,
      read_case(
          *state,
          BOX WALLS
          "outputs: {resonances: {}}\n"
          "materials:\n  box:\n    eps_r: [[2, 1, 0], [1, 3, 0], [0, 0, 4]]\n    mu_r: [1, 1, 2]\n"
          "    debye: [{delta: 2, tau: 1 ns}]\n    drude: {plasma: 2 GHz, damping: 0}\n"
          "    lorentz: [{delta: 5, resonance: 1 GHz, damping: 500 MHz}]\n",
          &loaded));
  double eps[2];
  assert_ok(*state, dgm_problem_get_permittivity(dgm_case_get_problem(loaded), "box", 1e9, eps));
  const double turn = 2 * acos(-1), relaxed = 2 / (1 + turn * turn);
  assert_near(eps[0], 3 + relaxed - 4, 1e-12);
  assert_near(eps[1], -turn * relaxed - 10, 1e-12);
  const dgm_details *details = &dgm_case_get_problem(loaded)->choices.details[1];
  assert_true(details->eps_r[1][0] == 1 && details->mu_r[2][2] == 2);
  dgm_case_destroy(loaded);
}

static void every_key_reaches_the_problem_in_si_units(void **state) {
  dgm_case *loaded;
  assert_ok(
      *state,
      read_case(
          *state,
          "\ufeffOutputs:\r\n\tprobes: {p: [1, 2, 3 um]}\r\n\tRESONANCES:\r\n" BOX
          "order: 5\nprecision: Single\nband: [1.5 GHz, 3e9]\n"
          "materials: {1: {eps_r: 2.2, mu_r: 3, sigma: 4 mS/m}}\n"
          "boundaries: {xmax: PMC, Default: absorbing, 3: {Periodic: ymax}}\ntime: {end: 2 us}\n"
          "waveform: {sine: {frequency: 1 GHz}}\nsources:\n\ta: {" DIPOLE "}\n"
          "\tb: {" DIPOLE ", waveform: {gaussian: {width: 1 ns, carrier: 2 GHz,"
          " amplitude: 3 mA m}}}\n",
          &loaded));
  const dgm_problem *p = dgm_case_get_problem(loaded);
  dgm_options options;
  assert_ok(*state, dgm_case_get_options(loaded, &options));
  assert_true(p->order == 5 && options.precision == DGM_SINGLE && p->wants_resonances);
  assert_true(p->band[0] == 1.5e9 && p->band[1] == 3e9 && p->end_time == 2e-6);
  assert_true(dgm_same_material(&p->choices.materials[1], &(dgm_material){2.2, 3, 4e-3}));
  assert_int_equal(p->choices.boundaries[0], 1 + DGM_BOUNDARY_ABSORBING);
  assert_int_equal(p->choices.boundaries[2], 1 + DGM_BOUNDARY_PMC);
  assert_true(p->choices.passages.items[0].translation[1] == 0.02);
  assert_true(p->probes[0].at[1] == 2e-3 && p->probes[0].at[2] == 3e-6);
  const dgm_dipole *dipole = p->sources[0].layout;
  assert_true(dipole->site.at[0] == 0.01 && dipole->site.at[1] == 0.01);
  const dgm_waveform *sine = &p->sources[0].waveform, *gaussian = &p->sources[1].waveform;
  assert_true(sine->kind == DGM_WAVEFORM_SINE && sine->amplitude == 1 && sine->ramp == 3e-9);
  assert_true(gaussian->amplitude == 3e-3 && gaussian->frequency == 2e9);
  assert_near(gaussian->delay, 5e-9, 1e-23); /* One rounding. */
  dgm_case_destroy(loaded);
}

static void line_and_surface_currents_reach_the_problem_in_si_units(void **state) {
  dgm_case *loaded;
  assert_ok(
      *state,
      read_case(
          *state,
          BOX WALLS
          "band: [0, 1 GHz]\nsources:\n"
          "  a:\n    line: {path: [[1, 1, 1], [1, 1, 1], [4, 5, 1]], speed: 0.5 c, decay: 20}\n"
          "    waveform: {heidler: [{amplitude: 3 kA, rise: 1 us, decay: 9 us, n: 2},\n"
          "                         {rise: 2 us, decay: 1 ms, n: 10}]}\n"
          "  b:\n    surface: {on: zmin, direction: [0, 2, 0], kind: magnetic}\n"
          "    waveform: {sine: {frequency: 7 GHz, amplitude: 2 mV/m}}\n",
          &loaded));
  const dgm_problem *p = dgm_case_get_problem(loaded);
  const dgm_line *line = p->sources[0].layout;
  assert_true(line->count == 1 && line->speed == DGM_C0 / 2 && line->decay == 0.02);
  assert_near(line->segments[0].length, 5e-3, 1e-17); /* Rounding. */
  const dgm_heidler terms[] = {{3e3, 1e-6, 9e-6, 2}, {1, 2e-6, 1e-3, 10}};
  assert_int_equal(p->sources[0].waveform.count, 2);
  assert_memory_equal(p->sources[0].waveform.terms, terms, sizeof terms);
  const dgm_surface_current *sheet = dgm_as_surface_current(&p->sources[1]);
  assert_true(sheet->is_magnetic && sheet->direction[1] == 1 && sheet->surface->tag == 5);
  assert_true(p->sources[1].waveform.amplitude == 2e-3);
  dgm_resolution resolution;
  assert_ok(*state, dgm_problem_get_resolution(p, &resolution));
  assert_true(resolution.frequency == 7e9); /* The sine lies above the band. */
  dgm_case_destroy(loaded);
}

static void a_wrong_case_names_its_line_and_cause(void **state) {
  static const char *const samples[][2] = {
      {BOX "boundries: {}", "c.yaml:3: unknown key \"boundries\"; did you mean \"boundaries\"?"},
      {BOX "materials:\n  box:\n    epsr: 2", "c.yaml:5: materials: box: unknown key \"epsr\""},
      {BOX "materials: {box: {Permittivity: 2}}", "did you mean \"eps_r\"?"},
      {BOX "probes: {p: [1, 1, 1]}", "indent it under \"outputs\""},
      {BOX "time: 2 ns", "Valid here: end"},
      {BOX "outputs: {probes: {p: [1, 1, 10.000001]}}", "0.010000001) m is outside"},
      {BOX "materials:\n  box: {eps_r: -2}", "c.yaml:4: materials: box: eps_r is -2"},
      {BOX "materials:\n  box: {eps_r: 2,2}", "decimal point and not a comma"},
      {BOX "materials:\n  box: {eps_r: [1, 2]}", "three for the diagonal"},
      {BOX "boundaries:\n  xmn: pec", "c.yaml:4: boundaries: xmn: the mesh has no surface"},
      {BOX "boundaries: {default: pec, DEFAULT: pmc}", "repeated"},
      {BOX "boundaries: {xmin: periodic}", "as in {periodic: xmax}"},
      {BOX "boundaries: {default: {periodic: xmax}}", "the default boundary cannot be periodic"},
      {BOX "boundaries:\n  xmin: {periodic: xmax}\n  xmax: pec",
       "c.yaml:5: boundaries: xmax: surface \"xmax\" (2) is already periodic"},
      {BOX "ports: {}", "c.yaml:3: ports is not supported in this version"},
      {BOX "order: 2\nOrder: 3", "c.yaml:4: \"Order\" is repeated from line 3"},
      {BOX "order: 2.5", "c.yaml:3: order: found 2.5"},
      {BOX "time:\n  end:", "c.yaml:4: time: end: found no value"},
      {BOX "band: [1 ns, 2 GHz]", "c.yaml:3: band: \"ns\" is the unit of a time"},
      {BOX "outputs:\n probes:\n  p: [1, 1, 1]\n  p: [2, 2, 2]",
       "c.yaml:6: outputs: probes: \"p\""},
      {BOX "outputs: {probes: {p: [1, 1, 99]}}", "outside"},
      {BOX "sources: {s: {dipole: {at: [1, 1, 1]}}}", "dipole: \"direction\" is missing"},
      {BOX "sources: {s: {line: {path: [[1, 1, 1], [1, 1, 19]]}}}",
       "leaves the mesh at (0.001, 0.001, 0.01) m"},
      {BOX "sources: {s: {line: {path: [1, 1, 1]}}}", "path: this is not a list of points"},
      {BOX "sources: {s: {line: {path: [[1, 1, 1]]}}}", "has 1 point; give at least 2"},
      {BOX "sources: {s: {line: {path: [[1, 1, 1], [1, 1, 1]]}}}", "are all the same"},
      {BOX "sources: {s: {line: {" PATH ", speed: 0}}}", "speed: found 0"},
      {BOX "sources: {s: {line: {" PATH ", decay: 2 us}}}", "is the unit of a time"},
      {BOX "sources: {s: {line: {" PATH "}, waveform: {heidler: []}}}", "has no terms"},
      {BOX "sources: {s: {line: {" PATH "}, waveform: {heidler: {rise: 1, decay: 2, n: 0.5}}}}",
       "n is 0.5"},
      {BOX "sources: {s: {surface: {on: zmin, direction: [0, 0, 1]}}}", "is normal to surface"},
      {BOX "sources: {s: {surface: {on: zmn, direction: [1, 0, 0]}}}", "the mesh has no surface"},
      {BOX "waveform: {sine: {frequency: 1}}", "c.yaml:3: waveform: no source uses this"},
      {BOX "sources: {s: {" DIPOLE ", waveform: {table: gone.csv}}}", "gone.csv"},
      {BOX WALLS, "nothing drives the fields"},
      {BOX "---\norder: 2", "c.yaml:4: a second YAML document"},
      {BOX "time:\n  end: 1\n\tx: 2", "not tabs"},
      {BOX "sources: &a {s: *a}", "unknown key \"s\""},
      {BOX "band: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "more than 32 deep"},
      {"mesh: {box: {min: [0, 0, 0], max: [1, 1, 1], cells: [1, 1, 1]}}", "\"unit\" is missing"},
      {"unit: mm", "mesh: this key is missing"},
      {"# nothing\n---\n", "the case is empty"},
  };
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
    dgm_case *loaded;
    assert_fails(*state, read_case(*state, samples[i][0], &loaded), DGM_ERR_INPUT, samples[i][1]);
    assert_null(loaded);
  }
}

static void null_arguments_are_refused(void **state) {
  dgm_case *loaded;
  dgm_results *results;
  assert_int_equal(dgm_case_read(NULL, "c.yaml", &loaded), DGM_ERR_STATE);
  assert_int_equal(dgm_case_read_for_mesh(NULL, "c.yaml", &loaded), DGM_ERR_STATE);
  assert_fails(*state, dgm_case_read(*state, NULL, &loaded), DGM_ERR_INPUT, "null");
  assert_fails(*state, dgm_parse_length_unit(*state, "mm", NULL), DGM_ERR_INPUT, "null");
  assert_fails(*state, dgm_results_check_folder(*state, NULL, 0), DGM_ERR_INPUT, "no name");
  assert_int_equal(dgm_case_embed(NULL), DGM_ERR_STATE);
  assert_int_equal(dgm_describe_plan(NULL, NULL, NULL, NULL), DGM_ERR_STATE);
  assert_int_equal(dgm_results_create(NULL, NULL, NULL, "out", 0, &results), DGM_ERR_STATE);
  assert_int_equal(dgm_results_update(NULL), DGM_ERR_STATE);
  assert_int_equal(dgm_results_finish(NULL, DGM_OK, 0, 0), DGM_ERR_STATE);
  dgm_results_destroy(NULL);
  dgm_case_destroy(NULL);
}

enum { WIDTH = 7, MOST_ROWS = 1000 };

static dgm_solver *allocated_solver(dgm_context *context, dgm_case *loaded, int buffered_steps) {
  const dgm_options options = {.backend = DGM_BACKEND_CPU, .buffered_steps = buffered_steps};
  dgm_solver *solver;
  assert_ok(context, dgm_solver_create(dgm_case_get_problem(loaded), &options, &solver));
  assert_ok(context, dgm_solver_allocate(solver));
  return solver;
}

static int64_t run_into_folder(dgm_context *context, dgm_case *loaded, const char *name) {
  dgm_solver *solver = allocated_solver(context, loaded, 4);
  dgm_run *run;
  dgm_results *results;
  dgm_progress progress = {0};
  assert_ok(context, dgm_run_create(solver, &run));
  assert_ok(context, dgm_results_create(solver, run, loaded, name, 0, &results));
  while (progress.stop == DGM_STOP_NOT_YET) {
    assert_ok(context, dgm_run_advance(run, &progress));
    assert_ok(context, dgm_results_update(results));
  }
  assert_ok(context, dgm_results_finish(results, DGM_OK, 0, 0));
  assert_fails(context, dgm_results_update(results), DGM_ERR_STATE, "finished");
  dgm_results_destroy(results);
  dgm_run_destroy(run);
  dgm_solver_destroy(solver);
  return progress.steps;
}

static void assert_csv_holds(const double *values, int64_t count) {
  char line[WIDTH * 30];
  FILE *csv = fopen("out/probes.csv", "re");
  assert_non_null(fgets(line, sizeof line, csv));
  for (int64_t row = 0; row < count; row++) {
    char *at = fgets(line, sizeof line, csv);
    assert_non_null(at);
    for (int c = 0; c < WIDTH; c++, at++) assert_near(strtod(at, &at), values[row * WIDTH + c], 0);
  }
  assert_null(fgets(line, sizeof line, csv));
  fclose(csv);
}

/* The reference run reads the case that the results recorded, so this tests that one too. */
static void both_files_hold_every_sample_bit_for_bit(void **state) {
  static double stored[MOST_ROWS * WIDTH], wanted[MOST_ROWS * WIDTH];
  dgm_case *loaded;
  assert_ok(*state, read_case(*state, SMALL_RUN, &loaded));
  const int64_t steps = run_into_folder(*state, loaded, "out");
  dgm_case_destroy(loaded);
  assert_between(steps, 20, MOST_ROWS - 1);

  char *resolved;
  const hid_t file = H5Fopen("out/results.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t probes = H5Dopen2(file, "probes", H5P_DEFAULT);
  assert_true(H5Dread(probes, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored) >= 0);
  assert_ok(*state, dgm_hdf5_read_text(*state, file, "case", &resolved));
  H5Dclose(probes);
  H5Fclose(file);

  int64_t count;
  assert_ok(*state, read_case(*state, resolved, &loaded));
  dgm_solver *solver = allocated_solver(*state, loaded, MOST_ROWS);
  assert_ok(*state, dgm_solver_step(solver, steps));
  assert_ok(*state, dgm_solver_read_samples(solver, MOST_ROWS, wanted, &count));
  assert_int_equal(count, steps + 1);
  assert_true(wanted[steps * WIDTH + 3] != 0);
  for (int i = 0; i < MOST_ROWS * WIDTH; i++) assert_near(stored[i], wanted[i], 0);
  assert_csv_holds(wanted, count);
  dgm_solver_destroy(solver);
  dgm_case_destroy(loaded);
  free(resolved);
}

static void assert_same_text(dgm_context *context, const char *path, const char *other_path) {
  dgm_text text, other;
  assert_ok(context, dgm_text_read(context, path, &text));
  assert_ok(context, dgm_text_read(context, other_path, &other));
  assert_string_equal(text.bytes, other.bytes);
  free(text.bytes);
  free(other.bytes);
}

static void a_decimal_comma_locale_changes_no_result_or_message(void **state) {
  static const char *const locales[] = {"de_DE", "C"};
  setenv("LOCPATH", DGM_TEST_LOCALES, 1);
  for (int i = 0; i < 2; i++) {
    dgm_case *loaded;
    if (!setlocale(LC_ALL, locales[i])) skip(); /* It needs Debian's package "locales". */
    assert_fails(*state, read_case(*state, BOX "order: 2.5", &loaded), DGM_ERR_INPUT, "found 2.5");
    assert_ok(*state, read_case(*state, SMALL_RUN "materials: {box: {eps_r: 1.5}}", &loaded));
    run_into_folder(*state, loaded, locales[i]);
    dgm_case_destroy(loaded);
    assert_string_equal(localeconv()->decimal_point, i == 0 ? "," : ".");
  }
  assert_same_text(*state, "de_DE/probes.csv", "C/probes.csv");
  assert_same_text(*state, "de_DE/summary.json", "C/summary.json");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(poles_and_tensors_reach_the_problem_in_hertz),
      cmocka_unit_test(every_key_reaches_the_problem_in_si_units),
      cmocka_unit_test(line_and_surface_currents_reach_the_problem_in_si_units),
      cmocka_unit_test(a_wrong_case_names_its_line_and_cause),
      cmocka_unit_test(null_arguments_are_refused),
      cmocka_unit_test(both_files_hold_every_sample_bit_for_bit),
      cmocka_unit_test(a_decimal_comma_locale_changes_no_result_or_message),
  };
  return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
