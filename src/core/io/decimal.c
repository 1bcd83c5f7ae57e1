/* printf would spend as long on a few probes as a GPU does on their step. Seventeen digits identify
 * a double with 5e-18 of its value to spare, and scaling in long double errs by under 3e-19. */
#include "core/io/decimal.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_10_EXP >= 340, "long double is too narrow");

enum { DIGITS = 17, STRIDE = 20, LOWEST_POWER = -300 };

static long double power_of_ten(int power) {
  static const long double coarse[] = {
      1e-300L, 1e-280L, 1e-260L, 1e-240L, 1e-220L, 1e-200L, 1e-180L, 1e-160L, 1e-140L,
      1e-120L, 1e-100L, 1e-80L,  1e-60L,  1e-40L,  1e-20L,  1e0L,    1e20L,   1e40L,
      1e60L,   1e80L,   1e100L,  1e120L,  1e140L,  1e160L,  1e180L,  1e200L,  1e220L,
      1e240L,  1e260L,  1e280L,  1e300L,  1e320L,  1e340L};
  static const double fine[STRIDE] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
  return coarse[(power - LOWEST_POWER) / STRIDE] * fine[(power - LOWEST_POWER) % STRIDE];
}

static int64_t leading_digits(double magnitude, int exponent) {
  return llrintl(magnitude * power_of_ten(DIGITS - 1 - exponent));
}

static char *put_digits(char *text, uint32_t value, int count) {
  for (int i = count - 1; i >= 0; i--, value /= 10) text[i] = (char)('0' + value % 10);
  return text + count;
}

char *dgm_put_decimal(char *text, double value) {
  if (value < 0) *text++ = '-';
  if (value == 0) return put_digits(text, 0, 1);
  if (!isfinite(value)) return mempcpy(text, isnan(value) ? "nan" : "inf", 3);

  int exponent = (int)floor(ilogb(value) * 0.30102999566398120); /* Right, or one too low. */
  int64_t digits = leading_digits(fabs(value), exponent);
  if (digits >= 100000000000000000) digits = leading_digits(fabs(value), ++exponent);

  text = put_digits(text, (uint32_t)(digits / 10000000000000000), 1);
  *text++ = '.';
  text = put_digits(text, (uint32_t)(digits / 100000000 % 100000000), 8);
  text = put_digits(text, (uint32_t)(digits % 100000000), 8);
  while (text[-1] == '0' && text[-2] != '.') text--;
  *text++ = 'e';
  *text++ = exponent < 0 ? '-' : '+';
  const uint32_t size = (uint32_t)(exponent < 0 ? -exponent : exponent);
  return put_digits(text, size, size < 100 ? 2 : 3);
}
