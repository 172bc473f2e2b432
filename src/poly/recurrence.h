/* The recurrences for the counts of a sum, as data that a stream runs in any radix.
 *
 * A recurrence is a few series. Series 0 is the counts c. At each k in turn, each series s obeys
 *
 *     divisor(k) * s[k] = sum over its taps of multiplier(k) * (some series)[k - lag],
 *
 * where the divisor and the multipliers are linear in k. The formulas are in recurrence.c.
 */
#ifndef ND_POLY_RECURRENCE_H
#define ND_POLY_RECURRENCE_H

#include "poly/sum.h"

/* constant + slope * k */
typedef struct {
    mpz_t constant;
    mpz_t slope;
} nd_linear;

typedef struct {
    size_t target; /* the series whose equation this is in */
    size_t source;
    uint64_t lag;
    nd_linear multiplier;
} nd_tap;

/* {0} is empty. */
typedef struct {
    nd_linear *divisors; /* one for each series */
    size_t series_count;
    size_t series_capacity;
    size_t value_series; /* that which counts the quantity's event */
    nd_tap *taps;        /* by ascending target */
    size_t tap_count;
    size_t tap_capacity;
    bool failed;
} nd_recurrence;

/* The recurrence for k <= last. All series are 0 before
 * k = 0, but for an upper tail's, which is the total. c[0] has no equation. */
ndice_status nd_recurrence_of(nd_recurrence *out, const nd_sum *sum, uint64_t last,
                              ndice_quantity quantity);
void nd_recurrence_release(nd_recurrence *recurrence);

/* Upper bounds, found without building it. */
typedef struct {
    double taps;
    double divisions;       /* series whose divisor is not 1 */
    double numbers;         /* that must be remembered */
    double multiplier_bits; /* of the magnitudes in one equation, added up */
} nd_recurrence_size;

nd_recurrence_size nd_recurrence_size_of(const nd_sum *sum, uint64_t last);

#endif
