/* An urn's tail over its first term, from a continued fraction of positive terms.
 *
 * For b bits, a tail that starts z deviations s from the mean takes O(min((b/z)^2, (b s)^(2/3)) +
 * b) steps, and never more than it has terms.
 */
#ifndef ND_ENCLOSE_URN_TAIL_H
#define ND_ENCLOSE_URN_TAIL_H

#include "number/floats.h"
#include "poly/sampling.h"

/* Whether the tail starts at the mean or beyond it. */
bool nd_is_past_mean(const nd_urn_tail *tail);

/* For such a tail, bounds with a relative width of about 2^-bits. Within nd_mpfr_widen. */
ndice_status nd_bound_tail_ratio(nd_floats *out, const nd_urn_tail *tail, size_t bits,
                                 nd_progress *progress);

/* For a tail before the mean, that of its complement. */
double nd_tail_ratio_ns(const nd_urn_tail *tail, size_t bits);

#endif
