/* What poles and tensors store and absorb, in a mode whose E is known.
 *
 * A mode that goes with exp(s t) makes s^2 times the integral of E* eps(s) E real. The imaginary
 * part splits, for any decay, into twice the decay times a stored term less an absorbed one. */
#include "core/base/numbers.h"
#include "core/monitors/gauges.h"
#include "core/physics/material.h"

static double square(double complex z) { return creal(z) * creal(z) + cimag(z) * cimag(z); }

static void add_poles(const dgm_details *details, double complex s, double seconds,
                      dgm_channel *channel) {
  for (const dgm_material_pole *p = details->poles; p < details->poles + details->pole_count; p++) {
    const double excursion = channel->field * square(dgm_pole_response(p, s)) / p->strength;
    channel->stored += excursion * (p->relaxes ? 1 : p->resonance * p->resonance);
    channel->absorbed +=
        excursion * square(s) * seconds * (p->relaxes ? 1 / p->damping : p->damping);
  }
}

/* A row's part of E* M E. */
static double row_form(const double row[3], const double complex *e, int64_t axis, int64_t stride) {
  return creal(conj(e[axis * stride]) *
               (row[0] * e[0] + row[1] * e[stride] + row[2] * e[2 * stride]));
}

/* The E on a conductor is read as a jump, but is none of the scheme's. */
static dgm_channel channel_at(const dgm_gauges *gauges, int64_t index, double complex s) {
  const dgm_channel *c = &gauges->channels[index];
  if (c->skin == 0) return *c;
  const double r = c->skin * sqrt(fabs(cimag(s))), absorbed = r / ((1 + r) * (1 + r) + r * r);
  return (dgm_channel){.absorbed = absorbed, .damped = -2 * r * absorbed};
}

dgm_channel dgm_gauges_weigh(const dgm_gauges *gauges, int64_t index, double complex s,
                             const double complex *amplitudes, int64_t stride) {
  const dgm_discretisation *d = &gauges->solver->discretisation;
  dgm_channel c = channel_at(gauges, index, s);
  const dgm_details *details = c.details;
  if (details) add_poles(details, s, d->seconds, &c);
  const double size = square(amplitudes[index * stride]), per_eps = c.field;
  c.field *= size;
  c.stored *= size;
  c.absorbed *= size;
  c.damped *= size;
  if (!details || !details->has_tensors) return c;
  const double complex *e = amplitudes + (index - c.axis) * stride;
  c.stored += per_eps * row_form(details->eps_r[c.axis], e, c.axis, stride) - size;
  c.absorbed += per_eps * DGM_Z0 * d->metres * row_form(details->sigma[c.axis], e, c.axis, stride);
  return c;
}

double dgm_gauges_loss_rate(const dgm_gauges *gauges, int64_t index, double complex s) {
  const dgm_discretisation *d = &gauges->solver->discretisation;
  dgm_channel c = channel_at(gauges, index, s);
  if (!c.details) return c.absorbed;
  add_poles(c.details, s, d->seconds, &c);
  if (c.details->has_tensors)
    c.absorbed += c.field * DGM_Z0 * d->metres * c.details->sigma[c.axis][c.axis];
  return c.absorbed / c.stored;
}
