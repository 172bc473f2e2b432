#include "oracle/error.h"

enum {
    REPORTED_BITS = 40
};

static void bound_exactly(nd_error *error, const mpq_t got)
{
    const nd_real *exact = error->exact;
    mpz_mul(error->numerator, mpq_numref(got), exact->denominator);
    (exact->negative ? mpz_addmul : mpz_submul)(error->numerator, exact->numerator,
                                                mpq_denref(got));
    mpz_mul(error->denominator, exact->denominator, mpq_denref(got));
    nd_floats_set_ratio(&error->value, error->numerator, error->denominator);
}

/* Near the whole, (got - whole) + complement keeps the digits that got - exact would lose. */
static void bound_by_floats(nd_error *error, const mpq_t got, unsigned whole)
{
    const nd_real *exact = error->exact;
    nd_floats other;
    nd_floats_init(&other, (size_t)mpfr_get_prec(error->value.low));
    mpz_set(error->numerator, mpq_numref(got));
    if (exact->complement) {
        mpz_submul_ui(error->numerator, mpq_denref(got), whole);
        nd_floats_set_interval(&other, exact->complement);
        mpfr_mul_ui(other.low, other.low, whole, MPFR_RNDD);
        mpfr_mul_ui(other.high, other.high, whole, MPFR_RNDU);
    } else {
        nd_floats_set_real(&other, exact);
        nd_floats_negate(&other);
    }
    nd_floats_set_ratio(&error->value, error->numerator, mpq_denref(got));
    mpfr_add(error->value.low, error->value.low, other.low, MPFR_RNDD);
    mpfr_add(error->value.high, error->value.high, other.high, MPFR_RNDU);
    nd_floats_clear(&other);
}

void nd_error_init(nd_error *error, const mpq_t got, const nd_real *exact, unsigned whole,
                   size_t precision)
{
    error->exact = exact;
    error->got_denominator = mpq_denref(got);
    nd_floats_init(&error->size, precision);
    nd_floats_init(&error->value, precision);
    mpz_inits(error->numerator, error->denominator, NULL);
    nd_floats_set_real(&error->size, exact);
    if (exact->negative)
        nd_floats_negate(&error->size);
    if (exact->numerator)
        bound_exactly(error, got);
    else
        bound_by_floats(error, got, whole);
}

void nd_error_clear(nd_error *error)
{
    nd_floats_clear(&error->size);
    nd_floats_clear(&error->value);
    mpz_clears(error->numerator, error->denominator, NULL);
}

/* Both sides times bd and the limits' denominators, so that no gcd is needed. */
static bool is_exactly_within(const nd_error *error, const mpq_t relative, const mpq_t absolute)
{
    mpz_t allowed;
    mpz_t part;
    mpz_inits(allowed, part, NULL);
    mpz_mul(allowed, mpq_numref(relative), mpq_denref(absolute));
    mpz_mul(allowed, allowed, error->got_denominator);
    mpz_mul(allowed, allowed, error->exact->numerator);
    mpz_mul(part, mpq_numref(absolute), mpq_denref(relative));
    mpz_addmul(allowed, part, error->denominator);
    mpz_mul(part, mpq_denref(relative), mpq_denref(absolute));
    mpz_mul(part, part, error->numerator);
    const bool within = mpz_cmpabs(part, allowed) <= 0;
    mpz_clears(allowed, part, NULL);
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

nd_answer nd_error_is_within(const nd_error *error, const mpq_t relative, const mpq_t absolute)
{
    nd_floats allowed;
    nd_floats_init(&allowed, (size_t)mpfr_get_prec(error->size.low));
    mpfr_mul_q(allowed.low, error->size.low, relative, MPFR_RNDD);
    mpfr_add_q(allowed.low, allowed.low, absolute, MPFR_RNDD);
    nd_answer answer = ND_YES;
    if (mpfr_cmpabs(end_of(&error->value, true), allowed.low) > 0) {
        mpfr_mul_q(allowed.high, error->size.high, relative, MPFR_RNDU);
        mpfr_add_q(allowed.high, allowed.high, absolute, MPFR_RNDU);
        const bool beyond = !straddles_zero(&error->value) &&
                            mpfr_cmpabs(end_of(&error->value, false), allowed.high) > 0;
        answer = beyond ? ND_NO : ND_UNDECIDED;
    }
    nd_floats_clear(&allowed);
    if (answer == ND_UNDECIDED && error->exact->numerator)
        return is_exactly_within(error, relative, absolute) ? ND_YES : ND_NO;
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
