/* A whole distribution. */
#ifndef ND_DIST_DIST_H
#define ND_DIST_DIST_H

#include "poly/sum.h"

struct ndice_dist {
    nd_poly rows;
    mpz_t total;
    mpz_t primes; /* every prime of the total divides it */
};

/* No rows, and a total of 1. */
void nd_dist_init(ndice_dist *dist);
void nd_dist_clear(ndice_dist *dist);

/* Completes a distribution whose rows are the sum's table by k. */
void nd_dist_adopt_sum(ndice_dist *dist, const nd_sum *sum);

#endif
