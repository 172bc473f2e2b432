/* The generating function F(z), the sum of c[k] z^k; and the bounds that follow from its
 * values on the real line. The sum has no scale, and MPFR's range is widened. */
#ifndef ND_ENCLOSE_GENERATING_H
#define ND_ENCLOSE_GENERATING_H

#include "enclose/ball.h"
#include "enclose/tilt.h"
#include "poly/support.h"

/* F(z), where `out` is not z. */
void nd_sum_at(nd_ball *out, const nd_sum *sum, const nd_ball *z);

/* F(e^-rate), the total of the tilted counts; in words, to a batch's accuracy at best. */
void nd_tilted_total(nd_ball *out, const nd_sum *sum, double rate, bool in_words);

/* Returns the k, going up or down from the tilt's mean, beyond which the tilted counts add up to
 * about 2^-bits of their total; and adds to `mass` a proved bound on that sum. */
uint64_t nd_bound_tail(mpfr_t mass, const nd_sum *sum, nd_tilt tilt, double bits, bool upward);

#endif
