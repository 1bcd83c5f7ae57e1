/* The plan of a run, in words. */
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/numbers.h"
#include "core/io/results/material_text.h"
#include "core/physics/groups.h"
#include "core/physics/heidler.h"
#include "core/physics/material.h"
#include "core/physics/size.h"
#include "core/physics/waveform.h"
#include "core/stepping/solver.h"
#include "dgmaxwell/results.h"

enum { MOST_LISTED = 50, MOST_WARNINGS = 5 };

/* A conduction current over the displacement current, from which a wall serves better. */
static const double METALLIC = 1e3;

typedef struct report {
  const dgm_solver *solver;
  const dgm_problem *problem; /* With the band that the library chose, if it did. */
  bool has_own_band;
  dgm_log_fn print;
  void *user;
} report;

typedef struct phrase {
  char text[160];
} phrase;

/* A line under a heading, or with NULL for the heading a warning. */
DGM_PRINTF(3) static void say(const report *r, const char *heading, const char *format, ...) {
  char line[1024];
  const int start = heading ? snprintf(line, sizeof line, "%-12s", heading) : 0;
  va_list values;
  va_start(values, format);
  vsnprintf(line + start, sizeof line - (size_t)start, format, values);
  va_end(values);
  r->print(r->user, heading ? DGM_LOG_NOTE : DGM_LOG_WARNING, line);
}

static phrase with_prefix(double value, const char *unit) {
  static const char *const prefixes[] = {"a", "f", "p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
  const double rank = value > 0 ? fmax(-6, fmin(5, floor(log10(1.00005 * value) / 3))) : 0;
  phrase p;
  snprintf(p.text, sizeof p.text, "%.4g %s%s", value / pow(1e3, rank), prefixes[6 + (int)rank],
           unit);
  return p;
}

static phrase point(const double at[3]) {
  phrase p;
  snprintf(p.text, sizeof p.text, "(%.6g, %.6g, %.6g)", at[0], at[1], at[2]);
  return p;
}

static phrase wall_time(double seconds) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"years", 3.156e7}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"s", 1}};
  size_t u = 0;
  while (units[u].seconds > 1 && seconds < 2 * units[u].seconds) u++;
  const double count = seconds / units[u].seconds;
  phrase p;
  snprintf(p.text, sizeof p.text, count < 10 ? "%.2g %s" : "%.0f %s", count, units[u].name);
  return p;
}

/* Whether item `index` of a list is shown; the first that is not says how many are left. */
static bool is_listed(const report *r, const char *heading, int index, int count) {
  if (index == MOST_LISTED) say(r, heading, "and %d more", count - index);
  return index < MOST_LISTED;
}

static dgm_status describe_mesh(const report *r) {
  dgm_mesh_info mesh;
  DGM_TRY(dgm_mesh_get_info(r->problem->mesh, &mesh));
  const double metres = dgm_mesh_metres(r->problem->mesh);
  const dgm_plan *plan = &r->solver->plan;
  say(r, "Mesh", "%" PRId64 " elements, %.6g x %.6g x %.6g m", plan->elements,
      (mesh.max[0] - mesh.min[0]) * metres, (mesh.max[1] - mesh.min[1]) * metres,
      (mesh.max[2] - mesh.min[2]) * metres);
  return DGM_OK;
}

static void check_fit(const report *r, const char *region, const dgm_details *details) {
  if (details->fit.error > 0.1)
    say(r, NULL, "the poles of region %s miss what was given by %.0f%%; narrow the band", region,
        100 * details->fit.error);
}

/* Both constants of vacuum lie below the bound, and no material without dispersion does. */
static void check_relative(const report *r, const char *region, const dgm_material *material) {
  if (material->eps_r > 0 && fmin(material->eps_r, material->mu_r) < 1e-2)
    say(r, NULL,
        "region %s has eps_r %g and mu_r %g; both are relative to vacuum, which has 1, and a tiny "
        "one makes the time step tiny too",
        region, material->eps_r, material->mu_r);
}

static const char *origin(bool is_named, bool is_covered) {
  return is_named ? "" : is_covered ? ", as part of another group" : ", by default";
}

static void describe_surface(const report *r, int index) {
  const dgm_choices *choices = &r->problem->choices;
  const dgm_mesh_group *surface = &r->problem->mesh->surfaces[index];
  const dgm_passage *passage = dgm_passage_from(&choices->passages, surface);
  if (passage) {
    say(r, "Surface", "%s, %" PRId64 " faces: periodic with %s, which lies %s m from it",
        dgm_group_label(surface).text, surface->count, dgm_group_label(passage->to).text,
        point(passage->translation).text);
    return;
  }
  const dgm_face_link side = surface->faces[0];
  const int given = choices->boundaries[1 + index],
            covered = choices->boundary_of[side.element][side.face];
  const int entry = given ? given : covered ? covered : choices->boundaries[0];
  say(r, "Surface", "%s, %" PRId64 " faces: %s%s", dgm_group_label(surface).text, surface->count,
      dgm_name_boundary(&choices->lossy_walls, entry - 1).text, origin(given, covered));
}

/* A group with nothing of its own shows what its first member ends up with. */
static void describe_groups(const report *r) {
  const dgm_mesh *mesh = r->problem->mesh;
  const dgm_choices *choices = &r->problem->choices;
  for (int g = 0; g < mesh->region_count && is_listed(r, "Region", g, mesh->region_count); g++) {
    const dgm_mesh_group *region = &mesh->regions[g];
    if (region->count == 0) continue;
    const dgm_material material = dgm_problem_material(r->problem, region->elements[0]);
    const dgm_details *details = dgm_problem_details(r->problem, region->elements[0]);
    say(r, "Region", "%s, %" PRId64 " elements: %s%s", dgm_group_label(region).text, region->count,
        dgm_describe_material(&material, details).text,
        origin(choices->materials[1 + g].eps_r > 0, choices->material_of[region->elements[0]]));
    check_relative(r, dgm_group_label(region).text, &material);
    check_fit(r, dgm_group_label(region).text, details);
  }
  if (choices->materials[0].eps_r > 0 || mesh->region_count == 0)
    say(r, "Region", "default: %s",
        dgm_describe_material(choices->materials, choices->details).text);
  for (int g = 0; g < mesh->surface_count && is_listed(r, "Surface", g, mesh->surface_count); g++)
    if (mesh->surfaces[g].count > 0) describe_surface(r, g);
  if (choices->boundaries[0])
    say(r, "Surface", "default: %s",
        dgm_name_boundary(&choices->lossy_walls, choices->boundaries[0] - 1).text);
}

static phrase waveform_phrase(const dgm_waveform *w) {
  phrase p = {""};
  const phrase frequency = with_prefix(w->frequency, "Hz");
  switch (w->kind) {
    case DGM_WAVEFORM_PULSE:
      snprintf(p.text, sizeof p.text, "pulse around %.20s, over after %.20s", frequency.text,
               with_prefix(dgm_waveform_end(w), "s").text);
      break;
    case DGM_WAVEFORM_GAUSSIAN:
      snprintf(p.text, sizeof p.text, "Gaussian of width %.20s, delay %.20s and carrier %.20s",
               with_prefix(w->width, "s").text, with_prefix(w->delay, "s").text, frequency.text);
      break;
    case DGM_WAVEFORM_SINE:
      snprintf(p.text, sizeof p.text, "sine of %.20s with a ramp of %.20s", frequency.text,
               with_prefix(w->ramp, "s").text);
      break;
    case DGM_WAVEFORM_HOST: snprintf(p.text, sizeof p.text, "amplitudes from the host"); break;
    case DGM_WAVEFORM_HEIDLER:
      snprintf(p.text, sizeof p.text, "Heidler function with rise %.20s, decay %.20s and n %g%s",
               with_prefix(w->terms->rise, "s").text, with_prefix(w->terms->decay, "s").text,
               w->terms->n, w->count > 1 ? ", and further terms" : "");
      break;
    case DGM_WAVEFORM_TABLE:
      snprintf(p.text, sizeof p.text, "table of %" PRId64 " rows up to %.20s", w->count,
               with_prefix(w->times[w->count - 1], "s").text);
      break;
  }
  return p;
}

/* When a signal first reaches a hundredth of its peak, or a little earlier. */
static double onset(const dgm_waveform *w) {
  switch (w->kind) {
    case DGM_WAVEFORM_PULSE: return 0.45 * w->delay;
    case DGM_WAVEFORM_GAUSSIAN: return w->delay - 2.15 * w->width;
    case DGM_WAVEFORM_SINE: return fmax(0.06 * w->ramp, 1.5e-3 / w->frequency);
    case DGM_WAVEFORM_HOST: return 0;
    case DGM_WAVEFORM_HEIDLER: return dgm_heidler_onset(w);
    case DGM_WAVEFORM_TABLE: break;
  }
  const double level = 0.01 * dgm_waveform_peak(w);
  int64_t row = 0;
  while (row + 1 < w->count && fmax(fabs(w->values[row]), fabs(w->values[row + 1])) < level) row++;
  return w->times[row];
}

/* A number that lacks its unit puts a signal beyond the run's end, or between two of its steps. */
static void check_timing(const report *r, const dgm_source *source, const dgm_waveform *signal) {
  const double end = r->problem->end_time, dt = r->solver->plan.time_step;
  if (end > 0 && end < onset(signal))
    say(r, NULL,
        "the run ends at %s, but source \"%s\" is next to nothing until %s; check the units of the "
        "band and the waveform, or give a later end",
        with_prefix(end, "s").text, source->name, with_prefix(onset(signal), "s").text);
  if (source->top_frequency * dt > 0.5)
    say(r, NULL,
        "source \"%s\" reaches %s, which steps of %s cannot follow, so even the fields in the band "
        "may be wrong; check the waveform's units, or smooth it",
        source->name, with_prefix(source->top_frequency, "Hz").text, with_prefix(dt, "s").text);
}

static void describe_incidence(const report *r, const dgm_incidence *incidence) {
  if (incidence->waves.count == 0) return;
  say(r, "Incidence", "plane waves cross the mesh in %s",
      with_prefix(incidence->crossing, "s").text);
  if (incidence->ground.wall != DGM_BOUNDARY_NONE)
    say(r, "", "with the image in an endless %s plane facing %s",
        dgm_name_boundary(&r->problem->choices.lossy_walls, incidence->ground.wall).text,
        point(incidence->ground.normal).text);
}

static void describe_sources(const report *r) {
  const dgm_excitation *excitation = &r->solver->discretisation.excitation;
  const int count = r->problem->source_count;
  if (excitation->band[1] > 0)
    say(r, "Band", "%s to %s%s", with_prefix(excitation->band[0], "Hz").text,
        with_prefix(excitation->band[1], "Hz").text,
        r->has_own_band ? "" : ", chosen to hold the lowest resonances");
  for (int d = 0; d < count && is_listed(r, "Source", d, count); d++) {
    const dgm_source *source = &r->problem->sources[d];
    char layout[400];
    source->kind->describe(source, layout, sizeof layout);
    say(r, "Source", "\"%s\": %s, peak %.4g %s", source->name, layout,
        dgm_waveform_peak(&excitation->signals[d]), source->kind->unit);
    say(r, "", "%s", waveform_phrase(&excitation->signals[d]).text);
    check_timing(r, source, &excitation->signals[d]);
  }
  describe_incidence(r, &excitation->incidence);
  if (excitation->signal_count == 0)
    say(r, NULL, "there is no source, so fields that start at zero stay zero");
  if (count == 0 && excitation->signal_count > 0)
    say(r, "Source", "currents that excite every mode: %s",
        waveform_phrase(&excitation->signals[0]).text);
}

/* No mesh resolves a pole without loss, and hardly one the skin of a metal. */
static const char *material_remedy(const report *r, const dgm_resolution *worst) {
  const double omega = 2 * DGM_PI * worst->frequency;
  for (int32_t e = 0; e < r->problem->mesh->element_count; e++) {
    if (dgm_element_size(r->problem->mesh, e) != worst->element_size) continue;
    const dgm_material material = dgm_problem_material(r->problem, e);
    const dgm_details *details = dgm_problem_details(r->problem, e);
    for (int p = 0; p < details->pole_count; p++) {
      const dgm_material_pole *pole = &details->poles[p];
      if (!pole->relaxes && pole->damping == 0 && fabs(pole->resonance / omega - 1) < 1e-9)
        return "a Lorentz pole without loss resonates there, so give it damping or keep the band "
               "clear of it";
    }
    if (material.sigma > METALLIC * omega * DGM_EPS0 * material.eps_r)
      return "the skin of a good conductor is that thin, so leave a metal out of the mesh and make "
             "its surface {conductor: SIGMA} or pec, or else refine the mesh";
  }
  return "check the unit, refine the mesh or raise the order";
}

static dgm_status describe_resolution(const report *r) {
  dgm_resolution worst;
  DGM_TRY(dgm_problem_get_resolution(r->problem, &worst));
  if (worst.frequency == 0) {
    say(r, "Resolution", "the largest element is %.3g m across", worst.element_size);
    return DGM_OK;
  }
  const phrase top = with_prefix(worst.frequency, "Hz");
  say(r, "Resolution", "%.3g points per wavelength at %s, in the coarsest element (%.3g m)",
      worst.points_per_wavelength, top.text, worst.element_size);
  const double needed = 2 + 10.0 / r->problem->order; /* A low order needs more. */
  if (worst.points_per_wavelength < needed)
    say(r, NULL, "%.3g points per wavelength at %s are too few: order %d needs %.2g or more; %s",
        worst.points_per_wavelength, top.text, r->problem->order, needed,
        material_remedy(r, &worst));
  return DGM_OK;
}

static dgm_status describe_probe(const report *r, int index, int *too_near) {
  const dgm_site *probe = &r->problem->probes[index];
  dgm_resolution here;
  DGM_TRY(dgm_problem_get_probe_resolution(r->problem, index, &here));
  if (is_listed(r, "Probe", index, r->problem->probe_count)) {
    phrase waves = {""};
    if (here.frequency > 0)
      snprintf(waves.text, sizeof waves.text, ", %.3g points per wavelength",
               here.points_per_wavelength);
    say(r, "Probe", "\"%s\" at %s m: element of %.3g m%s", probe->name, point(probe->at).text,
        here.element_size, waves.text);
    if (isfinite(here.source_distance))
      say(r, "", "%.3g m from the nearest source; fields hold to 1%% beyond %.3g m",
          here.source_distance, here.source_clearance);
  }
  if (here.source_distance < here.source_clearance && ++*too_near <= MOST_WARNINGS)
    say(r, NULL,
        "probe \"%s\" is %.3g m from a source, but fields hold to 1%% only beyond %.3g m; move it, "
        "refine the mesh there or raise the order",
        probe->name, here.source_distance, here.source_clearance);
  return DGM_OK;
}

static void describe_outputs(const report *r) {
  const dgm_spectra *spectra = &r->solver->spectra;
  if (spectra->interval == 0) return;
  for (int output = 0; output < DGM_OUTPUTS; output++) {
    const dgm_request *request = &spectra->requests[output];
    if (!request->is_wanted) continue;
    phrase directions = {""};
    if (dgm_output_has_directions(output))
      snprintf(directions.text, sizeof directions.text, ", %d of theta and %d of phi",
               request->thetas.count, request->phis.count);
    say(r, "Output", "%s: %d value%s of frequency%s", dgm_output_names[output],
        request->frequencies.count, request->frequencies.count == 1 ? "" : "s", directions.text);
  }
  say(r, "", "from %s to %s, sampled every %" PRId64 " steps, per unit of source \"%s\"",
      with_prefix(spectra->frequencies.items[0], "Hz").text,
      with_prefix(spectra->frequencies.items[spectra->frequencies.count - 1], "Hz").text,
      spectra->interval, r->problem->sources[0].name);
  if (spectra->horizon.ground != DGM_BOUNDARY_NONE)
    say(r, "", "far fields are those over an endless %s plane facing %s",
        dgm_name_boundary(&r->problem->choices.lossy_walls, spectra->horizon.ground).text,
        point(spectra->horizon.up).text);
}

static void describe_pml(const report *r) {
  static const char *const names[] = {"-x", "+x", "-y", "+y", "-z", "+z"};
  const dgm_pml *pml = &r->solver->discretisation.pml;
  if (!pml->problem.mesh) return;
  say(r, "PML", "%" PRId64 " more elements; it damps waves above %s",
      pml->problem.mesh->element_count - r->solver->plan.elements,
      with_prefix(pml->shift / (2 * DGM_PI), "Hz").text);
  for (int side = 0; side < 6; side++) {
    const dgm_pml_profile *profile = &pml->sides[side / 2][side % 2];
    double depth = 0;
    for (int l = 0; l < profile->layers; l++) depth += profile->thickness[l];
    if (depth > 0)
      say(r, "", "towards %s: %d layers, %.3g m deep", names[side], profile->layers, depth);
  }
}

static void describe_solver(const report *r) {
  const dgm_plan *plan = &r->solver->plan;
  const bool on_cpu = plan->backend == DGM_BACKEND_CPU;
  say(r, "Scheme", "order %d in %s precision, %" PRId64 " unknowns", plan->order,
      plan->precision == DGM_SINGLE ? "single" : "double", plan->unknowns);
  if (on_cpu)
    say(r, "Backend", "cpu (%s), %d thread%s", plan->device, plan->threads,
        plan->threads == 1 ? "" : "s");
  else
    say(r, "Backend", "gpu (%s), %s kernels", plan->device,
        plan->kernel == DGM_KERNEL_CUBLAS ? "cublas" : "fused");
  say(r, "Time step", "%s; the stability limit is %s", with_prefix(plan->time_step, "s").text,
      with_prefix(plan->stability_limit, "s").text);
  for (int i = 0; i < DGM_LIMITING_ELEMENTS && plan->limiting_elements[i] >= 0; i++)
    say(r, "", "limited by element %" PRId64 " at %s m", plan->limiting_elements[i],
        point(plan->limiting_centres[i]).text);
  say(r, "Memory", "%s on the %s", with_prefix((double)plan->planned_bytes, "B").text,
      on_cpu ? "host" : "GPU");
  const int64_t available = on_cpu && !r->solver->engine ? dgm_available_memory() : INT64_MAX;
  if (plan->planned_bytes > available)
    say(r, NULL, "only %s of memory is free here; lower the order, or use single precision",
        with_prefix((double)available, "B").text);
}

static dgm_status describe_run(const report *r, const dgm_run *run) {
  dgm_progress forecast;
  DGM_TRY(dgm_run_get_progress(run, &forecast));
  const double steps = (double)forecast.expected_steps;
  const double seconds = steps * r->solver->plan.seconds_per_step;
  const bool has_end = r->problem->end_time > 0;
  say(r, "Run time", "about %s for %s%" PRId64 " steps, %s%s", wall_time(seconds).text,
      has_end ? "" : "some ", forecast.expected_steps, has_end ? "to " : "until the outputs settle",
      has_end ? with_prefix(r->problem->end_time, "s").text : "");
  if (seconds > 7 * 86400)
    say(r, NULL,
        "the run would take about %s; check the units of the times, frequencies and lengths, and "
        "the elements that limit the time step",
        wall_time(seconds).text);
  return DGM_OK;
}

static dgm_status describe_all(const dgm_solver *solver, const dgm_run *run, dgm_log_fn print,
                               void *user) {
  dgm_problem problem = *solver->discretisation.user_problem;
  const report *r = &(report){solver, &problem, problem.band[1] > 0, print, user};
  memcpy(problem.band, solver->discretisation.excitation.band, sizeof problem.band);
  DGM_TRY(describe_mesh(r));
  describe_groups(r);
  describe_pml(r);
  describe_sources(r);
  DGM_TRY(describe_resolution(r));
  int too_near = 0;
  for (int p = 0; p < problem.probe_count; p++) DGM_TRY(describe_probe(r, p, &too_near));
  if (too_near > MOST_WARNINGS)
    say(r, NULL, "%d more probes are too near a source", too_near - MOST_WARNINGS);
  describe_outputs(r);
  describe_solver(r);
  return describe_run(r, run);
}

dgm_status dgm_describe_plan(const dgm_solver *solver, const dgm_run *run, dgm_log_fn print,
                             void *user) {
  DGM_TRY(dgm_solver_check_mesh(solver, __func__));
  if (!run || !print) return dgm_fail(solver->context, DGM_ERR_STATE, "`run` or `print` is null");
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* For this thread and this call. */
  if (!plain) return dgm_fail(solver->context, DGM_ERR_MEMORY, "there is no memory for a locale");
  locale_t hosts = uselocale(plain);
  const dgm_status status = describe_all(solver, run, print, user);
  uselocale(hosts);
  freelocale(plain);
  return status;
}
