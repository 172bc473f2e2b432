/* Complex balls: a midpoint, and a radius within which the true value is proved to lie.
 *
 * Each operation adds to the radius what its operands' radii can do, and its own rounding, so a
 * result is right whatever the precision. All need MPFR's range widened, and `out` may be an
 * operand.
 */
#ifndef ND_ENCLOSE_BALL_H
#define ND_ENCLOSE_BALL_H

#include "number/floats.h"

/* Of radii and other upper bounds, which are always rounded up. */
#define ND_RADIUS_BITS 62

typedef struct {
    mpfr_t real;
    mpfr_t imaginary;
    mpfr_t radius;
} nd_ball;

/* The new ball is exactly 0. */
void nd_ball_init(nd_ball *ball, size_t precision);
void nd_ball_init_like(nd_ball *ball, const nd_ball *other);
void nd_ball_clear(nd_ball *ball);

void nd_ball_set(nd_ball *out, const nd_ball *value);
void nd_ball_set_integer(nd_ball *out, const mpz_t value);
void nd_ball_set_one(nd_ball *out);
/* e^(rate * count) */
void nd_ball_set_exp(nd_ball *out, double rate, uint64_t count);
/* e^(2 pi i turn / order), for turn < order. */
void nd_ball_set_root(nd_ball *out, uint64_t turn, uint64_t order);

void nd_ball_add(nd_ball *out, const nd_ball *a, const nd_ball *b);
void nd_ball_multiply(nd_ball *out, const nd_ball *a, const nd_ball *b);
void nd_ball_power(nd_ball *out, const nd_ball *base, uint64_t exponent);
/* 1 + z + ... + z^(terms - 1), for terms >= 1, with no division. */
void nd_ball_geometric(nd_ball *out, const nd_ball *z, uint64_t terms);

/* At least the modulus, and at most the real part, to the precision of `out`. */
void nd_ball_upper(mpfr_t out, const nd_ball *ball);
void nd_ball_lower(mpfr_t out, const nd_ball *ball);

/* For a ball about a positive real. */
void nd_ball_to_interval(nd_interval *out, const nd_ball *ball);

#endif
