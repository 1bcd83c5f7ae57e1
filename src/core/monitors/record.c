#include "core/monitors/record.h"

#include <stdlib.h>

#include "core/base/numbers.h"

enum {
  CHEAP_SAMPLES = 300,   /* Up to here, a filter's length costs more than its lower rate saves. */
  MOST_VALUES = 1 << 25, /* 256 MiB, of which only the part in use is ever touched. */
};

/* The filter's window is exp(depth (sqrt(1 - u^2) - 1)) on -1 < u < 1. It leaks exp(-depth) beyond
 * skirts that are depth / pi cycles of its length wide. */
static const double DEPTH = 22;

/* The filter may lengthen the record by this part. */
static const double FILTER_SHARE = 0.3;

static int64_t whole_steps(double steps) { return (int64_t)fmax(1, floor(steps)); }

/* Sampling keeps frequencies apart if no multiple of half its rate lies between them. */
static double zone_of(double frequency, int64_t interval) {
  return floor(2 * fmax(frequency, 0) * (double)interval);
}

/* At this stride, all that lies between `top` and the cutoff folds back to above `top`. */
static dgm_record_plan unfiltered_plan(const dgm_record_request *request, double top) {
  const double cutoff = fmax(fmin(request->cutoff, DGM_HIGHEST_FREQUENCY), 1.5 * top);
  return (dgm_record_plan){.start = request->start,
                           .stride = whole_steps(1 / (cutoff + top)),
                           .taps = 1,
                           .decimation = 1,
                           .band = {request->band[0], request->band[1]}};
}

static dgm_record_plan filtered_plan(const dgm_record_request *request) {
  const double *band = request->band;
  const double affordable = DEPTH / (DGM_PI * FILTER_SHARE * request->duration);
  const double skirt = fmin(fmax(affordable, (band[1] - band[0]) / 8), band[1] / 2);
  dgm_record_plan plan = unfiltered_plan(request, band[1] + skirt);
  plan.taps = 2 * whole_steps(DEPTH / (2 * DGM_PI * skirt * (double)plan.stride) + 1) + 1;
  /* The outer half of each skirt may fold onto the inner. */
  const double low = fmax(band[0] - skirt / 2, 0), high = band[1] + skirt / 2;
  plan.decimation = whole_steps(1 / (2 * (high - low) * (double)plan.stride));
  for (; plan.decimation > 1; plan.decimation--)
    if (zone_of(low, dgm_record_interval(&plan)) == zone_of(high, dgm_record_interval(&plan)))
      break;
  return plan;
}

dgm_record_plan dgm_record_plan_for(const dgm_record_request *request) {
  const dgm_record_plan plain = unfiltered_plan(request, request->band[1]);
  const dgm_record_plan filtered = filtered_plan(request);
  const bool is_broad = request->cutoff > 2.5 * request->band[1];
  const bool is_long = request->duration > CHEAP_SAMPLES * (double)plain.stride;
  const bool saves = 2 * dgm_record_interval(&filtered) >= 3 * plain.stride;
  return is_broad || (is_long && saves) ? filtered : plain;
}

int64_t dgm_record_step_of(const dgm_record_plan *plan, int samples) {
  return plan->start + ((samples - 1) * plan->decimation + plan->taps - 1) * plan->stride;
}

int64_t dgm_record_next_step(const dgm_record_plan *plan, int64_t step) {
  const int64_t past = ((step - plan->start) % plan->stride + plan->stride) % plan->stride;
  return step - past + plan->stride;
}

/* The ideal band-pass under the window, with a gain of 1 in the band's middle. */
static void fill_kernel(dgm_record *record) {
  const dgm_record_plan *plan = &record->plan;
  const double middle = (plan->band[0] + plan->band[1]) / 2, width = plan->band[1] - plan->band[0];
  const int64_t half = plan->taps / 2;
  record->kernel[half] = 1;
  for (int64_t i = 1; i <= half; i++) {
    const double u = (double)i / (double)half, t = (double)(i * plan->stride);
    record->kernel[half - i] = record->kernel[half + i] =
        exp(DEPTH * (sqrt(1 - u * u) - 1)) * cos(2 * DGM_PI * middle * t) *
        sin(DGM_PI * width * t) / (DGM_PI * width * t);
  }
  const double gain = dgm_record_gain(record, 2 * DGM_PI * I * middle);
  for (int64_t i = 0; i < plan->taps; i++) record->kernel[i] /= gain;
}

dgm_status dgm_record_start(const dgm_record_plan *plan, dgm_gauges *gauges, dgm_record *record) {
  dgm_context *context = gauges->solver->context;
  *record = (dgm_record){.plan = *plan,
                         .gauges = gauges,
                         .capacity = (int)dgm_min(DGM_MOST_SAMPLES, MOST_VALUES / gauges->count)};
  DGM_TRY(DGM_NEW(context, record->samples, record->capacity * gauges->count));
  DGM_TRY(DGM_NEW(context, record->reading, gauges->count));
  DGM_TRY(DGM_NEW(context, record->kernel, plan->taps));
  record->signals = (dgm_signals){0, gauges->count, record->samples};
  fill_kernel(record);
  return DGM_OK;
}

void dgm_record_free(dgm_record *record) {
  free(record->samples);
  free(record->reading);
  free(record->kernel);
  *record = (dgm_record){0};
}

dgm_status dgm_record_take(dgm_record *record) {
  const dgm_record_plan *plan = &record->plan;
  const int64_t channels = record->signals.channels, step = record->gauges->solver->steps;
  DGM_TRY(dgm_gauges_read(record->gauges, record->reading));
  const double norm = dgm_gauges_distance(record->gauges, record->reading, NULL);
  if (!(norm <= record->peak)) record->peak = norm; /* Unlike fmax(), this keeps a NaN. */
  if (step < plan->start) return DGM_OK;
  const int64_t index = (step - plan->start) / plan->stride;
  for (int64_t s = record->signals.count; s < record->capacity && s * plan->decimation <= index;
       s++) {
    const double weight = record->kernel[index - s * plan->decimation];
    double *sample = record->samples + s * channels;
    for (int64_t c = 0; c < channels; c++) sample[c] += weight * record->reading[c];
  }
  if (step == dgm_record_step_of(plan, record->signals.count + 1)) record->signals.count++;
  return DGM_OK;
}

double complex dgm_record_exponent(const dgm_record_plan *plan, double complex factor) {
  const int64_t interval = dgm_record_interval(plan);
  const double zone = zone_of(plan->band[0], interval), angle = fabs(carg(factor));
  const double turn = DGM_PI * zone + (fmod(zone, 2) == 0 ? angle : DGM_PI - angle);
  return (log(cabs(factor)) + I * turn) / (double)interval;
}

double dgm_record_gain(const dgm_record *record, double complex exponent) {
  double complex sum = 0;
  for (int64_t i = 0; i < record->plan.taps; i++)
    sum += record->kernel[i] * cexp(exponent * (double)(i * record->plan.stride));
  return cabs(sum);
}
