#include "core/stepping/growth.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/physics/waveform.h"

enum { RISES_OF_A_TREND = 3, ELEMENTS_AT_ONCE = 256 };

/* A stable step can raise the energy by some tens of per cent for a moment, but not by this. */
static const double UNSTABLE_GROWTH = 2;

/* What is left below this part of the peak is rounding, or the echo of a PML, and may wander. */
static const double ROUNDING = 1e-10, ECHO = 1e-3;

/* Sources that are on raise the energy at most with the square of the time. The margin covers their
 * way from that part of their peak to all of it, and their interference. */
static const double ON = 0.1, DRIVEN_MARGIN = 1e6;

static bool grows_freely(dgm_growth *g, double floor, bool is_rise, const dgm_progress *before,
                         const dgm_progress *now) {
  if (g->rises == 0) g->energy_before_rises = before->energy;
  g->rises = is_rise ? g->rises + 1 : 0;
  return g->rises >= RISES_OF_A_TREND &&
         now->energy >= UNSTABLE_GROWTH * fmax(g->energy_before_rises, floor * g->peak_energy);
}

static bool is_on(const dgm_excitation *excitation, int s, double time) {
  const dgm_waveform *signal = &excitation->signals[s];
  time -= excitation->lags[s];
  return time >= dgm_waveform_end(signal) ||
         fabs(dgm_waveform_value(signal, time)) >= ON * dgm_waveform_peak(signal);
}

static bool outgrows_sources(dgm_growth *g, const dgm_excitation *excitation,
                             const dgm_progress *now) {
  if (g->signals_on < excitation->signal_count) {
    while (g->signals_on < excitation->signal_count && is_on(excitation, g->signals_on, now->time))
      g->signals_on++;
    g->switched_on = now->time;
  } else if (g->driven_time < 2 * g->switched_on || g->driven_energy == 0) {
    g->driven_time = now->time;
    g->driven_energy = fmax(g->peak_energy, now->energy);
  } else {
    return now->energy > DRIVEN_MARGIN * g->driven_energy * pow(now->time / g->driven_time, 2);
  }
  return false;
}

static dgm_status find_strongest(dgm_solver *solver, double *e, int32_t *element) {
  const int64_t values = 3L * solver->plan.nodes_per_element;
  double strongest = 0;
  for (int64_t first = 0; first < solver->plan.elements; first += ELEMENTS_AT_ONCE) {
    const int64_t count = dgm_min(ELEMENTS_AT_ONCE, solver->plan.elements - first);
    DGM_TRY(dgm_solver_get_fields(solver, first, count, e, NULL));
    for (int64_t i = 0; i < count * values; i++) {
      if (fabs(e[i]) <= strongest) continue;
      strongest = fabs(e[i]);
      *element = (int32_t)(first + i / values);
    }
  }
  return DGM_OK;
}

static dgm_status report(dgm_solver *solver, double from, const dgm_progress *now) {
  const dgm_discretisation *d = &solver->discretisation;
  const dgm_plan *plan = &solver->plan;
  double *e, at[3];
  int32_t element = 0;
  DGM_TRY(DGM_NEW(solver->context, e, 3L * plan->nodes_per_element * ELEMENTS_AT_ONCE));
  const bool is_known = isfinite(now->energy); /* An overflow soon spreads everywhere. */
  const dgm_status status = is_known ? find_strongest(solver, e, &element) : DGM_OK;
  free(e);
  DGM_TRY(status);
  dgm_mesh_centre(d->user_problem->mesh, element, at);
  const double *place = is_known ? at : plan->limiting_centres[0];
  return dgm_fail(
      solver->context, DGM_ERR_NUMERICS,
      "the energy has grown from %g J to %g J by step %" PRId64
      " (%g s), which no source explains, %s element %" PRId64
      " at (%g, %g, %g) m; %sthe time step of %g s may not be stable: %s%simprove the mesh there",
      from, now->energy, now->steps, now->time, is_known ? "and most of all in" : "probably near",
      is_known ? dgm_mesh_number(d->user_problem->mesh, element) : plan->limiting_elements[0],
      place[0], place[1], place[2],
      d->assignment.stretches
          ? "a PML feeds waves whose phase runs against their power, as on a plasma, so move the "
            "PML further out or make the face absorbing. If that place is far from the PML, "
          : "",
      plan->time_step, solver->has_given_step ? "shorten it, or " : "",
      plan->precision == DGM_SINGLE ? "use double precision, or " : "");
}

dgm_status dgm_growth_check(dgm_growth *growth, dgm_solver *solver, double sources_end,
                            const dgm_progress *before, const dgm_progress *now) {
  const dgm_discretisation *d = &solver->discretisation;
  growth->peak_energy = fmax(growth->peak_energy, before->energy);
  const bool is_driven = before->time < sources_end;
  if (grows_freely(growth, d->assignment.stretches ? ECHO : ROUNDING,
                   !is_driven && now->energy > before->energy, before, now) ||
      !isfinite(now->energy))
    return report(solver, growth->energy_before_rises, now);
  if (is_driven && outgrows_sources(growth, &d->excitation, now))
    return report(solver, growth->driven_energy, now);
  return DGM_OK;
}
