#include "number/interval.h"

#include "base/integers.h"

void nd_interval_init(nd_interval *interval)
{
    mpz_init(interval->low);
    mpz_init_set_ui(interval->high, 1);
    interval->exponent = 0;
}

void nd_interval_clear(nd_interval *interval)
{
    mpz_clear(interval->low);
    mpz_clear(interval->high);
}

void nd_interval_set(nd_interval *out, const nd_interval *from)
{
    mpz_set(out->low, from->low);
    mpz_set(out->high, from->high);
    out->exponent = from->exponent;
}

static void trim(nd_interval *interval, size_t precision)
{
    const int64_t excess = nd_bit_length(interval->high) - (int64_t)precision;
    if (excess > 0) {
        mpz_fdiv_q_2exp(interval->low, interval->low, (mp_bitcnt_t)excess);
        mpz_cdiv_q_2exp(interval->high, interval->high, (mp_bitcnt_t)excess);
        interval->exponent += excess;
    }
}

/* The dropped bits may all be 0, so the open lower end is one unit below the leading bits. */
void nd_interval_set_integer(nd_interval *out, const mpz_t positive, size_t precision)
{
    out->exponent = nd_bit_length(positive) - (int64_t)precision - 2;
    if (out->exponent >= 0)
        mpz_tdiv_q_2exp(out->low, positive, (mp_bitcnt_t)out->exponent);
    else
        mpz_mul_2exp(out->low, positive, (mp_bitcnt_t)-out->exponent);
    mpz_add_ui(out->high, out->low, 1);
    mpz_sub_ui(out->low, out->low, 1);
}

static void set_word(nd_interval *out, mp_limb_t positive, size_t precision)
{
    mpz_t view;
    nd_interval_set_integer(out, mpz_roinit_n(view, &positive, 1), precision);
}

/* By squaring. Each squaring doubles the relative width, so each costs one guard bit. */
void nd_interval_set_power(nd_interval *out, uint64_t base, int64_t exponent, size_t precision)
{
    const uint64_t magnitude = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    const size_t steps = 64 - (size_t)__builtin_clzl(magnitude | 1);
    const size_t working = precision + steps + 8;
    nd_interval factor;
    nd_interval_init(&factor);
    set_word(&factor, base, working);
    set_word(out, 1, working);
    for (size_t bit = steps; bit-- > 0;) {
        nd_interval_multiply(out, out, out, working);
        if (magnitude >> bit & 1)
            nd_interval_multiply(out, out, &factor, working);
    }
    if (exponent < 0) {
        set_word(&factor, 1, working);
        nd_interval_divide(out, &factor, out, working);
    }
    trim(out, precision + 2);
    nd_interval_clear(&factor);
}

void nd_interval_multiply(nd_interval *out, const nd_interval *a, const nd_interval *b,
                          size_t precision)
{
    mpz_mul(out->low, a->low, b->low);
    mpz_mul(out->high, a->high, b->high);
    out->exponent = a->exponent + b->exponent;
    trim(out, precision + 2);
}

void nd_interval_divide(nd_interval *out, const nd_interval *a, const nd_interval *b,
                        size_t precision)
{
    const int64_t lacking =
        (int64_t)precision + 2 + nd_bit_length(b->high) - nd_bit_length(a->high);
    const int64_t shift = ND_MAX(lacking, 0);
    mpz_t saved_low, saved_high; /* allocated only if the divisor is about to be overwritten */
    mpz_inits(saved_low, saved_high, NULL);
    if (out == b) {
        mpz_set(saved_low, b->low);
        mpz_set(saved_high, b->high);
    }
    mpz_mul_2exp(out->low, a->low, (mp_bitcnt_t)shift);
    mpz_mul_2exp(out->high, a->high, (mp_bitcnt_t)shift);
    /* Truncating skips the remainder, which a ceiling would have to compute. */
    mpz_tdiv_q(out->low, out->low, out == b ? saved_high : b->high);
    mpz_tdiv_q(out->high, out->high, out == b ? saved_low : b->low);
    mpz_add_ui(out->high, out->high, 1);
    out->exponent = a->exponent - b->exponent - shift;
    trim(out, precision + 2);
    mpz_clears(saved_low, saved_high, NULL);
}

void nd_interval_cap_at_one(nd_interval *interval)
{
    if (interval->exponent <= 0 && nd_bit_length(interval->high) + interval->exponent > 0) {
        mpz_set_ui(interval->high, 0);
        mpz_setbit(interval->high, (mp_bitcnt_t)-interval->exponent);
    }
}

/* An end of an interval in units of 2^exponent, rounded outward. */
static void end_in_units(mpz_t out, const nd_interval *interval, bool upper, int64_t exponent)
{
    mpz_srcptr end = upper ? interval->high : interval->low;
    if (interval->exponent >= exponent)
        mpz_mul_2exp(out, end, nd_distance(exponent, interval->exponent));
    else
        (upper ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(out, end,
                                                    nd_distance(interval->exponent, exponent));
}

void nd_interval_add(nd_interval *out, const nd_interval *a, const nd_interval *b, size_t precision)
{
    const int64_t exponent =
        ND_MAX(a->exponent + nd_bit_length(a->high), b->exponent + nd_bit_length(b->high)) -
        (int64_t)precision;
    mpz_t other;
    mpz_init(other);
    for (int upper = 0; upper < 2; upper++) {
        mpz_ptr end = upper ? out->high : out->low;
        end_in_units(other, b, upper, exponent);
        end_in_units(end, a, upper, exponent);
        mpz_add(end, end, other);
    }
    out->exponent = exponent;
    mpz_clear(other);
}

void nd_interval_complement(nd_interval *out, const nd_interval *a, size_t precision)
{
    const int64_t exponent = -(int64_t)precision;
    mpz_t one;
    mpz_init(one);
    mpz_setbit(one, precision);
    end_in_units(out->low, a, false, exponent);
    end_in_units(out->high, a, true, exponent);
    mpz_swap(out->low, out->high);
    mpz_sub(out->low, one, out->low);
    mpz_sub(out->high, one, out->high);
    if (mpz_sgn(out->low) < 0)
        mpz_set_ui(out->low, 0);
    out->exponent = exponent;
    mpz_clear(one);
}
