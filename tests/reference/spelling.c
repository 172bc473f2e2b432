#include <stdarg.h> /* before gmp.h, which then declares its va_list calls */

#include "reference/spelling.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

char *reference_print(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    gmp_vasprintf(&text, format, arguments);
    va_end(arguments);
    return text;
}

void reference_scale(mpq_t value, unsigned long base, long exponent)
{
    mpq_t power;
    mpq_init(power);
    mpz_ui_pow_ui(mpq_numref(power), base, (unsigned long)labs(exponent));
    (exponent < 0 ? mpq_div : mpq_mul)(value, value, power);
    mpq_clear(power);
}

/* value 10^tens, rounded to an integer. */
static void round_scaled(mpz_t out, const mpq_t value, long tens, ndice_rounding rule)
{
    mpq_t rest;
    mpq_init(rest);
    mpq_set(rest, value);
    reference_scale(rest, 10, tens);
    mpz_fdiv_qr(out, mpq_numref(rest), mpq_numref(rest), mpq_denref(rest));
    const int past_half = mpq_cmp_ui(rest, 1, 2);
    const bool tie_rises = rule == NDICE_ROUND_EVEN ? mpz_odd_p(out) : mpq_sgn(value) > 0;
    if (rule == NDICE_ROUND_UP)
        mpz_add_ui(out, out, mpq_sgn(rest) != 0);
    else if (rule != NDICE_ROUND_DOWN)
        mpz_add_ui(out, out, past_half > 0 || (past_half == 0 && tie_rises));
    mpq_clear(rest);
}

/* integer / 10^places, and then the suffix. */
static char *with_point(const mpz_t integer, long places, const char *suffix)
{
    const char *sign = mpz_sgn(integer) < 0 ? "-" : "";
    mpz_t whole, part;
    mpz_inits(whole, part, NULL);
    mpz_abs(whole, integer);
    mpz_ui_pow_ui(part, 10, (unsigned long)places);
    mpz_tdiv_qr(whole, part, whole, part);
    char *text = places == 0
                     ? reference_print("%s%Zd%s", sign, whole, suffix)
                     : reference_print("%s%Zd.%0*Zd%s", sign, whole, (int)places, part, suffix);
    mpz_clears(whole, part, NULL);
    return text;
}

static char *fixed_text(const mpq_t value, long scale, long places, ndice_rounding rule)
{
    mpz_t integer;
    mpz_init(integer);
    round_scaled(integer, value, scale + places, rule);
    char *text = with_point(integer, places, "");
    mpz_clear(integer);
    return text;
}

/* From below, the first exponent at which the rounded value fits in the digits. */
static char *sci_text(const mpq_t value, long digits, ndice_rounding rule)
{
    mpz_t integer, limit;
    mpz_inits(integer, limit, NULL);
    mpz_ui_pow_ui(limit, 10, (unsigned long)digits);
    long exponent = (long)mpz_sizeinbase(mpq_numref(value), 10) -
                    (long)mpz_sizeinbase(mpq_denref(value), 10) - 3;
    do
        round_scaled(integer, value, digits - 1 - ++exponent, rule);
    while (mpz_cmpabs(integer, limit) >= 0);
    char *suffix = reference_print("e%+03ld", mpq_sgn(value) == 0 ? 0 : exponent);
    char *text = with_point(integer, digits - 1, suffix);
    free(suffix);
    mpz_clears(integer, limit, NULL);
    return text;
}

static double round_by_mpfr(const mpq_t value, bool is_narrow, mpfr_rnd_t mode)
{
    const mpfr_exp_t old_min = mpfr_get_emin(), old_max = mpfr_get_emax();
    mpfr_t real;
    mpfr_init2(real, is_narrow ? FLT_MANT_DIG : DBL_MANT_DIG);
    const int error = mpfr_set_q(real, value, mode);
    mpfr_set_emin((is_narrow ? FLT_MIN_EXP : DBL_MIN_EXP) - mpfr_get_prec(real) + 1);
    mpfr_set_emax(is_narrow ? FLT_MAX_EXP : DBL_MAX_EXP);
    mpfr_subnormalize(real, mpfr_check_range(real, error, mode), mode);
    const double result = mpfr_get_d(real, mode);
    mpfr_clear(real);
    mpfr_set_emin(old_min);
    mpfr_set_emax(old_max);
    return result;
}

/* MPFR has no ties-away. Growing the value by a part in 2^2000 times its numerator and denominator
 * breaks a tie outward, and is too little to reach any other. */
double reference_binary(const mpq_t value, bool is_narrow, ndice_rounding rule)
{
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDN, MPFR_RNDD, MPFR_RNDU};
    mpq_t nudged;
    mpq_init(nudged);
    if (rule == NDICE_ROUND_HALF_UP)
        mpq_div_2exp(nudged, value,
                     2000 + 64 * (mpz_size(mpq_numref(value)) + mpz_size(mpq_denref(value))));
    mpq_add(nudged, nudged, value);
    const double result = round_by_mpfr(nudged, is_narrow, modes[rule]);
    mpq_clear(nudged);
    return result;
}

/* The number to so many digits, if that reads back as the number; else NULL. */
static char *candidate(double number, bool is_narrow, long digits, ndice_rounding rule)
{
    mpq_t exact;
    mpq_init(exact);
    mpq_set_d(exact, number);
    char *text = sci_text(exact, digits, rule);
    if ((is_narrow ? strtof(text, NULL) : strtod(text, NULL)) != number) {
        free(text);
        mpq_clear(exact);
        return NULL;
    }
    const long exponent = strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16) {
        const long places = digits - 1 - exponent;
        free(text);
        round_scaled(mpq_numref(exact), exact, places, rule);
        mpz_set_ui(mpq_denref(exact), 1);
        text = fixed_text(exact, -places, places < 0 ? 0 : places, rule);
    }
    mpq_clear(exact);
    return text;
}

/* Tries each length in turn: the nearest decimal, then those on either side. */
static char *shortest_text(const mpq_t value, bool is_narrow, ndice_rounding rule)
{
    static const ndice_rounding sides[] = {NDICE_ROUND_EVEN, NDICE_ROUND_DOWN, NDICE_ROUND_UP};
    const double number = reference_binary(value, is_narrow, rule);
    if (number == 0 || isinf(number))
        return reference_print("%g", number);
    char *text = NULL;
    for (long attempt = 0; !text; attempt++)
        text = candidate(number, is_narrow, 1 + attempt / 3, sides[attempt % 3]);
    return text;
}

/* C leaves a subnormal's leading digit open, so those are padded by hand. */
static char *hex_text(double number)
{
    if (fpclassify(number) != FP_SUBNORMAL)
        return reference_print("%a", number);
    uint64_t fraction = (uint64_t)ldexp(fabs(number), DBL_MANT_DIG - DBL_MIN_EXP);
    int width = 13;
    for (; fraction % 16 == 0; fraction /= 16)
        width--;
    return reference_print("%s0x0.%0*lxp-1022", number < 0 ? "-" : "", width,
                           (unsigned long)fraction);
}

/* One logarithm, with bits to spare even for a value next to 1. */
static char *log_text(const mpq_t value, long digits, ndice_rounding rule)
{
    if (mpq_sgn(value) == 0)
        return reference_print("-inf");
    mpfr_t real;
    mpfr_init2(real, 256 + 4 * digits + 2 * (long)mpz_sizeinbase(mpq_denref(value), 2));
    mpfr_set_q(real, value, MPFR_RNDN);
    mpfr_log(real, real, MPFR_RNDN);
    mpq_t logarithm;
    mpq_init(logarithm);
    mpfr_get_q(logarithm, real);
    char *text = sci_text(logarithm, digits, rule);
    mpq_clear(logarithm);
    mpfr_clear(real);
    return text;
}

char *reference_text(const mpq_t value, ndice_column column, size_t digits, ndice_rounding rule)
{
    switch (column) {
    case NDICE_COLUMN_NUMERATOR:
        return reference_print("%Zd", mpq_numref(value));
    case NDICE_COLUMN_DENOMINATOR:
        return reference_print("%Zd", mpq_denref(value));
    case NDICE_COLUMN_DECIMAL:
        return fixed_text(value, 0, (long)digits, rule);
    case NDICE_COLUMN_PERCENT:
        return fixed_text(value, 2, (long)digits, rule);
    case NDICE_COLUMN_SCI:
        return sci_text(value, (long)digits, rule);
    case NDICE_COLUMN_LOG:
        return log_text(value, (long)digits, rule);
    case NDICE_COLUMN_DOUBLE:
    case NDICE_COLUMN_FLOAT:
        return shortest_text(value, column == NDICE_COLUMN_FLOAT, rule);
    case NDICE_COLUMN_HEX:
        return hex_text(reference_binary(value, false, rule));
    default:
        return reference_print("%Qd", value);
    }
}
