/* The counts of a roll modulo m, as a polynomial modulo t^m - 1. Its outcomes lie in 0..m-1. */
#ifndef ND_POLY_CYCLIC_H
#define ND_POLY_CYCLIC_H

#include "base/progress.h"
#include "poly/sum.h"

typedef struct {
    int64_t m;
    uint64_t
        modulus; /* if not 0, counts are only congruent to the true ones, but 0 only if those are */
} nd_cyclic_ring;

/* For 1 <= m <= 2^62, by repeated squaring. Time that of a few products of m counts. */
ndice_status nd_cyclic_sum(nd_poly *out, const nd_sum *sum, nd_cyclic_ring ring,
                           nd_progress *progress);

/* Upper bounds on such a job. */
typedef struct {
    nd_extent result;
    double dice;
    double kinds;
    double faces; /* of the kinds together, each modulo m */
} nd_cyclic_size;

nd_cyclic_size nd_cyclic_size_of(const nd_sum *sum, int64_t m);
nd_cost nd_cyclic_sum_cost(nd_cyclic_size size);

/* In place. */
ndice_status nd_cyclic_fold(nd_poly *poly, int64_t m, nd_progress *progress);

/* Weights for one die that explodes without end: stopping / (total - exploding), times some number.
 * Both parts are folded. Time O(m^2 faces) steps on counts of m times the total's bits, or O(m) for
 * one exploding face. */
ndice_status nd_cyclic_explosion(nd_poly *out, const nd_poly *stopping, const nd_poly *exploding,
                                 const mpz_t total, int64_t m, nd_progress *progress);

/* The number of remainders that the exploding faces add up to. */
int64_t nd_cyclic_period(const nd_poly *exploding, int64_t m);

/* `stopping` has the bits of the total, and its span is m. */
nd_cost nd_cyclic_explosion_cost(nd_extent stopping, double exploding_faces, double period);

#endif
