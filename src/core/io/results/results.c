#include "dgmaxwell/results.h"

#include <time.h>

#include "core/io/results/series.h"
#include "core/stepping/solver.h"

enum { ENERGY, PROBES, RESONANCES, FIRST_OUTPUT, SERIES_COUNT = FIRST_OUTPUT + DGM_OUTPUTS };

struct dgm_results {
  dgm_solver *solver;
  const dgm_run *run;
  dgm_folder folder;
  dgm_file summary;
  dgm_store store;
  dgm_series series[SERIES_COUNT];
  int64_t energy_step; /* Of the latest row of energy. */
  time_t flushed_at;
  bool is_finished;
};

/* The first call also starts results.h5, after the small file that has the better chance. */
static dgm_status write_summary(dgm_results *results, const char *stop_reason, double setup_seconds,
                                double stepping_seconds) {
  dgm_context *context = results->solver->context;
  const dgm_summary summary =
      dgm_summarise(results->solver, stop_reason, setup_seconds, stepping_seconds);
  dgm_text json;
  DGM_TRY(dgm_text_begin(context, &json));
  dgm_summary_print_json(&summary, json.stream);
  DGM_TRY(dgm_text_end(context, &json, DGM_OK));
  const dgm_status status = dgm_file_rewrite(&results->summary, json.bytes, json.size);
  free(json.bytes);
  DGM_TRY(status);
  if (!results->store.file.is_open) DGM_TRY(dgm_store_open(&results->folder, &results->store));
  return dgm_store_set_summary(&results->store, &summary);
}

static void print_plan_line(void *stream, dgm_log_level level, const char *text) {
  fprintf(stream, "%s%s\n", level == DGM_LOG_WARNING ? "warning: " : "", text);
}

/* Ends the text, stores it and frees it. */
static dgm_status store_text(dgm_results *results, const char *name, dgm_text *text,
                             dgm_status status) {
  DGM_TRY(dgm_text_end(results->solver->context, text, status));
  status = dgm_store_add_text(&results->store, name, text->bytes);
  free(text->bytes);
  return status;
}

static dgm_status record_plan(dgm_results *results) {
  dgm_text text;
  DGM_TRY(dgm_text_begin(results->solver->context, &text));
  return store_text(results, "plan", &text,
                    dgm_describe_plan(results->solver, results->run, print_plan_line, text.stream));
}

static dgm_status record_case(dgm_results *results, const dgm_case *loaded) {
  dgm_text text;
  DGM_TRY(dgm_text_begin(results->solver->context, &text));
  DGM_TRY(
      store_text(results, "case", &text,
                 dgm_case_print_resolved(loaded, results->solver->plan.precision, text.stream)));
  return loaded->bare_case ? dgm_folder_add_starter(&results->folder, loaded) : DGM_OK;
}

static dgm_status open_series(dgm_results *results, int which, const char *name,
                              dgm_columns columns) {
  return dgm_series_open(&results->folder, &results->store, name, columns, &results->series[which]);
}

/* `labels` has room for the names, then the units. */
static dgm_status open_labelled_probes(dgm_results *results, const char **labels, dgm_text *names) {
  const dgm_problem *problem = results->solver->discretisation.user_problem;
  const int64_t width = 1 + 6 * (int64_t)problem->probe_count;
  DGM_TRY(dgm_text_begin(problem->context, names));
  for (int64_t c = 0; c < width - 1; c++)
    fprintf(names->stream, "%s.%c%c%c", problem->probes[c / 6].name, "EH"[c % 6 / 3], "xyz"[c % 3],
            '\0');
  DGM_TRY(dgm_text_end(problem->context, names, DGM_OK));
  const char **units = labels + width, *name = names->bytes;
  labels[0] = "t";
  units[0] = "s";
  for (int64_t c = 1; c < width; c++, name += strlen(name) + 1) {
    labels[c] = name;
    units[c] = (c - 1) % 6 < 3 ? "V/m" : "A/m";
  }
  return open_series(results, PROBES, "probes", (dgm_columns){width, labels, units});
}

static dgm_status open_probes(dgm_results *results) {
  const char **labels;
  dgm_text names = {0};
  DGM_TRY(
      DGM_NEW(results->solver->context, labels, 2 + 12 * (int64_t)results->solver->plan.probes));
  const dgm_status status = open_labelled_probes(results, labels, &names);
  free(names.bytes);
  free((void *)labels);
  return status;
}

static dgm_status open_fluxes(dgm_results *results) {
  const dgm_requests *requests = &results->solver->discretisation.user_problem->requests;
  const int64_t width = 1 + results->solver->spectra.surface_count - DGM_FIRST_FLUX;
  const char **labels;
  DGM_TRY(DGM_NEW(results->solver->context, labels, 2 * width));
  for (int64_t c = 0; c < width; c++) {
    labels[c] = c == 0 ? "frequency" : requests->fluxes.items[c - 1].name;
    labels[width + c] = c == 0 ? "Hz" : "W";
  }
  const dgm_status status = open_series(results, FIRST_OUTPUT + DGM_OUTPUT_FLUX, "flux",
                                        (dgm_columns){width, labels, labels + width});
  free((void *)labels);
  return status;
}

static dgm_status open_spectrum(dgm_results *results, dgm_output output) {
  static const char *const labels[][2][9] = {
      [DGM_OUTPUT_RCS] = {{"frequency", "theta", "phi", "rcs", "rcs_theta", "rcs_phi"},
                          {"Hz", "deg", "deg", "m^2", "m^2", "m^2"}},
      [DGM_OUTPUT_CROSS_SECTIONS] = {{"frequency", "scattering", "absorption", "extinction"},
                                     {"Hz", "m^2", "m^2", "m^2"}},
      [DGM_OUTPUT_FAR_FIELD] = {{"frequency", "theta", "phi", "Etheta.re", "Etheta.im", "Ephi.re",
                                 "Ephi.im", "directivity", "gain"},
                                {"Hz", "deg", "deg", "V", "V", "V", "V", "1", "1"}}};
  int64_t rows;
  int width;
  DGM_TRY(dgm_solver_get_output_shape(results->solver, output, &rows, &width));
  if (rows == 0) return DGM_OK;
  if (output == DGM_OUTPUT_FLUX) return open_fluxes(results);
  return open_series(results, FIRST_OUTPUT + (int)output, dgm_output_names[output],
                     (dgm_columns){width, labels[output][0], labels[output][1]});
}

static dgm_status open_outputs(dgm_results *results) {
  static const char *const energy[2][2] = {{"t", "energy"}, {"s", "J"}};
  static const char *const modes[2][4] = {{"frequency", "q", "amplitude", "error"},
                                          {"Hz", "1", "V/m", "1"}};
  const dgm_problem *problem = results->solver->discretisation.user_problem;
  DGM_TRY(open_series(results, ENERGY, "energy", (dgm_columns){2, energy[0], energy[1]}));
  if (problem->probe_count > 0) DGM_TRY(open_probes(results));
  for (int output = 0; output < DGM_OUTPUTS; output++) DGM_TRY(open_spectrum(results, output));
  if (!problem->wants_resonances) return DGM_OK;
  return open_series(results, RESONANCES, "resonances", (dgm_columns){4, modes[0], modes[1]});
}

static dgm_status take_samples(dgm_results *results) {
  dgm_series *probes = &results->series[PROBES];
  while (probes->rows) {
    int64_t count;
    DGM_TRY(dgm_solver_read_samples(results->solver, probes->capacity - probes->pending,
                                    probes->rows + probes->pending * probes->width, &count));
    probes->pending += count;
    if (probes->pending < probes->capacity) break;
    DGM_TRY(dgm_series_flush(probes));
  }
  return DGM_OK;
}

/* The run has just measured the energy, unless the host has stepped or this is the start. */
static dgm_status take_energy(dgm_results *results) {
  dgm_progress progress;
  int64_t steps;
  double row[2];
  DGM_TRY(dgm_run_get_progress(results->run, &progress));
  DGM_TRY(dgm_solver_get_time(results->solver, &steps, &row[0]));
  if (steps == results->energy_step) return DGM_OK;
  row[1] = progress.energy;
  if (steps == 0 || steps != progress.steps)
    DGM_TRY(dgm_solver_get_energy(results->solver, &row[1]));
  results->energy_step = steps;
  return dgm_series_append(&results->series[ENERGY], row);
}

static dgm_status take_resonances(dgm_results *results) {
  if (!results->series[RESONANCES].rows) return DGM_OK;
  const dgm_resonance *modes;
  int count;
  DGM_TRY(dgm_run_get_resonances(results->run, &modes, &count));
  for (int i = 0; i < count; i++) {
    const double row[] = {modes[i].frequency, modes[i].q, modes[i].amplitude, modes[i].error};
    DGM_TRY(dgm_series_append(&results->series[RESONANCES], row));
  }
  return DGM_OK;
}

static dgm_status take_spectrum(dgm_results *results, dgm_output output) {
  dgm_series *series = &results->series[FIRST_OUTPUT + output];
  if (!series->rows) return DGM_OK;
  int64_t rows;
  int width;
  double *table;
  DGM_TRY(dgm_solver_get_output_shape(results->solver, output, &rows, &width));
  DGM_TRY(DGM_NEW(results->solver->context, table, rows * width));
  dgm_status status = dgm_solver_get_output(results->solver, output, rows, width, table);
  for (int64_t row = 0; row < rows && status == DGM_OK; row++)
    status = dgm_series_append(series, table + row * width);
  free(table);
  return status;
}

static dgm_status check_open(const dgm_results *results) {
  if (!results) return DGM_ERR_STATE;
  if (!results->is_finished) return DGM_OK;
  return dgm_fail(results->solver->context, DGM_ERR_STATE, "these results are already finished");
}

dgm_status dgm_results_update(dgm_results *results) {
  DGM_TRY(check_open(results));
  DGM_TRY(take_energy(results));
  DGM_TRY(take_samples(results));
  const time_t now = time(NULL);
  if (now == results->flushed_at) return DGM_OK;
  results->flushed_at = now;
  for (int s = 0; s < SERIES_COUNT; s++) DGM_TRY(dgm_series_flush(&results->series[s]));
  return DGM_OK;
}

static dgm_status start(dgm_results *results, const dgm_case *loaded) {
  DGM_TRY(dgm_file_create(&results->folder, "summary.json", &results->summary));
  DGM_TRY(write_summary(results, "unfinished", 0, 0));
  DGM_TRY(record_plan(results));
  if (loaded) DGM_TRY(record_case(results, loaded));
  DGM_TRY(open_outputs(results));
  return dgm_results_update(results);
}

dgm_status dgm_results_create(dgm_solver *solver, const dgm_run *run, const dgm_case *loaded,
                              const char *folder, int overwrite, dgm_results **results) {
  if (results) *results = NULL;
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  DGM_TRY(dgm_solver_check_ready(solver));
  if (!run || !results)
    return dgm_fail(solver->context, DGM_ERR_STATE, "`run` or `results` is null");
  dgm_results *r;
  DGM_TRY(DGM_NEW(solver->context, r, 1));
  r->solver = solver;
  r->run = run;
  r->energy_step = -1;
  dgm_status status = dgm_folder_prepare(solver->context, folder, overwrite, loaded, &r->folder);
  if (status == DGM_OK) status = start(r, loaded);
  if (status == DGM_OK)
    *results = r;
  else
    dgm_results_destroy(r);
  return status;
}

static const char *stop_reason(const dgm_results *results, dgm_status outcome) {
  static const char *const reasons[] = {[DGM_STOP_NOT_YET] = "interrupted",
                                        [DGM_STOP_END_TIME] = "end_time",
                                        [DGM_STOP_SETTLED] = "settled",
                                        [DGM_STOP_UNSETTLED] = "unsettled"};
  dgm_progress progress = {0};
  dgm_run_get_progress(results->run, &progress);
  switch (outcome) {
    case DGM_OK: return reasons[progress.stop];
    case DGM_CANCELLED: return reasons[DGM_STOP_NOT_YET];
    case DGM_ERR_NUMERICS: return "unstable";
    case DGM_ERR_OUTPUT: return "write_failed";
    default: return "failed";
  }
}

static bool has_stopped(const dgm_results *results) {
  dgm_progress progress = {0};
  dgm_run_get_progress(results->run, &progress);
  return progress.stop != DGM_STOP_NOT_YET;
}

/* For steps that must all be tried, whichever fail. */
static void keep_failure(dgm_status *status, dgm_status next) {
  if (next != DGM_OK) *status = next;
}

static dgm_status close_series(dgm_results *results) {
  dgm_status status = DGM_OK;
  for (int s = 0; s < SERIES_COUNT; s++) {
    keep_failure(&status, dgm_series_flush(&results->series[s]));
    keep_failure(&status, dgm_series_close(&results->series[s]));
  }
  return status;
}

dgm_status dgm_results_finish(dgm_results *results, dgm_status outcome, double setup_seconds,
                              double stepping_seconds) {
  DGM_TRY(check_open(results));
  dgm_status status = DGM_OK;
  if (outcome != DGM_ERR_DEVICE) status = dgm_results_update(results);
  results->is_finished = true;
  keep_failure(&status, take_resonances(results));
  /* The transform of a run that failed or was cut short would only look like an answer. */
  const bool is_whole = outcome == DGM_OK && has_stopped(results);
  for (int output = 0; output < DGM_OUTPUTS && is_whole; output++)
    keep_failure(&status, take_spectrum(results, output));
  keep_failure(&status, close_series(results));
  const char *reason = stop_reason(results, outcome == DGM_OK ? status : outcome);
  keep_failure(&status, write_summary(results, reason, setup_seconds, stepping_seconds));
  keep_failure(&status, dgm_store_close(&results->store));
  keep_failure(&status, dgm_file_close(&results->summary));
  return status;
}

void dgm_results_destroy(dgm_results *results) {
  if (!results) return;
  close_series(results);
  dgm_store_close(&results->store);
  dgm_file_close(&results->summary);
  free(results->folder.path);
  free(results);
}
