/* The values of one polynomial with positive coefficients at several points of a circle, in machine
 * words: about a hundred times quicker than balls, and the same bits on every processor.
 *
 * Lane 0 is the value at the circle's radius, which no other lane exceeds in modulus. So the lanes
 * share its exponent, and their errors are bounded in proportion to it: each is at most
 * (1 + 2^-120)^roundings - 1 times its true value. docs/algorithms.md has the proof.
 *
 * `out` may be an operand, and operands have the same number of lanes.
 */
#ifndef ND_ENCLOSE_BATCH_H
#define ND_ENCLOSE_BATCH_H

#include "base/integers.h"
#include "enclose/ball.h"

enum {
    ND_LANES = 32,
    ND_BATCH_BITS = 124, /* lane 0 has exactly so many */
    ND_POINT_BITS = 144  /* of a ball that is to become a lane */
};

typedef struct {
    nd_int128 real, imaginary;
} nd_lane;

typedef struct {
    size_t count;
    int64_t exponent;
    uint64_t roundings;
    nd_lane lanes[ND_LANES];
} nd_batch;

/* Starts a batch of points with the radius alone, and adds a point of that circle to it. Each ball
 * is within 2^-130 of the radius of its point. These need MPFR's range widened. */
void nd_batch_start(nd_batch *points, const nd_ball *radius);
void nd_batch_append(nd_batch *points, const nd_ball *point);
void nd_batch_get(nd_ball *out, const nd_batch *batch, size_t lane);

void nd_batch_set(nd_batch *out, const nd_batch *from);
void nd_batch_set_one(nd_batch *out, size_t count);

void nd_batch_add(nd_batch *out, const nd_batch *a, const nd_batch *b);
void nd_batch_multiply(nd_batch *out, const nd_batch *a, const nd_batch *b);
void nd_batch_add_integer(nd_batch *out, const nd_batch *a, const mpz_t positive);
void nd_batch_multiply_integer(nd_batch *out, const nd_batch *a, const mpz_t positive);

/* Adds weight * (1 - |lane / lane 0|^2) to each lane's sum. Returns a bound on the error of what it
 * added, apart from a relative 2^-48. */
double nd_batch_add_losses(double *sums, const nd_batch *batch, double weight);

#endif
