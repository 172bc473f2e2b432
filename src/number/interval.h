/* Proved bounds on a positive real, in binary floating point of any precision. */
#ifndef ND_NUMBER_INTERVAL_H
#define ND_NUMBER_INTERVAL_H

#include "ndice.h"

/* The real lies strictly between low 2^exponent and high 2^exponent, where 0 <= low < high. The
 * exponent, of operands and of results, stays within +-2^62. */
typedef struct {
    mpz_t low, high;
    int64_t exponent;
} nd_interval;

/* The new interval is (0, 1). */
void nd_interval_init(nd_interval *interval);
void nd_interval_clear(nd_interval *interval);
void nd_interval_set(nd_interval *out, const nd_interval *from);

/* For a real known to be below 1. */
void nd_interval_cap_at_one(nd_interval *interval);

/* Each of these rounds outward to about `precision` bits, and `out` may be an operand. */

/* Reads only the leading limbs. Time O(precision). */
void nd_interval_set_integer(nd_interval *out, const mpz_t positive, size_t precision);

/* base^exponent for base >= 1. Time O(M(precision) log |exponent|). */
void nd_interval_set_power(nd_interval *out, uint64_t base, int64_t exponent, size_t precision);

void nd_interval_multiply(nd_interval *out, const nd_interval *a, const nd_interval *b,
                          size_t precision);

void nd_interval_add(nd_interval *out, const nd_interval *a, const nd_interval *b,
                     size_t precision);

/* 1 - a, for a below 1, to `precision` bits after the point. */
void nd_interval_complement(nd_interval *out, const nd_interval *a, size_t precision);

/* For b->low > 0. */
void nd_interval_divide(nd_interval *out, const nd_interval *a, const nd_interval *b,
                        size_t precision);

#endif
