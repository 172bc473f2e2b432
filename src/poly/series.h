/* Sums of binomial terms by binary splitting.
 *
 * Neighbouring terms have a ratio p(j)/q(j) of small factors. A range of terms is held as integers
 * P, Q and T, with P/Q the ratio across it and T/Q its sum over its first term, and two ranges join
 * in four products. The factors are consecutive integers, so P on the left and Q on the right share
 * most of their small primes; Legendre's formula finds those, and they are cancelled at each join
 * but the last few. For fair dice, those keep only as many low limbs as the sum needs.
 *
 * Time O(M(L) log^2 L) and memory O(L), for a result of length L.
 */
#ifndef ND_POLY_SERIES_H
#define ND_POLY_SERIES_H

#include "base/progress.h"
#include "poly/tuning.h"

/* With `sides` m > 0, sum i is that over j < terms of
 *
 *     (-1)^j C(n, j) C(top - i - mj + order, order),
 *
 * where terms = top / m + 1 <= n, order >= m, and there are at most m sums.
 * With m = 0, the one sum is that over j < terms <= n of C(n, j) failure^(n-j) success^j. */
typedef struct {
    uint64_t n;
    uint64_t terms;
    size_t sums;
    uint64_t sides;
    uint64_t top;
    uint64_t order;
    mpz_srcptr failure;
    mpz_srcptr success;
} nd_series;

ndice_status nd_sum_series(mpz_t *sums, const nd_series *series, nd_progress *progress);

/* For sums of up to `bits` bits. */
nd_cost nd_series_cost(const nd_series *series, double bits);

#endif
