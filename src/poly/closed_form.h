/* Counts with no table. For n fair dice of m sides, the ways that K = k are
 *
 *     the sum over j <= k/m of (-1)^j C(n, j) C(k - mj + n - 1, n - 1),
 *
 * and the ways that K <= k have C(k - mj + n, n) as the second binomial. That, and the tail of
 * two-faced dice, go by binary splitting. Short sums, and unlike dice, go term by term.
 */
#ifndef ND_POLY_CLOSED_FORM_H
#define ND_POLY_CLOSED_FORM_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

/* The ways that first <= K <= last. */
ndice_status nd_closed_form(mpz_t count, const nd_sum *sum, uint64_t first, uint64_t last,
                            nd_progress *progress);

/* ND_IMPOSSIBLE for a sum that has no closed form. */
nd_cost nd_closed_form_cost(const nd_sum *sum, uint64_t first, uint64_t last);

/* What starts a recurrence in mid-table. */
typedef struct {
    uint64_t first; /* at least 1 */
    size_t length;  /* at least a die's width; first + length <= degree */
    bool cumulative;
} nd_seed_spec;

/* The counts from `first` on; and if cumulative, the ways that K < first. */
ndice_status nd_closed_form_seeds(mpz_t *counts, mpz_t below, const nd_sum *sum, nd_seed_spec spec,
                                  nd_progress *progress);

/* ND_IMPOSSIBLE unless the dice are alike, and fair or two-faced. */
nd_cost nd_closed_form_seeds_cost(const nd_sum *sum, nd_seed_spec spec);

#endif
