/* The marked items among some that are drawn from an urn: hypergeometric, or binomial if each is
 * put back. With c[k] the ways to draw k marked ones,
 *
 *     c[k+1] fall(k+1) = c[k] rise(k),
 *
 * where both are polynomials of degree 2, or 1 if the items are put back. The ratio of the two
 * falls as k grows, so the counts are log-concave.
 */
#ifndef ND_POLY_URN_H
#define ND_POLY_URN_H

#include "base/progress.h"
#include "poly/poly.h"
#include "poly/tuning.h"

typedef struct {
    uint64_t drawn; /* at most 2^63 */
    uint64_t marked;
    uint64_t unmarked;
    mpz_srcptr success; /* if these two are set, they stand for those, and items are put back */
    mpz_srcptr failure;
} nd_urn;

/* The same urn, with the unmarked items counted. */
static inline nd_urn nd_urn_mirror(const nd_urn *urn)
{
    return (nd_urn){urn->drawn, urn->unmarked, urn->marked, urn->failure, urn->success};
}

uint64_t nd_urn_least(const nd_urn *urn);
uint64_t nd_urn_most(const nd_urn *urn);
/* The least of the likeliest. */
uint64_t nd_urn_mode(const nd_urn *urn);

/* Rough, for costs and first guesses. */
typedef struct {
    double mean;
    double deviation;
    double skew; /* the third cumulant over the second */
} nd_rough_moments;

nd_rough_moments nd_urn_moments(const nd_urn *urn);

/* For k from the least to the most. */
void nd_urn_rise(mpz_t out, const nd_urn *urn, uint64_t k);
void nd_urn_fall(mpz_t out, const nd_urn *urn, uint64_t k);

/* At least log2 of the total. */
double nd_urn_bits(const nd_urn *urn);
void nd_urn_total(mpz_t total, const nd_urn *urn);
/* Of the total, or of any one count. */
nd_cost nd_urn_term_cost(const nd_urn *urn);

/* The ways to draw first..last, which can all occur, given the total. It sums those terms or else
 * the others, by binary splitting. Time O(M(L) log L), for L the length of the product of rises. */
ndice_status nd_urn_count(mpz_t count, const nd_urn *urn, uint64_t first, uint64_t last,
                          const mpz_t total, nd_progress *progress);
nd_cost nd_urn_count_cost(const nd_urn *urn, uint64_t first, uint64_t last);

/* Every count, each from the one before. */
ndice_status nd_urn_table(nd_poly *out, const nd_urn *urn, nd_progress *progress);
nd_cost nd_urn_table_cost(double rows, double bits);

#endif
