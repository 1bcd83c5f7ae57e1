/* Quantities and tables as people write them, and numbers as we write them back. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/io/case/table_text.h"
#include "core/io/decimal.h"
#include "support/check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void assert_round_trip(double value) {
  char text[DGM_DECIMAL_BYTES];
  *dgm_put_decimal(text, value) = '\0';
  if (strtod(text, NULL) != value) fail_msg("%a was written as %s", value, text);
}

static void every_double_reads_back_exactly(void **unused) {
  (void)unused;
  const double edges[] = {0, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN, INFINITY, -INFINITY, 0.1};
  for (size_t i = 0; i < COUNT(edges); i++) assert_round_trip(edges[i]);
  for (int power = -323; power <= 308; power++) { /* Where the digits carry. */
    assert_round_trip(pow(10, power));
    assert_round_trip(nextafter(pow(10, power), 0));
    assert_round_trip(nextafter(pow(10, power), INFINITY));
  }
  for (uint64_t seed = 0; seed < 200000; seed++) {
    const uint64_t bits = dgm_mix(seed);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (!isnan(value)) assert_round_trip(value);
  }
}

static void quantities_are_exact_in_si_units(void **unused) {
  (void)unused;
  static const struct {
    const char *text;
    dgm_quantity quantity;
    double value;
  } samples[] = {
      {"2.4 GHz", DGM_FREQUENCY, 2.4e9},
      {"2.4ghz", DGM_FREQUENCY, 2.4e9},
      {"50 MHZ", DGM_FREQUENCY, 50e6},
      {"7.5\u00a0ns", DGM_TIME, 7.5e-9},
      {"2 µs", DGM_TIME, 2e-6},
      {"1.0D-9", DGM_TIME, 1e-9},
      {"1.5-100", DGM_TIME, 1.5e-100},
      {"0,25 μm", DGM_LENGTH, 0.25e-6},
      {"\u22123 cm", DGM_LENGTH, -0.03},
      {"1 in", DGM_LENGTH, 0.0254},
      {"1000 mil", DGM_LENGTH, 0.0254},
      {"58 MS/m", DGM_CONDUCTIVITY, 58e6},
      {"58 mS/m", DGM_CONDUCTIVITY, 0.058},
      {"2 mA·m", DGM_CURRENT_MOMENT, 2e-3},
      {"+.5e1", DGM_PURE_NUMBER, 5},
      {"010", DGM_PURE_NUMBER, 10},
  };
  dgm_context context = {0};
  for (size_t i = 0; i < COUNT(samples); i++) {
    double value;
    assert_ok(&context, dgm_parse_quantity(&context, samples[i].text, samples[i].quantity,
                                           DGM_SI_UNIT, &value));
    assert_near(value, samples[i].value, 0);
  }
}

static void doubtful_quantities_are_refused(void **unused) {
  (void)unused;
  static const struct {
    const char *text;
    dgm_quantity quantity;
    const char *words;
  } samples[] = {
      {"2 ns", DGM_FREQUENCY, "unit of a time"},
      {"2 mm", DGM_PURE_NUMBER, "leave the unit out"},
      {"2 mHz", DGM_FREQUENCY, "MHz"},
      {"2 Mm", DGM_LENGTH, "not a known unit"},
      {"2 ms/m", DGM_CONDUCTIVITY, "mS/m or MS"},
      {"1,500", DGM_LENGTH, "thousands"},
      {"1 500", DGM_LENGTH, "not a number"},
      {"1/3", DGM_LENGTH, "not a number"},
      {".nan", DGM_LENGTH, "not a number"},
      {"0x10", DGM_LENGTH, "not a known unit"},
      {"1e999", DGM_LENGTH, "too large"},
  };
  dgm_context context = {0};
  double value;
  for (size_t i = 0; i < COUNT(samples); i++)
    assert_fails(
        &context,
        dgm_parse_quantity(&context, samples[i].text, samples[i].quantity, DGM_SI_UNIT, &value),
        DGM_ERR_INPUT, samples[i].words);
}

static dgm_status parse(dgm_context *context, const char *text, dgm_table *table) {
  static const dgm_table_column columns[DGM_TABLE_COLUMNS] = {
      {{"time", "t"}, DGM_TIME, false}, {{"value", "values"}, DGM_CURRENT_MOMENT, false}};
  const dgm_text copy = {.bytes = strdup(text), .size = strlen(text)};
  const dgm_status status = dgm_table_parse(context, "w.csv", copy, columns, table);
  free(copy.bytes);
  return status;
}

static void tables_read_alike_however_they_are_saved(void **unused) {
  (void)unused;
  static const char *const texts[] = {
      "t,value\n0,0\n1.5e-9,-2.25\n",
      "\ufeff0,0\r\n\r\n1.5e-9, -2.25,\r\n,,\r\n",
      "0\t0\r1.5e-9\t-2.25",
      "sep=;\nZeit;Strom\n0;0\n1,5E-09;-2,25\n",
      "Shot 5 of 2024\n\n  0.0D+00   0.0D+00\n  1.5D-09  -2.25D+00\n",
      "t;value\n-;-\n0;0\n1.5e-9;-2,25\n",
      "0,0 0,0\n1,5e-9 -2,25\n",
      "\"t\",\"value\"\n\"0\",\"0\"\n\"1,5e-9\",\"-2,25\"\n",
      "Samples,2\nValue,Time\n0,0\n-2.25,1.5e-9\n",
      ",t,value,note\n1,0,0\n2,1.5e-9,-2.25,peak\n",
      "Time (ns),Moment [mA m]\n0,0\n1.5,-2250\n",
      "t/µs;i(t)\n0;0\n0,0015;-2,25\n",
      "t,value\nps,A m\n0,0\n1500,-2.25\n",
      "# time (ns) value\n0 0\n# a remark\n1.5 -2.25\n",
  };
  dgm_context context = {0};
  for (size_t i = 0; i < COUNT(texts); i++) {
    dgm_table table;
    assert_ok(&context, parse(&context, texts[i], &table));
    assert_int_equal(table.rows, 2);
    if (table.columns[0][1] != 1.5e-9 || table.columns[1][1] != -2.25) fail_msg("%s", texts[i]);
    dgm_table_free(&table);
  }
}

static void a_bad_row_is_named_and_never_skipped(void **unused) {
  (void)unused;
  static const char *const samples[][2] = {
      {"t,value\n0,n/a\n1,2\n2,3\n", "w.csv:2: \"0,n/a\" is neither"},
      {"0,0\n1,\n2,3\n", "w.csv:2: the value is \"\""},
      {"0,0\n#REF!,1\n2,3\n", "w.csv:2: the time is \"#REF!\""},
      {"0,0\n1,nan\n", "w.csv:2: the value is \"nan\""},
      {"0,0\n1,2\nTotal,2\n", "w.csv:3: the time is \"Total\""},
      {"0,0\n1,1,234.5\n", "w.csv:2: \"1,1,234.5\" has 3 cells"},
      {"0;0\n1;1,234\n", "w.csv:2: it is unclear"},
      {"0;0,5\n1;1.234\n", "w.csv:2: it is unclear"},
      {"0,0,1\n1,2,3\n", "name the columns"},
      {"0,0\n2,1\n1,1\n", "w.csv:3: the time must increase"},
      {"t (GHz),value\n0,0\n1,1\n", "w.csv:1: \"GHz\" is the unit of a frequency"},
      {"t,value\n", "no row holds numbers"},
  };
  dgm_context context = {0};
  for (size_t i = 0; i < COUNT(samples); i++) {
    dgm_table table;
    assert_fails(&context, parse(&context, samples[i][0], &table), DGM_ERR_INPUT, samples[i][1]);
    dgm_table_free(&table);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_double_reads_back_exactly),
      cmocka_unit_test(quantities_are_exact_in_si_units),
      cmocka_unit_test(doubtful_quantities_are_refused),
      cmocka_unit_test(tables_read_alike_however_they_are_saved),
      cmocka_unit_test(a_bad_row_is_named_and_never_skipped),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
