/* The moments or the cumulants of a roll, up to some order: the derivatives at 0 of E e^(tX), or of
 * its logarithm. Each function takes O(order^2) rational operations unless it says otherwise. */
#ifndef ND_PUSH_SERIES_H
#define ND_PUSH_SERIES_H

#include "poly/poly.h"

typedef struct {
    size_t order;
    mpq_t *of; /* [0..order] */
} nd_series;

/* All zeros. It must be cleared even after a failure, and so may {0}. */
ndice_status nd_series_init(nd_series *series, size_t order);
void nd_series_clear(nd_series *series);

/* The operands of each of these have the same order, and are distinct. */

/* out[r] = the sum of weight * face^r over the faces of the die that lie in low..high. */
ndice_status nd_series_of_die(nd_series *out, const nd_die *die, int64_t low, int64_t high);

/* out[r] = the sum of count * outcome^r over the first rows. */
void nd_series_of_rows(nd_series *out, const nd_poly *table, size_t rows);

/* From weighted sums of powers to moments, by dividing each by the one of order 0. */
void nd_series_normalise(nd_series *sums);

void nd_cumulants_from_moments(nd_series *out, const nd_series *moments);
void nd_moments_from_cumulants(nd_series *out, const nd_series *cumulants);

/* out[r] += weight * ratio^r * from[r]. */
void nd_series_add(nd_series *out, const nd_series *from, const mpq_t weight, const mpz_t ratio);

/* The moments of a die that explodes endlessly, from the sums of powers of its faces that stop and
 * of those that explode. */
void nd_moments_of_explosion(nd_series *out, const nd_series *stopping, const nd_series *exploding);

/* E f(X), for the polynomial f with f(first + j) = values[j], where j runs up to the order of
 * the moments of X. The values are spoilt. */
ndice_status nd_mean_of_polynomial(mpq_t mean, nd_series *values, int64_t first,
                                   const nd_series *moments);

#endif
