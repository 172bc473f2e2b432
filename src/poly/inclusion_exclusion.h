/* One count of a few dice of any width, term by term.
 *
 * A die is a numerator over 1 - t, with a term where each run of faces starts or ends. For N dice,
 * each term a t^e of the product of the numerators gives a C(k - e + N - 1, N - 1) ways that K = k,
 * and a C(k - e + N, N) ways that K <= k. Time is one binomial for each term, whatever the widths.
 */
#ifndef ND_POLY_INCLUSION_EXCLUSION_H
#define ND_POLY_INCLUSION_EXCLUSION_H

#include "base/progress.h"
#include "poly/sum.h"
#include "poly/tuning.h"

/* The ways that K = k, or that K <= k, without the sum's scale. */
ndice_status nd_include_exclude(mpz_t count, const nd_sum *sum, uint64_t k, bool cumulative,
                                nd_progress *progress);

/* ND_IMPOSSIBLE if unlike dice or uneven weights make too many terms. */
nd_cost nd_include_exclude_cost(const nd_sum *sum, uint64_t k);

#endif
