#include "number/logarithm.h"

#include "base/integers.h"
#include "number/floats.h"

/* Sets the floats to the value, or where that is near 1 to value - 1, and says which. Near 1 the
 * logarithm's digits lie beyond any fixed precision of the value itself. */
static bool set_argument(nd_floats *floats, const nd_real *value)
{
    if (!value->numerator && value->complement) {
        nd_floats_set_interval(floats, value->complement);
        nd_floats_negate(floats);
        if (mpfr_cmp_d(floats->low, -0.5) > 0)
            return true;
    }
    nd_floats_set_real(floats, value);
    if (!value->numerator || mpfr_cmp_d(floats->low, 0.5) < 0 || mpfr_cmp_ui(floats->high, 2) > 0)
        return false;
    mpz_t excess;
    mpz_init(excess);
    mpz_sub(excess, value->numerator, value->denominator);
    nd_floats_set_ratio(floats, excess, value->denominator);
    mpz_clear(excess);
    return true;
}

/* False if the bounds are too wide to give even the sign. */
static bool bound_log(nd_interval *magnitude, bool *negative, const nd_real *value,
                      size_t precision)
{
    const nd_mpfr_state state = nd_mpfr_widen();
    nd_floats floats;
    nd_floats_init(&floats, precision);
    const bool near_one = set_argument(&floats, value);
    (near_one ? mpfr_log1p : mpfr_log)(floats.low, floats.low, MPFR_RNDD);
    (near_one ? mpfr_log1p : mpfr_log)(floats.high, floats.high, MPFR_RNDU);
    const bool bounded = mpfr_regular_p(floats.low) && mpfr_regular_p(floats.high) &&
                         mpfr_sgn(floats.low) == mpfr_sgn(floats.high);
    if (bounded) {
        *negative = mpfr_sgn(floats.low) < 0;
        if (*negative)
            nd_floats_negate(&floats);
        nd_interval_set_floats(magnitude, &floats);
    }
    nd_floats_clear(&floats);
    nd_mpfr_restore(state);
    return bounded;
}

bool nd_settle_log(const nd_real *value, size_t precision, nd_log_fn ask, void *question)
{
    if (value->numerator && mpz_cmp(value->numerator, value->denominator) == 0) {
        const mp_limb_t limb = 0;
        mpz_t zero;
        return ask(&(nd_real){.numerator = mpz_roinit_n(zero, &limb, 0),
                              .denominator = value->denominator},
                   question);
    }
    nd_interval magnitude;
    nd_interval_init(&magnitude);
    nd_real logarithm = {.bounds = &magnitude};
    if (!value->numerator)
        precision = ND_MAX(precision, (size_t)nd_bit_length(value->bounds->high));
    bool settled = false;
    do {
        settled = bound_log(&magnitude, &logarithm.negative, value, precision) &&
                  ask(&logarithm, question);
        precision *= 2;
    } while (!settled && value->numerator);
    nd_interval_clear(&magnitude);
    return settled;
}
