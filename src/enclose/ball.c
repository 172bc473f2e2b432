#include "enclose/ball.h"

static mpfr_prec_t precision_of(const nd_ball *ball)
{
    return mpfr_get_prec(ball->real);
}

void nd_ball_init(nd_ball *ball, size_t precision)
{
    mpfr_inits2((mpfr_prec_t)precision, ball->real, ball->imaginary, (mpfr_ptr)NULL);
    mpfr_init2(ball->radius, ND_RADIUS_BITS);
    mpfr_set_zero(ball->real, 1);
    mpfr_set_zero(ball->imaginary, 1);
    mpfr_set_zero(ball->radius, 1);
}

void nd_ball_init_like(nd_ball *ball, const nd_ball *other)
{
    nd_ball_init(ball, (size_t)precision_of(other));
}

void nd_ball_clear(nd_ball *ball)
{
    mpfr_clears(ball->real, ball->imaginary, ball->radius, (mpfr_ptr)NULL);
}

/* At least the midpoint's modulus. */
static void midpoint_upper(mpfr_t out, const nd_ball *ball)
{
    mpfr_fmma(out, ball->real, ball->real, ball->imaginary, ball->imaginary, MPFR_RNDU);
    mpfr_sqrt(out, out, MPFR_RNDU);
}

/* Each part was rounded once to nearest, so it is off by at most 2^-precision of itself. */
static void add_rounding(nd_ball *ball)
{
    MPFR_DECL_INIT(part, ND_RADIUS_BITS);
    const mpfr_srcptr parts[] = {ball->real, ball->imaginary};
    for (size_t i = 0; i < 2; i++) {
        mpfr_abs(part, parts[i], MPFR_RNDU);
        mpfr_mul_2si(part, part, -precision_of(ball), MPFR_RNDU);
        mpfr_add(ball->radius, ball->radius, part, MPFR_RNDU);
    }
}

void nd_ball_set(nd_ball *out, const nd_ball *value)
{
    mpfr_set(out->real, value->real, MPFR_RNDN);
    mpfr_set(out->imaginary, value->imaginary, MPFR_RNDN);
    mpfr_set(out->radius, value->radius, MPFR_RNDU);
    if (precision_of(out) < precision_of(value))
        add_rounding(out);
}

/* Completes a ball whose real part was just rounded. */
static void finish_real(nd_ball *out)
{
    mpfr_set_zero(out->imaginary, 1);
    mpfr_set_zero(out->radius, 1);
    add_rounding(out);
}

void nd_ball_set_integer(nd_ball *out, const mpz_t value)
{
    mpfr_set_z(out->real, value, MPFR_RNDN);
    finish_real(out);
}

void nd_ball_set_one(nd_ball *out)
{
    mpfr_set_ui(out->real, 1, MPFR_RNDN);
    finish_real(out);
}

void nd_ball_set_exp(nd_ball *out, double rate, uint64_t count)
{
    MPFR_DECL_INIT(exponent, 128); /* which holds the product exactly */
    mpfr_set_d(exponent, rate, MPFR_RNDN);
    mpfr_mul_ui(exponent, exponent, count, MPFR_RNDN);
    mpfr_exp(out->real, exponent, MPFR_RNDN);
    finish_real(out);
}

/* The angle is below 8 and is rounded three times, so it is off by less than 2^(5 - precision). The
 * point moves no farther than its angle. */
void nd_ball_set_root(nd_ball *out, uint64_t turn, uint64_t order)
{
    mpfr_t angle;
    mpfr_init2(angle, precision_of(out));
    mpfr_const_pi(angle, MPFR_RNDN);
    mpfr_mul_ui(angle, angle, 2 * turn, MPFR_RNDN);
    mpfr_div_ui(angle, angle, order, MPFR_RNDN);
    mpfr_sin_cos(out->imaginary, out->real, angle, MPFR_RNDN);
    mpfr_set_ui_2exp(out->radius, 1, 5 - precision_of(out), MPFR_RNDU);
    add_rounding(out);
    mpfr_clear(angle);
}

void nd_ball_add(nd_ball *out, const nd_ball *a, const nd_ball *b)
{
    mpfr_add(out->real, a->real, b->real, MPFR_RNDN);
    mpfr_add(out->imaginary, a->imaginary, b->imaginary, MPFR_RNDN);
    mpfr_add(out->radius, a->radius, b->radius, MPFR_RNDU);
    add_rounding(out);
}

/* The radius is (|a| + ra) rb + |b| ra. */
void nd_ball_multiply(nd_ball *out, const nd_ball *a, const nd_ball *b)
{
    MPFR_DECL_INIT(from_b, ND_RADIUS_BITS);
    MPFR_DECL_INIT(from_a, ND_RADIUS_BITS);
    nd_ball_upper(from_b, a);
    mpfr_mul(from_b, from_b, b->radius, MPFR_RNDU);
    midpoint_upper(from_a, b);
    mpfr_mul(from_a, from_a, a->radius, MPFR_RNDU);
    mpfr_add(out->radius, from_a, from_b, MPFR_RNDU);

    mpfr_t real;
    mpfr_init2(real, precision_of(out));
    mpfr_fmms(real, a->real, b->real, a->imaginary, b->imaginary, MPFR_RNDN);
    mpfr_fmma(out->imaginary, a->real, b->imaginary, a->imaginary, b->real, MPFR_RNDN);
    mpfr_swap(out->real, real);
    mpfr_clear(real);
    add_rounding(out);
}

void nd_ball_power(nd_ball *out, const nd_ball *base, uint64_t exponent)
{
    if (exponent == 0) {
        nd_ball_set_one(out);
        return;
    }
    nd_ball power;
    nd_ball_init_like(&power, out);
    nd_ball_set(&power, base);
    for (int bit = 62 - __builtin_clzl(exponent); bit >= 0; bit--) {
        nd_ball_multiply(&power, &power, &power);
        if ((exponent >> bit & 1) != 0)
            nd_ball_multiply(&power, &power, base);
    }
    nd_ball_set(out, &power);
    nd_ball_clear(&power);
}

void nd_ball_geometric(nd_ball *out, const nd_ball *z, uint64_t terms)
{
    nd_ball sum, power, later;
    nd_ball_init_like(&sum, out);
    nd_ball_init_like(&power, out);
    nd_ball_init_like(&later, out);
    nd_ball_set_one(&sum);
    nd_ball_set(&power, z);
    for (int bit = 62 - __builtin_clzl(terms); bit >= 0; bit--) {
        nd_ball_multiply(&later, &sum, &power);
        nd_ball_add(&sum, &sum, &later);
        nd_ball_multiply(&power, &power, &power);
        if ((terms >> bit & 1) != 0) {
            nd_ball_add(&sum, &sum, &power);
            nd_ball_multiply(&power, &power, z);
        }
    }
    nd_ball_set(out, &sum);
    nd_ball_clear(&sum);
    nd_ball_clear(&power);
    nd_ball_clear(&later);
}

void nd_ball_upper(mpfr_t out, const nd_ball *ball)
{
    midpoint_upper(out, ball);
    mpfr_add(out, out, ball->radius, MPFR_RNDU);
}

void nd_ball_lower(mpfr_t out, const nd_ball *ball)
{
    mpfr_sub(out, ball->real, ball->radius, MPFR_RNDD);
}

void nd_ball_to_interval(nd_interval *out, const nd_ball *ball)
{
    nd_floats floats;
    nd_floats_init(&floats, (size_t)precision_of(ball));
    nd_ball_lower(floats.low, ball);
    nd_ball_upper(floats.high, ball);
    nd_interval_set_floats(out, &floats);
    nd_floats_clear(&floats);
}
