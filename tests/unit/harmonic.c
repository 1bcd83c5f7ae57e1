#include "core/monitors/harmonic.h"

#include <stdlib.h>

#include "core/base/numbers.h"
#include "support/check.h"

/* In radians, and nepers, a sample. */
typedef struct tone {
  double angle, decay, size;
} tone;

typedef struct trial {
  const tone *tones;
  int tone_count, samples, channels;
  double noise;
  dgm_signals signals;
  dgm_harmonics fit;
} trial;

#define TONES(list) .tones = (list), .tone_count = sizeof(list) / sizeof *(list)

static double complex factor_of(const tone *t) { return cexp(I * t->angle - t->decay); }

static double complex amplitude_of(const trial *t, int k, int channel) {
  const uint64_t seed = 2 * ((uint64_t)k * t->channels + channel);
  const double phase = t->tones[k].angle == 0 ? 0 : dgm_noise(seed + 1);
  return t->tones[k].size * (dgm_noise(seed) + I * phase);
}

static void invert(trial *t) {
  double *samples = test_calloc((size_t)t->samples * t->channels, sizeof *samples);
  for (int i = 0; i < t->samples * t->channels; i++) {
    const int sample = i / t->channels;
    samples[i] = t->noise * dgm_noise(dgm_mix(i));
    for (int k = 0; k < t->tone_count; k++)
      samples[i] +=
          creal(amplitude_of(t, k, i % t->channels) * cpow(factor_of(&t->tones[k]), sample));
  }
  t->signals = (dgm_signals){t->samples, t->channels, samples};
  dgm_context context = {0};
  assert_ok(&context, dgm_harmonics_fit(&context, &t->signals, &t->fit));
}

static void finish(trial *t) {
  test_free((void *)t->signals.samples);
  dgm_harmonics_free(&t->fit);
}

static double miss(const trial *t, int pole, int k) {
  return cabs(t->fit.poles[pole].factor - factor_of(&t->tones[k]));
}

static int pole_nearest(const trial *t, int k) {
  int best = 0;
  assert_true(t->fit.count > 0);
  for (int pole = 1; pole < t->fit.count; pole++)
    if (miss(t, pole, k) < miss(t, best, k)) best = pole;
  return best;
}

static double amplitude_error(const trial *t, int pole, int k) {
  double complex *amplitudes = test_calloc(t->channels, sizeof *amplitudes);
  dgm_harmonics_amplitudes(&t->fit, pole, 1, &t->signals, amplitudes);
  double worst = 0;
  for (int c = 0; c < t->channels; c++)
    worst = fmax(worst, cabs(amplitudes[c] - amplitude_of(t, k, c)) / t->tones[k].size);
  test_free(amplitudes);
  return worst;
}

static const tone MIXTURE[] = {{0, 0, 30},       {0, 0.2, 1},       {0.31, 0, 1},
                               {0.9, 0.1, 1e-3}, {1.7, 1e-6, 0.01}, {2.9, 0.01, 5}};

static void any_number_of_channels_gives_the_poles_and_amplitudes(void **state) {
  (void)state;
  const int channels[] = {1, 2, 7, 3000};
  for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
    trial t = {TONES(MIXTURE), .samples = 60, .channels = channels[i]};
    invert(&t);
    for (int k = 0; k < t.tone_count; k++) {
      /* Rounding, times the 3e4 between the tones' sizes and the closeness of the slow ones. */
      assert_below(miss(&t, pole_nearest(&t, k), k), 1e-9);
      assert_below(amplitude_error(&t, pole_nearest(&t, k), k), 1e-7);
    }
    finish(&t);
  }
}

static void many_channels_part_tones_far_closer_than_a_fourier_bin(void **state) {
  (void)state;
  const tone pair[] = {{1, 0, 1}, {1 + 1e-5, 0, 0.1}}; /* A bin is 0.26. */
  trial t = {TONES(pair), .samples = 24, .channels = 500};
  invert(&t);
  for (int k = 0; k < 2; k++) assert_below(miss(&t, pole_nearest(&t, k), k), 1e-9);
  finish(&t);
}

static void the_residual_bounds_the_error_and_marks_false_poles(void **state) {
  (void)state;
  trial t = {TONES(MIXTURE), .samples = 80, .channels = 200, .noise = 1e-6};
  invert(&t);
  int sure = 0;
  for (int pole = 0; pole < t.fit.count; pole++) sure += t.fit.poles[pole].residual < 1e-2;
  assert_int_equal(sure, t.tone_count);
  for (int k = 0; k < t.tone_count; k++) {
    const int pole = pole_nearest(&t, k);
    assert_below(miss(&t, pole, k), t.fit.poles[pole].residual);
    assert_below(t.fit.poles[pole].residual, 10 * t.noise / MIXTURE[k].size);
  }
  finish(&t);
}

static void tones_that_noise_blurs_are_one_pole_as_wide_as_both(void **state) {
  (void)state;
  const tone pair[] = {{1, 0, 1}, {1 + 2e-5, 0, 1}};
  trial t = {TONES(pair), .samples = 60, .channels = 200, .noise = 1e-5};
  invert(&t);
  assert_int_equal(t.fit.count, 1);
  assert_between(t.fit.poles[0].residual, 0.9e-5, 2e-5); /* Half their distance, and the noise. */
  for (int k = 0; k < 2; k++) assert_below(miss(&t, 0, k), 2 * t.fit.poles[0].residual);
  finish(&t);
}

static void too_short_a_record_gives_no_pole_that_seems_sure(void **state) {
  (void)state;
  tone crowd[40];
  for (int k = 0; k < 40; k++) crowd[k] = (tone){0.05 + 0.075 * k, 0, 1};
  trial t = {TONES(crowd), .samples = 20, .channels = 500};
  invert(&t);
  assert_true(t.fit.count > 0);
  for (int pole = 0; pole < t.fit.count; pole++)
    assert_between(t.fit.poles[pole].residual, 0.01, 1);
  finish(&t);
}

static void silence_has_no_poles(void **state) {
  (void)state;
  trial t = {.samples = DGM_FEWEST_SAMPLES, .channels = 1};
  invert(&t);
  assert_int_equal(t.fit.count, 0);
  finish(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_number_of_channels_gives_the_poles_and_amplitudes),
      cmocka_unit_test(many_channels_part_tones_far_closer_than_a_fourier_bin),
      cmocka_unit_test(the_residual_bounds_the_error_and_marks_false_poles),
      cmocka_unit_test(tones_that_noise_blurs_are_one_pole_as_wide_as_both),
      cmocka_unit_test(too_short_a_record_gives_no_pole_that_seems_sure),
      cmocka_unit_test(silence_has_no_poles),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
