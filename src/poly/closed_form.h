/* One count of like fair dice, with no table. For n dice of m sides, the ways that K = k are
 *
 *     the sum over j <= k/m of (-1)^j C(n, j) C(k - mj + n - 1, n - 1),
 *
 * and the ways that K <= k have C(k - mj + n, n) as the second binomial.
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

#endif
