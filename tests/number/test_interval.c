/* Intervals hold their value strictly, and are as narrow as was asked. */
#include "support/harness.h"

#include <mpfr.h>

#include "number/interval.h"

enum {
    JUDGE_BITS = 4000,
    MOST_BITS = 300
};

/* The judge's 4000 bits hold every end, and every product of two, exactly. */
static void set_end(mpfr_t out, const mpz_t end, const nd_interval *interval)
{
    ck_assert_int_eq(mpfr_set_z_2exp(out, end, interval->exponent, MPFR_RNDN), 0);
}

static int compare_end(const mpz_t end, const nd_interval *interval, const mpfr_t value)
{
    MPFR_DECL_INIT(real, JUDGE_BITS);
    set_end(real, end, interval);
    return mpfr_cmp(real, value);
}

static void assert_narrow(const nd_interval *interval, size_t precision)
{
    mpz_t width;
    mpz_init(width);
    mpz_sub(width, interval->high, interval->low);
    mpz_mul_2exp(width, width, precision);
    mpz_tdiv_q_2exp(width, width, 2);
    ck_assert(mpz_cmp(width, interval->high) <= 0);
    ck_assert_uint_le(mpz_sizeinbase(interval->high, 2), precision + 3);
    mpz_clear(width);
}

static void assert_encloses(const nd_interval *interval, const mpfr_t value, size_t precision)
{
    ck_assert_int_lt(compare_end(interval->low, interval, value), 0);
    ck_assert_int_gt(compare_end(interval->high, interval, value), 0);
    assert_narrow(interval, precision);
}

static size_t random_precision(void)
{
    return (size_t)random_between(1, MOST_BITS);
}

START_TEST(integers_are_enclosed)
{
    MPFR_DECL_INIT(exact, JUDGE_BITS);
    nd_interval interval;
    nd_interval_init(&interval);
    mpz_t value;
    mpz_init(value);
    for (int i = 0; i < trials(2000); i++) {
        const size_t precision = random_precision();
        random_integer(value, 1000);
        mpz_add_ui(value, value, 1);
        nd_interval_set_integer(&interval, value, precision);
        mpfr_set_z(exact, value, MPFR_RNDN);
        assert_encloses(&interval, exact, precision);
    }
    mpz_clear(value);
    nd_interval_clear(&interval);
}
END_TEST

START_TEST(powers_are_enclosed)
{
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    MPFR_DECL_INIT(exact, JUDGE_BITS);
    nd_interval interval;
    nd_interval_init(&interval);
    for (int i = 0; i < trials(500); i++) {
        const bool is_small = i % 2 == 0;
        const uint64_t base = is_small ? (uint64_t)random_between(1, 10) : random_bits() | 1;
        const int64_t reach = INT64_C(1) << random_between(0, is_small ? 60 : 55);
        const int64_t exponent = random_between(-reach, reach);
        const size_t precision = random_precision();
        nd_interval_set_power(&interval, base, exponent, precision);
        mpfr_set_ui(exact, base, MPFR_RNDN);
        mpfr_pow_si(exact, exact, exponent, MPFR_RNDN);
        assert_encloses(&interval, exact, precision);
    }
    nd_interval_clear(&interval);
    mpfr_free_cache();
}
END_TEST

static void set_random(nd_interval *out, bool is_narrow)
{
    random_integer(out->low, MOST_BITS);
    mpz_add_ui(out->low, out->low, 1);
    random_integer(out->high, is_narrow ? 0 : MOST_BITS);
    if (is_narrow)
        mpz_mul_2exp(out->low, out->low, MOST_BITS + 8);
    mpz_add(out->high, out->high, out->low);
    mpz_add_ui(out->high, out->high, 1);
    out->exponent = random_between(-1000, 1000);
}

static void combine_ends(mpfr_t out, const mpz_t a_end, const nd_interval *a, const mpz_t b_end,
                         const nd_interval *b, bool divides)
{
    MPFR_DECL_INIT(other, JUDGE_BITS);
    set_end(out, a_end, a);
    set_end(other, b_end, b);
    (divides ? mpfr_div : mpfr_mul)(out, out, other, MPFR_RNDN);
}

/* The result goes to the first operand, the second, or a third interval; the second may be the
 * first. */
START_TEST(arithmetic_rounds_outward)
{
    const bool divides = _i == 1;
    MPFR_DECL_INIT(least, JUDGE_BITS);
    MPFR_DECL_INIT(most, JUDGE_BITS);
    nd_interval slots[3];
    for (size_t k = 0; k < 3; k++)
        nd_interval_init(&slots[k]);
    for (int i = 0; i < trials(3000); i++) {
        const bool is_narrow = i % 2 == 0;
        const size_t precision = random_precision();
        const nd_interval *a = &slots[0], *b = &slots[random_between(0, 1)];
        nd_interval *out = &slots[random_between(0, 2)];
        set_random(&slots[2], is_narrow);
        nd_interval_set(&slots[0], &slots[2]);
        set_random(&slots[1], is_narrow);
        combine_ends(least, a->low, a, divides ? b->high : b->low, b, divides);
        combine_ends(most, a->high, a, divides ? b->low : b->high, b, divides);
        (divides ? nd_interval_divide : nd_interval_multiply)(out, a, b, precision);
        ck_assert_int_le(compare_end(out->low, out, least), 0);
        ck_assert_int_ge(compare_end(out->high, out, most), 0);
        if (is_narrow)
            assert_narrow(out, precision);
    }
    for (size_t k = 0; k < 3; k++)
        nd_interval_clear(&slots[k]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, integers_are_enclosed);
    tcase_add_test(tests, powers_are_enclosed);
    tcase_add_loop_test(tests, arithmetic_rounds_outward, 0, 2);
}
