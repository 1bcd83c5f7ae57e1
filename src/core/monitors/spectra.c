#include "core/monitors/spectra.h"

#include <stdlib.h>

#include "core/monitors/sides.h"
#include "core/physics/groups.h"
#include "core/physics/waveform.h"
#include "core/stepping/solver.h"

/* Parts of a waveform's peak, and of the most that its spectrum could be. Below the second,
 * what the run leaves out would swamp the response. */
static const double QUIET = 1e-4, UNEXCITED = 1e-4;

static const double MOST_SAMPLES = 1e8;

static int by_value(const void *first, const void *second) {
  const double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

int dgm_spectra_find(const dgm_spectra *spectra, double frequency) {
  const double *all = spectra->frequencies.items;
  const double *found =
      bsearch(&frequency, all, (size_t)spectra->frequencies.count, sizeof *all, by_value);
  return (int)(found - all);
}

static dgm_status check_sources(const dgm_problem *problem, dgm_output output, bool is_lit) {
  dgm_context *context = problem->context;
  if (problem->source_count == 0)
    return dgm_fail(context, DGM_ERR_INPUT, "this is the response to a source; add one");
  for (const dgm_source *s = problem->sources; s < problem->sources + problem->source_count; s++)
    if (isinf(dgm_waveform_end(&s->waveform)))
      return dgm_fail(context, DGM_ERR_INPUT,
                      "the waveform of source \"%.100s\" has no known end, and so no spectrum to "
                      "divide by; give it a pulse, which yields every frequency in one run",
                      s->name);
  const bool is_scattering = output == DGM_OUTPUT_RCS || output == DGM_OUTPUT_CROSS_SECTIONS;
  if (is_scattering && !is_lit)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "this needs a plane wave as the source; for an antenna, ask for the far_field");
  if (is_lit && output != DGM_OUTPUT_FLUX && problem->source_count > 1)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "this needs the plane wave to be the only source; run each source by itself");
  return DGM_OK;
}

static dgm_status add_flux_faces(dgm_discretisation *d, const dgm_mesh_group *surface,
                                 int8_t *signs, dgm_facets *facets) {
  const dgm_mesh *mesh = d->user_problem->mesh;
  DGM_TRY(dgm_orient_surface(mesh, surface, signs));
  for (int64_t i = 0; i < surface->count; i++) {
    const dgm_face_link face = surface->faces[i];
    if (d->assignment.boundary_of[face.element][face.face] != DGM_BOUNDARY_NONE &&
        dgm_mesh_links(mesh, face.element)[face.face].element != DGM_NO_ELEMENT)
      return dgm_fail(mesh->context, DGM_ERR_INPUT,
                      "surface %s is a sheet, whose two sides have different fields; take the flux "
                      "through a surface beside it",
                      dgm_group_label(surface).text);
    DGM_TRY(dgm_facets_add(d, face, signs[i], facets));
  }
  return DGM_OK;
}

static dgm_status add_fluxes(dgm_discretisation *d, dgm_spectra *spectra) {
  const dgm_problem *problem = d->user_problem;
  if (problem->requests.fluxes.count == 0)
    return dgm_fail(problem->context, DGM_ERR_INPUT, "no surface is given; add one");
  for (int64_t i = 0; i < problem->requests.fluxes.count; i++) {
    const dgm_mesh_group *surface =
        &problem->mesh->surfaces[problem->requests.fluxes.items[i].surface];
    int8_t *signs;
    DGM_TRY(DGM_NEW(problem->context, signs, surface->count));
    const dgm_status status =
        add_flux_faces(d, surface, signs, &spectra->surfaces[DGM_FIRST_FLUX + i]);
    free(signs);
    DGM_TRY(status);
  }
  return DGM_OK;
}

static dgm_status add_output(dgm_discretisation *d, dgm_output output, dgm_spectra *spectra) {
  dgm_context *context = d->problem->context;
  const dgm_request request = spectra->requests[output] =
      dgm_problem_request(d->user_problem, output);
  DGM_TRY(check_sources(d->user_problem, output, spectra->is_lit));
  if (request.frequencies.count == 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the frequencies come from the band, but no band is given; give one");
  for (int i = 0; i < request.frequencies.count; i++)
    DGM_TRY(DGM_APPEND(context, spectra->frequencies, dgm_sweep_value(&request.frequencies, i)));
  if (output == DGM_OUTPUT_FLUX) return add_fluxes(d, spectra);
  dgm_facets *horizon = &spectra->surfaces[DGM_HORIZON],
             *losses = &spectra->surfaces[DGM_INTO_LOSSES];
  if (horizon->count == 0) DGM_TRY(dgm_horizon_find(d, &spectra->horizon, horizon));
  return output == DGM_OUTPUT_RCS || losses->count > 0 ? DGM_OK : dgm_enclose_losses(d, losses);
}

dgm_status dgm_spectra_place(dgm_solver *solver) {
  dgm_discretisation *d = &solver->discretisation;
  dgm_spectra *spectra = &solver->spectra;
  const dgm_requests *requests = &d->user_problem->requests;
  DGM_TRY(DGM_NEW(solver->context, spectra->surfaces, DGM_FIRST_FLUX + requests->fluxes.count));
  spectra->surface_count = DGM_FIRST_FLUX + (int)requests->fluxes.count;
  spectra->is_lit = d->excitation.incidence.waves.count > 0;
  for (int output = 0; output < DGM_OUTPUTS; output++) {
    const dgm_status status =
        requests->outputs[output].is_wanted ? add_output(d, output, spectra) : DGM_OK;
    if (status != DGM_OK) dgm_prefix_message(solver->context, "%s", dgm_output_names[output]);
    DGM_TRY(status);
  }
  if (spectra->frequencies.count == 0) return DGM_OK;
  double *all = spectra->frequencies.items;
  qsort(all, (size_t)spectra->frequencies.count, sizeof *all, by_value);
  int32_t count = 1;
  for (int64_t i = 1; i < spectra->frequencies.count; i++)
    if (all[i] != all[count - 1]) all[count++] = all[i];
  spectra->frequencies.count = d->whole.system.transform.frequency_count = count;
  return DGM_NEW(solver->context, d->whole.system.transform.turns, count);
}

static double complex phase_at(double frequency, double time) {
  return cexp(-2 * DGM_PI * I * frequency * time);
}

/* Takes a source's transform just as that of the fields, so that their ratio needs no correction.
 * Returns the most that its spectrum could be. */
static double transform_source(dgm_solver *solver, int source, int64_t samples) {
  dgm_spectra *spectra = &solver->spectra;
  const dgm_transform *transform = &solver->discretisation.whole.system.transform;
  const dgm_waveform *signal = &solver->signals[source];
  const double interval = (double)spectra->interval * solver->plan.time_step;
  const double quiet = QUIET * dgm_waveform_peak(signal);
  double complex *sums = spectra->drives + source * spectra->frequencies.count;
  double latest = 0, most = 0;
  for (int64_t n = 0; n <= samples; n++) {
    const double value = dgm_waveform_value(signal, (double)n * interval);
    for (int32_t f = 0; f < transform->frequency_count; f++)
      sums[f] = (transform->turns[f][0] + I * transform->turns[f][1]) * sums[f] + (value - latest);
    if (fabs(value) > quiet)
      spectra->quiet_at = fmax(spectra->quiet_at, (double)(n + 1) * interval);
    most += fabs(value);
    latest = value;
  }
  for (int32_t f = 0; f < transform->frequency_count; f++)
    sums[f] *= phase_at(spectra->frequencies.items[f], (double)samples * interval);
  return most;
}

static dgm_status check_excited(const dgm_solver *solver, double most) {
  const dgm_spectra *spectra = &solver->spectra;
  const double interval = (double)spectra->interval * solver->plan.time_step;
  for (int64_t f = 0; f < spectra->frequencies.count; f++) {
    const double frequency = spectra->frequencies.items[f];
    const double of_changes = cabs(1 - phase_at(frequency, interval));
    if (frequency * interval < 0.5 && cabs(spectra->drives[f]) > UNEXCITED * most * of_changes)
      continue;
    return dgm_fail(solver->context, DGM_ERR_INPUT,
                    "an output is asked for at %g Hz, which source \"%.100s\" does not excite%s; "
                    "check its unit, or widen the band or the waveform's spectrum",
                    frequency, solver->discretisation.user_problem->sources[0].name,
                    solver->discretisation.problem->end_time > 0 ? " before the end time" : "");
  }
  return DGM_OK;
}

static dgm_status transform_sources(dgm_solver *solver) {
  dgm_spectra *spectra = &solver->spectra;
  const dgm_problem *problem = solver->discretisation.user_problem;
  const double interval = (double)spectra->interval * solver->plan.time_step;
  DGM_TRY(DGM_NEW(solver->context, spectra->drives,
                  problem->source_count * spectra->frequencies.count));
  for (int s = 0; s < problem->source_count; s++) {
    const double end = fmin(dgm_waveform_end(&solver->signals[s]),
                            problem->end_time > 0 ? problem->end_time : INFINITY);
    if (end / interval > MOST_SAMPLES)
      return dgm_fail(solver->context, DGM_ERR_INPUT,
                      "source \"%.100s\" lasts %g s, or %.2g steps; check the units of the times, "
                      "the frequencies and the mesh",
                      problem->sources[s].name, end, end / solver->plan.time_step);
    const double most = transform_source(solver, s, (int64_t)(end / interval) + 1);
    if (s == 0) DGM_TRY(check_excited(solver, most));
  }
  double lag = solver->discretisation.excitation.incidence.crossing;
  for (int s = 0; s < solver->signal_count; s++)
    lag = fmax(lag, solver->discretisation.excitation.lags[s]);
  spectra->quiet_at += lag;
  return DGM_OK;
}

/* The fields hold only what the sources do, and none of that may fold back onto an output. */
dgm_status dgm_spectra_time(dgm_solver *solver) {
  dgm_spectra *spectra = &solver->spectra;
  const dgm_transform *transform = &solver->discretisation.whole.system.transform;
  if (transform->frequency_count == 0) return DGM_OK;
  const double dt = solver->plan.time_step, *all = spectra->frequencies.items;
  double cutoff = 0;
  for (int s = 0; s < solver->signal_count; s++)
    cutoff = fmax(cutoff, dgm_waveform_cutoff(&solver->signals[s]));
  const double rate = cutoff + all[transform->frequency_count - 1];
  spectra->interval = (int64_t)fmax(1, fmin(1 / (rate * dt), 1e12));
  for (int32_t f = 0; f < transform->frequency_count; f++) {
    const double complex turn = phase_at(all[f], -(double)spectra->interval * dt);
    transform->turns[f][0] = creal(turn);
    transform->turns[f][1] = cimag(turn);
  }
  return transform_sources(solver);
}

void dgm_spectra_free(dgm_spectra *spectra) {
  for (int s = 0; s < spectra->surface_count; s++) free(spectra->surfaces[s].items);
  free(spectra->surfaces);
  free(spectra->frequencies.items);
  free(spectra->drives);
}

static dgm_status fold(dgm_solver *solver) {
  const int rows = solver->spectra.pending;
  solver->spectra.pending = 0;
  return rows > 0 ? solver->mesh_ops->fold(solver->engine, rows) : DGM_OK;
}

dgm_status dgm_spectra_sample(dgm_solver *solver) {
  dgm_spectra *spectra = &solver->spectra;
  if (spectra->interval == 0 || solver->steps % spectra->interval != 0) return DGM_OK;
  DGM_TRY(solver->mesh_ops->tap(solver->engine, spectra->pending));
  return ++spectra->pending == DGM_TRANSFORM_ROWS ? fold(solver) : DGM_OK;
}

/* What the outputs are divided by. A plane wave's phase is that at the origin. */
static double complex reference_drive(const dgm_solver *solver, int64_t frequency) {
  const dgm_incidence *incidence = &solver->discretisation.excitation.incidence;
  const dgm_wave *wave = incidence->waves.items;
  const double delay = incidence->waves.count > 0 && wave->signal == 0 ? wave->delay : 0;
  return solver->spectra.drives[frequency] *
         phase_at(solver->spectra.frequencies.items[frequency], delay);
}

dgm_status dgm_spectra_catch_up(dgm_solver *solver, double complex *scales) {
  const dgm_spectra *spectra = &solver->spectra;
  const dgm_discretisation *d = &solver->discretisation;
  const double latest =
      (double)(solver->steps - solver->steps % spectra->interval) * solver->plan.time_step;
  for (int64_t f = 0; f < spectra->frequencies.count; f++)
    scales[f] = d->metres * d->volts_per_metre * phase_at(spectra->frequencies.items[f], latest) /
                reference_drive(solver, f);
  return fold(solver);
}

void dgm_spectra_incident(const dgm_solver *solver, int frequency, const double at[3],
                          double complex fields[2][3]) {
  for (int k = 0; k < 6; k++) fields[k / 3][k % 3] = 0;
  const dgm_spectra *spectra = &solver->spectra;
  const dgm_incidence *incidence = &solver->discretisation.excitation.incidence;
  for (int64_t w = 0; w < incidence->waves.count; w++) {
    const dgm_wave *wave = &incidence->waves.items[w];
    const double complex amplitude =
        spectra->drives[wave->signal * spectra->frequencies.count + frequency] *
        phase_at(spectra->frequencies.items[frequency], dgm_wave_delay(incidence, wave, at)) /
        reference_drive(solver, frequency);
    double h[3];
    dgm_cross(wave->direction, wave->e, h);
    for (int x = 0; x < 3; x++) {
      fields[0][x] += amplitude * wave->e[x];
      fields[1][x] += amplitude * h[x] * DGM_Z0 / incidence->impedance;
    }
  }
}
