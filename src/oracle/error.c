/* Bounds on got - exact, and their comparison with a tolerance. */
#include "oracle/error.h"

#include <stdlib.h>

enum {
    REPORTED_BITS = 40
};

/* The ratio is left unreduced. */
static void times_power_of_ten(mpq_t ratio, int64_t exponent)
{
    if (exponent == 0)
        return;
    mpz_ptr part = exponent < 0 ? mpq_denref(ratio) : mpq_numref(ratio);
    mpz_t power;
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, (uint64_t)llabs(exponent));
    mpz_mul(part, part, power);
    mpz_clear(power);
}

static void bound_power_of_ten(nd_floats *out, int64_t exponent, size_t precision)
{
    nd_interval power;
    nd_interval_init(&power);
    nd_interval_set_power(&power, 10, exponent, precision);
    nd_floats_init(out, precision);
    nd_floats_set_interval(out, &power);
    nd_interval_clear(&power);
}

/* For an exact ratio a/b and got = c/d, it is (cb - ad) / bd, unreduced. */
static void find_exactly(mpq_t out, const nd_error *error)
{
    const nd_real *exact = error->exact;
    mpq_set(out, error->got.value);
    times_power_of_ten(out, error->got.scale);
    mpz_mul(mpq_numref(out), mpq_numref(out), exact->denominator);
    (exact->negative ? mpz_addmul : mpz_submul)(mpq_numref(out), exact->numerator, mpq_denref(out));
    mpz_mul(mpq_denref(out), mpq_denref(out), exact->denominator);
}

static void scale_floats(nd_floats *floats, int64_t scale)
{
    const bool negative = mpfr_sgn(floats->low) < 0;
    nd_floats power;
    bound_power_of_ten(&power, scale, (size_t)mpfr_get_prec(floats->low));
    mpfr_mul(floats->low, floats->low, negative ? power.high : power.low, MPFR_RNDD);
    mpfr_mul(floats->high, floats->high, negative ? power.low : power.high, MPFR_RNDU);
    nd_floats_clear(&power);
}

/* Near the whole, (got - whole) + complement keeps the digits that got - exact would lose. */
static void bound_by_floats(nd_error *error, unsigned whole, mpz_t scratch)
{
    const nd_real *exact = error->exact;
    const nd_scaled got = error->got;
    nd_floats other;
    nd_floats_init(&other, (size_t)mpfr_get_prec(error->value.low));
    mpz_set(scratch, mpq_numref(got.value));
    if (exact->complement && got.scale == 0) {
        mpz_submul_ui(scratch, mpq_denref(got.value), whole);
        nd_floats_set_interval(&other, exact->complement);
        mpfr_mul_ui(other.low, other.low, whole, MPFR_RNDD);
        mpfr_mul_ui(other.high, other.high, whole, MPFR_RNDU);
    } else {
        nd_floats_set_real(&other, exact);
        nd_floats_negate(&other);
    }
    nd_floats_set_ratio(&error->value, scratch, mpq_denref(got.value));
    if (got.scale != 0)
        scale_floats(&error->value, got.scale);
    mpfr_add(error->value.low, error->value.low, other.low, MPFR_RNDD);
    mpfr_add(error->value.high, error->value.high, other.high, MPFR_RNDU);
    nd_floats_clear(&other);
}

static bool is_accurate(const nd_error *error)
{
    MPFR_DECL_INIT(figure, REPORTED_BITS);
    return nd_error_get(figure, error);
}

void nd_error_init(nd_error *error, nd_scaled got, const nd_real *exact, unsigned whole,
                   size_t precision)
{
    error->got = got;
    error->exact = exact;
    nd_floats_init(&error->size, precision);
    nd_floats_init(&error->value, precision);
    nd_floats_set_real(&error->size, exact);
    if (exact->negative)
        nd_floats_negate(&error->size);
    mpq_t ratio;
    mpq_init(ratio);
    if (!exact->numerator || got.scale != 0)
        bound_by_floats(error, whole, mpq_numref(ratio));
    if (exact->numerator && (got.scale == 0 || !is_accurate(error))) {
        find_exactly(ratio, error);
        nd_floats_set_ratio(&error->value, mpq_numref(ratio), mpq_denref(ratio));
    }
    mpq_clear(ratio);
}

void nd_error_clear(nd_error *error)
{
    nd_floats_clear(&error->size);
    nd_floats_clear(&error->value);
}

/* sum += numerator / denominator, with no gcd. */
static void add_ratio(mpq_t sum, const mpz_t numerator, const mpz_t denominator)
{
    mpz_mul(mpq_numref(sum), mpq_numref(sum), denominator);
    mpz_addmul(mpq_numref(sum), numerator, mpq_denref(sum));
    mpz_mul(mpq_denref(sum), mpq_denref(sum), denominator);
}

static bool is_exactly_within(const nd_error *error, const nd_tolerance *tolerance)
{
    mpq_t allowed;
    mpq_t part;
    mpq_inits(allowed, part, NULL);
    mpz_mul(mpq_numref(allowed), mpq_numref(tolerance->relative), error->exact->numerator);
    mpz_mul(mpq_denref(allowed), mpq_denref(tolerance->relative), error->exact->denominator);
    add_ratio(allowed, mpq_numref(tolerance->absolute), mpq_denref(tolerance->absolute));
    if (tolerance->has_slack) {
        mpq_set_ui(part, 1, 2);
        times_power_of_ten(part, tolerance->slack_exponent);
        add_ratio(allowed, mpq_numref(part), mpq_denref(part));
    }
    find_exactly(part, error);
    mpz_mul(mpq_numref(allowed), mpq_numref(allowed), mpq_denref(part));
    mpz_mul(mpq_numref(part), mpq_numref(part), mpq_denref(allowed));
    const bool within = mpz_cmpabs(mpq_numref(part), mpq_numref(allowed)) <= 0;
    mpq_clears(allowed, part, NULL);
    return within;
}

static bool straddles_zero(const nd_floats *floats)
{
    return mpfr_sgn(floats->low) * mpfr_sgn(floats->high) <= 0;
}

static mpfr_srcptr end_of(const nd_floats *floats, bool farther)
{
    return (mpfr_cmpabs(floats->low, floats->high) > 0) == farther ? floats->low : floats->high;
}

static void add_slack(nd_floats *allowed, int64_t exponent)
{
    nd_floats slack;
    bound_power_of_ten(&slack, exponent, (size_t)mpfr_get_prec(allowed->low));
    mpfr_div_2ui(slack.low, slack.low, 1, MPFR_RNDD);
    mpfr_div_2ui(slack.high, slack.high, 1, MPFR_RNDU);
    mpfr_add(allowed->low, allowed->low, slack.low, MPFR_RNDD);
    mpfr_add(allowed->high, allowed->high, slack.high, MPFR_RNDU);
    nd_floats_clear(&slack);
}

nd_answer nd_error_is_within(const nd_error *error, const nd_tolerance *tolerance)
{
    nd_floats allowed;
    nd_floats_init(&allowed, (size_t)mpfr_get_prec(error->size.low));
    mpfr_mul_q(allowed.low, error->size.low, tolerance->relative, MPFR_RNDD);
    mpfr_add_q(allowed.low, allowed.low, tolerance->absolute, MPFR_RNDD);
    mpfr_srcptr farther = end_of(&error->value, true);
    if (mpfr_cmpabs(farther, allowed.low) > 0) {
        mpfr_mul_q(allowed.high, error->size.high, tolerance->relative, MPFR_RNDU);
        mpfr_add_q(allowed.high, allowed.high, tolerance->absolute, MPFR_RNDU);
        if (tolerance->has_slack)
            add_slack(&allowed, tolerance->slack_exponent);
    }
    nd_answer answer = ND_UNDECIDED;
    if (mpfr_cmpabs(farther, allowed.low) <= 0)
        answer = ND_YES;
    else if (!straddles_zero(&error->value) &&
             mpfr_cmpabs(end_of(&error->value, false), allowed.high) > 0)
        answer = ND_NO;
    nd_floats_clear(&allowed);
    if (answer == ND_UNDECIDED && error->exact->numerator)
        return is_exactly_within(error, tolerance) ? ND_YES : ND_NO;
    return answer;
}

bool nd_error_get(mpfr_t out, const nd_error *error)
{
    mpfr_sub(out, error->value.high, error->value.low, MPFR_RNDU);
    mpfr_mul_2si(out, out, REPORTED_BITS, MPFR_RNDU);
    const bool accurate = mpfr_cmpabs(out, end_of(&error->value, true)) <= 0;
    mpfr_set(out, end_of(&error->value, true), MPFR_RNDN);
    return accurate;
}
