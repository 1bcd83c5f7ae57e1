#include "core/physics/waveform.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/physics/heidler.h"
#include "core/physics/table.h"

/* The pulse is a sine that is odd about `delay`, so that it leaves no charge, under the envelope
 * exp(b (sqrt(1 - u^2) - 1)) on -1 < u < 1. That is a Gaussian at its middle, but falls to exp(-b)
 * in 0.71 of a Gaussian's time. Its `width` is the time from the middle to the crest. */
static const double pulse_depth = 30;

/* exp(-x^2) is a tenth here, the level at which a spectrum is taken to end. */
static const double gaussian_tenth = 1.5174271293851465;

/* In widths: a Gaussian is below 1e-13 from here on, like the pulse at its ends. */
static const double gaussian_reach = 5.5;

static dgm_status check_finite(dgm_context *context, const char *name, double value) {
  if (isfinite(value)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT, "the waveform's %s is %g; give a finite number", name,
                  value);
}

static dgm_status check_positive(dgm_context *context, const char *name, double value,
                                 bool or_zero) {
  DGM_TRY(check_finite(context, name, value));
  if (value > 0 || (or_zero && value == 0)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT, "the waveform's %s is %g, but must be %s", name, value,
                  or_zero ? "zero or more" : "positive");
}

static dgm_status check_table(dgm_context *context, const dgm_waveform *w) {
  if (w->count < 2 || !w->times || !w->values)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the table has %lld rows; give the times and values of at least 2",
                    w->times && w->values ? (long long)w->count : 0);
  for (int64_t i = 0; i < w->count; i++) {
    if (!isfinite(w->times[i]) || !isfinite(w->values[i]))
      return dgm_fail(context, DGM_ERR_INPUT,
                      "row %lld of the table is (%g, %g); give finite numbers", (long long)i + 1,
                      w->times[i], w->values[i]);
    if (i > 0 && w->times[i] <= w->times[i - 1])
      return dgm_fail(context, DGM_ERR_INPUT,
                      "the table's times must increase, but row %lld has %.10g s after %.10g s; "
                      "sort the rows and remove repeated times",
                      (long long)i + 1, w->times[i], w->times[i - 1]);
  }
  if (w->times[w->count - 1] <= 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the table ends at %g s, and a run starts at 0 s; shift its times",
                    w->times[w->count - 1]);
  return DGM_OK;
}

static dgm_status check_heidler(dgm_context *context, const dgm_waveform *w) {
  if (w->count < 1 || !w->terms)
    return dgm_fail(context, DGM_ERR_INPUT, "the Heidler waveform has no terms; give at least 1");
  for (const dgm_heidler *h = w->terms; h < w->terms + w->count; h++) {
    DGM_TRY(check_finite(context, "amplitude", h->amplitude));
    DGM_TRY(check_positive(context, "rise", h->rise, false));
    DGM_TRY(check_positive(context, "decay", h->decay, false));
    DGM_TRY(check_finite(context, "n", h->n));
    if (h->n < 1)
      return dgm_fail(context, DGM_ERR_INPUT,
                      "the waveform's n is %g, which starts with an infinite slope; give 1 or more",
                      h->n);
  }
  return DGM_OK;
}

static dgm_status check(dgm_context *context, const dgm_waveform *w) {
  switch (w->kind) {
    case DGM_WAVEFORM_PULSE: break;
    case DGM_WAVEFORM_GAUSSIAN:
      DGM_TRY(check_positive(context, "width", w->width, false));
      DGM_TRY(check_positive(context, "delay", w->delay, true));
      DGM_TRY(check_positive(context, "carrier frequency", w->frequency, true));
      break;
    case DGM_WAVEFORM_SINE:
      DGM_TRY(check_positive(context, "frequency", w->frequency, false));
      DGM_TRY(check_positive(context, "ramp", w->ramp, true));
      break;
    case DGM_WAVEFORM_HOST:
      DGM_TRY(check_positive(context, "frequency", w->frequency, true));
      break;
    case DGM_WAVEFORM_TABLE: return check_table(context, w);
    case DGM_WAVEFORM_HEIDLER: return check_heidler(context, w);
    default:
      return dgm_fail(context, DGM_ERR_INPUT,
                      "%d is not a kind of waveform; use a DGM_WAVEFORM constant", (int)w->kind);
  }
  return check_finite(context, "amplitude", w->amplitude);
}

dgm_status dgm_waveform_copy(dgm_context *context, const dgm_waveform *given, dgm_waveform *copy) {
  DGM_TRY(check(context, given));
  double *table = NULL;
  dgm_heidler *terms = NULL;
  const int64_t count = given->count;
  if (given->kind == DGM_WAVEFORM_TABLE) {
    DGM_TRY(DGM_NEW(context, table, 2 * count));
    memcpy(table, given->times, sizeof *table * count);
    memcpy(table + count, given->values, sizeof *table * count);
  } else if (given->kind == DGM_WAVEFORM_HEIDLER) {
    DGM_TRY(DGM_NEW(context, terms, count));
    memcpy(terms, given->terms, sizeof *terms * count);
  }
  *copy = *given;
  copy->count = table || terms ? count : 0;
  copy->times = table;
  copy->values = table ? table + count : NULL;
  copy->terms = terms;
  return DGM_OK;
}

void dgm_waveform_free(dgm_waveform *waveform) {
  free((void *)waveform->times);
  free((void *)waveform->terms);
  *waveform = (dgm_waveform){0};
}

static double pulse_shape(const dgm_waveform *pulse, double from_middle) {
  const double u = from_middle / pulse->delay;
  if (fabs(u) >= 1) return 0;
  const double envelope = exp(pulse_depth * (sqrt(1 - u * u) - 1)) - exp(-pulse_depth);
  return envelope * sin(2 * DGM_PI * pulse->frequency * from_middle);
}

/* By trisection, within the first half period after the middle. */
static double find_crest(const dgm_waveform *pulse) {
  double low = 0, high = 0.25 / pulse->frequency;
  for (int iteration = 0; iteration < 50; iteration++) {
    const double third = (high - low) / 3;
    if (pulse_shape(pulse, low + third) < pulse_shape(pulse, high - third))
      low += third;
    else
      high -= third;
  }
  return low;
}

/* A narrow band gets a wider spectrum than it needs, which makes the pulse short. The width stops
 * where the spectrum would reach 1e-4 at 1.5 times the band's top, which the mesh may not resolve.
 */
void dgm_waveform_fit_band(dgm_waveform *waveform, const double band[2]) {
  if (waveform->kind != DGM_WAVEFORM_PULSE) return;
  const double half_width = fmax((band[1] - band[0]) / 2, band[1] / 4);
  waveform->frequency = (band[0] + band[1]) / 2;
  waveform->delay = sqrt(pulse_depth / 2) * gaussian_tenth / (DGM_PI * half_width);
  waveform->width = find_crest(waveform);
}

static double ramp_value(double time, double ramp) {
  if (time < 0) return 0;
  return time < ramp ? (1 - cos(DGM_PI * time / ramp)) / 2 : 1;
}

double dgm_waveform_value(const dgm_waveform *waveform, double time) {
  const dgm_waveform *w = waveform;
  switch (w->kind) {
    case DGM_WAVEFORM_PULSE:
      return w->amplitude * pulse_shape(w, time - w->delay) / pulse_shape(w, w->width);
    case DGM_WAVEFORM_GAUSSIAN: {
      const double s = time - w->delay, u = s / w->width;
      return w->amplitude * exp(-u * u) * cos(2 * DGM_PI * w->frequency * s);
    }
    case DGM_WAVEFORM_SINE:
      return w->amplitude * ramp_value(time, w->ramp) * sin(2 * DGM_PI * w->frequency * time);
    case DGM_WAVEFORM_TABLE: return dgm_table_value(w->count, w->times, w->values, time);
    case DGM_WAVEFORM_HEIDLER: return dgm_heidler_value(w, time);
    case DGM_WAVEFORM_HOST: break;
  }
  return 0;
}

double dgm_waveform_peak(const dgm_waveform *waveform) {
  if (waveform->kind == DGM_WAVEFORM_HEIDLER) return dgm_heidler_peak(waveform);
  if (waveform->kind != DGM_WAVEFORM_TABLE) return fabs(waveform->amplitude);
  double peak = 0;
  for (int64_t i = 0; i < waveform->count; i++) peak = fmax(peak, fabs(waveform->values[i]));
  return peak;
}

static double table_end(const dgm_waveform *table) {
  const double negligible = exp(-pulse_depth) * dgm_waveform_peak(table);
  int64_t last = table->count - 1;
  while (last > 0 && fmax(fabs(table->values[last]), fabs(table->values[last - 1])) <= negligible)
    last--;
  return table->times[last];
}

double dgm_waveform_end(const dgm_waveform *waveform) {
  switch (waveform->kind) {
    case DGM_WAVEFORM_PULSE: return 2 * waveform->delay;
    case DGM_WAVEFORM_GAUSSIAN: return waveform->delay + gaussian_reach * waveform->width;
    case DGM_WAVEFORM_TABLE: return table_end(waveform);
    case DGM_WAVEFORM_HEIDLER: return pulse_depth * dgm_heidler_longest_decay(waveform);
    case DGM_WAVEFORM_SINE:
    case DGM_WAVEFORM_HOST: break;
  }
  return INFINITY;
}

double dgm_waveform_faded(const dgm_waveform *waveform, double part) {
  double time = dgm_waveform_end(waveform);
  if (waveform->kind != DGM_WAVEFORM_HEIDLER) return time;
  const double faint = part * dgm_waveform_peak(waveform);
  const double step = dgm_heidler_longest_decay(waveform) / 8;
  while (time > 1.5 * step && fabs(dgm_heidler_value(waveform, time - step)) < faint) time -= step;
  return time;
}

double dgm_waveform_cutoff(const dgm_waveform *waveform) {
  const dgm_waveform *w = waveform;
  if (w->kind == DGM_WAVEFORM_PULSE) return w->frequency + pulse_depth / (2 * DGM_PI * w->delay);
  if (w->kind == DGM_WAVEFORM_GAUSSIAN && w->delay >= gaussian_reach * w->width)
    return w->frequency + gaussian_reach / (DGM_PI * w->width);
  return INFINITY;
}

dgm_status dgm_waveform_top_frequency(dgm_context *context, const dgm_waveform *waveform,
                                      double *hertz) {
  const dgm_waveform *w = waveform;
  switch (w->kind) {
    case DGM_WAVEFORM_PULSE: *hertz = 0; break;
    case DGM_WAVEFORM_GAUSSIAN: *hertz = w->frequency + gaussian_tenth / (DGM_PI * w->width); break;
    case DGM_WAVEFORM_HOST:
    case DGM_WAVEFORM_SINE: *hertz = w->frequency; break;
    case DGM_WAVEFORM_HEIDLER: *hertz = dgm_heidler_top_frequency(w); break;
    case DGM_WAVEFORM_TABLE:
      return dgm_table_top_frequency(context, w->count, w->times, w->values, hertz);
  }
  return DGM_OK;
}
