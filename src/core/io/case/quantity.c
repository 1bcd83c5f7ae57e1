#include "core/io/case/quantity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/io/case/words.h"
#include "dgmaxwell/case.h"

static const struct {
  const char *noun, *remedy;
} quantities[] = {
    [DGM_PURE_NUMBER] = {"a pure number", "leave the unit out"},
    [DGM_LENGTH] = {"a length", "use m, cm, mm, um, nm, in or mil"},
    [DGM_ANGLE] = {"an angle", "use deg"},
    [DGM_TIME] = {"a time", "use s, ms, us, ns, ps or fs"},
    [DGM_FREQUENCY] = {"a frequency", "use Hz, kHz, MHz, GHz or THz"},
    [DGM_CONDUCTIVITY] = {"a conductivity", "use S/m, mS/m or MS/m"},
    [DGM_FIELD_STRENGTH] = {"a field strength", "use V/m, mV/m or kV/m"},
    [DGM_RESISTANCE] = {"a resistance per square", "use ohm, mohm or kohm"},
    [DGM_CURRENT_MOMENT] = {"a current moment", "use A m, mA m or kA m"},
    [DGM_CURRENT] = {"a current", "use A, mA or kA"},
    [DGM_SHEET_CURRENT] = {"a surface current", "use A/m, mA/m or kA/m"},
    [DGM_SPEED] = {"a speed", "use m/s, km/s, m/us or c"},
};

/* Only the prefixes that make sense, so that a slip such as mHz or Mm is caught. */
static const struct {
  const char *symbol, *prefixes;
  dgm_quantity quantity;
  dgm_unit unit;
} symbols[] = {
    {"V/m", "umkMG", DGM_FIELD_STRENGTH, {1, 0}},
    {"ohm", "umkM", DGM_RESISTANCE, {1, 0}},
    {"ohm/sq", "umkM", DGM_RESISTANCE, {1, 0}},
    {"Ω", "umkM", DGM_RESISTANCE, {1, 0}},
    {"deg", "", DGM_ANGLE, {1, 0}},
    {"°", "", DGM_ANGLE, {1, 0}},
    {"m", "pnumck", DGM_LENGTH, {1, 0}},
    {"in", "", DGM_LENGTH, {0.0254, 0}},
    {"mil", "", DGM_LENGTH, {0.0254, -3}},
    {"s", "afpnum", DGM_TIME, {1, 0}},
    {"Hz", "kMGTP", DGM_FREQUENCY, {1, 0}},
    {"S/m", "pnumkM", DGM_CONDUCTIVITY, {1, 0}},
    {"S/cm", "um", DGM_CONDUCTIVITY, {1, 2}},
    {"A m", "pnumk", DGM_CURRENT_MOMENT, {1, 0}},
    {"A*m", "pnumk", DGM_CURRENT_MOMENT, {1, 0}},
    {"A.m", "pnumk", DGM_CURRENT_MOMENT, {1, 0}},
    {"A·m", "pnumk", DGM_CURRENT_MOMENT, {1, 0}},
    {"Am", "pnumk", DGM_CURRENT_MOMENT, {1, 0}},
    {"A", "pnumk", DGM_CURRENT, {1, 0}},
    {"A/m", "pnumk", DGM_SHEET_CURRENT, {1, 0}},
    {"m/s", "k", DGM_SPEED, {1, 0}},
    {"m/us", "", DGM_SPEED, {1, 6}},
    {"m/\u00b5s", "", DGM_SPEED, {1, 6}},
    {"c", "", DGM_SPEED, {DGM_C0, 0}},
};

static const char prefix_letters[] = "afpnumckMGTP";
static const int prefix_powers[] = {-18, -15, -12, -9, -6, -3, -2, 3, 6, 9, 12, 15};

static bool skip(const char **text, const char *expected) {
  const size_t length = strlen(expected);
  if (strncmp(*text, expected, length) != 0) return false;
  *text += length;
  return true;
}

const char *dgm_skip_blanks(const char *text) {
  while (skip(&text, " ") || skip(&text, "\t") || skip(&text, "\u00a0") || skip(&text, "\u202f") ||
         skip(&text, "\u2009")) {
  }
  return text;
}

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

static bool skip_sign(const char **text) {
  const bool negative = skip(text, "-") || skip(text, "\u2212");
  if (!negative) skip(text, "+");
  return negative;
}

/* Fortran leaves out the letter before an exponent of three digits: 1.0-100. */
static const char *scan_exponent(const char *text, dgm_number *number) {
  const bool has_letter = *text && strchr("eEdD", *text);
  const char *digits = text + has_letter;
  const bool negative = skip_sign(&digits);
  const size_t count = count_digits(digits);
  if (has_letter ? count == 0 : count != 3 || number->mark != '.') return text;
  const int size = (int)fmin((double)strtoul(digits, NULL, 10), 9999);
  number->exponent += negative ? -size : size;
  number->is_doubtful = false;
  return digits + count;
}

const char *dgm_scan_number(const char *text, dgm_number *number) {
  number->digits[0] = skip_sign(&text) ? '-' : '+';
  const size_t whole = count_digits(text);
  const char mark = text[whole];
  const size_t fraction = mark == '.' || mark == ',' ? count_digits(text + whole + 1) : 0;
  if (whole + fraction == 0 || whole + fraction + 2 > sizeof number->digits) return NULL;

  number->mark = (char)(mark == '.' || fraction > 0 ? mark : '\0');
  number->is_doubtful = fraction == 3 && whole >= 1 && whole <= 3 && text[0] != '0';
  const char *after_mark = text + whole + (number->mark != '\0');
  *(char *)mempcpy(mempcpy(number->digits + 1, text, whole), after_mark, fraction) = '\0';
  number->exponent = -(int)fraction;
  return scan_exponent(after_mark + fraction, number);
}

double dgm_number_value(const dgm_number *number, dgm_unit unit) {
  char text[sizeof number->digits + 16]; /* With no decimal mark, it reads alike in any locale. */
  snprintf(text, sizeof text, "%se%d", number->digits, number->exponent + unit.power);
  return strtod(text, NULL) * unit.factor;
}

typedef struct unit_search {
  const char *text;
  dgm_quantity quantity;
  bool any_case, is_unusual;
  int matches;
  dgm_unit unit;
} unit_search;

static void try_symbol(unit_search *search, size_t s) {
  for (size_t p = 0; p < sizeof prefix_letters; p++) { /* The last stands for no prefix. */
    const char letter[] = {prefix_letters[p], '\0'};
    char name[16];
    snprintf(name, sizeof name, "%s%s", letter, symbols[s].symbol);
    const bool exact = strcmp(name, search->text) == 0;
    if (!strchr(symbols[s].prefixes, letter[0])) {
      search->is_unusual |= exact;
    } else if (exact || (search->any_case && dgm_same_word(name, search->text))) {
      search->matches++;
      search->unit = symbols[s].unit;
      search->unit.power += letter[0] ? prefix_powers[p] : 0;
    }
  }
}

static void try_symbols(unit_search *search) {
  for (size_t s = 0; s < sizeof symbols / sizeof *symbols; s++)
    if (symbols[s].quantity == search->quantity) try_symbol(search, s);
}

/* Another letter case will do where only one unit can be meant. */
bool dgm_find_unit(const char *text, dgm_quantity quantity, dgm_unit *unit) {
  char plain[16];
  const bool micro = skip(&text, "\u00b5") || skip(&text, "\u03bc") || skip(&text, "\xb5");
  if (snprintf(plain, sizeof plain, "%s%s", micro ? "u" : "", text) >= (int)sizeof plain)
    return false;
  unit_search search = {.text = plain, .quantity = quantity};
  try_symbols(&search);
  search.any_case = search.matches == 0 && !search.is_unusual;
  if (search.any_case) try_symbols(&search);
  if (search.matches == 1) *unit = search.unit;
  return search.matches == 1;
}

dgm_status dgm_parse_unit(dgm_context *context, const char *text, dgm_quantity quantity,
                          dgm_unit *unit) {
  if (dgm_find_unit(text, quantity, unit)) return DGM_OK;
  dgm_unit unused;
  for (size_t other = 0; other < sizeof quantities / sizeof *quantities; other++)
    if (dgm_find_unit(text, (dgm_quantity)other, &unused))
      return dgm_fail(context, DGM_ERR_INPUT, "\"%s\" is the unit of %s, but this is %s; %s", text,
                      quantities[other].noun, quantities[quantity].noun,
                      quantities[quantity].remedy);
  return dgm_fail(context, DGM_ERR_INPUT, "\"%.60s\" is not a known unit for %s; %s", text,
                  quantities[quantity].noun, quantities[quantity].remedy);
}

dgm_status dgm_parse_quantity(dgm_context *context, const char *text, dgm_quantity quantity,
                              dgm_unit bare, double *value) {
  dgm_number number;
  const char *rest = dgm_scan_number(dgm_skip_blanks(text), &number);
  if (rest) rest = dgm_skip_blanks(rest);
  if (!rest || strspn(rest, "0123456789.,_+-*/") > 0)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "\"%.60s\" is not a number; write one like 2.5 or 1e-3, with no separators "
                    "or arithmetic",
                    text);
  if (number.mark == ',' && number.is_doubtful)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "the comma in \"%.60s\" may mark decimals or thousands; write a decimal "
                    "point, or no comma",
                    text);
  dgm_unit unit = bare;
  if (*rest) DGM_TRY(dgm_parse_unit(context, rest, quantity, &unit));
  *value = dgm_number_value(&number, unit);
  if (isfinite(*value)) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT, "\"%.60s\" is too large; check its exponent", text);
}

dgm_status dgm_parse_length_unit(dgm_context *context, const char *text, double *metres) {
  if (!context) return DGM_ERR_STATE;
  if (!text || !metres) return dgm_fail(context, DGM_ERR_INPUT, "`text` or `metres` is null");
  dgm_unit unit;
  DGM_TRY(dgm_parse_unit(context, text, DGM_LENGTH, &unit));
  *metres = dgm_number_value(&(dgm_number){.digits = "1"}, unit);
  return DGM_OK;
}
