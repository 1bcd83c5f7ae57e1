/* Doubles as text that reads back exactly, in any locale. */
#ifndef DGM_IO_DECIMAL_H
#define DGM_IO_DECIMAL_H

enum { DGM_DECIMAL_BYTES = 25 }; /* -1.2345678901234567e-123, and one more character. */

/* Writes up to 17 digits with an exponent, or 0, inf, -inf or nan. Returns the end of the text,
 * which it does not terminate. */
char *dgm_put_decimal(char *text, double value);

#endif
