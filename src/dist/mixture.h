/* One roll selects which other roll is made. The result counts as one die, in lowest terms. */
#ifndef ND_DIST_MIXTURE_H
#define ND_DIST_MIXTURE_H

#include "dist/bound.h"
#include "poly/tally.h"

typedef struct {
    nd_evaluator *evaluator;
    nd_tally tally;
    mpz_t denominator; /* the lcm of the branches' totals so far */
    mpz_t factor;
    mpz_t lost; /* the weight that has been thrown out, times the denominator */
    double weight_bits;
    double bytes;
    int64_t unknown_from;
} nd_mixture;

void nd_mixture_init(nd_mixture *mixture, nd_evaluator *evaluator);

/* Works a branch out under the present bindings, and adds it with that weight, unless that is 0. */
ndice_status nd_mixture_add(nd_mixture *mixture, const nd_vertex *branch, const mpz_t weight);

/* Releases it, whatever the status so far. The weights are shares of `total`. */
ndice_status nd_mixture_finish(ndice_dist *out, nd_mixture *mixture, const mpz_t total,
                               ndice_status status);

/* For `branches` of them, each within the one bound, whose cost is already for them all. */
nd_bound nd_bound_mixture(const nd_bound *selector, const nd_bound *branch, double branches,
                          const nd_estimator *estimator);

#endif
