#include "core/monitors/modes.h"

#include <float.h>
#include <stdlib.h>

#include "core/base/numbers.h"

enum { BATCH = 16 };

typedef struct limits {
  double tolerance; /* Of a relative error in frequency. */
  double rounding;  /* The least such error. */
  double silence;   /* A pole this far below the record's peak may be rounding or leakage. */
} limits;

static const limits LIMITS[] = {
    [DGM_DOUBLE] = {1e-6, 16 * DBL_EPSILON, 1e-8}, [DGM_SINGLE] = {1e-5, 16 * FLT_EPSILON, 1e-6}};

/* No resonance is reported with a larger error. */
static const double WORST_ERROR = 1e-3;

/* A mode that the scheme alone damps to a lower Q is the scheme's own, or too coarse to be of use.
 */
static const double LOWEST_SCHEME_Q = 4;

/* A pole as an eigenvalue of the equations in space, with the step as the unit of time. */
typedef struct candidate {
  int pole;
  double complex exponent; /* Of the stepped fields. */
  double omega, decay;
  double uncertainty; /* Of both. */
  double strength;
  double lasting; /* Its strength in the middle of the record. */
} candidate;

typedef struct search {
  const dgm_record *record;
  const limits *limits;
  dgm_harmonics fit;
  candidate *candidates; /* One for each pole, by frequency. */
  int first_held, held;
  double complex *amplitudes; /* [channel][held]: of a batch of poles. */
  dgm_channel *terms;         /* [channel]: of the integrals, for the pole in hand. */
  double low, high;           /* The band, like omega. */
} search;

/* A step multiplies by RK4's polynomial of the eigenvalue, not by its exponential. Solving for the
 * eigenvalue, by Newton's method, removes the stepping's share of frequency and decay. */
static double complex undo_stepping(double complex exponent) {
  if (!(cabs(exponent) < 1)) return exponent;
  double complex x = exponent;
  for (int iteration = 0; iteration < 5; iteration++) {
    const double complex slope = 1 + x * (1 + x / 2 * (1 + x / 3));
    x -= (slope + x * x * x * x / 24 - cexp(exponent)) / slope;
  }
  return x;
}

static int by_frequency(const void *a, const void *b) {
  const double first = ((const candidate *)a)->omega, second = ((const candidate *)b)->omega;
  return (first > second) - (first < second);
}

static double record_interval(const dgm_record *record) {
  return (double)dgm_record_interval(&record->plan);
}

static void list_candidates(search *s) {
  for (int i = 0; i < s->fit.count; i++) {
    const dgm_pole *pole = &s->fit.poles[i];
    const double size = cabs(pole->factor);
    const double complex exponent = dgm_record_exponent(&s->record->plan, pole->factor);
    const double complex eigenvalue = undo_stepping(exponent);
    s->candidates[i] =
        (candidate){.pole = i,
                    .exponent = exponent,
                    .omega = cimag(eigenvalue),
                    .decay = -creal(eigenvalue),
                    .uncertainty = fmax(pole->residual / (size * record_interval(s->record)),
                                        s->limits->rounding * cimag(eigenvalue)),
                    .strength = pole->strength,
                    .lasting = pole->strength * pow(size, s->record->signals.count / 2.0)};
  }
  qsort(s->candidates, (size_t)s->fit.count, sizeof *s->candidates, by_frequency);
}

static bool is_audible(const search *s, double strength) {
  return strength > s->limits->silence * s->record->peak;
}

/* A mode on the band's edge counts if it may lie inside. */
static bool is_credible(const search *s, const candidate *c) {
  return c->omega + c->uncertainty >= s->low && c->omega - c->uncertainty <= s->high &&
         c->omega > c->decay && c->uncertainty < WORST_ERROR * c->omega &&
         is_audible(s, c->strength);
}

static double complex eigenvalue_in_si(const search *s, const candidate *c) {
  return (I * c->omega - c->decay) / s->record->gauges->solver->plan.time_step;
}

/* A batch of poles costs one pass over the record, as a single pole would. */
static void take_in_hand(search *s, const candidate *c) {
  const int first = c->pole / BATCH * BATCH;
  if (s->held == 0 || first != s->first_held) {
    s->first_held = first;
    s->held = (int)dgm_min(BATCH, s->fit.count - first);
    dgm_harmonics_amplitudes(&s->fit, first, s->held, &s->record->signals, s->amplitudes);
  }
  const double complex eigenvalue = eigenvalue_in_si(s, c);
  for (int64_t i = 0; i < s->record->gauges->count; i++)
    s->terms[i] = dgm_gauges_weigh(s->record->gauges, i, eigenvalue,
                                   s->amplitudes + c->pole - first, s->held);
}

/* The integrals that dgm_channel names, for the pole in hand. */
static dgm_channel integrate(const search *s) {
  const dgm_gauges *gauges = s->record->gauges;
  dgm_channel sum = {0};
  for (int64_t i = 0; i < gauges->count; i++) {
    sum.field += s->terms[i].field;
    sum.stored += s->terms[i].stored;
    sum.absorbed += s->terms[i].absorbed;
    sum.damped += s->terms[i].damped;
  }
  sum.damped = fmax(sum.damped, 0);
  return sum;
}

/* The physical rate of decay, in either of two ways. The absorbed power over the energy needs no
 * long record and is exact for a uniform loss, but otherwise is only as good as the gauges' survey.
 * The absorbed share of the measured decay is better while the scheme's share is small: the gauges
 * give that less well, by a handicap. */
static double physical_decay(const search *s, const candidate *c, const dgm_channel *sum,
                             double h) {
  const dgm_gauges *gauges = s->record->gauges;
  const double mean_rate = sum->absorbed / sum->stored;
  const double complex eigenvalue = eigenvalue_in_si(s, c);
  double unevenness = 0, highest_rate = 0;
  for (int64_t i = 0; i < gauges->count; i++) {
    unevenness += fabs(s->terms[i].absorbed - mean_rate * s->terms[i].stored);
    highest_rate = fmax(highest_rate, dgm_gauges_loss_rate(gauges, i, eigenvalue));
  }
  /* So much of other, lossy modes may be mixed into this one. */
  const double mixed = fmin(c->uncertainty * record_interval(s->record) * s->fit.terms, 0.1);
  if (mean_rate <= mixed * mixed * highest_rate) return 0;
  const double share = sum->absorbed / (sum->absorbed + sum->damped);
  const double handicap = gauges->is_complete ? 30 : 10;
  const bool is_measured = c->decay > 0 && handicap * (1 - share + c->uncertainty / c->decay) <
                                               unevenness / sum->absorbed;
  return is_measured ? share * c->decay : h * mean_rate / 2;
}

/* False for a mode of the scheme's own. */
static bool describe(search *s, const candidate *c, double volume, dgm_resonance *resonance) {
  const dgm_solver *solver = s->record->gauges->solver;
  const dgm_discretisation *d = &solver->discretisation;
  const double h = solver->plan.time_step / d->seconds;
  take_in_hand(s, c);
  const dgm_channel sum = integrate(s);
  if (!(c->omega * sum.stored > LOWEST_SCHEME_Q * h * sum.damped)) return false;
  const double decay = physical_decay(s, c, &sum, h);
  *resonance = (dgm_resonance){.frequency = c->omega / (2 * DGM_PI * solver->plan.time_step),
                               .q = decay > 0 ? c->omega / (2 * decay) : INFINITY,
                               .amplitude = d->volts_per_metre *
                                            sqrt(sum.field * pow(d->metres, 3) / volume) /
                                            dgm_record_gain(s->record, c->exponent),
                               .error = c->uncertainty / c->omega};
  return true;
}

/* A mode that hides behind a pole adds its own strength times their distance to the pole's
 * residual. So a pole in the band must meet the tolerance, more loosely if it is weak or broad, and
 * one just outside must leave no room for a hidden mode of some strength inside. */
static double doubt_about(const search *s, const candidate *c, double strongest) {
  const double resolution = 2 * DGM_PI / (record_interval(s->record) * s->record->signals.count);
  const double distance = fmax(0, fmax(s->low - c->omega, c->omega - s->high));
  const double weight = c->lasting / strongest;
  if (!is_audible(s, c->lasting) || distance > 3 * resolution) return 0;
  const double scale = fmax(c->omega, s->high / 20); /* Static fields have no relative error. */
  const double tolerance = fmax(s->limits->tolerance * scale, 2e-4 * c->decay);
  return c->uncertainty / (tolerance * fmax(1, 0.01 / weight) + 1e-4 * distance / weight);
}

static bool is_inside(const search *s, const candidate *c) {
  return c->omega >= s->low && c->omega <= s->high;
}

static void weigh_doubts(const search *s, dgm_modes *modes) {
  double strongest = s->limits->silence * s->record->peak;
  for (int i = 0; i < s->fit.count; i++) {
    const candidate *c = &s->candidates[i];
    if (is_inside(s, c)) strongest = fmax(strongest, c->lasting);
  }
  for (int i = 0; i < s->fit.count; i++) {
    const double doubt = doubt_about(s, &s->candidates[i], strongest);
    if (doubt <= modes->doubt) continue;
    modes->doubt = doubt;
    modes->doubtful_frequency =
        s->candidates[i].omega / (2 * DGM_PI * s->record->gauges->solver->plan.time_step);
  }
}

/* More steps cannot resolve a pole that has faded, but a strong one may stand for modes. */
static double fleeting_q(const search *s) {
  double strongest = 0, q = 0;
  for (int i = 0; i < s->fit.count; i++)
    if (is_inside(s, &s->candidates[i])) strongest = fmax(strongest, s->candidates[i].strength);
  for (int i = 0; i < s->fit.count; i++) {
    const candidate *c = &s->candidates[i];
    if (is_inside(s, c) && !is_credible(s, c) && is_audible(s, c->strength) &&
        c->strength > strongest / 100 && c->decay > 0)
      q = fmax(q, c->omega / (2 * c->decay));
  }
  return q;
}

static dgm_status find(search *s, double volume, int lowest, dgm_modes *modes) {
  dgm_context *context = s->record->gauges->solver->context;
  DGM_TRY(dgm_harmonics_fit(context, &s->record->signals, &s->fit));
  DGM_TRY(DGM_NEW(context, s->candidates, s->fit.count));
  DGM_TRY(DGM_NEW(context, s->amplitudes, BATCH * s->record->signals.channels));
  DGM_TRY(DGM_NEW(context, s->terms, s->record->signals.channels));
  DGM_TRY(DGM_NEW(context, modes->list, s->fit.count));
  list_candidates(s);
  for (int i = 0; i < s->fit.count; i++) {
    const candidate *c = &s->candidates[i];
    if (!is_credible(s, c) || !describe(s, c, volume, &modes->list[modes->count])) continue;
    /* The margin keeps the last mode's degenerate partners. */
    if (++modes->count == lowest) s->high = fmin(s->high, (1 + WORST_ERROR) * c->omega);
  }
  weigh_doubts(s, modes);
  modes->fleeting_q = fleeting_q(s);
  return DGM_OK;
}

dgm_status dgm_modes_find(const dgm_record *record, double volume, int lowest, dgm_modes *modes) {
  free(modes->list);
  *modes = (dgm_modes){0};
  search s = {.record = record,
              .limits = &LIMITS[record->gauges->solver->plan.precision],
              .low = 2 * DGM_PI * record->plan.band[0],
              .high = 2 * DGM_PI * record->plan.band[1]};
  const dgm_status status = find(&s, volume, lowest, modes);
  dgm_harmonics_free(&s.fit);
  free(s.candidates);
  free(s.amplitudes);
  free(s.terms);
  return status;
}
