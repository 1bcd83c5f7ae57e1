/* Numbers and units as people type them. The locale plays no part. */
#ifndef DGM_CASE_QUANTITY_H
#define DGM_CASE_QUANTITY_H

#include "core/base/context.h"

typedef enum dgm_quantity {
  DGM_PURE_NUMBER,
  DGM_LENGTH,
  DGM_ANGLE, /* In degrees. */
  DGM_TIME,
  DGM_FREQUENCY,
  DGM_CONDUCTIVITY,
  DGM_FIELD_STRENGTH,
  DGM_RESISTANCE,
  DGM_CURRENT_MOMENT,
  DGM_CURRENT,
  DGM_SHEET_CURRENT,
  DGM_SPEED,
} dgm_quantity;

/* factor * 10^power SI units. The power joins a number's exponent, so 2.4 GHz is exactly 2.4e9. */
typedef struct dgm_unit {
  double factor;
  int power;
} dgm_unit;

#define DGM_SI_UNIT ((dgm_unit){.factor = 1})

typedef struct dgm_number {
  char digits[128]; /* With the sign, without the mark. */
  int exponent;
  char mark;        /* The decimal point or comma, or 0. */
  bool is_doubtful; /* As in 1,234, the mark may separate thousands. */
} dgm_number;

/* Skips spaces and tabs, and the no-break spaces of text copied from a page. */
const char *dgm_skip_blanks(const char *text);

/* The end of the number that `text` starts with, or NULL. Fortran's exponents count. */
const char *dgm_scan_number(const char *text, dgm_number *number);

/* In SI units; infinite if too large. */
double dgm_number_value(const dgm_number *number, dgm_unit unit);

bool dgm_find_unit(const char *text, dgm_quantity quantity, dgm_unit *unit);

/* The same, with a message that lists the units that would do. */
dgm_status dgm_parse_unit(dgm_context *context, const char *text, dgm_quantity quantity,
                          dgm_unit *unit);

/* A finite number and an optional unit, in place of which `bare` holds. */
dgm_status dgm_parse_quantity(dgm_context *context, const char *text, dgm_quantity quantity,
                              dgm_unit bare, double *value);

#endif
