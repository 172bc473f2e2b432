#include "number/floats.h"

void nd_floats_init(nd_floats *floats, size_t precision)
{
    mpfr_inits2((mpfr_prec_t)precision, floats->low, floats->high, (mpfr_ptr)NULL);
}

void nd_floats_clear(nd_floats *floats)
{
    mpfr_clears(floats->low, floats->high, (mpfr_ptr)NULL);
}

void nd_floats_negate(nd_floats *floats)
{
    mpfr_swap(floats->low, floats->high);
    mpfr_neg(floats->low, floats->low, MPFR_RNDD);
    mpfr_neg(floats->high, floats->high, MPFR_RNDU);
}

void nd_floats_set_ratio(nd_floats *out, const mpz_t numerator, const mpz_t denominator)
{
    const bool negative = mpz_sgn(numerator) < 0;
    mpfr_t divisor;
    mpfr_init2(divisor, mpfr_get_prec(out->low));
    mpfr_set_z(divisor, denominator, negative ? MPFR_RNDD : MPFR_RNDU);
    mpfr_set_z(out->low, numerator, MPFR_RNDD);
    mpfr_div(out->low, out->low, divisor, MPFR_RNDD);
    mpfr_set_z(divisor, denominator, negative ? MPFR_RNDU : MPFR_RNDD);
    mpfr_set_z(out->high, numerator, MPFR_RNDU);
    mpfr_div(out->high, out->high, divisor, MPFR_RNDU);
    mpfr_clear(divisor);
}

void nd_floats_set_interval(nd_floats *out, const nd_interval *bounds)
{
    mpfr_set_z_2exp(out->low, bounds->low, bounds->exponent, MPFR_RNDD);
    mpfr_set_z_2exp(out->high, bounds->high, bounds->exponent, MPFR_RNDU);
}

void nd_floats_set_real(nd_floats *out, const nd_real *value)
{
    if (value->numerator)
        nd_floats_set_ratio(out, value->numerator, value->denominator);
    else
        nd_floats_set_interval(out, value->bounds);
    if (value->negative)
        nd_floats_negate(out);
}

void nd_interval_set_floats(nd_interval *out, nd_floats *floats)
{
    out->exponent = mpfr_get_exp(floats->high) - mpfr_get_prec(floats->high);
    mpfr_mul_2si(floats->low, floats->low, -out->exponent, MPFR_RNDD);
    mpfr_mul_2si(floats->high, floats->high, -out->exponent, MPFR_RNDU);
    mpfr_get_z(out->high, floats->high, MPFR_RNDU);
    mpz_add_ui(out->high, out->high, 1);
    mpz_set_ui(out->low, 0);
    if (mpfr_cmp_ui(floats->low, 1) > 0) {
        mpfr_get_z(out->low, floats->low, MPFR_RNDD);
        mpz_sub_ui(out->low, out->low, 1);
    }
}
