/* Rounding an exact ratio, or a real known only by its bounds, to decimal or binary digits. */
#ifndef ND_NUMBER_ROUND_H
#define ND_NUMBER_ROUND_H

#include "number/scale.h"

typedef struct {
    bool negative;
    mpz_srcptr numerator, denominator; /* the exact magnitude, reduced or not; or NULL, and then: */
    const nd_interval *bounds;
    const nd_interval *complement; /* with bounds near 1, may be those of 1 - value; or NULL */
} nd_real;

/* `magnitude` becomes a view of the numerator's limbs, and needs no clearing. */
static inline nd_real nd_real_of(mpz_t magnitude, const mpq_t value)
{
    mpz_srcptr numerator = mpq_numref(value);
    if (mpz_sgn(numerator) < 0)
        numerator =
            mpz_roinit_n(magnitude, mpz_limbs_read(numerator), (mp_size_t)mpz_size(numerator));
    return (nd_real){mpq_sgn(value) < 0, numerator, mpq_denref(value), NULL, NULL};
}

/* The magnitude significand * radix^exponent. */
typedef struct {
    mpz_t significand;
    int64_t exponent;
} nd_rounded;

/* The significands of a number of digits: least <= significand < limit. */
typedef struct {
    size_t digits;
    mpz_t least, limit;
} nd_significands;

/* Scratch space and recent powers, so that a row costs no allocation. One thread at a time. */
typedef struct {
    nd_scaler scaler;
    nd_rounded result, upper;
    nd_significands binary, decimal;
} nd_formatter;

void nd_formatter_init(nd_formatter *formatter);
void nd_formatter_clear(nd_formatter *formatter);

/* The numbers to round to: significand * radix^exponent, with the least exponent in range that
 * keeps the significand within `digits` digits. 0 digits is fixed point, at min_exponent. */
typedef struct {
    unsigned radix; /* 2 or 10 */
    size_t digits;
    int64_t min_exponent; /* INT64_MIN for none */
    int64_t max_exponent;
} nd_grid;

/* The magnitude of the rounded value, which lasts until the formatter's next use. Infinity has an
 * exponent past the grid's. NULL if two reals within the bounds round differently. */
const nd_rounded *nd_round(nd_formatter *formatter, const nd_real *value, const nd_grid *grid,
                           ndice_rounding rule);

#endif
