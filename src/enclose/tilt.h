/* Choosing a tilt. Weighting each k by e^(-rate k) moves the bulk of a sum to any k, and there its
 * counts can be found to relative accuracy.
 *
 * These are guesses in doubles. A poor one makes the bounds wider, never wrong.
 */
#ifndef ND_ENCLOSE_TILT_H
#define ND_ENCLOSE_TILT_H

#include "poly/sum.h"

typedef struct {
    double rate;
    double mean; /* of K, tilted */
    double variance;
    double log_total; /* of the tilted counts */
    double unlike;    /* the chance that two rolls of a die differ, added up over the dice */
} nd_tilt;

/* Of one factor, with all its copies. */
nd_tilt nd_tilt_factor(const nd_factor *factor, double rate);
nd_tilt nd_tilt_at(const nd_sum *sum, double rate);

/* The tilt, from `centre` on, that brings the mean down to k, or near it for k = 0. */
nd_tilt nd_tilt_down_to(const nd_sum *sum, nd_tilt centre, double k);

/* A tilt farther up or down, by Chernoff's bound from which about 2^-bits of the first one's mass
 * lies beyond its mean. If no such mass is that small, its mean is at that end of the range. */
nd_tilt nd_tilt_beyond(const nd_sum *sum, nd_tilt from, double bits, bool upward);

/* About the least k with log P(K <= k) >= log_chance, for a chance of at most a half. */
uint64_t nd_guess_quantile(const nd_sum *sum, double log_chance);

/* The time of nd_tilt_at. */
double nd_tilt_ns(const nd_sum *sum);

#endif
