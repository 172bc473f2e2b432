/* The text of a rounded column by slow routes that share nothing with the library: rational
 * arithmetic for decimals, MPFR for binary, and the C library for reading back. */
#ifndef TESTS_REFERENCE_SPELLING_H
#define TESTS_REFERENCE_SPELLING_H

#include "ndice.h"

/* The value rounded to binary32 if `is_narrow`, and else to binary64. */
double reference_binary(const mpq_t value, bool is_narrow, ndice_rounding rule);

/* For any column but count and total. Release the text with free. */
char *reference_text(const mpq_t value, ndice_column column, size_t digits, ndice_rounding rule);

/* As gmp_printf writes it. Release the text with free. */
char *reference_print(const char *format, ...);

/* value *= base^exponent */
void reference_scale(mpq_t value, unsigned long base, long exponent);

#endif
