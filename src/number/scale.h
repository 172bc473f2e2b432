/* The integer part of a number times powers of two and ten: the step under every rounding. */
#ifndef ND_NUMBER_SCALE_H
#define ND_NUMBER_SCALE_H

#include "number/interval.h"

/* An end of an open interval stands for the reals just inside it. */
typedef enum {
    ND_JUST_BELOW,
    ND_EXACTLY,
    ND_JUST_ABOVE
} nd_side;

/* numerator / denominator * 2^exponent, not negative. A NULL denominator is 1. */
typedef struct {
    mpz_srcptr numerator, denominator;
    int64_t exponent;
    nd_side side;
} nd_point;

enum {
    ND_SMALL_POWERS = 64
};

/* Scratch space, and the powers of five last used. An exact power is 0 until it is needed. */
typedef struct {
    mpz_t divisor, spare;
    mpz_t small_powers[ND_SMALL_POWERS];
    mpz_t large_power;
    uint64_t large_exponent;
    nd_interval enclosed_power;
    int64_t enclosed_exponent;
    size_t enclosed_precision;
} nd_scaler;

void nd_scaler_init(nd_scaler *scaler);
void nd_scaler_clear(nd_scaler *scaler);

/* floor(point 2^twos 10^tens), and whether nothing was dropped. For a point with no denominator,
 * the cost follows the lengths of the numerator and the result, however large the exponents. */
bool nd_scale(mpz_t out, nd_scaler *scaler, const nd_point *point, int64_t twos, int64_t tens);

/* floor(log(point)) in radix 2 or 10, or one off, for a point above 0. Time O(1). */
int64_t nd_estimate_log(const nd_point *point, unsigned radix);

/* floor(log10(2^exponent)), for |exponent| < 2^20. */
int64_t nd_decade_of_power_of_two(int64_t exponent);

#endif
