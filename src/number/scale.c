#include "number/scale.h"

#include <math.h>

#include "base/integers.h"

enum {
    FIRST_PRECISION = 128,
    /* Bounds on 5^k are worth trying while k is over this many times their precision. */
    ENCLOSURE_ADVANTAGE = 4
};

static const nd_int128 LOG10_OF_2 = 0x4D104D427DE7FBCC; /* in units of 2^-64 */

void nd_scaler_init(nd_scaler *scaler)
{
    mpz_inits(scaler->divisor, scaler->spare, scaler->large_power, NULL);
    for (size_t i = 0; i < ND_SMALL_POWERS; i++)
        mpz_init(scaler->small_powers[i]);
    scaler->large_exponent = 0;
    nd_interval_init(&scaler->enclosed_power);
    scaler->enclosed_exponent = 0;
    scaler->enclosed_precision = FIRST_PRECISION;
}

void nd_scaler_clear(nd_scaler *scaler)
{
    mpz_clears(scaler->divisor, scaler->spare, scaler->large_power, NULL);
    for (size_t i = 0; i < ND_SMALL_POWERS; i++)
        mpz_clear(scaler->small_powers[i]);
    nd_interval_clear(&scaler->enclosed_power);
}

static mpz_srcptr power_of_five(nd_scaler *scaler, uint64_t exponent)
{
    if (exponent < ND_SMALL_POWERS) {
        if (mpz_sgn(scaler->small_powers[exponent]) == 0)
            mpz_ui_pow_ui(scaler->small_powers[exponent], 5, exponent);
        return scaler->small_powers[exponent];
    }
    if (exponent != scaler->large_exponent) {
        mpz_ui_pow_ui(scaler->large_power, 5, exponent);
        scaler->large_exponent = exponent;
    }
    return scaler->large_power;
}

/* floor(value 2^twos). A shift to the right costs nothing for the bits that it drops. */
static void shift(mpz_t out, const mpz_t value, int64_t twos)
{
    if (twos >= 0)
        mpz_mul_2exp(out, value, (mp_bitcnt_t)twos);
    else
        mpz_tdiv_q_2exp(out, value, (mp_bitcnt_t)-twos);
}

/* Just below an integer n, floor(n / d) becomes floor((n - 1) / d). */
static bool scale_exactly(mpz_t out, nd_scaler *scaler, const nd_point *point, int64_t twos,
                          int64_t fives)
{
    mpz_srcptr divisor = point->denominator;
    if (fives > 0)
        mpz_mul(out, point->numerator, power_of_five(scaler, (uint64_t)fives));
    else
        mpz_set(out, point->numerator);
    if (fives < 0 && divisor) {
        mpz_mul(scaler->divisor, divisor, power_of_five(scaler, (uint64_t)-fives));
        divisor = scaler->divisor;
    } else if (fives < 0) {
        divisor = power_of_five(scaler, (uint64_t)-fives);
    }

    bool is_whole = point->side == ND_EXACTLY;
    if (twos > 0)
        shift(out, out, twos);
    if (point->side == ND_JUST_BELOW)
        mpz_sub_ui(out, out, 1);
    if (twos < 0) {
        is_whole = is_whole && mpz_divisible_2exp_p(out, (mp_bitcnt_t)-twos);
        shift(out, out, twos);
    }
    if (divisor) {
        mpz_tdiv_qr(out, scaler->spare, out, divisor);
        is_whole = is_whole && mpz_sgn(scaler->spare) == 0;
    }
    return is_whole;
}

/* True if bounds on 5^fives put the product strictly between `out` and the next integer. Only a
 * round exponent is enclosed, so that neighbouring rows share the bounds. */
static bool scale_by_enclosure(mpz_t out, nd_scaler *scaler, const mpz_t value, int64_t twos,
                               int64_t fives, size_t precision)
{
    nd_interval *power = &scaler->enclosed_power;
    const uint64_t rest = (uint64_t)fives % ND_SMALL_POWERS;
    const int64_t exponent = fives - (int64_t)rest;
    if (exponent != scaler->enclosed_exponent || precision != scaler->enclosed_precision) {
        nd_interval_set_power(power, 5, exponent, precision);
        scaler->enclosed_exponent = exponent;
        scaler->enclosed_precision = precision;
    }
    mpz_mul(scaler->divisor, value, power_of_five(scaler, rest));
    mpz_mul(out, scaler->divisor, power->low);
    mpz_mul(scaler->spare, scaler->divisor, power->high);
    shift(out, out, twos + power->exponent);
    shift(scaler->spare, scaler->spare, twos + power->exponent);
    return mpz_cmp(out, scaler->spare) == 0;
}

/* The product is an integer only if 5^|tens| divides the numerator or the result. So when that
 * power is far longer than both, some modest precision separates the product from the integers. */
bool nd_scale(mpz_t out, nd_scaler *scaler, const nd_point *point, int64_t twos, int64_t tens)
{
    if (mpz_sgn(point->numerator) == 0) {
        mpz_set_ui(out, 0);
        return point->side == ND_EXACTLY;
    }
    twos += point->exponent + tens;
    if (!point->denominator) {
        const uint64_t useful = (uint64_t)(tens < 0 ? -tens : tens) / ENCLOSURE_ADVANTAGE;
        for (size_t precision = scaler->enclosed_precision; precision < useful; precision *= 2)
            if (scale_by_enclosure(out, scaler, point->numerator, twos, tens, precision))
                return false;
    }
    return scale_exactly(out, scaler, point, twos, tens);
}

int64_t nd_estimate_log(const nd_point *point, unsigned radix)
{
    long above = 0, below = 1;
    const double numerator = mpz_get_d_2exp(&above, point->numerator);
    const double denominator =
        point->denominator ? mpz_get_d_2exp(&below, point->denominator) : 0.5;
    const int64_t twos = point->exponent + above - below;
    if (radix == 2)
        return twos - (numerator < denominator);
    /* In fixed point, since a double does not hold an exponent past 2^53. */
    const nd_int128 fraction = (int64_t)(log10(numerator / denominator) * 0x1p64);
    return (int64_t)((twos * LOG10_OF_2 + fraction) >> 64);
}

int64_t nd_decade_of_power_of_two(int64_t exponent)
{
    return (int64_t)(exponent * LOG10_OF_2 >> 64);
}
