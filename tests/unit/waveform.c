#include "core/physics/waveform.h"

#include <complex.h>

#include "core/base/numbers.h"
#include "support/check.h"

static const double bands[][2] = {
    {0, 1e9}, {1e8, 1e9}, {2e9, 3e9}, {0.9999e15, 1e15}, {1e-3, 1e-2}};
enum { BANDS = sizeof bands / sizeof *bands };

static dgm_waveform pulse_for(const double band[2]) {
  dgm_waveform pulse = {.kind = DGM_WAVEFORM_PULSE, .amplitude = 3};
  dgm_waveform_fit_band(&pulse, band);
  return pulse;
}

static dgm_waveform table_of(int64_t count, const double *times, const double *values) {
  return (dgm_waveform){
      .kind = DGM_WAVEFORM_TABLE, .count = count, .times = times, .values = values};
}

/* The step does not divide the pulse's length, so that its symmetry cancels nothing. */
static double spectrum(const dgm_waveform *pulse, double frequency) {
  const double step = dgm_waveform_end(pulse) / 200.37;
  double complex sum = 0;
  for (int i = 0; i < 210; i++)
    sum += dgm_waveform_value(pulse, i * step) * cexp(-2 * I * DGM_PI * frequency * i * step);
  return cabs(sum);
}

static void pulse_covers_its_band_and_little_above(void **state) {
  (void)state;
  for (int b = 0; b < BANDS; b++) {
    const double low = bands[b][0], high = bands[b][1];
    const dgm_waveform pulse = pulse_for(bands[b]);
    const double middle = spectrum(&pulse, (low + high) / 2);
    /* A tenth at the edges, less the mirror image's share, which also takes away 0 Hz. */
    for (int k = low == 0; k <= 10; k++)
      assert_between(spectrum(&pulse, low + (high - low) * k / 10) / middle, 0.08, 1.01);
    assert_below(spectrum(&pulse, 1.5 * high) / middle, 1e-4);
  }
}

static void pulse_leaves_no_charge(void **state) {
  (void)state;
  for (int b = 0; b < BANDS; b++) {
    const dgm_waveform pulse = pulse_for(bands[b]);
    assert_below(spectrum(&pulse, 0) / spectrum(&pulse, pulse.frequency), 1e-13); /* Round-off. */
  }
}

static void pulse_is_short_starts_from_zero_and_peaks_at_its_amplitude(void **state) {
  (void)state;
  for (int b = 0; b < BANDS; b++) {
    const dgm_waveform pulse = pulse_for(bands[b]);
    const double end = dgm_waveform_end(&pulse);
    assert_between(end * bands[b][1], 7.4, 15); /* Periods, for the widest and narrowest band. */
    assert_below(fabs(dgm_waveform_value(&pulse, 1e-3 * end)), 1e-11);
    assert_true(dgm_waveform_value(&pulse, 0) == 0 && dgm_waveform_value(&pulse, end) == 0);
    double peak = 0;
    for (int i = 0; i < 20000; i++) peak = fmax(peak, dgm_waveform_value(&pulse, end * i / 20000));
    assert_between(peak, 3 - 1e-5, 3 + 1e-12); /* The samples may just miss the crest. */
  }
}

static void gaussian_follows_its_formula(void **state) {
  (void)state;
  const dgm_waveform w = {.kind = DGM_WAVEFORM_GAUSSIAN,
                          .amplitude = -2,
                          .delay = 5e-9,
                          .width = 1e-9,
                          .frequency = 5e8};
  assert_near(dgm_waveform_value(&w, 5e-9), -2, 1e-14);
  assert_near(dgm_waveform_value(&w, 5.5e-9), 0, 1e-14);        /* A quarter period. */
  assert_near(dgm_waveform_value(&w, 4e-9), 2 / exp(1), 1e-14); /* A width, and half a period. */
  assert_near(dgm_waveform_peak(&w), 2, 0);
  assert_below(fabs(dgm_waveform_value(&w, dgm_waveform_end(&w) + 0.5e-9)), 1e-13);
}

static void sine_follows_its_formula_and_ramp(void **state) {
  (void)state;
  dgm_waveform w = {.kind = DGM_WAVEFORM_SINE, .amplitude = 4, .frequency = 1e6, .ramp = 2.5e-6};
  assert_near(dgm_waveform_value(&w, 1.25e-6), 2, 1e-13); /* A crest, half way up the ramp. */
  assert_near(dgm_waveform_value(&w, 2.75e-6), -4, 1e-13);
  assert_true(isinf(dgm_waveform_end(&w)));
  w.ramp = 0;
  assert_near(dgm_waveform_value(&w, 0), 0, 0);
  assert_near(dgm_waveform_value(&w, 0.25e-6), 4, 1e-13);
}

/* Of a sine over two periods of a femtosecond, sampled unevenly. */
static double interpolation_error(int count) {
  double times[200], values[200], error = 0;
  for (int i = 0; i < count; i++) {
    times[i] = 2e-15 * (i + 0.2 * dgm_noise(i)) / count;
    values[i] = sin(2e15 * DGM_PI * times[i]);
  }
  const dgm_waveform w = table_of(count, times, values);
  for (int i = 0; i < 2000; i++) {
    const double time = times[0] + (times[count - 1] - times[0]) * i / 2000;
    error = fmax(error, fabs(dgm_waveform_value(&w, time) - sin(2e15 * DGM_PI * time)));
  }
  return error;
}

static void table_meets_smooth_data_to_fourth_order_at_crests_too(void **state) {
  (void)state;
  assert_below(interpolation_error(40), 5e-4); /* Straight lines, or clipped crests, give 1e-2. */
  assert_below(interpolation_error(160), 5e-4 / 128);
}

static void table_does_not_overshoot_steps_and_is_zero_outside(void **state) {
  (void)state;
  const double times[] = {1, 2, 2.001, 5, 6, 9, 9.5, 10, 14},
               values[] = {0, 0, 1, 1, -2, -2, 3, 3.1, 3.1};
  for (int first = 0; first < 8; first++)
    for (int count = 2; first + count <= 9; count++) {
      const dgm_waveform w = table_of(count, times + first, values + first);
      for (int i = first; i < first + count - 1; i++)
        for (int k = 0; k <= 16; k++)
          assert_between(dgm_waveform_value(&w, times[i] + (times[i + 1] - times[i]) * k / 16),
                         fmin(values[i], values[i + 1]) - 1e-14,
                         fmax(values[i], values[i + 1]) + 1e-14);
      assert_near(dgm_waveform_value(&w, times[first] - 1e-9), 0, 0);
      assert_near(dgm_waveform_value(&w, times[first + count - 1] + 1e-9), 0, 0);
    }
}

static void table_ends_where_only_zeros_follow(void **state) {
  (void)state;
  const dgm_waveform w = table_of(5, (double[]){0, 1, 2, 3, 100}, (double[]){0, -7, 1, 0, 0});
  assert_near(dgm_waveform_end(&w), 3, 0);
  assert_near(dgm_waveform_peak(&w), 7, 0);
}

static void spectra_of_a_gaussian_and_of_its_table_end_at_a_tenth(void **state) {
  (void)state;
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  for (int carrier = 0; carrier <= 3; carrier += 3) {
    const dgm_waveform w = {.kind = DGM_WAVEFORM_GAUSSIAN,
                            .amplitude = 1,
                            .delay = 5,
                            .width = 1,
                            .frequency = carrier};
    double times[300], values[300], top;
    for (int i = 0; i < 300; i++) {
      times[i] = i / 30.0;
      values[i] = dgm_waveform_value(&w, times[i]);
    }
    const double exact = carrier + sqrt(log(10)) / DGM_PI;
    assert_ok(context, dgm_waveform_top_frequency(context, &w, &top));
    assert_near(top, exact, 1e-14);
    const dgm_waveform table = table_of(300, times, values);
    assert_ok(context, dgm_waveform_top_frequency(context, &table, &top));
    assert_near(top, exact, 0.026); /* One bin. */
  }
  dgm_context_destroy(context);
}

static void bad_waveforms_are_refused_with_their_cause(void **state) {
  (void)state;
  const double ones[] = {1, 1, 1};
  const struct {
    dgm_waveform waveform;
    const char *words;
  } cases[] = {
      {{.kind = DGM_WAVEFORM_PULSE, .amplitude = NAN}, "amplitude is nan"},
      {{.kind = DGM_WAVEFORM_GAUSSIAN, .amplitude = 1}, "width is 0"},
      {{.kind = DGM_WAVEFORM_GAUSSIAN, .width = 1, .delay = -1}, "delay is -1"},
      {{.kind = DGM_WAVEFORM_GAUSSIAN, .width = 1, .frequency = INFINITY}, "frequency is inf"},
      {{.kind = DGM_WAVEFORM_SINE}, "frequency is 0"},
      {{.kind = DGM_WAVEFORM_SINE, .frequency = 1, .ramp = -2}, "ramp is -2"},
      {table_of(1, ones, ones), "at least 2"},
      {table_of(3, ones, NULL), "at least 2"},
      {table_of(3, (double[]){0, 2, 2}, ones), "row 3 has 2 s after 2 s"},
      {table_of(3, (double[]){0, NAN, 2}, ones), "row 2"},
      {table_of(2, (double[]){-2, -1}, ones), "ends at -1 s"},
  };
  dgm_context *context;
  assert_int_equal(dgm_context_create(&context), DGM_OK);
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
    dgm_waveform copy;
    assert_fails(context, dgm_waveform_copy(context, &cases[c].waveform, &copy), DGM_ERR_INPUT,
                 cases[c].words);
  }
  dgm_context_destroy(context);
}

static dgm_waveform heidler_of(int64_t count, const dgm_heidler *terms) {
  return (dgm_waveform){.kind = DGM_WAVEFORM_HEIDLER, .count = count, .terms = terms};
}

static void heidler_is_the_sum_of_its_terms_with_no_peak_correction(void **state) {
  (void)state;
  const dgm_heidler terms[] = {{10.7e3, 0.25e-6, 2.5e-6, 2}, {6.5e3, 2.1e-6, 230e-6, 10}};
  const dgm_waveform w = heidler_of(2, terms);
  double peak = 0;
  for (int i = 0; i < 2000; i++) {
    const double t = i * 1e-8, x = pow(t / 0.25e-6, 2), y = pow(t / 2.1e-6, 10);
    const double exact =
        10.7e3 * x / (1 + x) * exp(-t / 2.5e-6) + 6.5e3 * y / (1 + y) * exp(-t / 230e-6);
    assert_near(dgm_waveform_value(&w, t), exact, 1e-10); /* Rounding. */
    peak = fmax(peak, exact);
  }
  assert_near(dgm_waveform_peak(&w) / peak, 1, 1e-4); /* Both are sampled. */
  assert_true(dgm_waveform_value(&w, -1e-6) == 0 && dgm_waveform_value(&w, 1e-300) == 0);
  assert_below(dgm_waveform_value(&w, dgm_waveform_end(&w)), 1e-12 * peak);
}

static double slope_spectrum(const dgm_waveform *w, double frequency, double step) {
  double complex sum = 0;
  for (int i = 0; i * step < 10 * w->terms->decay + 2 * w->terms->rise; i++)
    sum += (dgm_waveform_value(w, (i + 1) * step) - dgm_waveform_value(w, i * step)) *
           cexp(-2 * I * DGM_PI * frequency * i * step);
  return cabs(sum);
}

/* The estimate may be high by a factor of two, but not low by more than 30%. */
static void heidler_ends_where_the_spectrum_of_its_slope_is_a_tenth(void **state) {
  (void)state;
  const dgm_heidler terms[] = {{1, 1, 10, 1},  {1, 1, 10, 2}, {1, 1, 10, 4},
                               {1, 1, 10, 10}, {1, 1, 1, 2},  {1, 10, 1, 2}};
  for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
    const dgm_waveform w = heidler_of(1, &terms[i]);
    double top, peak = 0;
    assert_int_equal(dgm_waveform_top_frequency(NULL, &w, &top), DGM_OK);
    for (int k = 0; k < 10; k++) peak = fmax(peak, slope_spectrum(&w, ldexp(top, -k), 0.05 / top));
    assert_below(slope_spectrum(&w, 1.4 * top, 0.05 / top), 0.1 * peak);
    assert_between(slope_spectrum(&w, 0.5 * top, 0.05 / top), 0.1 * peak, peak);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pulse_covers_its_band_and_little_above),
      cmocka_unit_test(pulse_leaves_no_charge),
      cmocka_unit_test(pulse_is_short_starts_from_zero_and_peaks_at_its_amplitude),
      cmocka_unit_test(gaussian_follows_its_formula),
      cmocka_unit_test(sine_follows_its_formula_and_ramp),
      cmocka_unit_test(table_meets_smooth_data_to_fourth_order_at_crests_too),
      cmocka_unit_test(table_does_not_overshoot_steps_and_is_zero_outside),
      cmocka_unit_test(table_ends_where_only_zeros_follow),
      cmocka_unit_test(spectra_of_a_gaussian_and_of_its_table_end_at_a_tenth),
      cmocka_unit_test(heidler_is_the_sum_of_its_terms_with_no_peak_correction),
      cmocka_unit_test(heidler_ends_where_the_spectrum_of_its_slope_is_a_tenth),
      cmocka_unit_test(bad_waveforms_are_refused_with_their_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
