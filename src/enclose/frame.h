/* Proved bounds on the chance that s - length < K <= s, for the s of one stretch at or below the
 * mean.
 *
 * With t = e^-rate and w = e^(2 pi i / N), the ways times t^s are
 *
 *     (1/N) * the sum over j of F(t w^j) (1 + t w^j + ... + (t w^j)^(L-1)) w^(-js),
 *
 * but for the tilted mass outside a core of at most N outcomes, and for the terms left out. Both
 * are bounded. As s moves, each term is a wave, which one product in fixed point carries to the
 * next s. docs/algorithms.md proves the bounds.
 */
#ifndef ND_ENCLOSE_FRAME_H
#define ND_ENCLOSE_FRAME_H

#include "enclose/spectrum.h"

#define ND_WHOLE_TAIL UINT64_MAX

typedef struct {
    const nd_sum *sum;
    nd_tilt centre; /* at the rate 0 */
    uint64_t s;
    uint64_t length; /* or ND_WHOLE_TAIL */
    size_t precision;
    int direction; /* in which later s will lie: 1, -1, or 0 if there will be none */
} nd_frame_spec;

typedef struct nd_frame nd_frame;

/* NDICE_ERROR_LIMIT, with no message, if the sum is too lumpy: its spectrum has too many peaks.
 * These need MPFR's range widened. */
ndice_status nd_frame_new(nd_frame **out, nd_frame_spec spec, nd_progress *progress);
void nd_frame_free(nd_frame *frame);

bool nd_frame_serves(const nd_frame *frame, nd_frame_spec spec);

/* Time O(precision) products for the next s in the frame's direction. */
void nd_frame_bounds(nd_interval *out, nd_frame *frame, uint64_t s);

/* The most terms that a frame keeps. */
#define ND_MAX_WAVES (1 << 17)

/* How a frame is to be worked out. */
typedef struct {
    bool in_words;
    size_t row_bits; /* the tilted chances at its ends are so many bits below those in its middle */
    double tail_bits; /* the tilted mass outside its core is so many bits below the total */
    size_t wave_bits;
} nd_frame_plan;

nd_frame_plan nd_plan_frame(const nd_sum *sum, size_t precision, bool for_table);

/* The time of a frame, apart from its spectrum. */
double nd_frame_setup_ns(const nd_sum *sum, double waves);

#endif
